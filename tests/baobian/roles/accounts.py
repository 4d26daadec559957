from tests import PASSWORD
from tests.baobian.roles import ADMIN, EVERYONE, ORGANIZERS, OWNER, SIGNED_IN
from tests.factories import make_user

ALLOWED = {
    "login/": EVERYONE,
    "setup/<key>/": set(),
    "reset/<key>/": set(),
    "logout/": SIGNED_IN,
    "account/": SIGNED_IN,
    "password/": SIGNED_IN,
    "people/": ORGANIZERS,
    "people/<user_id>/": OWNER,
    "people/<user_id>/name/": OWNER,
    "people/<user_id>/password/": OWNER,
    "people/<user_id>/reset-link/": OWNER,
    "people/<user_id>/active/": OWNER,
    "people/<user_id>/organizer/": ADMIN,
    "api/v1/token/": EVERYONE,
    "api/v1/tokens/": SIGNED_IN,
    "api/v1/users/": ORGANIZERS,
    "api/v1/users/<user_id>/": OWNER,
    "api/v1/users/<user_id>/password/": OWNER,
    "api/v1/users/<user_id>/reset-link/": OWNER,
}


def make_ids(team):
    return {"user_id": make_user(created_by=team.organizer).pk}


def valid_requests(team, ids):
    return {
        "api/v1/token/": {"username": team.organizer.username, "password": PASSWORD},
        "api/v1/users/": {"username": "newcomer", "password": PASSWORD},
    }
