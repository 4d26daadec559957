from django.urls import path

from analysis.api.campaigns import campaigns as campaigns_api
from analysis.api.campaigns import results as results_api
from analysis.api.campaigns import submissions as submissions_api
from analysis.api.campaigns import teams as teams_api
from analysis.api.campaigns import tracks as tracks_api
from analysis.views.campaigns import (
    overview,
    phases,
    publishing,
    results,
    submissions,
    teams,
    tracks,
)

_API = "api/v1/"
_CAMPAIGN, _PHASE = "campaigns/<id:campaign_id>/", "phases/<id:phase_id>/"
_TEAM, _TRACK = "teams/<id:team_id>/", "tracks/<id:track_id>/"
_RUN = "submissions/<id:submission_id>/"
_ANNOUNCEMENT = f"{_CAMPAIGN}announcements/<id:announcement_id>/"

urlpatterns = [
    path(f"{_API}campaigns/", campaigns_api.campaigns),
    path(f"{_API}{_CAMPAIGN}", campaigns_api.campaign),
    path(f"{_API}{_CAMPAIGN}announcements/", campaigns_api.announcements),
    path(f"{_API}{_ANNOUNCEMENT}", campaigns_api.announcement),
    path(f"{_API}{_CAMPAIGN}corrections/", campaigns_api.corrections),
    path(f"{_API}{_CAMPAIGN}phases/", campaigns_api.phases),
    path(f"{_API}{_CAMPAIGN}teams/", teams_api.teams),
    path(f"{_API}{_CAMPAIGN}tracks/", tracks_api.tracks),
    path(f"{_API}{_CAMPAIGN}overview/", results_api.overview, name="api-overview"),
    path(f"{_API}{_PHASE}", campaigns_api.phase),
    path(f"{_API}{_PHASE}close/", campaigns_api.close_phase),
    path(f"{_API}teams/join/<str:key>/", teams_api.join),
    path(f"{_API}{_TEAM}", teams_api.team),
    path(f"{_API}{_TEAM}approval/", teams_api.approval),
    path(f"{_API}{_TEAM}terms/", teams_api.terms),
    path(f"{_API}{_TEAM}extension/", teams_api.extension),
    path(f"{_API}{_TEAM}members/<str:username>/", teams_api.member),
    path(f"{_API}{_TRACK}", tracks_api.track),
    path(f"{_API}{_TRACK}files/<str:name>/", tracks_api.file, name="api-track-file"),
    path(f"{_API}{_TRACK}judging/", tracks_api.judge),
    path(f"{_API}{_TRACK}baselines/", tracks_api.enter_baseline),
    path(f"{_API}{_TRACK}rescore/", tracks_api.rescore),
    path(f"{_API}{_TRACK}submissions/", submissions_api.submissions),
    path(f"{_API}{_TRACK}official/", submissions_api.official),
    path(f"{_API}{_TRACK}leaderboard/", results_api.leaderboard, name="api-leaderboard"),
    path(f"{_API}{_RUN}", submissions_api.submission),
    path(f"{_API}{_RUN}file/", submissions_api.file, name="api-submission-file"),
    path(f"{_API}{_RUN}mistakes/", submissions_api.mistake_list, name="api-mistakes"),
    path("campaigns/", overview.campaigns, name="campaigns"),
    path("campaigns/new/", overview.new_campaign, name="new-campaign"),
    path(_CAMPAIGN, overview.about, name="campaign"),
    path(f"{_CAMPAIGN}organize/", overview.manage, name="campaign-manage"),
    path(f"{_CAMPAIGN}settings/", overview.settings_page, name="campaign-settings"),
    path(f"{_CAMPAIGN}state/", publishing.set_state, name="campaign-state"),
    path(f"{_CAMPAIGN}correction/", publishing.correct, name="campaign-correction"),
    path(f"{_CAMPAIGN}baselines/", overview.enter_baselines, name="campaign-baselines"),
    path(f"{_CAMPAIGN}delete/", overview.delete, name="delete-campaign"),
    path(f"{_CAMPAIGN}announcements/", overview.announce, name="announce"),
    path(f"{_ANNOUNCEMENT}delete/", overview.retract, name="retract-announcement"),
    path(f"{_CAMPAIGN}phases/new/", phases.new_phase, name="new-phase"),
    path(f"{_CAMPAIGN}tracks/new/", tracks.new_tracks, name="new-tracks"),
    path(f"{_CAMPAIGN}register/", teams.register, name="register-team"),
    path(f"{_CAMPAIGN}team/", teams.own_team, name="campaign-team"),
    path(f"{_CAMPAIGN}teams/", teams.team_list, name="campaign-teams"),
    path(f"{_CAMPAIGN}teams/decide/", teams.decide, name="decide-teams"),
    path(f"{_CAMPAIGN}results/", results.overview, name="campaign-results"),
    path(_PHASE, phases.edit_phase, name="phase"),
    path(f"{_PHASE}close/", phases.close_phase, name="close-phase"),
    path(f"{_PHASE}delete/", phases.delete_phase, name="delete-phase"),
    path("teams/join/<str:key>/", teams.join, name="join-team"),
    path(f"{_TEAM}terms/", teams.accept_terms, name="accept-terms"),
    path(f"{_TEAM}members/<str:username>/remove/", teams.remove_teammate, name="remove-teammate"),
    path(_TRACK, tracks.track_page, name="track"),
    path(f"{_TRACK}settings/", tracks.track_settings, name="track-settings"),
    path(f"{_TRACK}judging/", tracks.judge, name="track-judging"),
    path(f"{_TRACK}release/", tracks.release, name="track-release"),
    path(f"{_TRACK}rescore/", tracks.rescore, name="track-rescore"),
    path(f"{_TRACK}baselines/", tracks.enter_baseline, name="track-baseline"),
    path(f"{_TRACK}delete/", tracks.delete, name="delete-track"),
    path(f"{_TRACK}entry/", submissions.entry, name="track-entry"),
    path(f"{_TRACK}official/", submissions.choose, name="choose-official"),
    path(f"{_TRACK}leaderboard/", results.leaderboard, name="leaderboard"),
    path(_RUN, submissions.submission, name="submission"),
    path(f"{_RUN}withdraw/", submissions.withdraw, name="withdraw-submission"),
    path(f"{_RUN}mistakes/", submissions.mistake_list, name="mistakes"),
]
