"""Count a corpus's domains, media and lengths. Excluded documents count too."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F
from django.db.models.functions import Length
from django.utils import timezone

from baobian.jobs.services import start_job
from baobian.models import Job, User
from corpus import access
from corpus.documents.statistics_cache import Report, Statistics, cached_statistics
from corpus.models import Corpus, Sentence
from corpus.models.statistics import Tally
from corpus.queries import document_windows

_MAX_NAMED = 200
_SENTENCE_LENGTHS = (5, 10, 20, 30, 50, 100, 200)
_DOCUMENT_LENGTHS = (20, 50, 100, 200, 500, 1000, 5000)

COUNT_JOB = "count-corpus"
MAX_COUNTED_AT_ONCE = 5000


def count_corpus(corpus: Corpus, report: Report = lambda done: None) -> Statistics:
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
        "domains": commonest(domains, _MAX_NAMED),
        "media": commonest(media, _MAX_NAMED),
        "document_lengths": _histogram(documents, _DOCUMENT_LENGTHS),
        "sentence_lengths": _histogram(sentences, _SENTENCE_LENGTHS),
    }


def commonest(counts: Counter[str], most: int) -> list[list[Any]]:
    """Pairs of name and count. Ties are sorted by name, to be the same on any database."""
    return [list(pair) for pair in sorted(counts.items(), key=lambda p: (-p[1], p[0]))[:most]]


def _histogram(lengths: Counter[int], limits: Sequence[int]) -> list[list[Any]]:
    names = [f"{low + 1}–{high}" for low, high in zip((0, *limits), limits, strict=False)]
    counts = [0] * (len(limits) + 1)
    for length, count in lengths.items():
        counts[bisect_left(limits, length)] += count
    return [list(pair) for pair in zip([*names, f"{limits[-1] + 1}+"], counts, strict=True)]


class Counted(NamedTuple):
    """`figures` is None until the first count ends. `job` is the active count."""

    figures: Statistics | None
    counted_at: datetime | None
    is_current: bool
    job: Job | None = None

    def describe(self) -> dict[str, Any]:
        job = self.job and self.job.pk
        state = {"current": self.is_current, "counted_at": self.counted_at, "job": job}
        return {"figures": self.figures, **state}


def statistics_of(actor: User, corpus_id: int, *, again: bool = False) -> Counted:
    corpus = access.ready_corpus_for(actor, corpus_id)
    if corpus.sentence_count <= MAX_COUNTED_AT_ONCE:
        return Counted(count_corpus(corpus), timezone.now(), True)

    def is_current(cached: Tally) -> bool:
        if not (cached.figures and cached.counted_at):
            return False
        is_edited = cached.edited_at and cached.edited_at >= cached.counted_at
        return cached.figures["documents"] == corpus.document_count and not is_edited

    cached = cached_statistics(
        corpus.pk,
        "",
        is_due=lambda cached: not (cached.is_stopped or is_current(cached)),
        start_count=lambda: start_job(actor, COUNT_JOB, corpus.name, corpus=corpus.pk),
        again=again,
    )
    return Counted(cached.figures, cached.counted_at, is_current(cached), cached.active_job)


def note_edit(corpus: Corpus) -> None:
    corpus.tallies.filter(subject="").update(edited_at=timezone.now())


def known_strata(corpus: Corpus) -> dict[str, list[str]]:
    """Domains and media to offer in a form. In a large corpus, only those last counted."""
    if corpus.document_count <= MAX_COUNTED_AT_ONCE:
        pairs = set(corpus.documents.values_list("domain", "medium"))
        named = {"domains": {pair[0] for pair in pairs}, "media": {pair[1] for pair in pairs}}
    else:
        stored = corpus.tallies.filter(subject="").values_list("figures", flat=True).first() or {}
        named = {key: {name for name, _ in stored.get(key, ())} for key in ("domains", "media")}
    return {key: sorted(names - {""})[:200] for key, names in named.items()}
