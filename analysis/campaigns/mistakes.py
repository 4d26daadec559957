"""A run's mistakes. The list is stored page by page, so that any page opens quickly."""

from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby, islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.core.files.storage import default_storage
from django.db import transaction

from analysis.campaigns import access
from analysis.campaigns.results import score_for
from analysis.models.submissions import Score
from analysis.scoring import Mistake
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.writing import jsonl_chunks

MISTAKES_JOB = "list-mistakes"
PAGE_SIZE = 100


def score_to_explain(actor: User, submission_id: int) -> Score:
    """Mistakes reveal the gold, so they are hidden until publication, in every phase."""
    run = access.submission_for(actor, submission_id)
    campaign = run.track.campaign
    if not access.may_see_gold(actor, campaign):
        raise access.unpublished_error()
    if not access.organizes(actor, campaign):
        access.approved_team(actor, campaign)
    if not (score := score_for(actor, run)):
        raise ConflictError(gettext_noop("This run has not been scored."))
    score.submission = run
    return score


@transaction.atomic
def start_listing(actor: User, submission_id: int) -> Job:
    run = score_to_explain(actor, submission_id).submission
    active = actor.jobs.filter(is_closed=False, state__in=Job.ACTIVE, kind=MISTAKES_JOB)
    return active.filter(parameters__run=run.pk).first() or start_job(
        actor,
        MISTAKES_JOB,
        run.name,
        run=run.pk,
        track=run.track_id,
        is_published=access.reads_published(actor, run.track.campaign),
    )


def pack(mistakes: Iterable[Mistake]) -> tuple[bytes, dict[str, int]]:
    """A zip of the pages, and the count of each kind. `mistakes` must be grouped by kind."""
    packed, counts = BytesIO(), Counter[str]()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for kind, found in groupby(mistakes, lambda mistake: mistake.kind):
            while page := [mistake._asdict() for mistake in islice(found, PAGE_SIZE)]:
                archive.writestr(
                    f"{kind}/{counts[kind] // PAGE_SIZE + 1}", b"".join(jsonl_chunks(page))
                )
                counts[kind] += len(page)
    return packed.getvalue(), counts


def page_of(score: Score, kind: str, number: int) -> list[dict[str, Any]]:
    with default_storage.open(score.mistakes) as stored, ZipFile(stored) as archive:
        return list(map(orjson.loads, archive.read(f"{kind}/{number}").splitlines()))


def all_chunks(score: Score) -> Iterator[bytes]:
    with default_storage.open(score.mistakes) as stored, ZipFile(stored) as archive:
        yield from map(archive.read, archive.namelist())
