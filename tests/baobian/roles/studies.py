from analysis.lexicons.services import upload_lexicon
from analysis.studies.services import start_study
from tests.baobian.roles import ORGANIZERS, OWNER, another_project
from tests.factories import jsonl, run_jobs

_OWNED = [
    "corpora/<corpus_id>/studies/",
    *(f"corpora/studies/<study_id>/{rest}" for rest in ("", "project/", "delete/")),
    *(f"lexicons/<lexicon_id>/{rest}" for rest in ("", "copy/", "rename/", "delete/")),
    "projects/<project_id>/lexicon/",
    "api/v1/corpora/<corpus_id>/studies/",
    *(f"api/v1/studies/<study_id>/{rest}" for rest in ("", "rows/", "project/", "lexicon/")),
    *(f"api/v1/lexicons/<lexicon_id>/{rest}" for rest in ("", "words/", "export/", "copy/")),
    "api/v1/projects/<project_id>/lexicon/",
]
_SHARED = [
    *(f"lexicons/{rest}" for rest in ("", "builtin/", "builtin/copy/")),
    "api/v1/methods/",
    "api/v1/lexicons/",
    *(f"api/v1/lexicons/builtin/{rest}" for rest in ("", "words/", "export/", "copy/")),
]
ALLOWED = dict.fromkeys(_OWNED, OWNER) | dict.fromkeys(_SHARED, ORGANIZERS)


def make_ids(team):
    lexicon = upload_lexicon(team.organizer, [jsonl([{"word": "好", "polarity": 1}])])
    run_jobs()
    study = start_study(team.organizer, team.project.corpus_id, family="induce")
    return {"lexicon_id": lexicon.pk, "study_id": study.pk}


def valid_requests(team, ids):
    names = [user.username for user in team.annotators]
    words = another_project(team, "word")
    return {
        "api/v1/corpora/<corpus_id>/studies/": {"family": "induce"},
        "api/v1/lexicons/": {"file": '{"word": "好", "polarity": 1}'.encode()},
        "api/v1/lexicons/<lexicon_id>/": {"name": "新名字"},
        "api/v1/lexicons/<lexicon_id>/words/": {"word": "好", "polarity": 1},
        "api/v1/projects/<project_id>/lexicon/": {"<project_id>": words.pk},
        "api/v1/studies/<study_id>/project/": {"name": "新项目", "annotators": names},
    }
