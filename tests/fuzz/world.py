"""One of everything that a URL can name, with `MARKER` in all that people write."""

import re
from types import SimpleNamespace

from django.core.files.base import ContentFile

from analysis.demo.simulation import finish_jobs
from analysis.method_settings.families import FAMILIES
from analysis.models.learning import Labelling, Learner
from annotation.models import Judgment, Project
from tests.analysis.campaigns.helpers import as_lines
from tests.analysis.studies.lab import reviews
from tests.baobian.roles import llm as llm_roles
from tests.factories import answer, api, disputes, make_user, take
from tests.fuzz import EFFORT

MARKER = "=1+1<script>\"'\r\n\\input"
LINE = MARKER.replace("\r\n", "")
DOCUMENTS = [
    {"id": f"D{n}" if n % 2 else f"{LINE}{n}", "text": f"{MARKER}{row['text']}", LINE: MARKER}
    | {"domain": f"{MARKER}{n % 2}", "medium": MARKER}
    for n, row in enumerate([*reviews(22), *reviews(1)], 1)
]
TOPICS = [{"id": "1", "query": f"房间{LINE}", "description": MARKER, "narrative": MARKER}]
_OPINION = {"target": MARKER[:12], "phrase": MARKER[12:], "polarity": 1}
ANSWERS = {
    "triple": [{"triples": [_OPINION]}, {"label": "none"}],
    "word": [{"words": [{"word": MARKER[:12], "polarity": 1}]}, {"words": []}],
    "sentence": [{"label": "positive"}, {"label": "negative"}],
    "retrieval": [{"label": "positive"}, {"label": "irrelevant"}],
}


def call(user, path, body=None, method="post"):
    as_form = isinstance(body, dict) and "file" in body
    reply = getattr(api(user), method)(
        f"/api/v1/{path}", body, **({"format": "multipart"} if as_form else {})
    )
    assert reply.status_code < 300, (path, reply.json())
    finish_jobs()
    return reply.json()


def file_of(rows):
    return ContentFile(as_lines(rows), f"{LINE}.jsonl")


def build_world():
    """`ids` has the values of each URL parameter, those of the n-th project in n-th place."""
    people = {role: make_user(real_name=MARKER) for role in ("annotator", "second", "team")}
    people["arbiter"] = make_user(real_name=MARKER)
    people["organizer"] = organizer = make_user(real_name=MARKER, is_organizer=True)
    people["admin"] = make_user(real_name=MARKER, is_superuser=True, is_staff=True)
    world = SimpleNamespace(people=people, organizer=organizer, ids={})
    account = {"username": f"pupil{organizer.pk}", "password": "an-odd-one", "real_name": MARKER}
    _note(world, user_id=call(organizer, "users/", account)["id"], position=0, number=1)
    _add_corpus(world)
    _add_campaign(world)
    _add_calibration(world)
    _note(world, username=people["second"].username)
    return world


def urls_of(route, ids):
    """The route once for each value of the parameter that has most."""
    names = re.findall(r"<(\w+)>", route)
    ids = {name: ids.get(name, [1]) for name in names}
    for turn in range(max((len(ids[name]) for name in names), default=1)):
        url = f"/{route}"
        for name in names:
            url = url.replace(f"<{name}>", str(ids[name][turn % len(ids[name])]))
        yield url


def _note(world, **ids):
    for name, value in ids.items():
        world.ids.setdefault(name, []).append(value)


def _add_corpus(world):
    organizer, rows = world.organizer, [*DOCUMENTS, DOCUMENTS[1] | {"id": "short", "text": " "}]
    body = {"file": file_of(rows), "name": MARKER, "credit": MARKER, "split": "none"}
    made = call(organizer, "corpora/", body)
    world.corpus, path = made["id"], f"corpora/{made['id']}/"
    call(organizer, f"{path}subsets/", {"name": MARKER, "size": 4})
    call(organizer, f"{path}duplicates/")
    call(organizer, f"{path}statistics/")
    _note(
        world,
        corpus_id=made["id"],
        job_id=made["job"],
        import_id=call(organizer, f"{path}imports/", method="get")[0]["id"],
        subset_id=call(organizer, f"{path}subsets/", method="get")[0]["id"],
        scan=call(organizer, f"{path}duplicates/", method="get")["scan"],
    )
    # The other families need compiled code, which is slow to load.
    for family in FAMILIES if EFFORT > 1 else ["induce"]:
        _note(world, study_id=call(organizer, f"{path}studies/", {"family": family})["id"])
    words = file_of([{"word": LINE[:12], "polarity": 1}])
    _note(world, lexicon_id=call(organizer, "lexicons/", {"file": words, "name": MARKER})["id"])


