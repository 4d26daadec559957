"""Who may use each URL, a module for each feature.

A module has `ALLOWED`, and `make_ids(team)` if its URLs name objects of their own. If a URL needs
input, `valid_requests(team, ids)` gives it, by route. There, bytes are sent as a file, and a key
such as "<project_id>" replaces that part of the URL. `REFUSED_WITH_400` names the roles that a
URL refuses with that status although the request is valid.
"""

from annotation.models import Project
from tests.factories import api, run_jobs

ROWS = '{"id": "D1", "text": "很好", "label": "none"}'.encode()
LATER = "2099-01-01T00:00:00Z"

ADMIN = {"admin"}
OWNER = ADMIN | {"organizer"}
ORGANIZERS = OWNER | {"other organizer"}
RULERS = OWNER | {"arbiter"}
MEMBERS = {"annotator", "arbiter", "model"}
SIGNED_IN = ORGANIZERS | MEMBERS | {"other annotator", "other arbiter", "removed"}
EVERYONE = SIGNED_IN | {"anonymous"}


def another_project(team, kind, **settings):
    """With the organizer, the corpus and the annotators of the team's project."""
    names = [user.username for user in team.annotators]
    settings = {"name": kind, "corpus": team.project.corpus_id, "calibration": 0} | settings
    body = {"kind": kind, "annotators": names} | settings
    made = api(team.organizer).post("/api/v1/projects/", body).json()
    run_jobs()
    return Project.objects.get(pk=made["id"])
