from annotation.team.invitations import invite
from tests.baobian.roles import ADMIN, ORGANIZERS, OWNER

ALLOWED = {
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
    "projects/<project_id>/log/": OWNER,
    "api/v1/projects/<project_id>/log/": OWNER,
    "log/": ADMIN,
    "api/v1/log/": ADMIN,
    "people/class-list/": ORGANIZERS,
    "people/class-list/passwords/": ORGANIZERS,
    "people/class-list/reset/": ORGANIZERS,
    "people/invitations/": ORGANIZERS,
    "people/invitations/<invitation_id>/revoke/": OWNER,
    "join/<key>/": set(),
    "api/v1/users/class-list/": ORGANIZERS,
    "api/v1/users/class-list/reset/": ORGANIZERS,
    "api/v1/invitations/": ORGANIZERS,
    "api/v1/invitations/<invitation_id>/": OWNER,
}


def make_ids(team):
    return {"invitation_id": invite(team.organizer, project=team.project.pk).pk}
