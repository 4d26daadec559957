"""How far two people agree, and whether one person differs from the rest. Needs no database."""

from annotation.agreement.counts import AgreementCounts
from annotation.agreement.labels import cohen_kappa, krippendorff_alpha, raw_agreement
from annotation.agreement.numbers import interval_alpha

__all__ = [
    "AgreementCounts",
    "cohen_kappa",
    "interval_alpha",
    "krippendorff_alpha",
    "raw_agreement",
]
