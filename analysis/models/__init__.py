from analysis.models import campaigns, learning, lexicons, llm, seat, studies  # noqa: F401
from analysis.models.runs import Run
from analysis.models.suggestions import Preannotation

__all__ = ["Preannotation", "Run"]
