from django.urls import URLPattern, URLResolver, include, path

from analysis.campaigns.api import campaigns as campaigns_api
from analysis.campaigns.api import results as results_api
from analysis.campaigns.api import submissions as submissions_api
from analysis.campaigns.api import teams as teams_api
from analysis.campaigns.api import tracks as tracks_api
from analysis.campaigns.views import campaigns, publishing, results, submissions, teams, tracks

_campaign_pages = [
    path("", campaigns.about, name="campaign"),
    path("organize/", campaigns.manage, name="campaign-manage"),
    path("settings/", campaigns.settings_page, name="campaign-settings"),
    path("state/", publishing.set_state, name="campaign-state"),
    path("correction/", publishing.correct, name="campaign-correction"),
    path("baselines/", campaigns.enter_baselines, name="campaign-baselines"),
    path("delete/", campaigns.delete, name="delete-campaign"),
    path("announcements/", campaigns.announce, name="announce"),
    path(
        "announcements/<id:announcement_id>/delete/",
        campaigns.delete_announcement,
        name="retract-announcement",
    ),
    path("phases/new/", campaigns.new_phase, name="new-phase"),
    path("tracks/new/", tracks.new_tracks, name="new-tracks"),
    path("register/", teams.register, name="register-team"),
    path("team/", teams.own_team, name="campaign-team"),
    path("teams/", teams.team_list, name="campaign-teams"),
    path("teams/decide/", teams.decide, name="decide-teams"),
    path("results/", results.overview, name="campaign-results"),
]
_team_pages = [
    path("join/<str:key>/", teams.join, name="join-team"),
    path("<id:team_id>/terms/", teams.accept_terms, name="accept-terms"),
    path(
        "<id:team_id>/members/<str:username>/remove/", teams.remove_teammate, name="remove-teammate"
    ),
]
_track_pages = [
    path("", tracks.track_page, name="track"),
    path("settings/", tracks.track_settings, name="track-settings"),
    path("judging/", tracks.judge, name="track-judging"),
    path("release/", tracks.release, name="track-release"),
    path("rescore/", tracks.rescore, name="track-rescore"),
    path("baselines/", tracks.enter_baseline, name="track-baseline"),
    path("stop-sending/", tracks.stop_sending, name="track-stop-sending"),
    path("delete/", tracks.delete, name="delete-track"),
    path("entry/", submissions.entry, name="track-entry"),
    path("official/", submissions.choose, name="choose-official"),
    path("leaderboard/", results.leaderboard, name="leaderboard"),
]
_submission_pages = [
    path("", submissions.submission, name="submission"),
    path("withdraw/", submissions.withdraw, name="withdraw-submission"),
    path("mistakes/", submissions.mistake_list, name="mistakes"),
]
_campaign_api = [
    path("", campaigns_api.campaign),
    path("announcements/", campaigns_api.announcements),
    path("announcements/<id:announcement_id>/", campaigns_api.announcement),
    path("corrections/", campaigns_api.corrections),
    path("phases/", campaigns_api.phases),
    path("teams/", teams_api.teams),
    path("tracks/", tracks_api.tracks),
    path("overview/", results_api.overview, name="api-overview"),
]
_team_api = [
    path("join/<str:key>/", teams_api.join),
    path("<id:team_id>/", teams_api.team),
    path("<id:team_id>/approval/", teams_api.approval),
    path("<id:team_id>/terms/", teams_api.terms),
    path("<id:team_id>/extension/", teams_api.extension),
    path("<id:team_id>/members/<str:username>/", teams_api.member),
]
_track_api = [
    path("", tracks_api.track),
    path("files/<str:name>/", tracks_api.file, name="api-track-file"),
    path("judging/", tracks_api.judge),
    path("baselines/", tracks_api.enter_baseline),
    path("llm/consent/", tracks_api.consent),
    path("rescore/", tracks_api.rescore),
    path("submissions/", submissions_api.submissions),
    path("official/", submissions_api.official),
    path("leaderboard/", results_api.leaderboard, name="api-leaderboard"),
]
_submission_api = [
    path("", submissions_api.submission),
    path("file/", submissions_api.file, name="api-submission-file"),
    path("mistakes/", submissions_api.mistake_list, name="api-mistakes"),
]
_api: list[URLPattern | URLResolver] = [
    path("campaigns/", campaigns_api.campaigns),
    path("campaigns/<id:campaign_id>/", include(_campaign_api)),
    path("phases/<id:phase_id>/", campaigns_api.phase),
    path("phases/<id:phase_id>/close/", campaigns_api.close_phase),
    path("teams/", include(_team_api)),
    path("tracks/<id:track_id>/", include(_track_api)),
    path("submissions/<id:submission_id>/", include(_submission_api)),
]

urlpatterns = [
    path("campaigns/", campaigns.campaigns, name="campaigns"),
    path("campaigns/new/", campaigns.new_campaign, name="new-campaign"),
    path("campaigns/<id:campaign_id>/", include(_campaign_pages)),
    path("phases/<id:phase_id>/", campaigns.edit_phase, name="phase"),
    path("phases/<id:phase_id>/close/", campaigns.close_phase, name="close-phase"),
    path("phases/<id:phase_id>/delete/", campaigns.delete_phase, name="delete-phase"),
    path("teams/", include(_team_pages)),
    path("tracks/<id:track_id>/", include(_track_pages)),
    path("submissions/<id:submission_id>/", include(_submission_pages)),
    path("api/v1/", include(_api)),
]
