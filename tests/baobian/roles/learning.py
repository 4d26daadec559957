from analysis.models.learning import Labelling, Learner
from tests.baobian.roles import OWNER, RULERS

_PAGE, _API = "projects/<project_id>/", "api/v1/projects/<project_id>/"
_OWNED = [
    *(f"{_PAGE}learning/{rest}" for rest in ("", "switch/", "settings/", "train/", "label/")),
    *(f"{_API}{rest}/" for rest in ("learning", "learning/train", "assistance", "suggestions")),
    *(f"{_API}labellings/{rest}" for rest in ("", "<labelling_id>/rows/")),
]
ALLOWED = dict.fromkeys(_OWNED, OWNER) | {
    f"{_PAGE}doubts/": {"GET": RULERS, "POST": OWNER, "DELETE": RULERS},
    f"{_PAGE}doubts/<doubt_id>/": RULERS,
    f"{_API}doubts/": {"GET": RULERS, "POST": OWNER},
}


def make_ids(team):
    project = team.project
    learner = Learner.objects.create(project=project)
    made = Labelling.objects.create(learner=learner, corpus_id=project.corpus_id, job=project.job)
    return {"labelling_id": made.pk, "doubt_id": 1}


def valid_requests(team, ids):
    return {
        f"{_API}labellings/": {"corpus": ids["corpus_id"]},
        f"{_API}suggestions/": {"rows": [{"id": "D1", "label": "none"}]},
    }
