"""A project's statistics as JSON-ready data. Each function reads the whole project.

Pages and the API go through `services.statistics_for`, which uses a job for a large project.
"""

from annotation.statistics.agreement import agreement_statistics
from annotation.statistics.model_members import model_statistics
from annotation.statistics.people import people_statistics
from annotation.statistics.progress import progress_statistics
from annotation.statistics.suggestions import suggestion_statistics

PARTS = {
    "progress": progress_statistics,
    "agreement": agreement_statistics,
    "people": people_statistics,
    "models": model_statistics,
    "assistance": suggestion_statistics,
}

__all__ = ["PARTS", "agreement_statistics", "people_statistics", "progress_statistics"]
