"""Lists, and answering, take no more queries for many rows than for few."""

from itertools import count

import pytest
from django.db import connection
from django.db.models import OuterRef
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from analysis.campaigns.services import announce, set_up_campaign
from analysis.lexicons.services import upload_lexicon
from analysis.runs.services import submit_run
from analysis.studies.services import start_study
from analysis.suggestions.services import preannotate
from annotation.exchange.importing import import_labels
from annotation.models import Resolution, Ticket
from annotation.projects.services import add_member, create_project
from annotation.queue import leases
from annotation.releases.services import start_release
from annotation.team.invitations import invite
from baobian.models import Job
from corpus.duplicates.services import set_excluded, start_scan
from corpus.imports.services import push_documents
from corpus.subsets.services import draw_subset
from tests.factories import (
    answer,
    jsonl,
    make_corpus,
    make_project,
    make_user,
    run_jobs,
    send,
    take,
)

PROJECT, CORPUS = "projects/{project}/", "corpora/{corpus}/"
LISTS = [
    *("corpora/", "campaigns/", "lexicons/", "log/"),
    *(CORPUS + rest for rest in ("imports/", "subsets/", "duplicates/", "studies/")),
    *(PROJECT + rest for rest in ("log/", "runs/", "releases/", "calibration/")),
    CORPUS + "search/?q=屏幕",
]
PAGES = [
    *("people/", "people/invitations/", "projects/new/", "campaigns/new/"),
    *(CORPUS + rest for rest in ("", "aside/", "export/")),
    *(PROJECT + rest for rest in ("suggestions/", "exchange/")),
]
CALLS = ["users/", "invitations/", "projects/", CORPUS + "documents/", PROJECT + "preannotate/"]
numbers = count()


def add_one_of_each(team):
    organizer, project, number = team.organizer, team.project.pk, next(numbers)
    corpus, person = team.project.corpus_id, make_user(created_by=team.organizer)
    text = f"第{number}台手机的屏幕" + chr(0x4E00 + number) * 20
    push_documents(organizer, corpus, documents=[{"text": text}, {"text": f"{text}。"}])
    create_project(
        organizer,
        name="又一个",
        corpus=make_corpus(organizer, ["别的"]).pk,
        kind="sentence",
        annotators=[person.username],
    )
    add_member(organizer, project, person.username, "annotator")
    answer(person, team.project, ("none", "positive")[number % 2])
    invite(organizer, project=project)
    draw_subset(organizer, corpus, name=f"样本{number}", size=1)
    set_excluded(organizer, corpus, [team.project.corpus.documents.count() - 3], aside=True)
    start_scan(organizer, corpus)
    rows = [{"id": "D2", "label": "none"}]
    import_labels(organizer, project, file=jsonl(rows), use="gold")
    upload_lexicon(organizer, [jsonl([{"word": "好", "polarity": 1}])], name=f"词典{number}")
    campaign = set_up_campaign(organizer, [{"kind": "sentence", "corpus": corpus}], name="评测")
    announce(organizer, campaign.pk, "开始")
    run_jobs()
    submit_run(organizer, project, file=jsonl(rows))
    start_release(organizer, project)
    run_jobs()
    # Only their rows matter here, and their methods are slow to load.
    preannotate(organizer, project)
    start_study(organizer, corpus, family="induce")
    Job.objects.filter(is_closed=False).update(state="cancelled", is_closed=True)


@pytest.mark.django_db
def test_no_list_takes_more_queries_for_more_rows(client):
    team = make_project(["屏幕很好", "屏幕很差", "屏幕一般"], kind="sentence", calibration=1)
    client.force_login(make_user(is_superuser=True))
    paths = [*LISTS, *PAGES, *(f"api/v1/{path}" for path in (*LISTS, *CALLS))]

    def queries(path):
        url = "/" + path.format(project=team.project.pk, corpus=team.project.corpus_id)
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200, url
        return len(captured)

    def after_adding_two():
        add_one_of_each(team)
        add_one_of_each(team)
        return {path: queries(path) for path in paths}

    assert after_adding_two() == after_adding_two()


def nearly_done(size):
    """Twenty people, 95% settled, and the first has answered half of the rest."""
    texts = [f"第{number}句" for number in range(size)]
    team = make_project(texts, "sentence", annotators=20, check_every=1)
    done = team.project.items.filter(position__lte=size * 0.95)
    Resolution.objects.bulk_create(
        Resolution(item_id=pk, round=1, answer={"label": "none"}, basis="agreed")
        for pk in done.values_list("pk", flat=True)
    )
    done.update(state="settled", gold=Resolution.objects.filter(item=OuterRef("pk")).values("pk"))
    Ticket.objects.filter(item__in=done).delete()
    ahead = team.project.members.get(user=team.annotators[0])
    begun = team.project.tickets.filter(position__lte=size * 0.975)
    for pk in begun.values_list("item", flat=True):
        vote = ahead.assignments.create(item_id=pk, round=1, state="late", leased_at=now())
        vote.judgment = vote.judgments.create(answer={"label": "none"})
        vote.move_to("counted", 1)
        vote.save()
    begun.update(seat=2, lane=str(ahead.pk))
    return team


@pytest.mark.django_db
def test_near_the_end_an_answer_takes_as_many_queries_in_a_project_ten_times_the_size(monkeypatch):
    monkeypatch.setattr(leases, "BATCH", 1)  # So that both sizes lease alike, for each answer.
    monkeypatch.setattr(leases.random, "choice", min)

    def queries(team, person):
        held = take(person, team.project)
        with CaptureQueriesContext(connection) as captured:
            for _ in range(3):
                held = send(person, held, "none").json()["assignment"]
        assert held
        return len(captured)

    small, large = (
        [queries(team, person) for person in team.annotators[:2]]
        for team in map(nearly_done, (600, 6000))
    )
    assert small == large
