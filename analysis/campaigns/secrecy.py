"""Refuse choices that would give one track's test answers to the teams of another.

Whatever is chosen, `training_data` also removes secret test texts each time rows are handed out.
"""

from collections.abc import Iterator

from django.db.models import QuerySet

from analysis.campaigns import phases, texts
from analysis.models.campaigns import Campaign, Team, Track
from annotation.models.releases import Release
from annotation.releases import reading
from annotation.releases.splits import DEV, TRAIN
from baobian.errors import ConflictError, InputError, gettext_noop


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


def refuse_to_reveal(campaign: Campaign) -> None:
    """Call before the first publication, which hands out the gold."""
    for track in campaign.tracks.exclude(release=None):
        for other in _on_the_same_texts(track, was_published=False):
            tests = other.phases.filter(is_development=False)
            if not all(phases.has_passed(phases.last_deadline(phase)) for phase in tests):
                raise ConflictError(
                    gettext_noop(
                        "“%(name)s” tests on some of the same texts and still accepts runs, so "
                        "publishing would reveal its answers. Wait, or close its test phase."
                    ),
                    name=other.name,
                )


def revealed_by(track: Track) -> list[Campaign]:
    """The campaigns that have published gold for some of this track's test texts."""
    if track.campaign.was_published:
        return []
    return list(dict.fromkeys(_on_the_same_texts(track, was_published=True)))


def _elsewhere(track: Track) -> QuerySet[Track]:
    return Track.objects.exclude(campaign=track.campaign_id).select_related("campaign")


def _on_the_same_texts(track: Track, *, was_published: bool) -> Iterator[Campaign]:
    others = _elsewhere(track).filter(corpus=track.corpus_id, campaign__was_published=was_published)
    if was_published:
        others = others.exclude(release=None)
    own = set(texts.document_keys(track)) if others else set()
    return (other.campaign for other in others if not own.isdisjoint(texts.document_keys(other)))


def _hands_out(release: Release, test: Track) -> bool:
    """Whether the train or dev split has one of the track's documents, on the same corpus."""
    splits = reading.document_splits(release)
    return any(splits.get(key) in (TRAIN, DEV) for key in texts.document_keys(test))