def _add_campaign(world):
    organizer, captain = world.organizer, world.people["team"]
    made = call(organizer, "campaigns/", dict.fromkeys(("name", "description", "terms"), MARKER))
    path, phase = f"campaigns/{made['id']}/", made["phases"][0]["id"]
    call(organizer, f"phases/{phase}/", {"name": MARKER}, "patch")
    for kind in ANSWERS:
        body = {"kind": kind, "corpus": world.corpus, "topics": TOPICS}
        _note(world, track_id=call(organizer, f"{path}tracks/", body)["id"], name="corpus")
    call(organizer, path, {"state": "open"}, "patch")
    team = call(captain, f"{path}teams/", dict.fromkeys(("name", "affiliation", "contact"), MARKER))
    call(organizer, f"teams/{team['id']}/approval/", {"approved": True})
    call(captain, f"teams/{team['id']}/terms/")
    news = call(organizer, f"{path}announcements/", {"text": MARKER})
    _note(world, campaign_id=made["id"], phase_id=phase, announcement_id=news["id"])
    _note(world, team_id=team["id"], key=team["key"])
    for kind, track in zip(ANSWERS, world.ids["track_id"], strict=True):
        body = {"file": file_of(_run(kind)), "name": MARKER}
        _note(world, submission_id=call(captain, f"tracks/{track}/submissions/", body)["id"])
        _judge(world, kind, track)
    call(organizer, f"phases/{phase}/close/")
    for run in world.ids["submission_id"]:
        call(organizer, f"submissions/{run}/mistakes/")
    later = {"name": MARKER, "closes_at": "2099-01-01", "is_development": True}
    _note(world, phase_id=call(organizer, f"{path}phases/", later)["id"])


def _run(kind):
    rows = {
        "triple": _OPINION,
        "word": {"word": MARKER[:12], "polarity": 1},
        "sentence": {"label": "positive"},
        "retrieval": {"topic": "1", "score": 1},
    }
    return [{"id": each["id"]} | rows[kind] for each in DOCUMENTS]


def _judge(world, kind, track):
    """The sentence track takes its gold from the triples, so its kind gets a project apart."""
    organizer, body = world.organizer, _staff(world) | {"calibration": 0}
    if kind == "sentence":
        body |= {"name": MARKER, "corpus": world.corpus, "kind": kind}
        found = call(organizer, "projects/", body)["id"]
    else:
        call(organizer, f"tracks/{track}/judging/", body)
        found = call(organizer, f"tracks/{track}/", method="get")["project"]
    _work_on(world, kind, Project.objects.get(pk=found))


def _staff(world):
    names = [world.people[role].username for role in ("annotator", "second", "arbiter")]
    return {"annotators": names[:2], "arbiters": names[2:]}


def _add_calibration(world):
    body = {"name": MARKER, "corpus": world.corpus, "kind": "emotion", "calibration": 2}
    project = Project.objects.get(pk=call(world.organizer, "projects/", body | _staff(world))["id"])
    for role, label in (("annotator", "fear"), ("second", "like")):
        answer(world.people[role], project, {"label": label, "note": MARKER})
    call(world.organizer, f"projects/{project.pk}/preannotate/")
    _note(world, project_id=project.pk, judgment=Judgment.objects.latest("pk").pk)


def _work_on(world, kind, project):
    organizer, path = world.organizer, f"projects/{project.pk}/"
    call(organizer, path, {"name": MARKER, "arbitration": "review"}, "patch")
    call(organizer, f"{path}guideline/", {"texts": {"en": MARKER}, "based_on": 1})
    for role, choices in (("annotator", (0, 1, 0, 0, 0)), ("second", (0, 1, 0, 1, 1))):
        for choice in choices:
            body = ANSWERS[kind][choice]
            held = take(world.people[role], project)
            call(world.people[role], f"assignments/{held['id']}/answer/", body | {"note": MARKER})
    asker = world.people["annotator"]
    call(asker, f"assignments/{take(asker, project)['id']}/skip/", {"reason": MARKER})
    held = take(asker, project)
    question = call(asker, f"assignments/{held['id']}/question/", {"text": MARKER})["id"]
    call(organizer, f"questions/{question}/reply/", {"text": MARKER})
    ruled, disputed = disputes(organizer, project)
    ruling = ANSWERS[kind][0] | {"note": MARKER, "stamp": ruled["stamp"]}
    call(organizer, f"items/{ruled['id']}/ruling/", ruling)
    call(organizer, f"{path}releases/", {"description": MARKER, "dev_percent": 0})
    invitation = call(organizer, "invitations/", {"project": project.pk})
    _note(world, project_id=project.pk, assignment_id=held["id"], question_id=question)
    _note(world, item_id=disputed["id"], invitation_id=invitation["id"])
    _note(world, judgment=Judgment.objects.latest("pk").pk, stamp=disputed["stamp"])
    _note(world, item_id=ruled["id"], key=invitation["link"].split("/")[-2])
    run = call(organizer, f"{path}runs/", {"file": file_of(_run(kind)), "name": MARKER})
    _note(world, run_id=run["id"])
    learner = Learner.objects.get_or_create(project=project)[0]
    made = Labelling.objects.create(learner=learner, corpus_id=world.corpus, job=project.job)
    _note(world, labelling_id=made.pk, **llm_roles.make_ids(SimpleNamespace(project=project)))
    if kind == "sentence":
        labels = [{"id": "D11", "label": MARKER, "annotator": MARKER}]
        body = {"file": file_of(labels), "use": "gold"}
        _note(world, transfer_id=call(organizer, f"{path}labels/", body)["id"])
