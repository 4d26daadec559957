from annotation.models import Judgment
from tests.baobian.roles import MEMBERS, OWNER, another_project
from tests.factories import answer

ALLOWED = {
    "api/v1/projects/<project_id>/calibration/": OWNER,
    "api/v1/projects/<project_id>/calibration/adopt/": OWNER,
    "api/v1/projects/<project_id>/calibration/end/": OWNER,
    "projects/<project_id>/calibration/": OWNER,
    "projects/<project_id>/calibration/decide/": OWNER,
    "projects/<project_id>/calibration/mine/": MEMBERS,
}


def valid_requests(team, ids):
    project = another_project(team, "sentence", calibration=1)
    answer(team.annotators[0], project, "none")
    answer(team.annotators[1], project, "mixed")
    adopted = {"<project_id>": project.pk, "judgment": Judgment.objects.latest("pk").pk}
    return {"api/v1/projects/<project_id>/calibration/adopt/": adopted}
