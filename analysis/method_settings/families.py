"""The study methods by name, and their three families."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from analysis.methods import clustering, network, topics
from analysis.methods.surveys import StudyMethod
from analysis.models.studies import Study

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


STUDY_METHODS = {
    each.name: each for each in (*network.SURVEYS, *topics.SURVEYS, *clustering.SURVEYS)
}


class Family(NamedTuple):
    """Its name is also that of its template in analysis/studies/ and of its stylesheet."""

    name: str
    title: "StrOrPromise"
    hint: "StrOrPromise"
    action: "StrOrPromise"
    unit: str

    @property
    def surveys(self) -> dict[str, StudyMethod]:
        """The default comes first."""
        return {name: each for name, each in STUDY_METHODS.items() if each.family == self.name}


FAMILIES = {
    family.name: family
    for family in (
        Family(
            "induce",
            _("Word polarity"),
            _(
                "Find the positive and negative words of this corpus. You can check them or "
                "save them as a lexicon."
            ),
            _("Find opinion words"),
            Study.Unit.SENTENCE,
        ),
        Family(
            "topics",
            _("Topics"),
            _("Each topic's key words with its polarity or emotion, and how the domains differ."),
            _("Find topics"),
            Study.Unit.DOCUMENT,
        ),
        Family(
            "cluster",
            pgettext_lazy("study", "Clusters"),
            _("Groups of similar texts. Use them to choose a varied calibration set."),
            _("Find clusters"),
            Study.Unit.SENTENCE,
        ),
    )
}
