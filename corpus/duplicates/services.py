"""Flag near-duplicates, and exclude or restore the documents that the organizer chooses."""

from collections.abc import Collection, Iterator

from django.db import transaction

from baobian.audit import record
from baobian.db import BATCH
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.stamps import require_unchanged
from corpus import access
from corpus.models import Corpus
from corpus.models.duplicates import DuplicateScan
from corpus.queries import excluded_documents

SCAN_JOB = "near-duplicates"
DEFAULT_THRESHOLD = 0.7


def finished_scan(corpus: Corpus) -> DuplicateScan | None:
    return corpus.scans.filter(job__state=Job.State.DONE).order_by("pk").last()


def copy_rows(scan: DuplicateScan, first: int, stop: int) -> Iterator[dict[str, object]]:
    """The copies of the groups from `first` to before `stop`."""
    columns = {
        "group": "group",
        "id": "document__key",
        "position": "document__position",
        "original": "original__key",
        "original_position": "original__position",
        "similarity": "similarity",
        "identical": "is_identical",
        "aside": "document__is_excluded",
    }
    copies = scan.copies.filter(group__gte=first, group__lt=stop).order_by("group", "number")
    for values in copies.values_list(*columns.values()).iterator():
        yield dict(zip(columns, values, strict=True))


@transaction.atomic
def start_scan(actor: User, corpus_id: int, threshold: float = DEFAULT_THRESHOLD) -> Job:
    """The previous scan's results are shown until this one is done."""
    corpus = access.lock_corpus(actor, corpus_id)
    if not 0.5 <= threshold <= 1:
        raise InputError(gettext_noop("The minimum similarity must be from 0.5 to 1."))
    if corpus.scans.filter(job__state__in=Job.ACTIVE).exists():
        raise ConflictError(gettext_noop("A search for near-duplicates is already running."))
    job = start_job(actor, SCAN_JOB, corpus.name, corpus=corpus.pk)
    corpus.scans.create(job=job, threshold=threshold, document_count=corpus.document_count)
    return job


def set_excluded(actor: User, corpus_id: int, positions: Collection[int], *, aside: bool) -> int:
    """Exclude or restore documents. Returns how many changed."""
    corpus = access.ready_corpus_for(actor, corpus_id)
    if missing := [each for each in positions if not 0 <= each < corpus.document_count]:
        raise InputError(
            gettext_noop("There is no document at position %(position)s."), position=missing[0]
        )
    return _set_excluded(actor, corpus, list(positions), aside)


def excluded_in_group(scan: DuplicateScan, group: int) -> list[int]:
    """The positions of the group's excluded documents, including the original."""
    copies = scan.copies.filter(group=group)
    original = copies.filter(number=1, original__is_excluded=True)
    aside = copies.filter(document__is_excluded=True).order_by("number")
    return [
        *original.values_list("original__position", flat=True),
        *aside.values_list("document__position", flat=True),
    ]


def require_group_unchanged(corpus: Corpus, scan_id: int, group: int, seen: str | None) -> None:
    """Without this check, two people who each keep a different copy would exclude all of them."""
    require_unchanged(seen, excluded_in_group(_shown_scan(corpus, scan_id), group))


def _shown_scan(corpus: Corpus, scan_id: int) -> DuplicateScan:
    if not (scan := finished_scan(corpus)) or scan.pk != scan_id:
        raise ConflictError(gettext_noop("The search results have changed. Check them again."))
    return scan


def exclude_copies(
    actor: User, corpus_id: int, scan_id: int, *, group: int | None = None, identical: bool = False
) -> int:
    """Skips a group whose original is excluded, because a copy then represents the group."""
    corpus = access.ready_corpus_for(actor, corpus_id)
    copies = _shown_scan(corpus, scan_id).copies.filter(original__is_excluded=False)
    copies = copies if group is None else copies.filter(group=group)
    copies = copies.filter(is_identical=True) if identical else copies
    return _set_excluded(
        actor, corpus, list(copies.values_list("document__position", flat=True)), True
    )


def restore_all(actor: User, corpus_id: int) -> int:
    corpus = access.ready_corpus_for(actor, corpus_id)
    return _set_excluded(
        actor, corpus, list(excluded_documents(corpus).values_list("position", flat=True))
    )


def _set_excluded(actor: User, corpus: Corpus, positions: list[int], aside: bool = False) -> int:
    """Each batch commits by itself, so that annotators never wait long."""
    changed = 0
    for first in range(0, len(positions), BATCH):
        batch = corpus.documents.filter(position__in=positions[first : first + BATCH])
        changed += batch.exclude(is_excluded=aside).update(is_excluded=aside)
    if changed:
        message = (
            gettext_noop("Set %(count)s documents of “%(corpus)s” aside")
            if aside
            else gettext_noop("Brought %(count)s documents of “%(corpus)s” back")
        )
        record(actor, message, count=changed, corpus=corpus.name)
    return changed
