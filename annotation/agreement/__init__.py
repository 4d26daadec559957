"""How far two people agree, and whether one person differs from the rest. Needs no database."""

from annotation.agreement.counts import AgreementCounts
from annotation.agreement.labels import cohen_kappa, krippendorff_alpha, raw_agreement

__all__ = ["AgreementCounts", "cohen_kappa", "krippendorff_alpha", "raw_agreement"]
