from analysis.models import (  # noqa: F401
    campaigns,
    learning,
    lexicons,
    llm,
    seat,
    studies,
    submissions,
    tracks,
)
from analysis.models.runs import Run
from analysis.models.suggestions import Preannotation

__all__ = ["Preannotation", "Run"]
