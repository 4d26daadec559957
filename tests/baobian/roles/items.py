from tests.baobian.roles import OWNER

ALLOWED = {
    "api/v1/projects/<project_id>/requeue/": OWNER,
    "projects/<project_id>/requeue/": OWNER,
    "projects/<project_id>/items/": OWNER,
    "projects/<project_id>/items/reopen/": OWNER,
    "projects/<project_id>/items/requeue/": OWNER,
    "projects/<project_id>/items/check/": OWNER,
    "projects/<project_id>/items/uncheck/": OWNER,
    "items/<item_id>/": OWNER,
    "api/v1/projects/<project_id>/items/": OWNER,
    "api/v1/projects/<project_id>/reopen/": OWNER,
    "api/v1/projects/<project_id>/checks/": OWNER,
    "api/v1/items/<item_id>/history/": OWNER,
}


def valid_requests(team, ids):
    chosen = {"items": [ids["item_id"]]}
    return {
        "api/v1/projects/<project_id>/checks/": chosen | {"check": True},
        "api/v1/projects/<project_id>/reopen/": chosen,
    }
