"""Access to studies and their results. Whoever can open a corpus can open its studies."""

from typing import Any

import orjson
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404

from analysis.method_settings.services import describe_settings
from analysis.models.studies import Study, study_rows
from baobian.accounts.access import require_organizer
from baobian.downloads import jsonl_download, table_download
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import error_of
from baobian.models import User
from corpus.access import corpus_for
from corpus.models import Corpus

FORMATS = ("jsonl", "csv", "xlsx")


def studies_on(corpus: Corpus) -> QuerySet[Study]:
    """The caller has checked permission."""
    studies = Study.objects.filter(corpus_id=corpus.pk)
    return studies.select_related("job").defer("summary").order_by("-pk")


def study_for(actor: User, study_id: int) -> Study:
    require_organizer(actor)
    study = get_object_or_404(Study.objects.select_related("job").defer("summary"), pk=study_id)
    corpus_for(actor, study.corpus_id)
    return study


def finished_study(actor: User, study_id: int) -> Study:
    if not (study := study_for(actor, study_id)).rows:
        raise ConflictError(gettext_noop("The study has no result yet."))
    return study


def describe_study(study: Study) -> dict[str, Any]:
    facts = ("id", "family", "unit", "size", "available", "studied")
    links = ("corpus", "subset", "job", "project")
    return (
        {name: getattr(study, name) for name in facts}
        | {name: getattr(study, f"{name}_id") for name in links}
        | {"state": study.job.state, "error": error_of(study.job)}
        | describe_settings(study)
    )


def summary_of(study: Study) -> Any:
    return orjson.loads(study.summary) if study.summary else None


def download_rows(study: Study, format: str) -> StreamingHttpResponse:
    stem = f"{study.job.subject}-{study.method}"
    if format == "jsonl":
        return jsonl_download(study_rows(study), stem)
    cells = (list(map(row.get, study.columns)) for row in study_rows(study))
    return table_download(study.columns, cells, stem, format)
