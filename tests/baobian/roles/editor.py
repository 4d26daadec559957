from annotation.editor.questions import ask
from annotation.models import Assignment
from tests.baobian.roles import MEMBERS, OWNER, RULERS

ALLOWED = {
    "projects/<project_id>/label/": MEMBERS,
    "projects/<project_id>/rulings/": RULERS,
    "api/v1/projects/<project_id>/next/": MEMBERS,
    "api/v1/projects/<project_id>/disputes/": RULERS,
    "api/v1/assignments/<assignment_id>/answer/": {"annotator"},
    "api/v1/assignments/<assignment_id>/skip/": {"annotator"},
    "api/v1/items/<item_id>/ruling/": RULERS,
    # The item is settled, and an arbiter sees only what waits for them.
    "api/v1/items/<item_id>/document/": OWNER,
    "api/v1/assignments/<assignment_id>/": {"annotator"},
    "api/v1/assignments/<assignment_id>/document/": {"annotator"},
    "api/v1/assignments/<assignment_id>/question/": {"annotator"},
    "api/v1/projects/<project_id>/me/": MEMBERS,
    "api/v1/projects/<project_id>/me/answers/": MEMBERS,
    "api/v1/projects/<project_id>/words/": MEMBERS | OWNER,
    "api/v1/projects/<project_id>/questions/": OWNER,
    "api/v1/questions/<question_id>/reply/": OWNER,
    "projects/<project_id>/questions/": OWNER,
    "questions/<question_id>/reply/": OWNER,
}


def make_ids(team):
    asker = team.annotators[0]
    assignment = Assignment.objects.filter(member__user=asker).first()
    return {"question_id": ask(asker, assignment.pk, "这算观点吗？").pk}


def valid_requests(team, ids):
    return {
        "api/v1/assignments/<assignment_id>/question/": {"text": "这算观点吗？"},
        "api/v1/projects/<project_id>/words/": {"texts": ["很好"]},
        "api/v1/questions/<question_id>/reply/": {"text": "算"},
    }
