"""Simulated teams and annotators, for the demo, tests and benchmarks.

They add errors to a corpus's known triples, so their scores say nothing about any method.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.core.files.base import ContentFile

from analysis.campaigns import judging, phases, submissions, teams
from analysis.campaigns import services as campaigns
from analysis.campaigns.datasets import Dataset
from analysis.models.campaigns import Campaign
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from analysis.scoring import write_run
from annotation.editor.answering import submit_answer
from annotation.editor.next_items import next_items
from annotation.kinds import RETRIEVAL, SENTENCE, WORD, Row
from annotation.kinds.answers import Answer, Mark, label_from_polarities
from annotation.kinds.modifiers import MODIFIERS
from annotation.models import Project
from annotation.pairs import MAX_SUBJECT_LENGTH
from annotation.releases.services import start_release
from baobian.jobs.runner import run_job
from baobian.models import Job, User

_OPINIONS = ("positive", "negative", "mixed")
_LEASED_AT_ONCE = 10
_RETRIEVED = 1000


class Known(NamedTuple):
    text: str
    document: str
    answer: Answer


class Simulation:
    def __init__(self, sentences: Mapping[str, Known], queries: Mapping[str, str]) -> None:
        """Both mappings are by id."""
        self.sentences, self.queries = sentences, queries
        self.documents: dict[str, list[Known]] = defaultdict(list)
        for known in sentences.values():
            self.documents[known.document].append(known)

    def run(self, kind: str, ids: Collection[str], skill: float, seed: int) -> Iterator[Row]:
        """A run in which about `skill` of the answers are right. `ids` are texts to answer."""
        rng = random.Random(seed)
        if kind == RETRIEVAL.name:
            yield from self._retrieved(sorted(ids), skill, rng)
            return
        for key, known in self.sentences.items():
            if key in ids or known.document in ids:
                for row, is_right in self._answers(kind, known, skill, rng):
                    yield {"id": key, **row, "confidence": rng.random() + 0.4 * is_right}

    def judge(self, project: Project, slip_rate: float) -> None:
        """Annotate all items. The first annotator makes errors, which the arbiter settles."""
        members = list(project.members.select_related("project", "user").order_by("role", "pk"))
        items = project.items.values_list("pk", "sentence__key", "topic__key")
        right = {pk: self._right_answer(project.kind, key, topic) for pk, key, topic in items}
        rng = random.Random(project.pk)
        for member in members:
            rate = slip_rate if member is members[0] else 0
            while leases := next_items(member, _LEASED_AT_ONCE):
                for lease in leases:
                    answer = right[lease.item_id]
                    if rng.random() < rate:
                        answer = Answer(project.scheme.implied_label(()) or project.labels[0])
                    submit_answer(member.user, lease.id, project.scheme.dump(answer))

    def _answers(
        self, kind: str, known: Known, skill: float, rng: random.Random
    ) -> Iterator[tuple[Row, bool]]:
        if kind == SENTENCE.name:
            is_right = rng.random() < skill and known.answer.label in (*_OPINIONS, "none")
            label = known.answer.label if is_right else rng.choice((*_OPINIONS, "none"))
            yield {"label": label}, is_right
            return
        marks = tuple(_words(known.answer)) if kind == WORD.name else known.answer.marks
        found = [(mark, True) for mark in marks if rng.random() < skill]
        found += [(_with_error(mark, rng), False) for mark in marks if rng.random() > skill]
        if rng.random() > (1 + skill) / 2 and (stray := known.text[:2].strip()):
            found.append((Mark(stray, (0, 2), 1, stray), False))
        for mark, is_right in found:
            triple = {"target": mark.target, "phrase": mark.text}
            strings = {"word": mark.text} if kind == WORD.name else triple
            yield {**strings, "polarity": mark.polarity}, is_right

    def _retrieved(self, documents: list[str], skill: float, rng: random.Random) -> Iterator[Row]:
        for topic in self.queries:
            scored = [
                (rng.random() + skill * (self._relevance(topic, key) != "irrelevant"), key)
                for key in documents
            ]
            for score, key in sorted(scored, reverse=True)[:_RETRIEVED]:
                yield {"topic": topic, "id": key, "score": score}

    def _relevance(self, topic: str, document: str) -> str:
        sentences, query = self.documents[document], self.queries[topic]
        if not any(query in known.text for known in sentences):
            return "irrelevant"
        return label_from_polarities(m.polarity for known in sentences for m in known.answer.marks)

    def _right_answer(self, kind: str, sentence: str, topic: str | None) -> Answer:
        known = self.sentences[sentence]
        if topic:
            return Answer(self._relevance(topic, known.document))
        if kind == WORD.name:
            return Answer(WORD.labels[0], tuple(_words(known.answer)))
        return known.answer


def finish_jobs() -> None:
    """Run all queued jobs in this process, including the jobs that they start."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        run_job(job.pk)


def _words(answer: Answer) -> Iterator[Mark]:
    """Each phrase without its degree word or negator. Removing a negator flips the polarity."""
    for mark in answer.marks:
        before = next((each for each in MODIFIERS["before"] if mark.text.startswith(each)), "")
        if mark.text in MODIFIERS["fixed"]:
            before = ""
        word, (start, end) = mark.text[len(before) :], mark.span
        if mark.polarity and 0 < len(word) <= MAX_SUBJECT_LENGTH and word == word.strip():
            sign = -1 if set(before) & set("不没无非") and before != "非常" else 1
            yield Mark(word, (start + len(before), end), mark.polarity * sign)


def _with_error(mark: Mark, rng: random.Random) -> Mark:
    if (clipped := mark.text[1:].strip()) and rng.random() < 0.6:
        return mark._replace(text=clipped)
    return mark._replace(polarity=-mark.polarity)


class Rehearsal:
    """Run a campaign with simulated people, stage by stage, using the ordinary services."""

    def __init__(self, campaign: Campaign, simulation: Simulation) -> None:
        self.campaign, self.organizer, self.simulation = campaign, campaign.owner, simulation

    def admit(self, captains: Mapping[str, User]) -> None:
        """Register and approve a team for each captain. The keys are the team names."""
        campaigns.change_campaign(self.organizer, self.campaign.pk, state=Campaign.State.OPEN)
        for name, captain in captains.items():
            team = teams.register_team(captain, self.campaign.pk, name=name)
            teams.decide_on_team(self.organizer, team.pk, approved=True)
            teams.accept_terms(captain, team.pk)

    def write_run(self, track: Track, skill: float, seed: int) -> ContentFile:
        ids = {each.id for each in Dataset(track).texts()}
        source = write_run(self.simulation.run(track.kind, ids, skill, seed), f"simulated-{seed}")
        return ContentFile(source.data, source.name)

    def hand_in(self, captain: User, track: Track, file: ContentFile) -> Submission:
        run = submissions.submit_run(captain, track.pk, file=file)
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
        campaigns.change_campaign(
            self.organizer, self.campaign.pk, state=Campaign.State.PUBLISHED, accept_gaps=True
        )
