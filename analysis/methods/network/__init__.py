"""Induce a corpus's word polarities from the co-occurrence of its opinion words.

`ansorn`, `bsorn` and `hm` follow Yin and Peng, Acta Automatica Sinica 38(3), 2012. `blend` is
Baobian's own. NumPy and SciPy load only when one of them runs.
"""

from typing import Any

from analysis.methods.interface import Method, Model, Task
from analysis.methods.network import settings
from analysis.methods.resources import NO_LEXICON, LexiconUse
from analysis.methods.surveys import Findings, Material, StudyMethod
from baobian.errors import gettext_noop


def _survey(material: Material, parameters: Any) -> Findings:
    from analysis.methods.network.study import survey

    return survey(material, parameters)


def _fit(task: Task, parameters: Any) -> Model:
    from analysis.methods.network.marking import InducedModel

    return InducedModel(task, parameters)


_BLEND = gettext_noop("Lexicon, characters and corpus together")
_ANSORN = gettext_noop("Anti-noise word network (ANSORN)")
_BSORN = gettext_noop("Basic word network (BSORN)")
_HM = gettext_noop("Conjoined adjectives (HM)")

SURVEYS = tuple(
    StudyMethod(name, "induce", title, parameters, _survey, use)
    for name, title, parameters, use in (
        ("blend", _BLEND, settings.BlendSurvey, LexiconUse(("polarities", "stop_words", "senses"))),
        ("ansorn", _ANSORN, settings.AnsornSurvey, NO_LEXICON),
        ("bsorn", _BSORN, settings.BsornSurvey, NO_LEXICON),
        ("hm", _HM, settings.HmSurvey, NO_LEXICON),
    )
)
METHODS = tuple(
    Method(name, title, ("word", "sentence"), parameters, _fit, NO_LEXICON)
    for name, title, parameters in (
        ("ansorn", _ANSORN, settings.Ansorn),
        ("bsorn", _BSORN, settings.Bsorn),
        ("hm", _HM, settings.Hm),
    )
)
