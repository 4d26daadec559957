"""Published results hold still, and what they rest on is said before they go out."""

from importlib import import_module
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.test import Client

from analysis.demo.simulation import finish_jobs
from analysis.models.campaigns import Campaign, Correction
from analysis.models.submissions import Board, Score, Submission
from analysis.models.tracks import Track
from tests.analysis.campaigns.helpers import (
    PERFECT,
    board,
    call,
    confirm,
    fetch,
    hand_in,
    label,
    logged_in,
    make_campaign,
    make_gold,
    make_team,
    publish,
    release,
    start_judging,
)
from tests.factories import answer, make_corpus, make_user

pytestmark = pytest.mark.django_db
RUN = PERFECT["sentence"]
LATER = "2099-01-01"


def published(items=6):
    """Two teams, ranked on gold for so many of the six sentences."""
    world = make_campaign()
    world.user, world.rival = make_team(world, "甲队"), make_team(world, "乙队")
    world.runs = [hand_in(world.user, world.track, rows)["id"] for rows in (RUN[:1], RUN[1:2])]
    hand_in(world.rival, world.track, RUN[:4])
    world.project = start_judging(world)
    label(world.judges, world.project, most=items)
    release(world, world.project)
    publish(world, accept_gaps=items < 6)
    return world


def public(world):
    """All that a team reads of the results."""
    run, track = f"submissions/{world.runs[0]}/", f"tracks/{world.track}/"
    pages = run, f"{track}entry/"
    call(world.user, "post", f"{run}mistakes/")
    finish_jobs()
    with ZipFile(BytesIO(fetch(world.user, f"{track}files/gold/"))) as gold:
        return [
            board(None, world.track),
            board(world.organizer, world.track),
            call(None, "get", f"{world.path}overview/"),
            Client().get(f"/{track}leaderboard/").text.split("<main")[1].split("</main")[0],
            call(world.user, "get", run)["scores"],
            [each["is_official"] for each in call(world.user, "get", f"{track}submissions/")],
            [logged_in(world.user).get(f"/{p}").text.count(">Official<") for p in pages],
            fetch(world.user, f"{run}mistakes/"),
            {name: gold.read(name) for name in gold.namelist()},
        ]


def release_more(world):
    label(world.judges, world.project)
    release(world, world.project)


def change(world, path, body, method="patch", status=None):
    return call(world.organizer, method, path, body, status)


MOVES = {
    "release": release_more,
    "withdrawal": lambda w: change(w, f"submissions/{w.runs[1]}/", {"withdrawn": True}),
    "declining": lambda w: change(
        w, f"teams/{w.rival.team}/approval/", {"approved": False}, "post"
    ),
    "baseline": lambda w: change(w, f"tracks/{w.track}/baselines/", {}, "post"),
    "official runs": lambda w: change(w, f"phases/{w.phase}/", {"official_runs": 1}),
    "no project": lambda w: change(w, f"tracks/{w.track}/", {"project": None}),
    "options": lambda w: change(w, f"tracks/{w.track}/", {"keep_neutral": True}),
}


@pytest.mark.parametrize("move", MOVES)
def test_nothing_moves_published_results_but_a_correction(move):
    world = published(items=2)
    before, path = public(world), f"{world.path}corrections/"
    assert call(world.organizer, "get", path)["changed_tracks"] == []
    MOVES[move](world)
    finish_jobs()
    assert public(world) == before
    assert call(world.organizer, "get", path)["changed_tracks"] == [world.track]


def test_a_correction_is_previewed_then_published_once_and_says_so():
    world = published(items=2)
    path, said = f"{world.path}corrections/", {"reason": "补判了<四>句"}
    change(world, path, said, "post", 409)
    release_more(world)
    assert board(world.organizer, world.track, "?preview=true")["release"] == 2
    call(world.user, "get", f"tracks/{world.track}/leaderboard/?preview=true", status=403)
    # First asked for when the gold has moved on.
    assert public(world)[-2].count(b"\n") == 1
    change(world, path, {"reason": " "}, "post", 400)
    change(world, path, said, "post")
    change(world, path, said, "post", 409)
    shown = board(None, world.track)
    assert (shown["release"], shown["rows"][0]["value"]) == (2, pytest.approx(6 / 7))
    assert [(each["reason"], each["kinds"]) for each in shown["corrections"]] == [
        (said["reason"], ["sentence"])
    ]
    assert call(world.user, "get", f"submissions/{world.runs[0]}/")["release"] == 2
    assert public(world)[-2].count(b"\n") == 3
    assert Score.objects.count() == 3
    for page in (f"/{world.path}results/", f"/tracks/{world.track}/leaderboard/"):
        assert "补判了&lt;四&gt;句" in Client().get(page).text


