from analysis.models.campaigns.calendar import Announcement, Campaign, Correction, Phase
from analysis.models.campaigns.teams import Extension, Team, Teammate
from analysis.models.campaigns.tracks import Board, Comparison, Score, Submission, Track

__all__ = [
    "Announcement",
    "Board",
    "Campaign",
    "Comparison",
    "Correction",
    "Extension",
    "Phase",
    "Score",
    "Submission",
    "Team",
    "Teammate",
    "Track",
]
