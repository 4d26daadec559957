"""A finished campaign on the demo corpus, with COAE2011's four tracks."""

from collections.abc import Sequence

from django.utils import translation

from analysis.campaigns import services as campaigns
from analysis.campaigns.baselines import add_default_baselines
from analysis.campaigns.tracks import COAE_TRACKS
from analysis.demo import data
from analysis.demo.simulation import Known, Rehearsal, Simulation, finish_jobs
from analysis.scoring.runs import document_of
from annotation.models import Project
from annotation.pairs import NewTopic
from annotation.projects.settings import change_settings
from baobian.models import User
from corpus.models import Corpus, Sentence
from corpus.subsets.services import draw_subset

_TOPICS = (
    NewTopic("101", "手机", "电子产品"),
    NewTopic("102", "电池", "电子产品"),
    NewTopic("103", "基金", "金融证券"),
    NewTopic("104", "银行", "金融证券"),
)
_SKILLS = {"模拟队甲": 0.85, "模拟队乙": 0.75, "模拟队丙": 0.5}
_DEPTHS = {"word": 8, "retrieval": 5}
_DOCUMENTS_PER_DOMAIN = 6
_DESCRIPTION = """\
本评测是一个示例：参赛队和标注员都是模拟的，他们的答案由语料的已知标注加上人为错误生成。

This campaign is a sample. Its teams and annotators are simulated: their answers are the corpus's \
model-written labels, with planted errors."""


@translation.override("zh-hans")
def build_campaign(corpus: Corpus, captain: User, judges: Sequence[str]) -> None:
    """`captain` leads the first team. The last of `judges` is the arbiter."""
    organizer = corpus.owner
    draw_subset(organizer, corpus.pk, name="评测样本", size=_DOCUMENTS_PER_DOMAIN, by="domain")
    finish_jobs()
    sample = corpus.subsets.get().pk
    campaign = campaigns.set_up_campaign(
        organizer,
        (
            {"kind": kind, "corpus": corpus.pk, "topics": _TOPICS}
            | ({} if kind in _DEPTHS else {"subset": sample})
            for kind in COAE_TRACKS
        ),
        name="示例评测（模拟参赛队）",
        description=_DESCRIPTION,
    )
    rehearsal = Rehearsal(campaign, _simulation(corpus))
    others = (User.objects.create_user(f"demo-simulated-team-{number}") for number in (2, 3))
    captains = dict(zip(_SKILLS, (captain, *others), strict=True))
    rehearsal.admit(captains)
    for track in campaign.tracks.all():
        for seed, (team, skill) in enumerate(_SKILLS.items(), 1):
            rehearsal.hand_in(captains[team], track, rehearsal.write_run(track, skill, seed))
    add_default_baselines(organizer, campaign.pk)
    finish_jobs()
    rehearsal.start_judging(judges[:-1], judges[-1:], _DEPTHS)
    for project in rehearsal.projects():
        rehearsal.simulation.judge(project, slip_rate=0.1)
    rehearsal.release()
    rehearsal.publish()
    for project in rehearsal.projects():
        change_settings(organizer, project.pk, state=Project.State.ARCHIVED)
    campaigns.announce(organizer, campaign.pk, "评测结果已公布。The results are published.")


def _simulation(corpus: Corpus) -> Simulation:
    answers = data.answers()
    rows = Sentence.objects.filter(document__corpus=corpus).order_by("pk")
    known = {
        key: Known(text, document_of(key), answers[key])
        for key, text in rows.values_list("key", Sentence.TEXT)
    }
    return Simulation(known, {topic.id: topic.query for topic in _TOPICS})
