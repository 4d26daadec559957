"""Named tracks with schemes, on a release's test split, scored to values worked by hand."""

import io
import json
import re
from math import sqrt
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from analysis.demo.simulation import finish_jobs
from analysis.models.tracks import Track
from annotation.kinds.schemes import scheme_of
from annotation.models import Project
from tests.analysis.campaigns.helpers import (
    PERFECT,
    TOPICS,
    as_lines,
    board,
    call,
    fetch,
    fields_of,
    file_rows,
    hand_in,
    logged_in,
    make_campaign,
    make_team,
    publish,
    release,
    right_answer,
    start_judging,
)
from tests.analysis.campaigns.split_helpers import (
    add_track,
    another_campaign,
    change,
    ids,
    mistakes_page,
    on_the_test_split,
    released,
)
from tests.annotation.releases.test_splits import prose
from tests.factories import make_corpus, send, take

pytestmark = pytest.mark.django_db
TEST = range(12)
STARS = {"labels": [], "fields": [{"name": "stars", "type": "number", "min": 1, "max": 5}]}


def quadruple(category="质量", **values):
    mark = {"target": "屏幕", "phrase": "很亮", "category": category}
    return {"triples": [mark | (values or {"polarity": 1})]}


def stance(number, wrong=False):
    return {"label": ("favor", "against")[(number + wrong) % 2]}


# For each: the main measure, the gold of row n, a weaker run with its value, and a wrong run.
CASES = {
    "quadruple": (
        "tuple_f1",
        lambda n: quadruple(),
        (lambda n: quadruple("外观" if n < 3 else "质量"), 9 / 12),
        lambda n: quadruple("外观"),
    ),
    "dimensional": (
        "quadruplet_cf1",
        lambda n: quadruple(valence=7, arousal=6),
        # Three of the twelve are at a distance of 5, and the rest are exact.
        (
            lambda n: quadruple(valence=4 if n < 3 else 7, arousal=2 if n < 3 else 6),
            1 - 3 / 12 * 5 / sqrt(128),
        ),
        lambda n: quadruple("外观", valence=7, arousal=6),
    ),
    "grid": (
        "aspects_macro_f1",
        lambda n: {"aspects": {"价格": (1, -1)[n % 2]}},
        # Three of six positives are missed: F1 is 2/3 for 1, and 1 for -1.
        (lambda n: {"aspects": {} if n in (0, 2, 4) else {"价格": (1, -1)[n % 2]}}, 5 / 6),
        lambda n: {"aspects": {"价格": (-1, 1)[n % 2]}},
    ),
    "stance": (
        "stance_macro_f1",
        stance,
        (lambda n: {"label": "neither"} if n in (0, 2, 4) else stance(n), 5 / 6),
        lambda n: stance(n, wrong=True),
    ),
}


def run_of(answer):
    return [{"id": f"D{n + 1}"} | answer(n) for n in TEST]


@pytest.mark.parametrize("preset", CASES)
def test_a_campaign_scores_a_scheme_to_values_worked_by_hand(preset, tmp_path, capsys):
    measure, gold, (weaker, value), wrong = CASES[preset]
    world = on_the_test_split(released(gold, kind="", preset=preset))
    teams = [make_team(world) for _ in range(3)]
    runs = [
        hand_in(team, world.track, run_of(answer))
        for team, answer in zip(teams, (wrong, weaker, gold), strict=True)
    ]
    publish(world)
    found = board(None, world.track)
    best, second, last = found["rows"]
    assert found["measure"] == measure
    assert [(row["rank"], row["run"]) for row in found["rows"]] == [
        (rank, run["id"]) for rank, run in enumerate(reversed(runs), 1)
    ]
    assert [row["value"] for row in found["rows"]] == pytest.approx([1, value, 0])
    assert (best["low"], best["high"], last["high"]) == pytest.approx((1, 1, 0))
    assert 0.4 < second["low"] < value < second["high"] <= 1
    # Runs that differ on three texts cannot have p under 2/8, and on twelve have about 2/4096.
    assert (best["level_with"], best["beats"]) == ([second["run"]], [last["run"]])
    assert second["beats"] == [last["run"]]

    (tmp_path / "run.jsonl").write_bytes(as_lines(run_of(weaker)))
    (tmp_path / "gold.zip").write_bytes(fetch(teams[1], f"tracks/{world.track}/files/gold/"))
    call_command(
        "score", world.project.kind, tmp_path / "run.jsonl", tmp_path / "gold.zip", "--json"
    )
    assert json.loads(capsys.readouterr().out)["overall"][measure] == pytest.approx(value)

    shown = {"quadruple": "外观", "dimensional": "Valence", "grid": "价格", "stance": "Neither"}
    assert shown[preset] in mistakes_page(teams[1], runs[1]).partition("<tbody>")[2]
    client = logged_in(teams[0])
    for page in (f"tracks/{world.track}/leaderboard", f"campaigns/{world.id}/results"):
        assert "1.000" in client.get(f"/{page}/").text


