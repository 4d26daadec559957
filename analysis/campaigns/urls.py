from django.urls import include, path

from analysis.campaigns.api import campaigns as campaigns_api
from analysis.campaigns.api import submissions as submissions_api
from analysis.campaigns.api import teams as teams_api
from analysis.campaigns.api import tracks as tracks_api
from analysis.campaigns.views import campaigns, results, submissions, teams, tracks

_api = [
    path("campaigns/", campaigns_api.campaigns),
    path("campaigns/<id:campaign_id>/", campaigns_api.campaign),
    path("campaigns/<id:campaign_id>/announcements/", campaigns_api.announcements),
    path(
        "campaigns/<id:campaign_id>/announcements/<id:announcement_id>/", campaigns_api.announcement
    ),
    path("campaigns/<id:campaign_id>/corrections/", campaigns_api.corrections),
    path("campaigns/<id:campaign_id>/phases/", campaigns_api.phases),
    path("campaigns/<id:campaign_id>/teams/", teams_api.teams),
    path("campaigns/<id:campaign_id>/tracks/", tracks_api.tracks),
    path("campaigns/<id:campaign_id>/overview/", submissions_api.overview, name="api-overview"),
    path("phases/<id:phase_id>/", campaigns_api.phase),
    path("phases/<id:phase_id>/close/", campaigns_api.close_phase),
    path("teams/join/<str:key>/", teams_api.join),
    path("teams/<id:team_id>/", teams_api.team),
    path("teams/<id:team_id>/approval/", teams_api.approval),
    path("teams/<id:team_id>/terms/", teams_api.terms),
    path("teams/<id:team_id>/extension/", teams_api.extension),
    path("teams/<id:team_id>/members/<str:username>/", teams_api.member),
    path("tracks/<id:track_id>/", tracks_api.track),
    path("tracks/<id:track_id>/files/<str:name>/", tracks_api.file, name="api-track-file"),
    path("tracks/<id:track_id>/judging/", tracks_api.judge),
    path("tracks/<id:track_id>/baselines/", tracks_api.enter_baseline),
    path("tracks/<id:track_id>/rescore/", tracks_api.rescore),
    path("tracks/<id:track_id>/submissions/", submissions_api.submissions),
    path("tracks/<id:track_id>/official/", submissions_api.official),
    path("tracks/<id:track_id>/leaderboard/", submissions_api.leaderboard, name="api-leaderboard"),
    path("submissions/<id:submission_id>/", submissions_api.submission),
    path("submissions/<id:submission_id>/file/", submissions_api.file, name="api-submission-file"),
    path(
        "submissions/<id:submission_id>/mistakes/",
        submissions_api.mistake_list,
        name="api-mistakes",
    ),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("campaigns/", campaigns.campaigns, name="campaigns"),
    path("campaigns/new/", campaigns.new_campaign, name="new-campaign"),
    path("campaigns/<id:campaign_id>/", campaigns.about, name="campaign"),
    path("campaigns/<id:campaign_id>/organize/", campaigns.manage, name="campaign-manage"),
    path("campaigns/<id:campaign_id>/settings/", campaigns.settings_page, name="campaign-settings"),
    path("campaigns/<id:campaign_id>/state/", results.set_state, name="campaign-state"),
    path("campaigns/<id:campaign_id>/correction/", results.correct, name="campaign-correction"),
    path(
        "campaigns/<id:campaign_id>/baselines/",
        campaigns.enter_baselines,
        name="campaign-baselines",
    ),
    path("campaigns/<id:campaign_id>/delete/", campaigns.delete, name="delete-campaign"),
    path("campaigns/<id:campaign_id>/announcements/", campaigns.announce, name="announce"),
    path(
        "campaigns/<id:campaign_id>/announcements/<id:announcement_id>/delete/",
        campaigns.retract,
        name="retract-announcement",
    ),
    path("campaigns/<id:campaign_id>/phases/new/", campaigns.new_phase, name="new-phase"),
    path("campaigns/<id:campaign_id>/tracks/new/", tracks.new_tracks, name="new-tracks"),
    path("campaigns/<id:campaign_id>/register/", teams.register, name="register-team"),
    path("campaigns/<id:campaign_id>/team/", teams.own_team, name="campaign-team"),
    path("campaigns/<id:campaign_id>/teams/", teams.team_list, name="campaign-teams"),
    path("campaigns/<id:campaign_id>/teams/decide/", teams.decide, name="decide-teams"),
    path("campaigns/<id:campaign_id>/results/", results.overview, name="campaign-results"),
    path("phases/<id:phase_id>/", campaigns.edit_phase, name="phase"),
    path("phases/<id:phase_id>/close/", campaigns.close_phase, name="close-phase"),
    path("phases/<id:phase_id>/delete/", campaigns.delete_phase, name="delete-phase"),
    path("teams/join/<str:key>/", teams.join, name="join-team"),
    path("teams/<id:team_id>/terms/", teams.accept_terms, name="accept-terms"),
    path(
        "teams/<id:team_id>/members/<str:username>/remove/",
        teams.remove_teammate,
        name="remove-teammate",
    ),
    path("tracks/<id:track_id>/", tracks.track_page, name="track"),
    path("tracks/<id:track_id>/settings/", tracks.track_settings, name="track-settings"),
    path("tracks/<id:track_id>/judging/", tracks.judge, name="track-judging"),
    path("tracks/<id:track_id>/release/", tracks.release, name="track-release"),
    path("tracks/<id:track_id>/rescore/", tracks.rescore, name="track-rescore"),
    path("tracks/<id:track_id>/baselines/", tracks.enter_baseline, name="track-baseline"),
    path("tracks/<id:track_id>/delete/", tracks.delete, name="delete-track"),
    path("tracks/<id:track_id>/entry/", submissions.entry, name="track-entry"),
    path("tracks/<id:track_id>/official/", submissions.choose, name="choose-official"),
    path("tracks/<id:track_id>/leaderboard/", results.leaderboard, name="leaderboard"),
    path("submissions/<id:submission_id>/", submissions.submission, name="submission"),
    path(
        "submissions/<id:submission_id>/withdraw/", submissions.withdraw, name="withdraw-submission"
    ),
    path("submissions/<id:submission_id>/mistakes/", submissions.mistake_list, name="mistakes"),
]
