"""A finished campaign with 20 teams and 60 runs, one under way, and a draft."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from analysis.campaigns import phases, submissions, tracks
from analysis.campaigns import services as campaigns
from analysis.campaigns.mistakes import start_listing
from analysis.demo.simulation import Known, Rehearsal, Simulation, finish_jobs
from analysis.models.campaigns import Campaign
from analysis.models.tracks import Track
from annotation.pairs import NewTopic
from baobian.models import User
from benchmarks.wide.answers import Answers
from benchmarks.wide.site import ANNOTATORS, ARBITERS, CAPTAINS, ORGANIZER, Site, jsonl_file
from corpus.models import Sentence

_RUNS = {"sentence": 28, "triple": 28, "retrieval": 4}
_TOPICS = [NewTopic("1", "物流"), NewTopic("2", "屏幕")]


def collect_runs(site: Site) -> None:
    """Retrieval runs may name any document of the corpus. The other tracks are on its sample."""
    rehearsal, captains = _admit(site, "finished", list(_RUNS))
    for track in rehearsal.campaign.tracks.all():
        for number in range(_RUNS[track.kind]):
            file = rehearsal.write_run(track, 0.9 - number / 50, number)
            submissions.submit_run(captains[number % len(captains)], track.pk, file=file)
            if number:
                finish_jobs()
            site.bench.run_jobs(f"a {track.kind} run")


def judge(site: Site) -> None:
    rehearsal = _rehearsal(site, "finished")
    rehearsal.start_judging(ANNOTATORS[:5], ARBITERS[:1], {"retrieval": 20})
    for project in rehearsal.projects():
        if project.holds_pairs:
            rehearsal.simulation.judge(project, slip_rate=0.1)
        else:
            Answers(project, site.texts).label(1)


def publish(site: Site) -> None:
    rehearsal = _rehearsal(site, "finished")
    rehearsal.release()
    rehearsal.publish()
    campaigns.announce(rehearsal.organizer, rehearsal.campaign.pk, "结果已公布。")
    # So that there is a correction to publish.
    tracks.change_track(rehearsal.organizer, site["pooled_track"], keep_neutral=True)
    start_listing(rehearsal.organizer, site["submission_id"])
    finish_jobs()


def begin_others(site: Site) -> None:
    rehearsal, captains = _admit(site, "open", ["sentence"])
    organizer, campaign = rehearsal.organizer, rehearsal.campaign
    track, now = campaign.tracks.get(), timezone.now()
    # Far off, so that a kept installation still takes runs.
    phases.change_phase(organizer, campaign.phases.get().pk, closes_at=now + timedelta(3650))
    rehearsal.hand_in(captains[0], track, rehearsal.write_run(track, 0.8, 0))
    past = {"opens_at": now - timedelta(9), "closes_at": now - timedelta(8)}
    phases.add_phase(organizer, campaign.pk, name="spare", is_development=True, **past)
    planned = [{"kind": "sentence", "corpus": site["corpus_id"]}]
    campaigns.set_up_campaign(organizer, planned, name="draft")


def _admit(site: Site, name: str, kinds: list[str]) -> tuple[Rehearsal, list[User]]:
    planned = (
        {"kind": kind, "corpus": site["corpus_id"], "topics": _TOPICS}
        | ({} if kind == "retrieval" else {"subset": site["sample"]})
        for kind in kinds
    )
    campaigns.set_up_campaign(User.objects.get(username=ORGANIZER), planned, name=name)
    rehearsal = _rehearsal(site, name)
    captains = list(User.objects.filter(username__in=CAPTAINS).order_by("pk"))
    rehearsal.admit({each.username: each for each in captains})
    return rehearsal, captains


def _rehearsal(site: Site, name: str) -> Rehearsal:
    sample = Sentence.objects.filter(document__subsets=site["sample"]).order_by("pk")
    known = {
        key: Known(text, document, site.texts.answers[site.texts.opening(text)])
        for key, text, document in sample.values_list("key", Sentence.TEXT, "document__key")
    }
    simulation = Simulation(known, {each.id: each.query for each in _TOPICS})
    return _OnSample(Campaign.objects.get(name=name), simulation)


class _OnSample(Rehearsal):
    def write_run(self, track: Track, skill: float, seed: int) -> ContentFile:
        rows = self.simulation.run(track.kind, set(self.simulation.documents), skill, seed)
        return jsonl_file(rows, f"simulated-{seed}")
