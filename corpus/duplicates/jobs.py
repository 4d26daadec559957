"""The job that finds near-duplicates."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from baobian.db import BATCH, delete_in_batches, insert_rows, refresh_statistics
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job
from corpus.duplicates.services import SCAN_JOB
from corpus.models.duplicates import DuplicateScan, NearCopy
from corpus.queries import document_windows

_COLUMNS = (
    *("scan_id", "group", "number", "group_size"),
    *("original_id", "document_id", "similarity", "is_identical"),
)


def _scan(attempt: Attempt) -> None:
    scan = attempt.job.scan
    # A retry starts again, because documents may have been excluded since the first attempt.
    delete_in_batches(scan.copies.all())
    groups = sorted(_find_groups(attempt, scan).items(), key=lambda g: (-len(g[1]), g[0]))
    rows = (
        (scan.pk, group, number, len(copies), original, document, similarity, is_identical)
        for group, (original, copies) in enumerate(groups, 1)
        for number, (similarity, is_identical, document) in enumerate(sorted(copies), 1)
    )
    while batch := list(islice(rows, BATCH)):
        with attempt.step(cursor=0, progress=0.95):
            insert_rows(NearCopy, _COLUMNS, batch)
        scan.copy_count += len(batch)
        scan.identical_count += sum(row[-1] for row in batch)
    scan.group_count = len(groups)
    refresh_statistics(NearCopy)
    with attempt.last_step():
        scan.save()


def _find_groups(attempt: Attempt, scan: DuplicateScan) -> dict[int, list[tuple[float, bool, int]]]:
    from corpus.duplicates.minhash import find_copies  # It loads NumPy.

    ids, digests = [], []

    def texts() -> Iterator[str]:
        for window in document_windows(scan.corpus):
            for pk, text in window.filter(is_excluded=False).values_list("pk", "text"):
                ids.append(pk)
                digests.append(blake2b(text.encode(), digest_size=12).digest())
                yield text

    scan.document_count, groups = scan.corpus.document_count, defaultdict(list)
    copies = find_copies(texts(), scan.threshold, lambda done: attempt.record(progress=0.95 * done))
    for index, original, similarity in copies:
        groups[ids[original]].append((similarity, digests[index] == digests[original], ids[index]))
    return groups


def _close(job: Job) -> None:
    scans = DuplicateScan.objects.filter(corpus=job.parameters["corpus"])
    outdated = (
        scans.filter(job__lt=job.pk) if job.state == Job.State.DONE else scans.filter(job=job)
    )
    for scan in outdated:
        delete_in_batches(scan.copies.all())
        scan.delete()


def _duplicates_url(job: Job) -> str:
    return reverse("corpus-duplicates", args=[job.parameters["corpus"]])


JOBS = {
    SCAN_JOB: JobKind(
        title=_("Finding near-duplicates"),
        run=_scan,
        close=_close,
        result_url=_duplicates_url,
        retry_url=_duplicates_url,
        queue=MODELS,
    ),
}
