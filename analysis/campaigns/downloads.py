"""The files that a team may download, and when."""

from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.campaigns import access, training_data
from analysis.campaigns.datasets import Dataset, DevelopmentDataset, training_rows
from analysis.models.campaigns import Track
from analysis.scoring import sample_run
from annotation.releases import reading
from annotation.releases.splits import TEST
from baobian.models import User
from baobian.writing import jsonl_chunks

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


_SAMPLED = 10


class Handout(NamedTuple):
    title: "StrOrPromise"
    chunks: Callable[[], Iterable[bytes]]
    suffix: str = "jsonl"


def handouts_for(actor: User, track: Track) -> dict[str, Handout]:
    """Texts come once their phase has opened, and gold once the results are published."""
    track = access.as_seen_by(actor, track)
    campaign, now = track.campaign, timezone.now()
    if not (is_organizer := access.organizes(actor, campaign)):
        access.admitted_team(actor, campaign)
    begun = [phase for phase in campaign.phases.all() if is_organizer or phase.opens_at <= now]
    shows_gold, found = access.may_see_gold(actor, campaign), {}
    if not all(phase.is_development for phase in begun):
        test = Dataset(track)
        found["corpus"] = Handout(_("Test texts"), partial(_texts, test))
        if track.task.has_topics:
            found["topics"] = Handout(_("Topics"), lambda: jsonl_chunks(test.topics()))
        found["sample"] = Handout(_("Sample run"), partial(_sample, test))
        if shows_gold and track.release_id:
            found["gold"] = Handout(_("Test gold"), partial(_gold, test), "zip")
    if track.training_id:
        found["training"] = Handout(_("Training data"), lambda: jsonl_chunks(training_rows(track)))
    if is_organizer and (training := track.training):
        found["left-out"] = Handout(
            _("Left out of the training and development data"),
            lambda: jsonl_chunks(training_data.left_out_rows(track, training)),
        )
    if track.training_id and any(phase.is_development for phase in begun):
        dev = DevelopmentDataset(track)
        found["dev-corpus"] = Handout(_("Development texts"), partial(_texts, dev))
        if track.task.has_topics:
            found["dev-topics"] = Handout(
                _("Development topics"), lambda: jsonl_chunks(dev.topics())
            )
        found["dev-sample"] = Handout(_("Sample development run"), partial(_sample, dev))
        if shows_gold:
            found["dev-gold"] = Handout(_("Development gold"), partial(_gold, dev), "zip")
    return found


def handout_for(actor: User, track: Track, name: str) -> Handout:
    if handout := handouts_for(actor, track).get(name):
        return handout
    raise Http404


def _texts(material: Dataset) -> Iterable[bytes]:
    return jsonl_chunks(each._asdict() for each in material.texts())


def _sample(material: Dataset) -> Iterable[bytes]:
    return [sample_run(material.task, material.collection(_SAMPLED)).data]


def _gold(material: Dataset) -> Iterable[bytes]:
    """Laid out as a release, so that `baobian score` also learns what was left unresolved."""
    documents = dict.fromkeys(each.document for each in material.texts())
    files = {
        reading.split_file(reading.GOLD, TEST): material.gold_rows(),
        reading.UNRESOLVED: material.unresolved_rows(),
        reading.TOPICS: material.judged_topics(),
        reading.DOCUMENTS: ({"document": key, "split": TEST} for key in documents),
    }
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, rows in files.items():
            if data := b"".join(jsonl_chunks(rows)):
                archive.writestr(name, data)
    return [packed.getvalue()]
