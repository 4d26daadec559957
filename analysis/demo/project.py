"""A partly annotated project and a finished campaign, built with the ordinary services."""

import random
import secrets

from django.core.files.base import ContentFile

from analysis.demo import data
from analysis.demo.campaign import build_campaign
from analysis.methods import DEFAULT_METHOD, fit_method
from analysis.runs.services import submit_run
from analysis.suggestions.services import preannotate
from annotation.editor.answering import submit_answer
from annotation.editor.next_items import next_items
from annotation.kinds import TRIPLE
from annotation.kinds.answers import Answer
from annotation.models import Project
from annotation.projects.services import create_project, remove_member
from baobian.accounts.services import save_new_account
from baobian.jobs.runner import run_job
from baobian.models import User
from baobian.writing import jsonl_chunks
from corpus.imports.services import import_corpus

ACCOUNTS = {
    "demo-admin": {"is_superuser": True, "is_staff": True},
    "demo-organizer": {"is_organizer": True},
    "demo-arbiter": {},
    "demo-annotator-1": {},
    "demo-annotator-2": {},
    "demo-team": {},
}
# These accounts cannot log in. They give the corpus's model-written answers, with added errors.
SIMULATED = ("demo-simulated-1", "demo-simulated-2", "demo-simulated-3")
_ANSWERS_EACH = 64
_ERROR_RATE = 0.35


def build_demo() -> dict[str, str]:
    """Return each account's password. The caller is in a transaction."""
    passwords = {name: secrets.token_urlsafe(9) for name in ACCOUNTS}
    people = {
        name: save_new_account(User(username=name, **rights), passwords[name])
        for name, rights in ACCOUNTS.items()
    }
    first, second, third = (User.objects.create_user(name) for name in SIMULATED)
    organizer, source = people["demo-organizer"], data.corpus_source()
    corpus = import_corpus(
        organizer,
        file=ContentFile(source.data, source.name),
        name="示例语料",
        credit=data.CREDIT,
    )
    run_job(corpus.job_id)
    project = create_project(
        organizer,
        name="示例项目：电子、影视与金融",
        corpus=corpus.pk,
        kind=TRIPLE.name,
        annotators=["demo-annotator-1", "demo-annotator-2", first.username, second.username],
        arbiters=["demo-arbiter", third.username],
        calibration=0,
    )
    run_job(project.job_id)
    rng = random.Random(0)
    for person, count in ((first, _ANSWERS_EACH), (second, _ANSWERS_EACH), (third, 14)):
        _simulate(person, project, count, rng)
        remove_member(organizer, project.pk, person.username)
    run_job(preannotate(organizer, project.pk).job_id)
    run_job(submit_run(organizer, project.pk, file=_baseline_run(project)).job_id)
    corpus.refresh_from_db()
    build_campaign(corpus, people["demo-team"], SIMULATED)
    return passwords


def _simulate(person: User, project: Project, count: int, rng: random.Random) -> None:
    member, answers = project.members.get(user=person), data.answers()
    member.project.refresh_from_db()
    for _ in range(count):
        for lease in next_items(member)[:1]:
            answer = answers[lease.key]
            # A third answer is wrong more often, so that some items need a ruling.
            if answer.marks and rng.random() < _ERROR_RATE * (2 if lease.seat == 3 else 1):
                answer = _with_error(answer, rng, SIMULATED.index(person.username))
            submit_answer(person, lease.id, TRIPLE.dump(answer))


def _with_error(answer: Answer, rng: random.Random, error_kind: int) -> Answer:
    """Each simulated person makes one kind of error: a short phrase, no target, or no mark."""
    marks = list(answer.marks)
    mark = marks.pop(rng.randrange(len(marks)))
    if error_kind == 0 and len(mark.text) > 2:
        marks.append(mark._replace(text=mark.text[-2:], span=(mark.span[1] - 2, mark.span[1])))
    elif error_kind == 1:
        marks.append(mark._replace(target=None, target_span=None))
    return Answer(TRIPLE.implied_label(marks), tuple(marks))


def _baseline_run(project: Project) -> ContentFile:
    ids, texts = zip(*project.items.values_list("key", "text"), strict=True)
    predictions = fit_method(DEFAULT_METHOD, TRIPLE).predict(texts)
    rows = ({"id": key, **TRIPLE.dump(p.answer)} for key, p in zip(ids, predictions, strict=True))
    return ContentFile(b"".join(jsonl_chunks(rows)), f"{DEFAULT_METHOD}.jsonl")
