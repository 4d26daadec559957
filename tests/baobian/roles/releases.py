from annotation.releases.services import start_release
from tests.baobian.roles import OWNER
from tests.factories import run_jobs

ALLOWED = {
    "projects/<project_id>/releases/": OWNER,
    "projects/<project_id>/releases/<number>/": OWNER,
    "api/v1/projects/<project_id>/releases/": OWNER,
    "api/v1/projects/<project_id>/releases/<number>/": OWNER,
    "api/v1/projects/<project_id>/releases/<number>/archive/": OWNER,
    "api/v1/projects/<project_id>/releases/<number>/rows/": OWNER,
}


def make_ids(team):
    start_release(team.organizer, team.project.pk)
    run_jobs()
    return {"number": 1}
