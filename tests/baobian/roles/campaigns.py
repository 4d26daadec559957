"""The campaign is under way, and "other annotator" is the one member of the team in the URLs.

"other arbiter" is in a rival team.
"""

from analysis.campaigns import services as campaigns
from analysis.campaigns import submissions, teams
from baobian.models import User
from tests import PASSWORD
from tests.baobian.roles import EVERYONE, LATER, ORGANIZERS, OWNER, ROWS
from tests.factories import jsonl, run_jobs

TEAM = {"other annotator"}
INSIDERS = OWNER | TEAM
TEAMS = TEAM | {"other arbiter"}
ENTRANTS = OWNER | TEAMS
_CAMPAIGN, _TRACK = "campaigns/<campaign_id>/", "tracks/<track_id>/"
_TEAM, _RUN = "teams/<team_id>/", "submissions/<submission_id>/"
_CALLS = {
    "campaigns/": {"GET": EVERYONE, "POST": ORGANIZERS},
    _CAMPAIGN: {"GET": EVERYONE, "PATCH": OWNER, "DELETE": OWNER},
    f"{_CAMPAIGN}announcements/": OWNER,
    f"{_CAMPAIGN}announcements/<announcement_id>/": OWNER,
    f"{_CAMPAIGN}corrections/": OWNER,
    f"{_CAMPAIGN}phases/": OWNER,
    f"{_CAMPAIGN}teams/": {"GET": OWNER, "POST": EVERYONE - OWNER},
    f"{_CAMPAIGN}tracks/": OWNER,
    f"{_CAMPAIGN}overview/": OWNER,
    "phases/<phase_id>/": OWNER,
    "phases/<phase_id>/close/": OWNER,
    "teams/join/<key>/": set(),
    _TEAM: INSIDERS,
    f"{_TEAM}approval/": OWNER,
    f"{_TEAM}terms/": TEAM,
    f"{_TEAM}extension/": OWNER,
    f"{_TEAM}members/<username>/": INSIDERS,
    _TRACK: {"GET": ENTRANTS, "PATCH": OWNER, "DELETE": OWNER},
    f"{_TRACK}files/<name>/": ENTRANTS,
    f"{_TRACK}judging/": OWNER,
    f"{_TRACK}baselines/": OWNER,
    f"{_TRACK}llm/consent/": OWNER,
    f"{_TRACK}rescore/": OWNER,
    f"{_TRACK}submissions/": {"GET": ENTRANTS, "POST": TEAMS},
    f"{_TRACK}official/": TEAMS,
    f"{_TRACK}leaderboard/": OWNER,
    _RUN: {"GET": INSIDERS, "PATCH": OWNER},
    f"{_RUN}file/": INSIDERS,
    f"{_RUN}mistakes/": OWNER,
}
ALLOWED = {f"api/v1/{route}": roles for route, roles in _CALLS.items()} | {
    "campaigns/": EVERYONE,
    "campaigns/new/": ORGANIZERS,
    _CAMPAIGN: EVERYONE,
    f"{_CAMPAIGN}organize/": OWNER,
    f"{_CAMPAIGN}settings/": OWNER,
    f"{_CAMPAIGN}state/": OWNER,
    f"{_CAMPAIGN}correction/": OWNER,
    f"{_CAMPAIGN}baselines/": OWNER,
    f"{_CAMPAIGN}delete/": OWNER,
    f"{_CAMPAIGN}announcements/": OWNER,
    f"{_CAMPAIGN}announcements/<announcement_id>/delete/": OWNER,
    f"{_CAMPAIGN}phases/new/": OWNER,
    f"{_CAMPAIGN}tracks/new/": OWNER,
    f"{_CAMPAIGN}register/": EVERYONE,
    f"{_CAMPAIGN}team/": TEAMS,
    f"{_CAMPAIGN}teams/": OWNER,
    f"{_CAMPAIGN}teams/decide/": OWNER,
    f"{_CAMPAIGN}results/": OWNER,
    "phases/<phase_id>/": OWNER,
    "phases/<phase_id>/close/": OWNER,
    "phases/<phase_id>/delete/": OWNER,
    "teams/join/<key>/": set(),
    f"{_TEAM}terms/": TEAM,
    f"{_TEAM}members/<username>/remove/": INSIDERS,
    _TRACK: OWNER,
    f"{_TRACK}settings/": OWNER,
    f"{_TRACK}judging/": OWNER,
    f"{_TRACK}release/": OWNER,
    f"{_TRACK}rescore/": OWNER,
    f"{_TRACK}baselines/": OWNER,
    f"{_TRACK}stop-sending/": OWNER,
    f"{_TRACK}delete/": OWNER,
    f"{_TRACK}entry/": TEAMS,
    f"{_TRACK}official/": TEAMS,
    f"{_TRACK}leaderboard/": OWNER,
    _RUN: INSIDERS,
    f"{_RUN}withdraw/": OWNER,
    f"{_RUN}mistakes/": OWNER,
}
# Those who can read the test gold have a conflict of interest, and are told so.
REFUSED_WITH_400 = {f"api/v1/{_CAMPAIGN}teams/": OWNER}


def make_ids(team):
    organizer = team.organizer
    planned = [{"kind": "sentence", "corpus": team.project.corpus_id}]
    campaign = campaigns.set_up_campaign(organizer, planned, name="评测", terms="")
    campaigns.change_campaign(organizer, campaign.pk, state="open")
    annotators = User.objects.filter(memberships__role="annotator").order_by("pk")
    member = annotators.exclude(memberships__project=team.project).first()
    entered = teams.register_team(member, campaign.pk, name="甲队")
    teams.decide_on_team(organizer, entered.pk, approved=True)
    arbiters = User.objects.filter(memberships__role="arbiter")
    rival = teams.register_team(
        arbiters.exclude(memberships__project=team.project).get(), campaign.pk, name="乙队"
    )
    teams.decide_on_team(organizer, rival.pk, approved=True)
    track = campaign.tracks.get()
    run = submissions.submit_run(member, track.pk, file=jsonl([{"id": "D1", "label": "none"}]))
    run_jobs()
    return {
        "campaign_id": campaign.pk,
        "announcement_id": campaigns.announce(organizer, campaign.pk, "开始").pk,
        "phase_id": run.phase_id,
        "team_id": entered.pk,
        "track_id": track.pk,
        "submission_id": run.pk,
        "username": member.username,
        "name": "corpus",
    }


def valid_requests(team, ids):
    names = [user.username for user in team.annotators[:2]]
    return {
        "api/v1/campaigns/": {"name": "另一评测"},
        f"api/v1/{_CAMPAIGN}announcements/": {"text": "通知"},
        f"api/v1/{_CAMPAIGN}phases/": {"name": "复赛", "closes_at": LATER},
        f"api/v1/{_CAMPAIGN}teams/": {"name": "丙队", "username": "captain", "password": PASSWORD},
        f"api/v1/{_CAMPAIGN}tracks/": {"kind": "word", "corpus": ids["corpus_id"]},
        f"api/v1/{_TEAM}approval/": {"approved": True},
        f"api/v1/{_TEAM}extension/": {"phase": ids["phase_id"], "closes_at": LATER},
        f"api/v1/{_TRACK}judging/": {"annotators": names},
        f"api/v1/{_TRACK}official/": {"phase": ids["phase_id"], "runs": []},
        f"api/v1/{_TRACK}submissions/": {"file": ROWS},
    }
