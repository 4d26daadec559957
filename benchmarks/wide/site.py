"""The people, things and files of an installation, by the names that the tables of calls use."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from django.core import signing
from django.core.files.base import ContentFile

from analysis.methods.llm import Endpoint
from analysis.models import Run
from analysis.models.campaigns import Campaign, Phase, Team
from analysis.models.learning import Doubt, Labelling
from analysis.models.lexicons import LexiconWord, StoredLexicon
from analysis.models.llm import Trial
from analysis.models.studies import Study
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from annotation.models import Assignment, Item, Judgment, Project, Question
from annotation.models.exchange import Transfer
from annotation.models.invitations import Invitation
from annotation.rulings.services import dispute_for
from annotation.team.views import PASSWORDS_SALT
from baobian.accounts.passwords import issue_reset_key
from baobian.models import User
from baobian.writing import jsonl_chunks
from benchmarks.wide.texts import Texts
from benchmarks.wide.timing import Bench
from corpus.models import Corpus, Subset

ORGANIZER, ADMIN, PASSWORD = "organizer", "admin", "simulated-people-share-this"
ANNOTATORS = [f"annotator-{number}" for number in range(1, 191)]
ARBITERS = [f"arbiter-{number}" for number in range(1, 11)]
CAPTAINS = [f"captain-{number}" for number in range(1, 21)]
AHEAD, ANNOTATOR, ARBITER, CAPTAIN = ANNOTATORS[0], ANNOTATORS[1], ARBITERS[0], CAPTAINS[0]
OUTSIDER = "outsider"


class Site(dict[str, Any]):
    """Each is looked up when first named, so a table may name what an earlier call makes."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.bench.data)

    def __missing__(self, name: str) -> Any:
        if name.endswith("_file"):
            return jsonl_file(_FILES[name](self.texts, self.bench.items), name)
        self[name] = getattr(found := _THINGS[name](self), "pk", found)
        return self[name]


def jsonl_file(rows: Iterable[Mapping[str, Any]], name: str) -> ContentFile:
    return ContentFile(b"".join(jsonl_chunks(rows)), f"{name}.jsonl")


