"""Two partly annotated projects and a finished campaign, built with the ordinary services."""

import random
import secrets
from collections.abc import Sequence

from django.core.files.base import ContentFile

from analysis.demo import data
from analysis.demo.campaign import build_campaign
from analysis.methods import DEFAULT_METHOD, fit_method
from analysis.runs.services import submit_run
from analysis.suggestions.services import preannotate
from annotation.editor.answering import submit_answer
from annotation.editor.next_items import next_items
from annotation.kinds import TRIPLE, Kind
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
_ERROR_RATE = 0.35


def build_demo() -> dict[str, str]:
    """Return each account's password. The caller is in a transaction."""
    passwords = {name: secrets.token_urlsafe(9) for name in ACCOUNTS}
    people = {
        name: save_new_account(User(username=name, **rights), passwords[name])
        for name, rights in ACCOUNTS.items()
    }
    simulated = [User.objects.create_user(name) for name in SIMULATED]
    organizer = people["demo-organizer"]
    project = _start_project(organizer, TRIPLE, "示例语料", "示例项目：电子、影视与金融")
    _simulate_team(project, simulated, (64, 64, 14))
    run_job(preannotate(organizer, project.pk).job_id)
    run_job(submit_run(organizer, project.pk, file=_baseline_run(project)).job_id)
    build_campaign(project.corpus, people["demo-team"], SIMULATED)
    reviews = _start_project(
        organizer, data.QUADRUPLE, "示例语料：网购评论", "示例项目：网购评论四元组"
    )
    _simulate_team(reviews, simulated, (14, 14, 4))
    return passwords


def _start_project(organizer: User, kind: Kind, corpus_name: str, name: str) -> Project:
    source = data.corpus_source(kind)
    file = ContentFile(source.data, source.name)
    corpus = import_corpus(organizer, file=file, name=corpus_name, credit=data.CREDIT)
    run_job(corpus.job_id)
    project = create_project(
        organizer,
        name=name,
        corpus=corpus.pk,
        preset=kind.preset or kind.name,
        annotators=["demo-annotator-1", "demo-annotator-2", *SIMULATED[:2]],
        arbiters=["demo-arbiter", SIMULATED[2]],
        calibration=0,
    )
    run_job(project.job_id)
    return project


def _simulate_team(project: Project, people: Sequence[User], counts: Sequence[int]) -> None:
    rng = random.Random(0)
    for person, count in zip(people, counts, strict=True):
        _simulate(person, project, count, rng)
        remove_member(project.owner, project.pk, person.username)


def _simulate(person: User, project: Project, count: int, rng: random.Random) -> None:
    member, answers = project.members.get(user=person), data.answers(project.scheme)
    member.project.refresh_from_db()
    for _ in range(count):
        for lease in next_items(member)[:1]:
            answer = answers[lease.key]
            # A third answer is wrong more often, so that some items need a ruling.
            if answer.marks and rng.random() < _ERROR_RATE * (2 if lease.seat == 3 else 1):
                answer = _with_error(answer, rng, SIMULATED.index(person.username))
            submit_answer(person, lease.id, project.scheme.dump(answer))


def _with_error(answer: Answer, rng: random.Random, error_kind: int) -> Answer:
    """Each simulated person makes one kind of error: a short phrase, no target, or no mark.

    Where a mark has a category, each chooses a wrong one instead.
    """
    marks = list(answer.marks)
    mark = marks.pop(rng.randrange(len(marks)))
    if mark.values:
        marks.append(mark._replace(values=(("category", ("整体", "质量", "其他")[error_kind]),)))
    elif error_kind == 0 and len(mark.text) > 2:
        marks.append(mark._replace(text=mark.text[-2:], span=(mark.span[1] - 2, mark.span[1])))
    elif error_kind == 1:
        marks.append(mark._replace(target=None, target_span=None))
    return Answer(TRIPLE.implied_label(marks), tuple(marks))


def _baseline_run(project: Project) -> ContentFile:
    ids, texts = zip(*project.items.values_list("key", "text"), strict=True)
    predictions = fit_method(DEFAULT_METHOD, TRIPLE).predict(texts)
    rows = ({"id": key, **TRIPLE.dump(p.answer)} for key, p in zip(ids, predictions, strict=True))
    return ContentFile(b"".join(jsonl_chunks(rows)), f"{DEFAULT_METHOD}.jsonl")