@pytest.mark.parametrize("preset", CASES)
def test_teams_get_the_format_the_texts_and_the_train_and_dev_splits(preset):
    world = on_the_test_split(released(CASES[preset][1], kind="", preset=preset))
    team, path = make_team(world), f"tracks/{world.track}/"
    described = call(team, "get", path)
    assert described["scheme"] == scheme_of(world.project.scheme)
    assert described["files"] == ["corpus", "sample", "training", "dev"]
    texts = file_rows(team, world.track, "corpus")
    context = {"target": "新手机"} if preset == "stance" else {}
    first = {"id": "D1", "text": f"屏幕很亮{prose(0, 12)}", "document": "D1", "domain": ""}
    assert (len(texts), texts[0]) == (12, first | context)
    assert ids(team, world.track, "training") == ["D13", "D14"]
    assert ids(team, world.track, "dev") == ["D15"]
    assert "楼主".encode() not in b"".join(
        fetch(team, f"{path}files/{name}/") for name in described["files"]
    )
    sample = hand_in(team, world.track, fetch(team, f"{path}files/sample/"))
    assert sample["state"] == "accepted"
    assert not [warning for warning in sample["warnings"] if "with no “" in warning]
    key = {"grid": "aspects", "stance": "label"}.get(preset, "triples[].category")
    assert f"<code>{key}</code>" in logged_in(team).get(f"/{path}entry/").text


def test_two_subtasks_have_their_own_names_formats_scores_and_corrections():
    world = on_the_test_split(released(CASES["quadruple"][1], preset="quadruple"), name="四元组")
    same = {"project": world.project.pk, "split": "test"}
    assert "another name" in add_track(world, 409, name=" 四元组 ", **same)["detail"]
    assert "It has: category" in add_track(world, 400, without=["price"], **same)["detail"]
    triplets = add_track(world, name="三元组", without=["category"], **same)["id"]
    team = make_team(world)
    [mark] = file_rows(team, triplets, "training")[0]["triples"]
    assert "category" not in mark
    runs = [hand_in(team, each, run_of(CASES["quadruple"][3])) for each in (world.track, triplets)]
    assert "has runs" in change(world, triplets, 409, without=[])["detail"]
    publish(world)
    assert [board(None, each)["rows"][0]["value"] for each in (world.track, triplets)] == [0, 1]
    assert {row[0] for row in call(None, "get", f"{world.path}overview/")["rows"]} == {
        "四元组",
        "三元组",
    }
    with ZipFile(io.BytesIO(fetch(team, f"tracks/{triplets}/files/gold/"))) as gold:
        assert not any(b"category" in gold.read(name) for name in gold.namelist())
    call(world.organizer, "patch", f"submissions/{runs[1]['id']}/", {"withdrawn": True})
    finish_jobs()
    made = call(world.organizer, "post", f"{world.path}corrections/", {"reason": "撤回"})
    assert (made["tracks"], made["kinds"]) == ([triplets], ["triple"])
    assert [len(board(None, each)["corrections"]) for each in (world.track, triplets)] == [0, 1]


def test_comparisons_are_right_in_any_order():
    sides = [{"entity": "屏幕", "polarity": 1}, {"target": "很亮", "polarity": -1}]
    gold = {"triples": [side | {"order": n} for n, side in enumerate(sides, 1)]}
    world = on_the_test_split(released(lambda n: gold, preset="comparison"))
    run = hand_in(make_team(world), world.track, run_of(lambda n: {"triples": sides[::-1]}))
    found = board(world.organizer, world.track)
    assert (found["measure"], found["rows"][0]["value"], run["warnings"]) == ("tuple_f1", 1, [])


def test_the_lowest_error_ranks_first():
    world = on_the_test_split(released(lambda n: {"stars": 1}, kind="sentence", scheme=STARS))
    team = make_team(world)
    for stars in (5, 3):
        hand_in(team, world.track, run_of(lambda n, stars=stars: {"stars": stars}))
    rows = board(world.organizer, world.track)["rows"]
    assert [(row["rank"], row["value"]) for row in rows] == [(1, 2), (2, 4)]
    assert rows[0]["beats"] == [rows[1]["run"]]
    assert logged_in(world.organizer).get(f"/campaigns/{world.id}/results/").status_code == 200