def test_the_correction_page_publishes_only_what_it_showed():
    world = published(items=2)
    client, page = logged_in(world.organizer), f"/{world.path}correction/"
    release_more(world)
    assert page in client.get(f"/{world.path}organize/").text
    old = {"reason": "补判", "seen": client.get(page).context["seen"]}
    MOVES["declining"](world)
    finish_jobs()
    refused = client.post(page, old)
    assert "This changed" in refused.text
    assert board(None, world.track)["release"] == 1
    client.post(page, old | {"seen": refused.context["seen"]})
    assert {row["team"] for row in board(None, world.track)["rows"]} == {"甲队"}


def test_an_old_correction_page_does_not_bring_back_results_that_were_hidden_since():
    world = published(items=2)
    client, page = logged_in(world.organizer), f"/{world.path}correction/"
    release_more(world)
    old = {"reason": "补判", "seen": client.get(page).context["seen"]}
    change(world, world.path, {"state": "open"})
    refused = client.post(page, old)
    assert "makes them public again" in refused.text
    assert call(None, "get", world.path)["state"] == "open"
    client.post(page, old | {"seen": refused.context["seen"]})
    assert call(None, "get", world.path)["state"] == "published"


def test_only_a_team_with_no_members_left_can_be_joined_after_publication():
    world = published()
    team, heir = f"teams/{world.user.team}/", make_user()
    call(heir, "post", f"teams/join/{change(world, team, None, 'get')['key']}/", status=404)
    change(world, f"{team}members/{world.user.username}/", None, "delete")
    link = f"teams/join/{change(world, team, None, 'get')['key']}/"
    assert link in logged_in(world.organizer).get(f"/{world.path}teams/").text
    call(heir, "post", link)
    assert call(heir, "get", f"submissions/{world.runs[0]}/")["scores"]
    call(make_user(), "post", link, status=404)


@pytest.mark.parametrize("has_changed", [False, True])
def test_hiding_is_no_way_round_a_correction(has_changed):
    world = published()
    change(world, world.path, {"state": "open"})
    if has_changed:
        MOVES["withdrawal"](world)
        finish_jobs()
        reply = logged_in(world.organizer).post(f"/{world.path}state/", {"state": "published"})
        assert reply.url == f"/{world.path}correction/"
    assert len(change(world, world.path, {"state": "published"})["corrections"]) == has_changed


@pytest.mark.parametrize("way", ["extension", "deadline", "phase"])
def test_a_run_sent_once_the_gold_was_out_is_never_ranked(way):
    world = published()
    before, overview = board(None, world.track), call(None, "get", f"{world.path}overview/")
    change(world, world.path, {"state": "open"})
    phase = world.phase
    if way == "extension":
        body = {"phase": phase, "closes_at": LATER}
        change(world, f"teams/{world.user.team}/extension/", body, "post")
    elif way == "deadline":
        change(world, f"phases/{phase}/", {"closes_at": LATER})
    else:
        body = {"name": "补交", "closes_at": LATER}
        phase = change(world, f"{world.path}phases/", body, "post")["id"]
    assert "not ranked" in logged_in(world.user).get(f"/tracks/{world.track}/entry/").text
    run = hand_in(world.user, world.track, RUN)
    assert (run["state"], run["is_blind"], run["is_official"]) == ("accepted", False, False)
    # Nor may a team that has seen its scores pick its best blind run.
    choice = {"phase": phase, "runs": world.runs[:1]}
    call(world.user, "post", f"tracks/{world.track}/official/", choice, 409)
    change(world, f"phases/{phase}/close/", None, "post")
    publish(world)
    assert board(None, world.track)["rows"] == before["rows"]
    assert call(None, "get", f"{world.path}overview/") == overview
    [late] = board(None, world.track, f"?phase={phase}")["unranked"]
    assert (late["run"], late["value"], "rank" in late) == (run["id"], 1, False)
    path = f"tracks/{world.track}/leaderboard/?phase={phase}"
    assert "Submitted after the gold was published" in Client().get(f"/{path}").text
    assert fetch(None, f"{path}&as=csv").decode().splitlines()[-1].startswith(",甲队,run§,1")


def test_no_deadline_can_be_given_while_the_results_are_published():
    world = published()
    before = call(None, "get", world.path)
    for method, path, body in [
        ("post", f"teams/{world.user.team}/extension/", {"phase": world.phase}),
        ("post", f"{world.path}phases/", {"name": "补交"}),
        ("patch", f"phases/{world.phase}/", {}),
    ]:
        said = change(world, path, body | {"closes_at": LATER}, method, 409)
        assert "Hide the results first" in said["detail"]
    body = {"team": world.user.team, "phase": world.phase, "closes_at": LATER}
    page = logged_in(world.organizer).post(f"/{world.path}teams/", body, follow=True).text
    assert "Hide the results first" in page
    assert "saved" not in page
    assert call(None, "get", world.path) == before
    change(world, f"phases/{world.phase}/", {"name": "正式评测"})


def test_a_published_track_of_baselines_cannot_be_deleted():
    world = make_campaign()
    change(world, f"tracks/{world.track}/baselines/", {}, "post")
    make_gold(world)
    publish(world)
    change(world, f"tracks/{world.track}/", None, "delete", 409)


