"""Cluster a corpus's texts around exemplars. Heavy libraries load only when a method runs."""

from dataclasses import dataclass

from analysis.methods.parameters import parameter
from analysis.methods.resources import OPINION_WORDS, LexiconUse
from analysis.methods.surveys import Findings, Material, StudyMethod
from baobian.errors import gettext_noop

MAX_CLUSTERS = 500

_PENALTIES = {
    "none": gettext_noop("No penalty"),
    "ldis": gettext_noop("LDIS: by length"),
    "ndis1": gettext_noop("NDIS_I: by distinct words"),
    "ndis2": gettext_noop("NDIS_II: by length and repetition"),
}
_LENGTHS = {
    "greater": gettext_noop("The longer text's length"),
    "mean": gettext_noop("The geometric mean"),
}
_LENGTH = gettext_noop("Length of a pair of texts")
_WEIGHTS = {
    "isd1": gettext_noop("ISD_I: every difference"),
    "isd2": gettext_noop("ISD_II: near-synonyms only"),
}


@dataclass(frozen=True)
class ClusterParameters:
    clusters: int = parameter(
        0, gettext_noop("Clusters (0 for automatic)"), least=0, most=MAX_CLUSTERS
    )
    # Time and memory grow with its square.
    sample: int = parameter(
        2000, gettext_noop("Texts to compare pairwise"), least=MAX_CLUSTERS, most=5000
    )


@dataclass(frozen=True)
class DiffusionParameters(ClusterParameters):
    neighbours: int = parameter(30, gettext_noop("Neighbours of each text"), least=2, most=200)
    steps: int = parameter(6, gettext_noop("Random walk steps"), least=1, most=20)


@dataclass(frozen=True)
class EditParameters(ClusterParameters):
    penalty: str = parameter("ldis", gettext_noop("Length penalty"), choices=_PENALTIES)
    length: str = parameter("greater", _LENGTH, choices=_LENGTHS)
    zipf: bool = parameter(False, gettext_noop("Estimate distinct words by Zipf's law"))


@dataclass(frozen=True)
class IsdParameters(EditParameters):
    # A replacement costs as much as a deletion and an insertion, so both texts' lengths matter.
    length: str = parameter("mean", _LENGTH, choices=_LENGTHS)
    content_only: bool = parameter(False, gettext_noop("Count only content words in a length"))
    weights: str = parameter("isd1", gettext_noop("Weights of edits"), choices=_WEIGHTS)
    similarity: float = parameter(
        0.8, gettext_noop("Minimum similarity in the thesaurus"), least=0.2, most=1
    )
    fill_gaps: bool = parameter(
        True, gettext_noop("Use the corpus for words missing from the thesaurus")
    )


def _run_diffusion(material: Material, parameters: DiffusionParameters) -> Findings:
    from analysis.methods.clustering.diffusion import diffusion_distance
    from analysis.methods.clustering.grouping import survey

    return survey(material, parameters, diffusion_distance)


def _run_isd(material: Material, parameters: IsdParameters) -> Findings:
    from analysis.methods.clustering.grouping import survey
    from analysis.methods.clustering.semantic import semantic_distance

    return survey(material, parameters, semantic_distance)


def _run_edit(material: Material, parameters: EditParameters) -> Findings:
    from analysis.methods.clustering.distances import edit_distance
    from analysis.methods.clustering.grouping import survey

    return survey(material, parameters, edit_distance)


# Every method uses these parts for the clusters' polarities and key words.
_DESCRIBING = LexiconUse((*OPINION_WORDS.parts, "stop_words"))
_COMPARING = LexiconUse((*_DESCRIBING.parts, "senses"))

DIFFUSION = StudyMethod(
    "diffusion",
    "cluster",
    gettext_noop("Shared neighbours"),
    DiffusionParameters,
    _run_diffusion,
    _DESCRIBING,
)
ISD = StudyMethod(
    "isd", "cluster", gettext_noop("Semantic distance"), IsdParameters, _run_isd, _COMPARING
)
EDIT = StudyMethod(
    "edit", "cluster", gettext_noop("Edit distance"), EditParameters, _run_edit, _DESCRIBING
)

# The default comes first.
SURVEYS = (DIFFUSION, ISD, EDIT)