def test_a_baseline_says_what_it_cannot_predict():
    world = on_the_test_split(released(CASES["quadruple"][1], preset="quadruple"))
    path = f"tracks/{world.track}/"
    lacking = call(world.organizer, "get", path)["not_predicted"]
    method = next(name for name, parts in lacking.items() if parts)
    call(world.organizer, "post", f"{path}baselines/", {"method": method})
    finish_jobs()
    [row] = board(world.organizer, world.track)["rows"]
    assert (row["value"], row["not_predicted"]) == (0, ["category"])
    for page in ("", "leaderboard/"):
        assert "Cannot predict: Category" in logged_in(world.organizer).get(f"/{path}{page}").text


def test_the_default_baseline_predicts_every_part_if_it_can_be_trained():
    world = on_the_test_split(released(CASES["quadruple"][1], preset="quadruple"))
    untrained = add_track(world, name="无训练", project=world.project.pk, split="test")["id"]
    change(world, untrained, training=None)
    logged_in(world.organizer).post(f"/{world.path}baselines/")
    finish_jobs()
    [learned], [lexicon] = (board(world.organizer, t)["rows"] for t in (world.track, untrained))
    assert (learned["baseline"], lexicon["baseline"]) == ("learned", "lexicon")
    assert learned["value"] > 0


def test_a_runs_pages_lead_with_the_main_measure_and_show_what_is_wrong():
    _, gold, _, wrong = CASES["dimensional"]
    world = on_the_test_split(released(gold, preset="dimensional"))
    team = make_team(world)
    run, entry = hand_in(team, world.track, run_of(wrong)), f"/tracks/{world.track}/entry/"
    assert "Warnings" not in logged_in(team).get(entry).text
    hand_in(team, world.track, run_of(lambda n: quadruple(valence=7)))
    page = logged_in(team).get(entry).text
    assert "Warnings: 1" in page
    assert "(or null)" not in page
    publish(world)
    page = logged_in(team).get(f"/submissions/{run['id']}/").text
    assert "Continuous F1</dt><dd>0.000</dd>" in page
    assert re.findall('tabindex="0" aria-label="(.*?)"', page)[0] == "DimABSA quadruplet"
    assert len(set(re.findall("<mark>(.*?)</mark>", mistakes_page(team, run)))) == 2


def test_a_retrieval_track_keeps_its_scheme_from_the_pool_to_the_published_gold(tmp_path, capsys):
    world = make_campaign()
    scheme = {"fields": [{"name": "strength", "type": "choice", "options": ["强", "弱"]}]}
    body = {"kind": "retrieval", "corpus": world.corpus.pk, "topics": TOPICS, "scheme": scheme}
    world.track, team = add_track(world, **body)["id"], make_team(world)
    assert hand_in(team, world.track, fetch(team, f"tracks/{world.track}/files/sample/"))["rows"]
    run = hand_in(team, world.track, [row | {"strength": "强"} for row in PERFECT["retrieval"]])
    call(world.organizer, "post", f"tracks/{world.track}/baselines/")
    finish_jobs()
    project = start_judging(world)
    assert project.scheme_json == scheme
    for judge in world.judges:
        while held := take(judge, project):
            answer = right_answer("retrieval", held)
            strength = "弱" if held["text"] == "屏幕六英寸" else "强"
            assert send(judge, held, answer | {"strength": strength}).status_code == 200
    release(world, project)
    publish(world, accept_gaps=True)
    # MAP is 1. F1 is 4/5 for 强, and 0 for 弱.
    values = {row["run"]: row for row in board(team, world.track)["rows"]}
    assert values[run["id"]]["value"] == pytest.approx(sqrt(1 * 2 / 5))
    assert [row["not_predicted"] for row in values.values() if row["baseline"]] == [["strength"]]
    assert "<small>strength</small> 弱" in mistakes_page(team, run)
    gold, sent = tmp_path / "gold.zip", tmp_path / "run.jsonl"
    gold.write_bytes(fetch(team, f"tracks/{world.track}/files/gold/"))
    sent.write_bytes(fetch(team, f"submissions/{run['id']}/file/"))
    call_command("score", "retrieval", sent, gold, "--json")
    scores = json.loads(capsys.readouterr().out)["overall"]
    assert scores["combined_score"] == pytest.approx(sqrt(2 / 5))


