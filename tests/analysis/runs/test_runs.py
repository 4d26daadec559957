import json
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from annotation.pairs import NewTopic, Pair
from tests.factories import answer, api, export, jsonl, make_project, run_jobs, triple

pytestmark = pytest.mark.django_db
TEXTS = ["屏幕很亮，电池太差", "价格合理", "还没有人标注"]
BRIGHT, POOR = triple(TEXTS[0], "屏幕", "很亮", 1), triple(TEXTS[0], "电池", "太差", -1)
FAIR = triple(TEXTS[1], "价格", "合理", 1)


@pytest.fixture
def team():
    team = make_project([{"text": text, "domain": "数码"} for text in TEXTS])
    for user in team.annotators:
        answer(user, team.project, {"triples": [BRIGHT, POOR]})
        answer(user, team.project, {"triples": [FAIR]})
    return team


def submit(team, rows, **fields):
    url = f"/api/v1/projects/{team.project.pk}/runs/"
    return api(team.organizer).post(url, {"file": jsonl(rows), **fields}, format="multipart")


def scored(team, rows, **fields):
    run = submit(team, rows, **fields).json()
    run_jobs()
    return api(team.organizer).get(f"/api/v1/runs/{run['id']}/").json()


def test_omitted_sentences_count_against_a_run_and_unsettled_ones_are_left_out(team, client):
    run = scored(
        team,
        [{"id": "D1", "triples": [BRIGHT, POOR | {"polarity": 1}]}, {"id": "D3", "triples": []}],
    )
    overall = run["scores"]["overall"]
    measures = [overall[f"triple_{measure}"] for measure in ("precision", "recall", "f1")]
    assert measures == pytest.approx([1 / 2, 1 / 3, 0.4])
    assert run["scores"]["counts"] == {
        "gold": 2,
        "answered": 1,
        "omitted": 1,
        "unjudged": 1,
        "unresolved": 1,
    }
    assert run["scores"]["domains"] == {"数码": overall}
    client.force_login(team.organizer)
    for page in (f"/runs/{run['id']}/", f"/projects/{team.project.pk}/runs/"):
        assert "0.400" in client.get(page).text


@pytest.mark.parametrize(
    ("track", "measure"), [("triple", "triple_f1"), ("sentence", "polarity_f1")]
)
def test_the_gold_export_scores_perfectly(team, track, measure):
    assert scored(team, export(team), track=track)["scores"]["overall"][measure] == 1


def test_bad_rows_fail_the_run_with_their_lines(team, client):
    run = scored(team, [{"id": key, "triples": []} for key in ("D1", "D9", "<b>")])
    assert (run["state"], run["scores"]) == ("failed", None)
    assert "line 2" in run["error"]
    assert len(run["errors"]) == 2
    client.force_login(team.organizer)
    assert "line 3: No sentence has the id “&lt;b&gt;”" in client.get(f"/runs/{run['id']}/").text


def test_a_track_that_the_gold_cannot_feed_is_refused(team):
    assert submit(team, [{"id": "D1"}], track="word").status_code == 400


def test_a_run_needs_some_gold():
    assert submit(make_project(TEXTS), [{"id": "D1"}]).status_code == 409


BRIGHT_WORD = {"words": [{"word": "亮", "polarity": 1}]}
PAIRS = [Pair("亮", "D1"), Pair("屏幕", "D1"), Pair("亮", "D2"), Pair("屏幕", "D2")]
# For each shape: the project's settings, the answers given, a run, and one of its scores.
SHAPES = {
    "triple": (
        {},
        [{"triples": [BRIGHT]}] * 2,
        [{"id": f"D{n}-1", "triples": [BRIGHT]} for n in (1, 3)],
        {"triple_f1": 2 / 3},
    ),
    "word": ({}, [BRIGHT_WORD] * 2, [{"id": "D1-1", **BRIGHT_WORD}], {"word_f1": 2 / 3}),
    "sentence": ({}, ["none", "positive"], [{"id": "D1-1", "label": 1}], {"opinion_f1": 0}),
    "emotion": ({}, ["none", "like"], [{"id": "D2-1", "label": "like"}], {"accuracy": 1 / 2}),
    "word pool": (
        {"pairs": PAIRS},
        [BRIGHT_WORD, {"words": []}, BRIGHT_WORD],
        [{"id": key, "word": word, "polarity": 1} for word, key, *_ in reversed(PAIRS)],
        {"word_precision": 2 / 3, "word_map": 3 / 4},
    ),
    "retrieval": (
        {
            "topics": [NewTopic("7", "屏幕", "硬件")],
            "pairs": [Pair("7", f"D{n}") for n in (1, 2, 3)],
        },
        ["mixed", "none"],
        [{"topic": 7, "id": f"D{n}", "score": n} for n in (1, 2, 3)],
        {"map": 1, "opinion_map": 1 / 2},
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_command_scores_a_release_just_as_the_app_does(shape, client, tmp_path, capsys):
    settings, answers, rows, expected = SHAPES[shape]
    texts = [{"text": f"屏幕很亮{n}。", "domain": "甲乙"[n % 2]} for n in range(3)]
    team = make_project(texts, kind := shape.split()[0], split="auto", **settings)
    for user in team.annotators:
        for body in answers:
            answer(user, team.project, body)
    run = scored(team, rows)
    assert {name: run["scores"]["overall"][name] for name in expected} == pytest.approx(expected)
    client.force_login(team.organizer)
    for page in (f"/runs/{run['id']}/", f"/projects/{team.project.pk}/runs/"):
        assert "F1</th>" in client.get(page).text

    releases = f"/api/v1/projects/{team.project.pk}/releases/"
    api(team.organizer).post(releases, {"dev_percent": 0, "test_percent": 100})
    run_jobs()
    (tmp_path / "gold.zip").write_bytes(api(team.organizer).get(f"{releases}1/archive/").getvalue())
    (tmp_path / "run.jsonl").write_bytes(jsonl(rows).read())
    with ZipFile(tmp_path / "gold.zip") as archive:
        archive.extractall(tmp_path)
    for gold in (tmp_path / "gold.zip", next(tmp_path.glob("*/data/test.jsonl"))):
        call_command("score", kind, tmp_path / "run.jsonl", gold, "--json")
        assert json.loads(capsys.readouterr().out) == run["scores"]


def test_a_schemes_fields_are_scored_and_shown(client):
    team = make_project(TEXTS[1:2], preset="dimensional")
    for user, valence in zip(team.annotators, (6.5, 7.5), strict=True):
        values = {"category": "价格", "valence": valence, "arousal": 6}
        answer(user, team.project, {"triples": [FAIR | values]})
    given = {"Aspect": "价格", "Opinion": "合理", "Category": "价格", "VA": "4.00#2.00"}
    run = scored(team, [{"ID": "D1", "Quadruplet": [given]}])
    assert run["scores"]["overall"]["quadruplet_cf1"] == pytest.approx(1 - 5 / 128**0.5)
    client.force_login(team.organizer)
    for page in (f"/runs/{run['id']}/", f"/projects/{team.project.pk}/runs/"):
        assert all(value in client.get(page).text for value in ("0.558", "3.000", "4.000"))
    [error] = scored(team, [{"ID": "D1", "Quadruplet": [given | {"Category": "天气"}]}])["errors"]
    assert "天气" in error
