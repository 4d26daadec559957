"""Topic models that give each topic a polarity or an emotion. Each loads when it first runs."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from analysis.methods.interface import Method, Task
from analysis.methods.resources import LexiconUse, Part
from analysis.methods.surveys import Findings, Material, StudyMethod
from analysis.methods.topics import settings
from annotation.kinds import EMOTION, SENTENCE, Kind
from baobian.errors import gettext_noop

if TYPE_CHECKING:
    from analysis.methods.topics.model import TopicModel


def _fit(module: str, function: str, task: Task, parameters: Any) -> "TopicModel":
    task.progress(0)
    model: TopicModel = getattr(import_module(f"{__name__}.{module}"), function)(task, parameters)
    return model


def _method(name: str, title: str, kind: Kind, parameters: type, module: str) -> Method:
    fit = partial(_fit, module, f"fit_{name.replace('-', '_')}")
    seeds: Part = "emotions" if kind.name == EMOTION.name else "polarities"
    use = LexiconUse((seeds, "stop_words"), replacing=seeds)
    return Method(name, title, (kind.name,), parameters, fit, use)


def _survey(method: Method) -> StudyMethod:
    def run(material: Material, parameters: Any) -> Findings:
        from analysis.methods.topics.findings import describe

        return describe(method, material, method.parameters(**vars(parameters)))

    parameters = _WITHOUT_SEARCH.get(method.parameters, method.parameters)
    return StudyMethod(method.name, "topics", method.title, parameters, run, method.lexicon_use)


# A study has no labels for a parameter search.
_WITHOUT_SEARCH: dict[type, type] = {
    settings.SearchingPlsa: settings.Plsa,
    settings.SearchingClustered: settings.Clustered,
}
TOPIC_METHODS = (
    _method("wlda", gettext_noop("Weighted LDA"), SENTENCE, settings.Weighted, "weighted"),
    _method("lsm", gettext_noop("Latent sentiment model"), SENTENCE, settings.Gibbs, "joint"),
    _method("jst", gettext_noop("Joint sentiment and topic"), SENTENCE, settings.Joint, "joint"),
    _method(
        "plsa-seeded",
        gettext_noop("Emotion by seeded PLSA"),
        EMOTION,
        settings.Seeded,
        "emotions",
    ),
    _method("plsa", gettext_noop("Emotion by PLSA"), EMOTION, settings.SearchingPlsa, "emotions"),
    _method(
        "plsa-kmeans",
        gettext_noop("Emotion by PLSA and K-means"),
        EMOTION,
        settings.SearchingClustered,
        "emotions",
    ),
)
SURVEYS = tuple(map(_survey, TOPIC_METHODS))
