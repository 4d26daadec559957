from tests.baobian.roles import OWNER

ALLOWED = {
    "api/v1/projects/<project_id>/progress/": OWNER,
    "api/v1/projects/<project_id>/agreement/": OWNER,
    "api/v1/projects/<project_id>/people/": OWNER,
    "api/v1/projects/<project_id>/models/": OWNER,
    "api/v1/projects/<project_id>/waiting/": OWNER,
    "api/v1/projects/<project_id>/work-done/": OWNER,
    "projects/<project_id>/": OWNER,
    "projects/<project_id>/agreement/": OWNER,
    "projects/<project_id>/people/": OWNER,
    "projects/<project_id>/models/": OWNER,
    "projects/<project_id>/work-done/": OWNER,
}
