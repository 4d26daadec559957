"""Count a corpus's domains, media and lengths. Documents that are set aside count too."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Length
from django.utils import timezone

from baobian.jobs.attempt import Attempt
from baobian.jobs.services import start_job
from baobian.models import Job, User
from corpus import access
from corpus.models import Corpus, Sentence
from corpus.models.curation import Tally
from corpus.queries import document_windows

Figures = dict[str, Any]
Report = Callable[[float], object]

_MOST_NAMED = 200
_SENTENCE_LENGTHS = (5, 10, 20, 30, 50, 100, 200)
_DOCUMENT_LENGTHS = (20, 50, 100, 200, 500, 1000, 5000)

COUNT_JOB = "count-corpus"
MOST_COUNTED_AT_ONCE = 5000


def count_corpus(corpus: Corpus, report: Report = lambda done: None) -> Figures:
    domains: Counter[str] = Counter()
    media: Counter[str] = Counter()
    documents: Counter[int] = Counter()
    sentences: Counter[int] = Counter()
    for window in document_windows(corpus):
        rows = list(window.values_list("pk", "domain", "medium", Length("text")))
        domains.update(row[1] for row in rows)
        media.update(row[2] for row in rows)
        documents.update(row[3] for row in rows)
        spans = Sentence.objects.filter(document__in=window)
        sentences.update(spans.values_list(F("end") - F("start"), flat=True))
        report(documents.total() / corpus.document_count)
    return {
        "documents": documents.total(),
        "sentences": sentences.total(),
        "characters": sum(length * count for length, count in documents.items()),
        "domains": commonest(domains, _MOST_NAMED),
        "media": commonest(media, _MOST_NAMED),
        "document_lengths": _histogram(documents, _DOCUMENT_LENGTHS),
        "sentence_lengths": _histogram(sentences, _SENTENCE_LENGTHS),
    }


def commonest(counts: Counter[str], most: int) -> list[list[Any]]:
    """Pairs of name and count. Ties go by name, so that every database gives one order."""
    return [list(pair) for pair in sorted(counts.items(), key=lambda p: (-p[1], p[0]))[:most]]


def _histogram(lengths: Counter[int], limits: Sequence[int]) -> list[list[Any]]:
    names = [f"{low + 1}–{high}" for low, high in zip((0, *limits), limits, strict=False)]
    counts = [0] * (len(limits) + 1)
    for length, count in lengths.items():
        counts[bisect_left(limits, length)] += count
    return [list(pair) for pair in zip([*names, f"{limits[-1] + 1}+"], counts, strict=True)]


# Statistics: counted on the spot when small, and otherwise by a job, and stored.


class Counted(NamedTuple):
    """`figures` is None until the first count ends. `job` is the count under way."""

    figures: Figures | None
    counted_at: datetime | None
    is_current: bool
    job: Job | None = None

    def describe(self) -> dict[str, Any]:
        job = self.job and self.job.pk
        state = {"current": self.is_current, "counted_at": self.counted_at, "job": job}
        return {"figures": self.figures, **state}


def statistics_of(actor: User, corpus_id: int, *, again: bool = False) -> Counted:
    corpus = access.ready_corpus_for(actor, corpus_id)
    if corpus.sentence_count <= MOST_COUNTED_AT_ONCE:
        return Counted(count_corpus(corpus), timezone.now(), True)

    def is_current(tally: Tally) -> bool:
        if not (tally.figures and tally.counted_at):
            return False
        is_edited = tally.edited_at and tally.edited_at >= tally.counted_at
        return tally.figures["documents"] == corpus.document_count and not is_edited

    tally = stored_statistics(actor, corpus, "", COUNT_JOB, lambda t: not is_current(t), again)
    return Counted(tally.figures, tally.counted_at, is_current(tally), running_count(tally))


def stored_statistics(
    actor: User,
    corpus: Corpus,
    subject: str,
    job_kind: str,
    is_due: Callable[[Tally], bool],
    again: bool,
) -> Tally:
    """Starts a count if one is due. After a failed or cancelled one, only `again` does."""

    def needs_job(tally: Tally) -> bool:
        state = tally.job.state if tally.job else Job.State.DONE
        return state not in Job.ACTIVE if again else state == Job.State.DONE and is_due(tally)

    tally, _ = corpus.tallies.get_or_create(subject=subject)
    if needs_job(tally):
        with transaction.atomic():
            tally = corpus.tallies.select_for_update().get(pk=tally.pk)
            if needs_job(tally):
                tally.job = start_job(actor, job_kind, corpus.name, corpus=corpus.pk, of=subject)
                tally.save(update_fields=["job"])
    return tally


def running_count(tally: Tally) -> Job | None:
    return tally.job if tally.job and tally.job.is_active else None


def note_edit(corpus: Corpus) -> None:
    corpus.tallies.filter(subject="").update(edited_at=timezone.now())


def known_strata(corpus: Corpus) -> dict[str, list[str]]:
    """Domains and media to offer in a form. In a large corpus, only those last counted."""
    if corpus.document_count <= MOST_COUNTED_AT_ONCE:
        pairs = set(corpus.documents.values_list("domain", "medium"))
        named = {"domains": {pair[0] for pair in pairs}, "media": {pair[1] for pair in pairs}}
    else:
        figures = corpus.tallies.filter(subject="").values_list("figures", flat=True).first() or {}
        named = {key: {name for name, _ in figures.get(key, ())} for key in ("domains", "media")}
    return {key: sorted(names - {""})[:200] for key, names in named.items()}


def store_count(attempt: Attempt, count: Callable[[Tally, Report], Figures]) -> None:
    began, tallies = timezone.now(), attempt.job.tallies
    figures = count(tallies.get(), lambda done: attempt.record(progress=done))
    with attempt.last_step():
        tallies.update(figures=figures, counted_at=began)
