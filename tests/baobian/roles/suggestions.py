from tests.baobian.roles import OWNER

ALLOWED = {
    "projects/<project_id>/suggestions/": OWNER,
    "api/v1/projects/<project_id>/preannotate/": OWNER,
}
