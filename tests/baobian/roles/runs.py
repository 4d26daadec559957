from tests.baobian.roles import OWNER, ROWS

ALLOWED = {
    "projects/<project_id>/runs/": OWNER,
    "runs/<run_id>/": OWNER,
    "api/v1/projects/<project_id>/runs/": OWNER,
    "api/v1/runs/<run_id>/": OWNER,
}


def valid_requests(team, ids):
    return {"api/v1/projects/<project_id>/runs/": {"file": ROWS}}
