"""A campaign played through by simulated people, stage by stage, with the services that all use."""

from collections.abc import Iterable, Mapping, Sequence

from django.core.files.base import ContentFile

from analysis.evaluation import write_run
from analysis.models.campaigns import Campaign, Submission, Track
from analysis.services.campaigns import judging, lifecycle, phases, submitting, teams
from analysis.services.campaigns.material import Material
from analysis.simulation import Simulation, finish_jobs
from annotation.models import Project
from annotation.services.releases import start_release
from baobian.models import User


class Rehearsal:
    def __init__(self, campaign: Campaign, simulation: Simulation) -> None:
        self.campaign, self.organizer, self.simulation = campaign, campaign.owner, simulation

    def admit(self, captains: Mapping[str, User]) -> None:
        """By team name."""
        lifecycle.change_campaign(self.organizer, self.campaign.pk, state=Campaign.State.OPEN)
        for name, captain in captains.items():
            team = teams.register_team(captain, self.campaign.pk, name=name)
            teams.decide_on_team(self.organizer, team.pk, approved=True)
            teams.accept_terms(captain, team.pk)

    def write_run(self, track: Track, skill: float, seed: int) -> ContentFile:
        ids = {each.id for each in Material(track).texts()}
        source = write_run(self.simulation.run(track.kind, ids, skill, seed), f"simulated-{seed}")
        return ContentFile(source.data, source.name)

    def hand_in(self, captain: User, track: Track, file: ContentFile) -> Submission:
        run = submitting.submit_run(captain, track.pk, file=file)
        finish_jobs()
        return run

    def start_judging(
        self, annotators: Sequence[str], arbiters: Sequence[str], depths: Mapping[str, int]
    ) -> None:
        phases.close_phase(self.organizer, phases.last_test_phase(self.campaign).pk)
        while track := self.campaign.tracks.filter(project=None, pool_job=None).first():
            judging.start_judging(
                self.organizer,
                track.pk,
                annotators=annotators,
                arbiters=arbiters,
                calibration=0,
                depth=depths.get(track.kind),
            )
            finish_jobs()

    def projects(self) -> Iterable[Project]:
        return Project.objects.filter(tracks__campaign=self.campaign).distinct().order_by("pk")

    def release(self) -> None:
        for project in self.projects():
            start_release(self.organizer, project.pk)
        finish_jobs()

    def publish(self) -> None:
        lifecycle.change_campaign(
            self.organizer, self.campaign.pk, state=Campaign.State.PUBLISHED, accept_gaps=True
        )