def sample_size(items: int) -> int:
    return min(2000, items // 3)


def _track(campaign: str, kind: str) -> Track:
    return Track.objects.get(campaign__name=campaign, kind=kind)


def _own(site: Site, username: str, state: str) -> Any:
    theirs = Assignment.objects.filter(member__project=site["project_id"], state=state)
    return theirs.filter(member__user__username=username)[:1].get()


def _items(site: Site, state: str) -> Any:
    return Item.objects.filter(project=site["project_id"], state=state).order_by("position")


def _stamp(site: Site) -> str:
    project = Project.objects.get(name="main")
    return dispute_for(project.owner, project, site["disputed"]).stamp


_FILES: dict[str, Callable[[Texts, int], Iterable[Mapping[str, Any]]]] = {
    "whole_file": lambda texts, items: texts.documents(items),
    "tenth_file": lambda texts, items: texts.documents(items // 10, seed=1),
    "short_file": lambda texts, items: texts.documents(100, seed=2),
    "run_file": lambda texts, items: (
        row | {"id": f"{row['id']}-1"} for row in texts.labelled(min(items, 100_000))
    ),
    "word_gold_file": lambda texts, items: texts.with_words(sample_size(items)),
    "entry_file": lambda texts, items: [{"id": "D0x0", "label": "none"}],
    "long_run_file": lambda texts, items: [{"id": "L5-1", "label": "none", "triples": []}],
    "labels_file": lambda texts, items: texts.labelled(100),
    "gold_file": lambda texts, items: texts.labelled(items // 10, seed=3),
    "answers_file": lambda texts, items: (
        row | {"annotator": name} for row in texts.labelled(items // 10, seed=4) for name in "甲乙"
    ),
    "long_file": lambda texts, items: (
        {"id": f"L{seed}", "text": "\n".join(texts.sentences(1250, seed))[:50_000]}
        for seed in range(5, 8)
    ),
    "topics_file": lambda texts, items: [{"id": "9", "query": "不错"}],
    "more_topics_file": lambda texts, items: [{"id": "8", "query": "物流"}],
    "words_file": lambda texts, items: [{"word": "给力", "polarity": 1}],
}
_THINGS: dict[str, Callable[[Site], Any]] = {
    "corpus_id": lambda site: Corpus.objects.get(name="main"),
    "long_corpus": lambda site: Corpus.objects.get(name="long"),
    "spare_corpus": lambda site: Corpus.objects.get(name="spare"),
    "tenth_corpus": lambda site: Corpus.objects.get(name="tenth"),
    "import_id": lambda site: Corpus.objects.get(name="main").imports.earliest("pk"),
    "scan": lambda site: Corpus.objects.get(name="main").scans.latest("pk"),
    "position": lambda site: site.bench.items - 1,
    "last_position": lambda site: site.bench.items - 50,
    "sample_size": lambda site: sample_size(site.bench.items),
    "sample": lambda site: Subset.objects.filter(name="sample").earliest("pk"),
    "subset_id": lambda site: Subset.objects.get(name="spare"),
    "project_id": lambda site: Project.objects.get(name="main"),
    **{
        name: lambda site, name=name: Project.objects.get(name=name)
        for name in ("calibrating", "retrieval", "long", "spare", "tenth", "words")
    },
    "job_id": lambda site: Project.objects.get(name="main").job,
    "item_id": lambda site: _items(site, "settled").last(),
    "disputed": lambda site: _items(site, "disputed").last(),
    "open_key": lambda site: _items(site, "open").last().key,
    "long_item": lambda site: Item.objects.filter(project=site["retrieval"]).first(),
    "stamp": _stamp,
    "assignment_id": lambda site: _own(site, ANNOTATOR, "leased"),
    "question_id": lambda site: Question.objects.latest("pk"),
    "calibration_answer": lambda site: Judgment.objects.filter(
        assignment__item__project=site["calibrating"]
    )[:1].get(),
    "number": lambda site: 1,
    "transfer_id": lambda site: Transfer.objects.get(job__state="failed"),
    "run_id": lambda site: Run.objects.earliest("pk"),
    "doubt_id": lambda site: Doubt.objects.earliest("pk"),
    "labelling_id": lambda site: Labelling.objects.earliest("pk"),
    "trial_id": lambda site: Trial.objects.earliest("pk"),
    "llm_address": lambda site: Endpoint.from_environment().base_url,
    "study_id": lambda site: Study.objects.earliest("pk"),
    "last_study": lambda site: Study.objects.latest("pk"),
    "topics_study": lambda site: Study.objects.order_by("pk")[1],
    "word": lambda site: LexiconWord.objects.earliest("pk").word,
    "lexicon_id": lambda site: StoredLexicon.objects.earliest("pk"),
    "username": lambda site: ANNOTATOR,
    "user_id": lambda site: User.objects.get(username=ANNOTATORS[-1]),
    "reset_key": lambda site: issue_reset_key(User.objects.get(username=ADMIN), site["user_id"]),
    "invitation_id": lambda site: Invitation.objects.latest("pk"),
    "invitation_key": lambda site: Invitation.objects.latest("pk").key,
    "sheet": lambda site: signing.dumps([[name] * 3 for name in ANNOTATORS], salt=PASSWORDS_SALT),
    "campaign_id": lambda site: Campaign.objects.get(name="finished"),
    "open": lambda site: Campaign.objects.get(name="open"),
    "draft": lambda site: Campaign.objects.get(name="draft"),
    "announcement_id": lambda site: Campaign.objects.get(name="finished").announcements.get(),
    "phase_id": lambda site: Phase.objects.get(campaign__name="open", is_development=False),
    "spare_phase": lambda site: Phase.objects.get(campaign__name="open", is_development=True),
    "team_id": lambda site: Team.objects.filter(campaign__name="open").earliest("pk"),
    "team_key": lambda site: Team.objects.get(pk=site["team_id"]).key,
    "track_id": lambda site: _track("finished", "triple"),
    "pooled_track": lambda site: _track("finished", "retrieval"),
    "open_track": lambda site: _track("open", "sentence"),
    "draft_track": lambda site: _track("draft", "sentence"),
    "submission_id": lambda site: Submission.objects.filter(track=site["track_id"]).earliest("pk"),
    "other_run": lambda site: Submission.objects.filter(track=site["track_id"]).latest("pk"),
    "open_run": lambda site: Submission.objects.filter(track=site["open_track"]).earliest("pk"),
}
