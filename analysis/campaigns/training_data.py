"""Remove the training rows that would reveal test data, each time that they are handed out.

Rows are compared with the test texts and topics, so no test gold is needed. The caller has checked
permission.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from django.core.cache import cache
from django.db.models import Count, Max, Q, QuerySet, Sum

from analysis.campaigns import texts
from analysis.campaigns.schemes import narrowed
from analysis.campaigns.texts import CampaignText
from analysis.models.campaigns import Campaign, Team
from analysis.models.tracks import Track
from annotation.models.releases import Release
from annotation.releases import reading
from annotation.releases.reading import Row
from annotation.releases.splits import DEV, RANKS, TEST, TRAIN
from corpus.models import Sentence
from corpus.text.folding import fold

TOPIC = "topic"
_A_DAY = 24 * 60 * 60


def kept_rows(track: Track, release: Release, *splits: str) -> list[Row]:
    kept = (
        row
        for row, reason in _rows_with_reasons(track, release)
        if row["split"] in splits and not reason
    )
    rows = list(narrowed(track, release.scheme, kept))
    if not track.task.has_topics:
        return rows
    queries = _queries(release)
    return [row | {"query": queries[row["topic"]]} for row in rows]


def left_out_rows(track: Track, release: Release) -> Iterator[Row]:
    return (
        row | {"left_out": reason} for row, reason in _rows_with_reasons(track, release) if reason
    )


def count_left_out(track: Track) -> Counter[str]:
    """The number of removed rows for each reason."""
    return Counter(filter(None, _reasons(track, track.training)) if track.training else ())


def count_downloadable(owner_id: int) -> int:
    """The rows that the teams of an organizer's campaigns can download, and so may have."""
    tracks = tracks_with_teams(owner_id)
    return sum(_reasons(t, t.training).count("") for t in tracks if t.training)


def tracks_with_teams(owner_id: int) -> QuerySet[Track]:
    approved = Team.objects.filter(state=Team.State.APPROVED).values("campaign")
    return Track.objects.filter(campaign__owner=owner_id, campaign__in=approved)


def lost_to_others(track: Track) -> tuple[int, list[Campaign]]:
    """How many rows are removed only for other campaigns' test data, and those campaigns."""
    if not (release := track.training):
        return 0, []
    held_out, kept = list(held_out_tracks(track, release)), _reasons(track, release).count("")

    def kept_beside(campaign_id: int) -> int:
        tracks = [t for t in held_out if t.campaign_id in (track.campaign_id, campaign_id)]
        return _reasons(track, release, tracks).count("")

    if (alone := kept_beside(track.campaign_id)) <= kept:
        return 0, []
    others = Campaign.objects.filter(pk__in={each.campaign_id for each in held_out})
    return alone - kept, [each for each in others.order_by("pk") if kept_beside(each.pk) < alone]


def held_out_tracks(track: Track, release: Release) -> QuerySet[Track]:
    """Its campaign's tracks, and the unpublished ones of its organizer or the release's corpus."""
    related = Q(campaign__owner=track.campaign.owner_id) | Q(corpus=release.project.corpus_id)
    secret = related & Q(campaign__was_published=False)
    return Track.objects.filter(Q(campaign=track.campaign_id) | secret)


def _reasons(track: Track, release: Release, tracks: Sequence[Track] = ()) -> list[str]:
    """For each train row and then each dev row, why it is removed, or "" if it is kept."""
    # A retrieval track's test data is its topics. Training topics may use the same documents.
    tracks = tracks or list(held_out_tracks(track, release))
    by_topic = [t for t in tracks if t.task.has_topics and track.task.has_topics]
    tests = {
        (t.corpus_id, t.subset_id, t.test_release_id, t.document_count, *t.left_out): t
        for t in tracks
        if t not in by_topic
    }
    asked = _test_topics(track, by_topic, release) if by_topic else set()
    splits = [_sentence_state(corpus) for corpus in sorted({t.corpus_id for t in tests.values()})]
    inputs = release.archive, list(tests), splits, sorted(asked)
    key = f"cleared:{sha256(repr(inputs).encode()).hexdigest()}"
    if (found := cache.get(key)) is None:
        cache.set(key, found := _find_overlaps(release, tests.values(), asked), _A_DAY)
    return list(found)


def _rows_with_reasons(track: Track, release: Release) -> Iterator[tuple[Row, str]]:
    return zip(reading.release_rows(release, TRAIN, DEV), _reasons(track, release), strict=True)


def _sentence_state(corpus_id: int) -> object:
    """A value that changes when sentence boundaries are corrected."""
    sentences = Sentence.objects.filter(document__corpus=corpus_id)
    return sentences.aggregate(Count("pk"), Max("pk"), Sum("start"))


def _find_overlaps(release: Release, tests: Iterable[Track], asked: set[str]) -> list[str]:
    from annotation.releases.overlap import PART, Overlaps
    from annotation.releases.overlap import normalize_text as essence  # It loads NumPy.

    rows, ranks, topics = [], [], []
    for row in reading.release_rows(release, TRAIN, DEV):
        rows.append(CampaignText(row["id"], row["text"], row["document"], ""))
        ranks.append(RANKS[row["split"]])
        topics.append(row["topic"] if asked else None)
    held_out: dict[str, None] = {}
    test_documents: set[int] = set()
    for test in tests:
        held_out.update((each.text, None) for each in texts.sentences(test))
        test_documents.update(hash(essence(each.text)) for each in texts.documents(test))
    overlaps = Overlaps([*(row.text for row in rows), *held_out])
    found = overlaps.reasons(ranks + [RANKS[TEST]] * len(held_out))
    # Compare whole documents too, however short their sentences are.
    shared = {key for key, text in _documents(rows) if hash(essence(text)) in test_documents}
    return [
        TOPIC if topic in asked else reason or (PART if row.document in shared else "")
        for row, topic, reason in zip(rows, topics, found, strict=False)
    ]


def _documents(rows: Sequence[CampaignText]) -> Iterator[tuple[str, str]]:
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        parts[row.document][row.id] = row.text
    return ((key, "".join(found.values())) for key, found in parts.items())


def _test_topics(track: Track, tests: Sequence[Track], release: Release) -> set[str]:
    def plain(query: str) -> str:
        return "".join(fold(query).split())

    queries = {plain(topic["query"]) for test in tests for topic in test.topics}
    alike = (key for key, query in _queries(release).items() if plain(query) in queries)
    # Ids such as 1 and 2 recur from one campaign to the next.
    own = (test for test in tests if test.campaign_id == track.campaign_id)
    return {*alike, *(topic["id"] for test in own for topic in test.topics)}


def _queries(release: Release) -> dict[str, str]:
    return {topic["id"]: topic["query"] for topic in reading.file_rows(release, reading.TOPICS)}
