import json
import random
import subprocess
import sys
from itertools import combinations

import pytest
from django.template.loader import render_to_string

from analysis.methods import fit_method
from analysis.methods.network import METHODS, SURVEYS
from analysis.methods.network.characters import CharacterModel
from analysis.methods.parameters import read_parameters
from analysis.methods.resources import Lexicon
from analysis.methods.surveys import Material
from annotation.kinds import SENTENCE, WORD
from baobian.errors import InputError
from tests.analysis.methods.network.corpus import BLAME, POLARITIES, PRAISE, sentences, texts

ALL = {survey.name: survey for survey in SURVEYS}
PAPERS = [method.name for method in METHODS]


def run(name, corpus, settings=None, **material):
    survey = ALL[name]
    parameters = read_parameters(survey.parameters, settings or {})
    return survey.run(Material(corpus, **material), parameters)


def polarities(findings):
    return {row["word"]: row["polarity"] for row in findings.rows}


def two_domains():
    """厚 is praised in quilts and blamed in phones."""
    quilts = texts(sentences(praise=[*PRAISE, "厚"]), "被子")
    phones = texts(sentences(500, blame=[*BLAME, "厚"]), "<b>手机")
    return [*quilts, *phones, *texts(["明天开会"], "会议")]


@pytest.mark.parametrize("name", ALL)
def test_every_method_recovers_a_clean_corpus(name):
    findings = run(name, texts())
    assert polarities(findings) == POLARITIES
    assert all(0.65 < row["confidence"] <= 1 and "domain" not in row for row in findings.rows)
    assert json.loads(json.dumps(findings)) == list(findings)


@pytest.mark.parametrize("name", ALL)
def test_a_word_takes_its_polarity_from_its_domain(name):
    summary, rows = run(name, two_domains(), {"by_domain": "yes"})
    thick = {row["domain"]: row["polarity"] for row in rows if row["word"] == "厚"}
    assert thick == {"被子": 1, "<b>手机": -1}
    assert summary["shifting"] == [{"word": "厚", "positive": ["被子"], "negative": ["<b>手机"]}]
    assert summary["skipped"] == ["会议"]


@pytest.mark.parametrize(("name", "settings"), [("bsorn", {"start": "random"}), ("hm", {})])
def test_the_seed_alone_decides_a_random_method(name, settings):
    chance = random.Random(0)
    noise = [
        chance.choice(("而且", "但是")).join(chance.sample([*POLARITIES], 2)) for _ in range(40)
    ]
    settings |= {"restarts": 1} if name == "hm" else {}
    found = [run(name, texts(noise), settings, seed=seed) for seed in (0, 0, 1, 2, 3)]
    assert found[0] == found[1]
    assert any(each != found[0] for each in found)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "no text"),
        (["", " "], "no text"),
        (["明天开会", "the room", "𠮷"], "Too few adjectives|No opinion word"),
    ],
)
def test_a_corpus_without_opinion_words_is_refused(name, lines, message):
    with pytest.raises(InputError, match=message):
        run(name, texts(lines))


@pytest.mark.parametrize("name", PAPERS)
def test_a_network_refuses_a_tiny_or_one_sided_corpus(name):
    with pytest.raises(InputError, match="linked to one another: 2,"):
        run(name, texts(["干净但是简陋"]))
    with pytest.raises(InputError, match="one-sided"):
        run(name, texts(sentences(blame=[])))


def test_blend_invents_no_second_side():
    assert polarities(run("blend", texts(sentences(blame=[])))) == dict.fromkeys(PRAISE, 1)
    assert polarities(run("blend", texts(sentences(blame=[], praise=BLAME)))) == dict.fromkeys(
        BLAME, -1
    )


def test_running_by_domain_needs_domains():
    with pytest.raises(InputError, match="No text has a domain"):
        run("blend", texts(), {"by_domain": True})


