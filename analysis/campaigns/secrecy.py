"""Refuse choices that would give one track's test answers to the teams of another.

Whatever is chosen, `training_data` also removes secret test texts each time rows are handed out.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from zlib import crc32

from django.db.models import Q, QuerySet

from analysis.campaigns import phases, texts, training_data
from analysis.models.campaigns import Campaign, Team
from analysis.models.tracks import Track
from annotation.models.releases import Release
from annotation.releases import reading
from annotation.releases.reading import Row
from annotation.releases.splits import DEV, TRAIN
from baobian.errors import ConflictError, InputError, gettext_noop

# Unrelated corpora share short texts, and a few longer ones.
_SHORTEST, _BY_CHANCE = 8, 0.01


def refuse_as_training(track: Track, release: Release) -> None:
    for other in _elsewhere(track).filter(project=release.project_id):
        if not other.campaign.was_published and _hands_out(release, other):
            raise InputError(
                gettext_noop(
                    "“%(release)s” contains the test gold of “%(name)s”, whose results are not "
                    "published yet. Use a release of another project."
                ),
                release=str(release),
                name=other.campaign.name,
            )


def refuse_as_test_gold(track: Track, *, is_new: bool) -> None:
    """A campaign holds out its own tracks' texts, but only from the moment that they are added."""
    if not track.project_id or track.campaign.was_published:
        return
    others = _elsewhere(track)
    if is_new and track.campaign.teams.filter(state=Team.State.APPROVED).exists():
        others |= track.campaign.tracks.exclude(pk=track.pk)
    for other in others.filter(training__project=track.project_id):
        if other.training and _hands_out(other.training, track):
            raise InputError(
                gettext_noop(
                    "“%(name)s” hands out “%(release)s” as training data, which has answers for "
                    "this track's test texts. Use other texts or another project."
                ),
                name=other.campaign.name,
                release=str(other.training),
            )


def rows_in_use(campaign: Campaign) -> dict[Track, list[Row]]:
    """What approved teams can download in the organizer's other unpublished campaigns."""
    tracks = training_data.tracks_with_teams(campaign.owner_id).exclude(campaign=campaign)
    return {
        track: training_data.kept_rows(track, track.training, TRAIN, DEV)
        for track in tracks.filter(campaign__was_published=False)
        if track.training
    }


def refuse_to_empty(track: Track, in_use: Mapping[Track, Sequence[Row]]) -> None:
    """A new track's texts are held out elsewhere, which must not ruin a running campaign."""
    for other, rows in in_use.items():
        if track.task.has_topics and other.task.has_topics:
            continue
        if other.training and other.training.project.corpus_id == track.corpus_id:
            keys = set(texts.document_keys(track))
            lost = sum(row["document"] in keys for row in rows)
        else:
            own = _fingerprints(track)
            lost = sum(_fingerprint(row["text"]) in own for row in rows)
        if lost > len(rows) / 2:
            raise InputError(
                gettext_noop(
                    "The teams of “%(name)s” have these texts as training data, with answers. "
                    "Testing on them would remove most of that data. Use other texts, or wait "
                    "until its results are published."
                ),
                name=other.campaign.name,
            )


def refuse_to_reveal(campaign: Campaign) -> None:
    """Call before the first publication, which hands out the gold."""
    for other in sharing_answers(campaign):
        if other.state != Campaign.State.DRAFT:
            raise ConflictError(
                gettext_noop(
                    "“%(name)s” tests on some of the same texts and still accepts runs, so "
                    "publishing would reveal its answers. Wait, or close its test phase."
                ),
                name=other.name,
            )


def sharing_answers(campaign: Campaign) -> list[Campaign]:
    """The drafts, and those that accept test runs, whose answers publishing it would reveal."""
    tracks = () if campaign.was_published else campaign.tracks.exclude(release=None)
    found = (other for each in tracks for other in _on_the_same_texts(each, was_published=False))
    return [other for other in dict.fromkeys(found) if _is_testing(other)]


def revealed_by(track: Track) -> list[Campaign]:
    """The campaigns that have published gold for some of this track's test texts."""
    if track.campaign.was_published:
        return []
    return list(dict.fromkeys(_on_the_same_texts(track, was_published=True)))


def _elsewhere(track: Track) -> QuerySet[Track]:
    return Track.objects.exclude(campaign=track.campaign_id).select_related("campaign")


def _is_testing(campaign: Campaign) -> bool:
    tests = campaign.phases.filter(is_development=False)
    return not all(phases.has_passed(phases.last_deadline(phase)) for phase in tests)


def _on_the_same_texts(track: Track, *, was_published: bool) -> Iterator[Campaign]:
    related = Q(corpus=track.corpus_id) | Q(campaign__owner=track.campaign.owner_id)
    others = _elsewhere(track).filter(related, campaign__was_published=was_published)
    if was_published:
        others = others.exclude(release=None)
    fingerprints = cache(_fingerprints)
    for other in others:
        if other.corpus_id == track.corpus_id:
            if not set(texts.document_keys(track)).isdisjoint(texts.document_keys(other)):
                yield other.campaign
        # A file that was imported twice is two corpora. A pool judges few of its texts.
        elif not (track.task.pooled or other.task.pooled):
            own, theirs = fingerprints(track), fingerprints(other)
            if len(own & theirs) > _BY_CHANCE * min(len(own), len(theirs)):
                yield other.campaign


def _fingerprints(track: Track) -> set[int]:
    return {_fingerprint(each.text) for each in texts.sentences(track)} - {0}


def _fingerprint(text: str) -> int:
    """0 for a text so short that different people write it."""
    from annotation.releases.overlap import normalize_text  # It loads NumPy.

    letters = normalize_text(text)
    return crc32(letters.encode()) if len(letters) >= _SHORTEST else 0


def _hands_out(release: Release, test: Track) -> bool:
    """Whether the train or dev split has one of the track's documents, on the same corpus."""
    splits = reading.document_splits(release)
    return any(splits.get(key) in (TRAIN, DEV) for key in texts.document_keys(test))
