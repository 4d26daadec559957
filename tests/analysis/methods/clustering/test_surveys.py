import json
import random
import subprocess
import sys
from itertools import combinations

import pytest
from django.core.management import CommandError, call_command
from django.template.loader import render_to_string

from analysis.methods.clustering import DIFFUSION, EDIT, SURVEYS, diffusion
from analysis.methods.clustering.entropy import entropy
from analysis.methods.clustering.layout import HEIGHT, WIDTH
from analysis.methods.surveys import Material, Text
from baobian.errors import InputError

SUBJECTS = {
    "hotel": "酒店 房间 前台 早餐 床单 浴室 干净 舒适 满意",
    "phone": "手机 屏幕 电池 信号 系统 耳机 糟糕 垃圾 失望",
    "match": "球队 比赛 教练 联赛 主场 球员 周六 下午 举行",
}
each_method = pytest.mark.parametrize("survey", SURVEYS, ids=lambda survey: survey.name)


def corpus(count):
    chance = random.Random(0)
    return [
        Text(f"{name}-{number}", "，".join(chance.sample(words.split(), 5)))
        for number in range(count // len(SUBJECTS))
        for name, words in SUBJECTS.items()
    ]


def subject(text_id):
    return text_id.partition("-")[0]


def run(survey, texts, seed=0, **settings):
    texts = [each if isinstance(each, Text) else Text(str(n), each) for n, each in enumerate(texts)]
    summary, rows = survey.run(Material(texts, seed=seed), survey.parameters(**settings))
    return summary, list(rows)


def clusters(survey, texts, **settings):
    return [row["cluster"] for row in run(survey, texts, **settings)[1]]


@each_method
@pytest.mark.parametrize("count", [60, 660])
def test_subjects_part_whether_or_not_all_texts_fit_the_sample(survey, count, monkeypatch):
    monkeypatch.setattr(diffusion, "MAX_NODES", 400)
    texts = corpus(count)
    summary, rows = run(survey, texts, clusters=3, sample=200)
    assert [row["id"] for row in rows] == [text.id for text in texts]
    mixing = entropy([row["cluster"] for row in rows], [subject(row["id"]) for row in rows])
    # Edit distance sees little in common between the same words in another order.
    assert mixing < (0.6 if survey is EDIT else 0.1)
    assert summary["sampled"] == len(set(summary["varied"])) == min(count, 200)
    assert {subject(text_id) for text_id in summary["varied"][:3]} == set(SUBJECTS)
    for cluster in summary["clusters"]:
        members = [row for row in rows if row["cluster"] == cluster["cluster"]]
        assert len(members) == cluster["size"]
        assert {row["exemplar"] for row in members} == {cluster["exemplar"]["id"]}
        assert cluster["exemplar"]["id"] in {row["id"] for row in members}


def test_clusters_are_described_by_their_words_and_polarity():
    summary, _ = run(DIFFUSION, corpus(90), clusters=3)
    found = {subject(cluster["exemplar"]["id"]): cluster for cluster in summary["clusters"]}
    polarities = {name: cluster["polarity"] for name, cluster in found.items()}
    assert polarities == {"hotel": "positive", "phone": "negative", "match": "none"}
    assert all(set(found[name]["words"]) < set(words.split()) for name, words in SUBJECTS.items())
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary


def test_bubbles_stay_on_the_map_and_apart():
    summary, _ = run(DIFFUSION, corpus(300), clusters=70)
    sizes = [cluster["size"] for cluster in summary["clusters"]]
    assert sizes == sorted(sizes, reverse=True)
    bubbles = [cluster["bubble"] for cluster in summary["clusters"][:60]]
    for bubble in bubbles:
        assert bubble["radius"] <= min(bubble["x"], WIDTH - bubble["x"])
        assert bubble["radius"] <= min(bubble["y"], HEIGHT - bubble["y"])
    for a, b in combinations(bubbles, 2):
        assert abs(complex(a["x"] - b["x"], a["y"] - b["y"])) >= a["radius"] + b["radius"]


@each_method
def test_the_seed_decides_the_result(survey):
    first, again, other = (run(survey, corpus(210), seed, sample=50) for seed in (1, 1, 2))
    assert first == again != other


@each_method
def test_progress_rises_and_can_cancel(survey):
    shares = []
    survey.run(
        Material(corpus(90), progress=shares.append), survey.parameters(clusters=5, sample=50)
    )
    assert [round(share, 9) for share in shares] == sorted(round(share, 9) for share in shares)
    assert shares[-1] == pytest.approx(1)

    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        survey.run(Material(corpus(90), progress=cancel), survey.parameters())


@each_method
def test_small_corpora_get_the_plain_truth(survey):
    assert clusters(survey, ["好看"]) == [1]
    assert clusters(survey, ["好看", "好看！", "<b>好看</b>"]) == [1, 1, 1]
    assert clusters(survey, ["酒店", "电脑", "酒店"]) == [1, 2, 1]
    assert clusters(survey, ["酒店房间干净", "电脑死机", "酒店房间很干净"], clusters=2) == [1, 2, 1]
    assert (
        len(clusters(survey, ["", "？", "👍", "@a", "好" * 9999, "1.5", "\ud800", "真好看"])) == 8
    )


@each_method
@pytest.mark.parametrize(
    ("texts", "wanted", "message"),
    [
        ([], 0, "no texts"),
        ([" ", ""], 0, "no texts"),
        (["好看", "好看。", "难看"], 3, r"too few distinct texts \(2\) for 3"),
        (["酒店", "电脑", "足球"], 2, "equally far apart"),
    ],
)
def test_what_cannot_be_clustered_is_refused(survey, texts, wanted, message):
    with pytest.raises(InputError, match=message):
        run(survey, texts, clusters=wanted)


def test_listing_the_methods_loads_no_heavy_library():
    code = "import sys, analysis.methods.clustering; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "scipy", "sklearn", "numba", "django"} & set(loaded)


def test_the_page_shows_texts_as_text():
    summary, _ = run(DIFFUSION, [*corpus(30), *["<script>alert(1)</script>"] * 40], clusters=31)
    page = render_to_string("analysis/studies/cluster.html", {"summary": summary})
    assert page.count("<circle") == page.count("<blockquote") == 31
    assert "&lt;script&gt;" in page
    assert "<script" not in page


@pytest.fixture
def command(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "texts.csv": "id,text\na,水果\nb,电脑\nc,西瓜\nd,微机\ne,西瓜\n",
        "cilin.txt": "Bh07A01= 水果 西瓜\nBo01A27= 电脑 微机\n",
        "words.tsv": "开会\t-1\n",
    }.items():
        (tmp_path / name).write_text(text, encoding="gbk")

    def call(arguments):
        call_command("cluster", "texts.csv", *arguments.split())
        return [json.loads(line) for line in capsysbinary.readouterr().out.splitlines()]

    return call


def test_the_command_clusters_by_a_thesaurus(command):
    rows = command("--method isd --clusters 2 --thesaurus cilin.txt --set penalty=ndis1 --seed 3")
    assert {row["id"]: row["cluster"] for row in rows} == {"a": 1, "b": 2, "c": 1, "d": 2, "e": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--clusters 9", "texts.csv: There are too few"),
        ("--clusters many", "whole number from 0 to 500"),
        ("--thesaurus words.tsv", "words.tsv: This file is not a thesaurus"),
        ("--set penalty=none", "no parameter “penalty”"),
    ],
)
def test_the_command_names_the_cause(command, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(arguments)
