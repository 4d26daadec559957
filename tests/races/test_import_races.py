from functools import partial

import pytest

from baobian.jobs.runner import run_job
from baobian.models import Job
from corpus.imports import jobs as imports
from corpus.imports.services import push_documents
from tests.factories import make_corpus, make_user
from tests.races.test_queue_races import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def test_pushes_at_once_add_each_document_once_and_a_bad_one_harms_none(monkeypatch):
    monkeypatch.setattr(imports, "BATCH", 5)
    corpus = make_corpus(make_user(is_organizer=True), ["早先的"])
    shared = [f"第{n}条" for n in range(10)] + [{"id": n, "text": "好评"} for n in range(10)]

    def push(*own):
        run_job(push_documents(corpus.owner, corpus.pk, documents=[*shared, *own]).job_id)

    at_once(partial(push, "坏的", None), push, push, partial(push, "独有的"))
    corpus.refresh_from_db()
    assert Job.objects.filter(state="failed").count() == 1
    assert (corpus.document_count, corpus.sentence_count) == (22, 22)
    assert sorted(corpus.documents.values_list("position", flat=True)) == list(range(22))
    assert corpus.documents.filter(text="好评").count() == 10
