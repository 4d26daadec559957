"""A phase's texts and gold, and the training data, which has no overlap with them.

The caller has checked permission.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from zlib import crc32

from analysis.campaigns import schemes, texts
from analysis.campaigns.texts import CampaignText
from analysis.campaigns.training_data import kept_rows
from analysis.models.tracks import Track
from analysis.scoring import Collection, CollectionDocument, Gold, read_gold, track_type
from annotation.models.releases import Release
from annotation.releases import reading
from annotation.releases.columns import row_key
from annotation.releases.reading import Row
from annotation.releases.splits import DEV, TRAIN
from baobian.errors import ConflictError, InputError, gettext_noop
from corpus.queries import column_texts

# The state of a test sentence that is not in the release.
MISSING = "missing"
_TOPIC_FIELDS = ("id", "query", "domain", "description", "narrative")


class Dataset:
    """The texts, topics and gold of the test phases."""

    def __init__(self, track: Track) -> None:
        self.track, self.task = track, track.task

    @property
    def names_documents(self) -> bool:
        return self.task.pooled

    def texts(self) -> Iterator[CampaignText]:
        """The texts that teams download, and that a run's ids refer to."""
        return (texts.documents if self.names_documents else texts.sentences)(self.track)

    def to_label(self) -> Iterator[CampaignText]:
        """Each sentence, with the id that a run uses for it."""
        for each in texts.sentences(self.track):
            yield each._replace(id=each.document) if self.names_documents else each

    def topics(self) -> list[Row]:
        return [{name: topic[name] for name in _TOPIC_FIELDS} for topic in self.track.topics]

    def collection(self, most: int | None = None) -> Collection:
        found = islice(self.texts(), most)
        if not self.names_documents:
            return Collection({each.id: each.text for each in found})
        topics = {topic["id"]: topic["domain"] for topic in self.topics()}
        documents = {
            each.id: CollectionDocument("" if topics else each.text, each.domain) for each in found
        }
        return Collection(documents=documents, topics=topics)

    @property
    def release(self) -> Release:
        if not self.track.release:
            raise ConflictError(gettext_noop("This track has no gold yet."))
        return self.track.release

    @property
    def stamp(self) -> str:
        """A value that changes whenever the scores would change."""
        track = self.track
        return f"{self.release.pk}-{track.keep_implicit:d}{track.keep_neutral:d}"

    def gold_rows(self) -> Iterator[Row]:
        rows = self._within(reading.release_rows(self.release))
        return schemes.narrowed(self.track, self.release.scheme, rows)

    def unresolved_rows(self) -> Iterator[Row]:
        """In a fully judged track, these and the gold rows cover every sentence."""
        rows = reading.unresolved_rows(self.release)
        if self.task.pooled:
            return self._within(rows)
        settled = {row["id"] for row in self.gold_rows()}
        states = {row["id"]: row["state"] for row in rows}
        return (
            {"id": each.id, "document": each.document, "state": states.get(each.id, MISSING)}
            for each in self.texts()
            if each.id not in settled
        )

    def judged_topics(self) -> list[Row]:
        """The topics as stored in the release, where each has a domain."""
        asked = {topic["id"] for topic in self.topics()}
        return [
            row for row in reading.file_rows(self.release, reading.TOPICS) if row["id"] in asked
        ]

    def gold(self) -> Gold:
        domains = {topic["id"]: topic["domain"] for topic in self.judged_topics()}
        track, release = self.track, self.release
        schemes.require_fit(track, release.scheme, release, is_gold=release == track.release)
        # The gold may use options that were added after the track's scheme was fixed.
        task = track_type(track.kind, track.scheme, track.without, is_open=True)
        return read_gold(task, self.gold_rows(), self.unresolved_rows(), topics=domains)

    @cached_property
    def _documents(self) -> set[str]:
        return set(texts.document_keys(self.track))

    def _within(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Keep only the track's rows, because the project may cover more."""
        if self.track.test_release_id:
            ids = {each.id for each in self.texts()}
            return (row for row in rows if row["id"] in ids)
        if self.task.has_topics:
            topics = {topic["id"] for topic in self.topics()}
            rows = (row for row in rows if row["topic"] in topics)
        return (row for row in rows if row["document"] in self._documents)


class DevelopmentDataset(Dataset):
    """The dev split of the training release."""

    @property
    def release(self) -> Release:
        if not self.track.training:
            raise ConflictError(gettext_noop("This track has no development data."))
        return self.track.training

    @property
    def stamp(self) -> str:
        """Depends on the rows too, because a new track or topic can remove some."""
        kept = repr([row_key(self.task.row_kind, row) for row in self._rows])
        return f"{super().stamp}-{crc32(kept.encode())}"

    @property
    def names_documents(self) -> bool:
        return self.task.has_topics or bool(self.release.summary["has_candidates"])

    def texts(self) -> Iterator[CampaignText]:
        parts: dict[str, list[Row]] = {}
        by, names = "document" if self.names_documents else "id", self.track.scheme.context
        for row in self._rows:
            parts.setdefault(row[by], []).append(row)
        for key, rows in parts.items():
            text, row = "\n".join(dict.fromkeys(each["text"] for each in rows)), rows[0]
            context = column_texts(row, names)
            yield CampaignText(key, text, row["document"], row["domain"] or "", context)

    def to_label(self) -> Iterator[CampaignText]:
        return self.texts()

    def topics(self) -> list[Row]:
        used = {row["topic"] for row in self._rows if self.task.has_topics}
        return [row for row in reading.file_rows(self.release, reading.TOPICS) if row["id"] in used]

    def gold_rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def unresolved_rows(self) -> Iterator[Row]:
        return iter(())

    @cached_property
    def _rows(self) -> list[Row]:
        return kept_rows(self.track, self.release, DEV)


def dataset_for(track: Track, *, is_development: bool) -> Dataset:
    return (DevelopmentDataset if is_development else Dataset)(track)


def training_rows(track: Track) -> list[Row]:
    return kept_rows(track, track.training, TRAIN) if track.training else []


def require_training_rows(track: Track, release: Release) -> None:
    if not kept_rows(track, release, TRAIN, DEV):
        raise InputError(
            gettext_noop(
                "“%(release)s” has no train or dev rows left once the campaign's test texts and "
                "topics are removed. Use a release of other documents."
            ),
            release=str(release),
        )
