from django.test import Client

from annotation.team.invitations import invite
from tests.annotation.team.test_class_list_pages import press
from tests.baobian.roles import ORGANIZERS, OWNER
from tests.factories import make_user

ALLOWED = {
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
    "projects/<project_id>/members/": OWNER,
    "projects/<project_id>/members/<username>/withdraw/": OWNER,
    "api/v1/projects/<project_id>/members/": OWNER,
    "api/v1/projects/<project_id>/members/<username>/": OWNER,
    "api/v1/projects/<project_id>/members/<username>/withdraw/": OWNER,
}


def make_ids(team):
    return {"invitation_id": invite(team.organizer, project=team.project.pk).pk}


def valid_requests(team, ids):
    (client := Client()).force_login(team.organizer)
    preview = client.post("/people/class-list/", {"text": "2024002 李四", "role": "annotator"})
    created = press(client, preview, 'name="seen"')
    return {
        "people/class-list/passwords/": {"sheet": created.context["sheet"]},
        "api/v1/projects/<project_id>/members/": {"username": make_user().username},
        "api/v1/users/class-list/": {"text": "2024001 张三", "preview": True},
        "api/v1/users/class-list/reset/": {"text": "2024001 张三"},
    }
