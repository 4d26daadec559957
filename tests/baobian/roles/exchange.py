from annotation.models.exchange import Transfer
from tests.baobian.roles import ORGANIZERS, OWNER, ROWS

ALLOWED = {
    "projects/<project_id>/exchange/": OWNER,
    "projects/from-labels/": ORGANIZERS,
    "corpora/<corpus_id>/export/": OWNER,
    "transfers/<transfer_id>/again/": OWNER,
    "api/v1/projects/<project_id>/export/": OWNER,
    "api/v1/projects/<project_id>/labels/": OWNER,
    "api/v1/projects/from-labels/": ORGANIZERS,
    "api/v1/corpora/<corpus_id>/export/": OWNER,
    "api/v1/transfers/<transfer_id>/": OWNER,
    "api/v1/transfers/<transfer_id>/left-out/": OWNER,
    "api/v1/formats/": ORGANIZERS,
}


def make_ids(team):
    return {"transfer_id": Transfer.objects.create(actor=team.organizer, project=team.project).pk}


def valid_requests(team, ids):
    labels = {"file": ROWS, "use": "gold"}
    return {
        "api/v1/projects/<project_id>/labels/": labels,
        "api/v1/projects/from-labels/": labels | {"kind": "sentence"},
    }