def test_a_given_lexicon_has_the_last_word_in_blend():
    given = Lexicon(polarities={"干净": -1, "便宜": 0, "咕叽": 1})
    found = polarities(run("blend", texts([*sentences(), "真咕叽"]), lexicons=[given]))
    assert (found["干净"], found["咕叽"]) == (-1, 1)
    assert "便宜" not in found


def test_characters_negation_and_synonyms_tell_an_unknown_words_polarity():
    senses = dict.fromkeys(("甲乙", "丙丁"), (("E", "Ea", "Ea01"),))
    spelling = CharacterModel({"壬子": 1, "壬寅": 1, "甲乙": -1}, senses)
    scores = spelling.scores(["壬午", "不壬", "丙丁", "娴雅", "龌龊", "戊己"])
    assert [(score > 0) - (score < 0) for score in scores.tolist()] == [1, -1, -1, 1, -1, 0]


def test_a_corpus_dictionary_keeps_its_words_whole():
    corpus = texts([*sentences(), *["很咕叽而且干净"] * 2])
    assert polarities(run("bsorn", corpus, dictionary="咕叽"))["咕叽"] == 1


@pytest.mark.parametrize("name", ALL)
def test_progress_rises_to_one_and_can_cancel(name):
    shares = []
    run(name, two_domains(), {"by_domain": True}, progress=shares.append)
    assert [round(share, 9) for share in shares] == sorted(round(share, 9) for share in shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def cancel(share):
        if share > 0.3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        run(name, texts(), progress=cancel)


@pytest.mark.parametrize("name", PAPERS)
def test_an_induced_lexicon_marks_words_and_labels_sentences(name):
    [(answer, _)] = fit_method(name, WORD, texts=sentences()).predict(["😀房間不寬敞，很簡陋"])
    assert [mark[:3] for mark in answer.marks] == [("寬敞", (4, 6), 1), ("簡陋", (8, 10), -1)]
    lines = ["很干净", "不干净", "干净但简陋", "明天开会"]
    predictions = fit_method(name, SENTENCE, texts=sentences()).predict(lines)
    assert [each.answer.label for each in predictions] == ["positive", "negative", "mixed", "none"]
    forced = fit_method(name, SENTENCE, texts=sentences(), labels=["positive", "negative"])
    assert forced.predict(["干净但简陋又陈旧"])[0].answer.label == "negative"


def test_the_drawing_keeps_sides_and_labels_apart():
    drawing = run("ansorn", texts()).summary["parts"][0]["drawing"]
    nodes = drawing["nodes"]
    assert {n["word"]: 1 if n["x"] < drawing["width"] / 2 else -1 for n in nodes} == POLARITIES
    for one, other in combinations(nodes, 2):
        assert any(
            abs(one[axis] - other[axis]) * 2 > one[size] + other[size]
            for axis, size in (("x", "width"), ("y", "height"))
        )
    for link in drawing["links"]:
        assert link["is_same"] == (len({POLARITIES[word] for word in link["words"]}) == 1)


def test_the_page_shows_the_network_pyramid_and_domains_as_text():
    summary = run("ansorn", two_domains(), {"by_domain": True}).summary
    page = render_to_string("analysis/studies/induce.html", {"summary": summary})
    for part in ("link opposite", "Layer 1", "depends on the domain", "&lt;b&gt;手机", "会议"):
        assert part in page
    assert "<b>" not in page
    assert "style=" not in page


def test_the_page_says_when_there_is_no_network_to_draw():
    summary = run("blend", texts(["很干净"])).summary
    page = render_to_string("analysis/studies/induce.html", {"summary": summary})
    assert "Too few of these words co-occur" in page
    assert "干净" in page


def test_listing_the_surveys_loads_nothing_heavy():
    code = "import sys, analysis.methods.network; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"jieba", "numpy", "scipy", "sklearn", "numba", "django"}.isdisjoint(loaded)
