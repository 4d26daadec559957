"""The files that a team may download, and when."""

from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.campaigns import access, phases, training_data
from analysis.campaigns.datasets import Dataset, DevelopmentDataset, training_rows
from analysis.models.campaigns import Phase
from analysis.models.tracks import Track
from analysis.scoring import sample_run
from annotation.releases import reading
from annotation.releases.splits import DEV, TEST
from baobian.models import User
from baobian.writing import jsonl_chunks

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


_SAMPLE_SIZE = 10


class Download(NamedTuple):
    title: "StrOrPromise"
    chunks: Callable[[], Iterable[bytes]]
    suffix: str = "jsonl"


def downloads_for(actor: User, track: Track) -> dict[str, Download]:
    """Texts are available once their phase opens, and gold once the results are published."""
    track = access.as_seen_by(actor, track)
    campaign, now = track.campaign, timezone.now()
    if not (is_organizer := access.organizes(actor, campaign)):
        access.approved_team(actor, campaign)
    begun = [phase for phase in campaign.phases.all() if is_organizer or phase.opens_at <= now]
    shows_gold, found = access.may_see_gold(actor, campaign), {}
    if not all(phase.is_development for phase in begun):
        test = Dataset(track)
        found["corpus"] = Download(_("Test texts"), partial(_texts, test))
        if track.task.has_topics:
            found["topics"] = Download(_("Topics"), lambda: jsonl_chunks(test.topics()))
        found["sample"] = Download(_("Sample run"), partial(_sample, test))
        if shows_gold and track.release_id:
            found["gold"] = Download(_("Test gold"), partial(_gold, test), "zip")
    found |= _labelled_rows(track, is_organizer=is_organizer)
    if track.training_id and any(phase.is_development for phase in begun):
        dev = DevelopmentDataset(track)
        found["dev-corpus"] = Download(_("Development texts"), partial(_texts, dev))
        if track.task.has_topics:
            found["dev-topics"] = Download(
                _("Development topics"), lambda: jsonl_chunks(dev.topics())
            )
        found["dev-sample"] = Download(_("Sample development run"), partial(_sample, dev))
        if shows_gold:
            found["dev-gold"] = Download(_("Development gold"), partial(_gold, dev), "zip")
    return found


def download_for(actor: User, track: Track, name: str) -> Download:
    if download := downloads_for(actor, track).get(name):
        return download
    raise Http404


def _labelled_rows(track: Track, *, is_organizer: bool) -> dict[str, Download]:
    if not (training := track.training):
        return {}
    found = {"training": Download(_("Training data"), lambda: jsonl_chunks(training_rows(track)))}
    has_dev = track.test_release_id and DEV in training.summary["sizes"]["rows"]
    if has_dev and (is_organizer or _dev_is_over(track)):
        rows = DevelopmentDataset(track).gold_rows
        found["dev"] = Download(_("Development data, with answers"), lambda: jsonl_chunks(rows()))
    if is_organizer:
        found["left-out"] = Download(
            _("Left out of the training and development data"),
            lambda: jsonl_chunks(training_data.left_out_rows(track, training)),
        )
    return found


def _dev_is_over(track: Track) -> bool:
    """A development phase is scored on the dev split, so its answers wait for its end."""
    found = Phase.objects.filter(campaign=track.campaign_id, is_development=True)
    return all(phases.has_passed(phases.last_deadline(phase)) for phase in found)


def _texts(dataset: Dataset) -> Iterable[bytes]:
    return jsonl_chunks(each.as_row() for each in dataset.texts())


def _sample(dataset: Dataset) -> Iterable[bytes]:
    return [sample_run(dataset.task, dataset.collection(_SAMPLE_SIZE)).data]


def _gold(dataset: Dataset) -> Iterable[bytes]:
    """The zip has a release's layout, so that `baobian score` sees the unresolved items too."""
    documents = dict.fromkeys(each.document for each in dataset.texts())
    files = {
        reading.split_file(reading.GOLD, TEST): dataset.gold_rows(),
        reading.UNRESOLVED: dataset.unresolved_rows(),
        reading.TOPICS: dataset.judged_topics(),
        reading.DOCUMENTS: ({"document": key, "split": TEST} for key in documents),
    }
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        if dataset.track.scheme_json:
            archive.writestr(reading.SCHEME, reading.scheme_file(dataset.track.scored_scheme))
        for name, rows in files.items():
            if data := b"".join(jsonl_chunks(rows)):
                archive.writestr(name, data)
    return [packed.getvalue()]