def test_judging_keeps_the_scheme_and_one_project_serves_its_subtasks():
    world = another_campaign(released(CASES["quadruple"][1], ["train"], preset="quadruple"))
    corpus = make_corpus(world.organizer, ["电池耐用"]).pk
    world.track, other = (
        add_track(world, kind="triple", corpus=corpus, name=n)["id"] for n in "甲乙"
    )
    training = {"project": world.project.pk, "release": 1}
    change(world, training=training)
    change(world, other, training=training, without=["category"])
    project = start_judging(world, other)
    assert (project.scheme, project.allow_neutral) == (world.project.scheme, True)
    assert call(world.organizer, "get", f"tracks/{world.track}/")["project"] == project.pk
    assert "no column “target”" in add_track(world, 400, preset="stance", corpus=corpus)["detail"]


def test_a_pools_project_keeps_the_scheme():
    world = make_campaign()
    scheme = {"mark_fields": [{"name": "degree", "type": "choice", "options": [1, 2]}]}
    world.track = add_track(world, kind="word", corpus=world.corpus.pk, scheme=scheme)["id"]
    words = [{"word": "清晰", "polarity": 1, "degree": 2}]
    hand_in(make_team(world), world.track, [{"id": "D1", "words": words}])
    project = start_judging(world)
    assert project.scheme_json == scheme
    for judge in world.judges:
        send(judge, take(judge, project), {"words": words})
    release(world, project)
    assert board(world.organizer, world.track)["rows"][0]["value"] == 1


def test_runs_fix_the_scheme_and_gold_with_a_later_option_is_still_scored():
    world = on_the_test_split(released(CASES["quadruple"][1], preset="quadruple"))
    hand_in(make_team(world), world.track, run_of(CASES["quadruple"][1]))
    scheme = scheme_of(world.project.scheme)
    scheme["mark_fields"][0]["options"].append("屏显")
    Project.objects.update(scheme_json=scheme)
    gold = world.project.items.get(key="D1").gold
    gold.answer["triples"][0]["category"] = "屏显"
    type(gold).objects.filter(pk=gold.pk).update(answer=gold.answer)
    release(world, world.project)
    assert board(world.organizer, world.track)["rows"][0]["value"] == pytest.approx(11 / 12)
    assert "give these: 屏显" in logged_in(world.organizer).get(f"/tracks/{world.track}/").text


def test_training_data_of_another_scheme_is_refused():
    world = on_the_test_split(released(stance, kind="", preset="stance"))
    plain = released(lambda n: "positive", ["train"], ["别的句子"], kind="sentence").project
    Project.objects.update(owner=world.organizer)
    refused = change(world, status=400, training={"project": plain.pk, "release": 1})
    assert "differ in “context”" in refused["detail"]


def test_the_pages_make_a_named_subtask_of_a_test_split():
    world = released(CASES["quadruple"][1], preset="quadruple")
    client = logged_in(world.organizer)
    chosen = {"name": "评测", "test_split": f"{world.project.pk}:1", "track_name": "三元组"}
    client.post("/campaigns/new/", fields_of(client.get("/campaigns/new/")) | chosen)
    page = f"/tracks/{Track.objects.get().pk}/settings/"
    assert (
        client.post(page, fields_of(client.get(page)) | {"without": "category"}).status_code == 302
    )
    track = Track.objects.get()
    assert (track.title, track.split, track.without) == ("三元组", "test", ["category"])
    assert track.training == track.release


def test_a_context_column_named_topic_reaches_both_phases_of_a_track_on_a_corpus():
    scheme = {"labels": ["favor", "against"], "context": ["topic"]}
    world = another_campaign(released(stance, kind="sentence", scheme=scheme))
    corpus = make_corpus(world.organizer, [{"text": "太贵了", "topic": "房价", "作者": "楼主"}])
    world.track = add_track(world, kind="sentence", corpus=corpus.pk)["id"]
    change(world, training={"project": world.project.pk, "release": 1})
    call(world.organizer, "patch", world.path, {"state": "open"})
    body = {"name": "热身", "closes_at": "2099-01-01", "is_development": True}
    phase, team = (
        call(world.organizer, "post", f"{world.path}phases/", body)["id"],
        make_team(world),
    )
    [text], [dev] = (file_rows(team, world.track, name) for name in ("corpus", "dev-corpus"))
    assert (text["topic"], dev["topic"], "作者" in text) == ("房价", "手机", False)
    hand_in(team, world.track, [{"id": "D15", "label": "favor"}], phase=phase)
    hand_in(team, world.track, [{"id": "D1", "label": "against"}], phase=world.phase)
    project = start_judging(world)
    for judge in world.judges:
        send(judge, take(judge, project), "against")
    release(world, project)
    for each in (phase, world.phase):
        found = board(world.organizer, world.track, f"?phase={each}&measure=accuracy")
        assert found["rows"][0]["value"] == 1
