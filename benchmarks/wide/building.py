"""Build an installation, timing its jobs on the way. A stopped build repeats its last stage."""

from collections.abc import Callable
from functools import partial

from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection

from analysis.demo.simulation import finish_jobs
from annotation.exchange.importing import import_labels
from annotation.models import Assignment, Project, Question
from baobian.home import home
from baobian.models import Job, User
from benchmarks.wide import campaigns
from benchmarks.wide import site as names
from benchmarks.wide.answers import Answers
from benchmarks.wide.jobs import CORPUS, FURNISHING, ON_GOLD, PROJECT, run_step
from benchmarks.wide.site import Site
from benchmarks.wide.timing import Bench

_DONE, _MIN_UNFINISHED, _QUESTIONS = 0.99, 200, 300


def build(bench: Bench) -> None:
    site, log = Site(bench), home() / "built"
    stages: dict[str, Callable[[], object]] = {
        "accounts": _add_people,
        **{name: partial(run_step, site, name, call) for name, call in (CORPUS, PROJECT)},
        "answers": partial(_answer, site),
        **{name: partial(run_step, site, name, call) for name, call in FURNISHING.items()},
        "more answers": partial(_answer_others, site),
        **{name: partial(run_step, site, name, call) for name, call in ON_GOLD.items()},
        "a failed import": partial(_fail_an_import, site),
        "a campaign's runs": partial(campaigns.collect_runs, site),
        "a campaign's gold": partial(campaigns.judge, site),
        "a campaign's results": partial(campaigns.publish, site),
        "other campaigns": partial(campaigns.begin_others, site),
        "vacuum again": _vacuum,
    }
    log.touch()
    if log.read_text():
        Job.objects.filter(state__in=Job.ACTIVE).update(state=Job.State.CANCELLED, is_closed=True)
    for name, stage in stages.items():
        if name not in log.read_text().splitlines() and bench.wants(name):
            stage()
            with log.open("a") as file:
                print(name, file=file)


def _add_people() -> None:
    call_command("migrate", verbosity=0)
    person = partial(User, password=make_password(names.PASSWORD))
    person(username=names.ADMIN, is_superuser=True, is_staff=True).save()
    (organizer := person(username=names.ORGANIZER, is_organizer=True)).save()
    others = (*names.ANNOTATORS, *names.ARBITERS, *names.CAPTAINS, names.OUTSIDER)
    User.objects.bulk_create(person(username=name, created_by=organizer) for name in others)


def _answer(site: Site) -> None:
    project = Project.objects.get(name="main")
    Answers(project, site.texts).label(min(_DONE, 1 - _MIN_UNFINISHED / site.bench.items))
    asked = Assignment.objects.values_list("pk", flat=True)[:_QUESTIONS]
    Question.objects.bulk_create(
        Question(assignment_id=pk, project=project, text="这算观点吗？") for pk in asked
    )
    _vacuum()


def _answer_others(site: Site) -> None:
    Answers(Project.objects.get(name="calibrating"), site.texts).calibrate()
    Answers(Project.objects.get(name="long"), site.texts).label(_DONE)


def _fail_an_import(site: Site) -> None:
    """For the page that tries one again."""
    organizer = User.objects.get(username=names.ORGANIZER)
    file = names.jsonl_file([{"text": "好", "label": "no such label"}], "wrong")
    import_labels(organizer, site["long"], file=file, use="gold")
    finish_jobs()


def _vacuum() -> None:
    """As PostgreSQL would have by itself, over the weeks that the answers took."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
