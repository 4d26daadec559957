import io
import json
import zipfile
from functools import partial

from django.core.files.base import ContentFile

from annotation.formats import LabelNames, ReadOptions, TransferReport, read_labels
from annotation.formats.matching import match
from annotation.formats.new_texts import as_wholes, new_texts
from annotation.formats.planning import ImportPlanner
from annotation.kinds import TRIPLE
from corpus.formats import Source
from tests.factories import api, run_jobs

TEXT = "屏幕很清晰，但电池不耐用"


def as_bytes(content):
    if isinstance(content, list):
        content = "\n".join(json.dumps(row, ensure_ascii=False) for row in content)
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return packed.getvalue()


def read(name, content, kind=TRIPLE, *, texts=None, use="gold", mapping=None, **options):
    """What the file gives each text, as `{id: [(person, answer)]}`, and the report's counts."""
    report, names = TransferReport(), LabelNames(kind, mapping)
    reading = ReadOptions(kind, names, report=report, **options)
    entries = list(read_labels(Source(name, as_bytes(content)), "", reading))
    names.require_all()
    if not texts:
        texts, entries = new_texts(entries, report)
    wholes = as_wholes(texts)
    labelled = [entry for entry in entries if entry.is_labelled]
    clean = partial(kind.clean, allow_neutral=True)
    planner = ImportPlanner(kind, clean, True, use, report, accepted=reading.ignored)
    plan = planner.plan(labelled, match(labelled, [lambda _: wholes]))
    given = {texts[n]["id"]: [(s.person, s.answer) for s in said] for n, said in plan.items()}
    return given, dict(report.counts)


def upload(user, address, content, name="labels.jsonl", **choices):
    """Import a file, and give what its transfer and its job say afterwards."""
    choices = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in choices.items()}
    body = {"file": ContentFile(as_bytes(content), name), "use": "gold"} | choices
    reply = api(user).post(f"/api/v1/projects/{address}/", body, format="multipart")
    assert reply.status_code == 201, reply.content
    return outcome(user, reply.json())


def outcome(user, started):
    run_jobs()
    transfer = api(user).get(f"/api/v1/transfers/{started['id']}/").json()
    error = api(user).get(f"/api/v1/jobs/{started['job']}/").json()["error"]
    return transfer | {"error": error, "counts": counts_in(transfer)}


def counts_in(transfer):
    parts = (transfer["report"] or {}).values()
    return {line["code"]: line["count"] for part in parts for line in part}


def give(team, content, name="labels.jsonl", **choices):
    return upload(team.organizer, f"{team.project.pk}/labels", content, name, **choices)


def download(team, query):
    """The file, and the counts of its report."""
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?{query}")
    assert reply.status_code == 200, reply.content
    content = reply.getvalue()
    return content, counts_in(api(team.organizer).get(reply["Baobian-Report"]).json())