def test_a_barely_judged_track_says_so_and_is_published_only_knowingly():
    world = make_campaign()
    project, client = start_judging(world), logged_in(world.organizer)
    label(world.judges, project, most=1)
    release(world, project)
    assert call(world.organizer, "get", f"tracks/{world.track}/")["stage"] == "partial"
    hand_in(make_team(world), world.track, RUN)
    found = call(world.organizer, "get", f"tracks/{world.track}/")
    assert (found["stage"], found["judged"], found["items"]) == ("partial", 1, 6)
    page = client.get(f"/{world.path}organize/").text
    assert "Scored on 1 of 6 items" in page
    assert "✓" not in page
    change(world, f"phases/{world.phase}/close/", None, "post")
    assert "only 1 of 6" in change(world, world.path, {"state": "published"}, status=409)["detail"]
    asking = client.post(f"/{world.path}state/", {"state": "published"})
    assert "only 1 of 6" in asking.text
    assert call(None, "get", world.path)["state"] == "open"
    confirm(client, asking)
    for page in (f"/{world.path}results/", f"/tracks/{world.track}/leaderboard/"):
        assert "Scored on 1 of 6 items" in Client().get(page).text
    for table in (f"{world.path}overview/", f"tracks/{world.track}/leaderboard/"):
        assert b"Scored on 1 of 6 items" in fetch(None, f"{table}?as=latex")


def test_a_late_run_keeps_its_sign_until_its_answers_are_judged():
    world = make_campaign("retrieval")
    hand_in(make_team(world, "早"), world.track, [{"topic": "1", "id": "D1", "score": 1}])
    project = make_gold(world)
    hand_in(make_team(world, "晚"), world.track, [{"topic": "1", "id": "D3", "score": 1}])
    change(world, f"phases/{world.phase}/close/", None, "post")

    def marked():
        return [r["team"] for r in board(world.organizer, world.track)["rows"] if r["missed_pool"]]

    assert marked() == ["晚"]
    start_judging(world)
    assert marked() == ["晚"]
    assert "‡" in str(call(world.organizer, "get", f"{world.path}corrections/")["gaps"])
    change(world, world.path, {"state": "published"}, status=409)
    release(world, project)
    assert marked() == ["晚"]
    label(world.judges, project)
    release(world, project)
    assert marked() == []
    publish(world)


def test_an_old_confirmation_does_not_publish_results_that_were_hidden_since():
    world = make_campaign()
    call(world.organizer, "post", f"phases/{world.phase}/close/")
    client = logged_in(world.organizer)
    asking = client.post(f"/{world.path}state/", {"state": "published"})
    publish(world)
    change(world, world.path, {"state": "open"})

    again = confirm(client, asking)
    assert "published, and then hidden" in again.text
    assert Campaign.objects.get().state == "open"
    confirm(client, again)
    assert Campaign.objects.get().state == "published"


def test_a_team_is_told_that_hidden_results_are_not_public():
    world = published()
    change(world, world.path, {"state": "open"})
    client = logged_in(world.user)
    for path in (f"/{world.path}results/", f"/api/v1/tracks/{world.track}/leaderboard/"):
        reply = client.get(path)
        assert reply.status_code == 403
        assert "has not made these results public" in reply.text


def test_a_word_that_nobody_can_judge_leaves_no_sign():
    world = make_campaign()
    corpus = make_corpus(world.organizer, ["屏幕清晰。电池糟糕。"], split="auto")
    track = change(world, f"{world.path}tracks/", {"kind": "word", "corpus": corpus.pk}, "post")
    rows = [{"id": "D1", "word": word, "polarity": 1} for word in ("清晰。电池", "清晰")]
    hand_in(make_team(world), track["id"], rows)
    project = start_judging(world, track["id"])
    for judge in world.judges:
        answer(judge, project, {"words": [{"word": "清晰", "polarity": 1}]})
    release(world, project)
    shown = board(world.organizer, track["id"])
    assert (shown["rows"][0]["missed_pool"], shown["unjudged"]) == (False, 0)


def test_an_upgrade_keeps_what_was_public_and_finds_the_runs_that_were_not_blind():
    world = published()
    change(world, world.path, {"state": "open"})
    change(world, f"phases/{world.phase}/", {"closes_at": LATER})
    copied = hand_in(world.user, world.track, RUN)["id"]
    Submission.objects.update(is_blind=True)
    change(world, f"tracks/{world.track}/rescore/", None, "post")
    finish_jobs()
    publish(world)
    Correction.objects.all().delete()
    before = public(world)
    assert before[0]["rows"][0]["run"] == copied
    # As the first format had it.
    Board.objects.filter(is_published=True).delete()
    Board.objects.update(judged=0)
    Score.objects.update(is_published=False)
    Track.objects.update(published_scoring={})
    Campaign.objects.update(was_published=False)

    import_module("analysis.migrations.0003_hold_published_results").hold(apps, None)
    assert public(world) == before
    preview = board(world.organizer, world.track, "?preview=true")
    assert [row["run"] for row in preview["unranked"]] == [copied]
    assert preview["rows"][0]["team"] == "乙队"
