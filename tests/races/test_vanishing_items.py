"""A split is corrected between a job's reading of items and its writing to them."""

from unittest.mock import patch

import pytest

from analysis.methods import Predictor
from analysis.suggestions.services import preannotate
from annotation.documents.splits import correct_split
from annotation.exchange import jobs as exchange
from annotation.exchange.importing import import_labels
from annotation.items.bulk_changes import reopen_items
from annotation.items.verification import find_faults
from annotation.models import Item, Resolution, Suggestion
from annotation.queue import importing
from baobian.models import Job
from tests.annotation.exchange.helpers import counts_in
from tests.factories import api, jsonl, make_project, run_jobs

# Foreign keys are checked only by a real commit.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def team():
    return make_project(["屏幕很好。电池很差。", "物流很快。"], kind="sentence", split="auto")


def join(team):
    correct_split(team.organizer, team.project.corpus_id, 0, join=5)


def join_before(monkeypatch, team, owner, name):
    real = getattr(owner, name)

    def late(*arguments):
        monkeypatch.setattr(owner, name, real)
        join(team)
        return real(*arguments)

    monkeypatch.setattr(owner, name, late)


def finish():
    run_jobs()
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}
    assert list(find_faults()) == []


def test_pre_annotation_suggests_for_the_items_that_took_their_places(team, monkeypatch):
    work = preannotate(team.organizer, team.project.pk)
    join_before(monkeypatch, team, Predictor, "predict")
    finish()
    suggested = Suggestion.objects.values_list("item__text", flat=True)
    assert sorted(suggested) == ["屏幕很好。电池很差。", "物流很快。"]
    work.refresh_from_db()
    assert work.suggested == 2


@pytest.mark.parametrize("use", ["gold", "judgments", "suggestions"])
def test_a_label_import_reports_the_rows_whose_items_went(team, monkeypatch, use):
    person = {"annotator": "jia"} if use == "judgments" else {}
    rows = [{"id": item.key, "label": "positive"} | person for item in Item.objects.order_by("pk")]
    transfer = import_labels(team.organizer, team.project.pk, file=jsonl(rows), use=use)
    join_before(monkeypatch, team, exchange, "accounts_for")
    finish()
    shown = api(team.organizer).get(f"/api/v1/transfers/{transfer.pk}/").json()
    assert counts_in(shown)[use] == 1
    [left_out] = shown["report"]["left_out"]
    assert (left_out["code"], left_out["count"], len(left_out["first"])) == ("vanished", 2, 2)


def test_a_resumed_import_reports_rows_whose_items_went_between_attempts(team):
    rows = [{"text": item.text, "label": "positive"} for item in Item.objects.all()]
    transfer = import_labels(team.organizer, team.project.pk, file=jsonl(rows), use="gold")
    with (
        patch.object(importing.Importer, "store", side_effect=SystemExit),
        pytest.raises(SystemExit),
    ):
        run_jobs()
    Job.objects.filter(pk=transfer.job_id).update(state="queued")
    join(team)
    finish()
    transfer.refresh_from_db()
    assert transfer.report["counts"] == {"gold": 1, "vanished": 2}
    assert Resolution.objects.count() == 1


def test_rework_passes_over_items_that_went(team):
    reopen_items(team.organizer, team.project.pk, Item.objects.values_list("pk", flat=True))
    join(team)
    finish()
