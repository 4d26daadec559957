from tests.baobian.roles import ORGANIZERS, OWNER, ROWS

ALLOWED = {
    "corpora/": ORGANIZERS,
    "corpora/import/": ORGANIZERS,
    "corpora/import/preview/": ORGANIZERS,
    "corpora/<corpus_id>/imports/": OWNER,
    "corpora/<corpus_id>/imports/<import_id>/": OWNER,
    "corpora/<corpus_id>/imports/<import_id>/dropped/": OWNER,
    "api/v1/corpora/": ORGANIZERS,
    "api/v1/corpora/preview/": ORGANIZERS,
    "api/v1/corpora/<corpus_id>/": OWNER,
    "api/v1/corpora/<corpus_id>/imports/": OWNER,
    "api/v1/corpora/<corpus_id>/imports/<import_id>/": OWNER,
    "api/v1/corpora/<corpus_id>/imports/<import_id>/dropped/": OWNER,
}


def make_ids(team):
    return {"import_id": team.project.corpus.imports.get().pk}


def valid_requests(team, ids):
    calls = ("", "preview/", "<corpus_id>/imports/")
    return {f"api/v1/corpora/{call}": {"file": ROWS} for call in calls}
