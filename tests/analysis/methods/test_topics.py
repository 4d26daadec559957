import json
import tracemalloc
from itertools import cycle

import pytest
from django.template.loader import render_to_string

from analysis.methods import METHODS, LabelledText, fit_method
from analysis.methods.interface import Task
from analysis.methods.parameters import parameters_of, read_parameters
from analysis.methods.resources import Lexicon
from analysis.methods.surveys import Material, Text
from analysis.methods.topics import SURVEYS, emotions
from analysis.methods.topics.documents import WordSplitter, draw
from annotation.kinds import KINDS, SENTENCE
from annotation.kinds.answers import Answer
from baobian.errors import InputError
from tests.analysis.methods.reviews import REVIEWS, SIDES, WORDS, reviews

BY_NAME = {survey.name: survey for survey in SURVEYS}
POLAR = ("wlda", "lsm", "jst")
EXAMPLES = [LabelledText(text, Answer(emotion)) for emotion in WORDS for text in reviews(emotion)]
each_model = pytest.mark.parametrize("name", BY_NAME)


def fit(name, texts=REVIEWS, settings=None, **given):
    method = METHODS[name]
    parameters = read_parameters(method.parameters, settings or {})
    return fit_method(
        name, KINDS[method.kinds[0]], texts=iter(texts), parameters=parameters, **given
    )


def labels(predictor, *texts):
    return [answer.label for answer, _ in predictor.predict(texts)]


def sides(name):
    return list(SIDES.values() if name in POLAR else SIDES)


def survey(name, texts=REVIEWS, domains=("甲", "乙", ""), **given):
    rows = [Text(f"t{n}", *pair) for n, pair in enumerate(zip(texts, cycle(domains)))]
    return BY_NAME[name].run(Material(rows, **given), BY_NAME[name].parameters())


@each_model
def test_it_labels_texts_that_it_never_saw_in_either_script(name):
    predictor = fit(name)
    assert labels(predictor, "今天真开心，很快乐", "太生气了，非常愤怒") == sides(name)
    assert labels(predictor, "今天真開心", "太生氣了") == sides(name)


@pytest.mark.parametrize("name", [*POLAR, "plsa-seeded"])
def test_it_learns_words_that_the_lexicon_lacks(name):
    settings = {"jst": {"topics": 2, "gamma": 0.01}, "plsa-seeded": {}}.get(name, {"alpha": 1})
    predictor = fit(name, settings=settings, labels=sides(name))
    assert labels(predictor, "早餐和花园", "退房的押金") == sides(name)


def test_a_text_with_no_emotion_word_has_no_emotion():
    assert labels(fit("plsa-seeded"), "退房的押金") == ["none"]


@pytest.mark.parametrize("weighting", ["pmi", "idf", "binary", "none"])
@pytest.mark.parametrize("more", [{}, {"topics": 3}, {"start": "random"}])
def test_every_weighting_separates_a_clear_corpus(weighting, more):
    predictor = fit("wlda", settings={"weighting": weighting, "alpha": 1, **more})
    assert labels(predictor, REVIEWS[0], REVIEWS[-1]) == ["positive", "negative"]


@each_model
def test_a_text_with_no_known_word_gets_no_label_and_no_confidence(name):
    assert fit(name).predict(["明天开会", ""]) == [(Answer("none"), 0)] * 2


@each_model
@pytest.mark.parametrize("texts", [[], [""] * 50, ["，。 123"] * 50, REVIEWS[25:35] * 9])
def test_a_tiny_or_empty_corpus_is_refused(name, texts):
    with pytest.raises(InputError, match="at least 20 distinct texts"):
        fit(name, texts)
    with pytest.raises(InputError, match="at least 20 distinct texts"):
        survey(name, texts)


@each_model
@pytest.mark.parametrize("emotion", WORDS)
def test_a_one_sided_corpus_is_refused(name, emotion):
    with pytest.raises(InputError, match="one-sided" if name in POLAR else "at least 2 emotions"):
        fit(name, reviews(emotion))


@each_model
def test_a_corpus_of_facts_is_refused(name):
    with pytest.raises(InputError, match="lexicon"):
        fit(name, [f"上午{hour}点开会" for hour in range(30)])


def test_topics_that_all_get_one_label_are_refused():
    texts = [f"{'开心，' * 999}生气{number}"[-1500:] for number in range(40)]
    with pytest.raises(InputError, match="same emotion"):
        fit("plsa-kmeans", texts)
    texts = [f"{word}，开心，生气{n}" for word in ("开心", "生气") for n in range(20)]
    with pytest.raises(InputError, match="did not separate"):
        fit("wlda", texts)


def test_the_side_with_more_topics_does_not_win_every_short_text():
    predictor = fit("wlda", [text * 9 for text in REVIEWS], {"topics": 3})
    assert labels(predictor, "开心", "生气") == ["positive", "negative"]


def test_a_lexicon_takes_the_place_of_the_built_in_one():
    lexicon = Lexicon(
        polarities={"早餐": -1, "押金": 1}, emotions={"早餐": ("fear", 5), "押金": ("like", 5)}
    )
    texts = REVIEWS[0], REVIEWS[-1]
    assert labels(fit("wlda", lexicons=[lexicon]), *texts) == ["negative", "positive"]
    assert labels(fit("plsa-seeded", lexicons=[lexicon]), "早餐", "押金") == ["fear", "like"]
    with pytest.raises(InputError, match="both positive and negative lexicon"):
        fit("jst", lexicons=[Lexicon(polarities={"早餐": 1})])


def test_negators_join_the_next_word_and_stop_words_go():
    task = Task(SENTENCE, (), (), (), [Lexicon(stop_words={"酒店", "不", "满意"})], 0)
    words = WordSplitter(task, {"满意"}).read("我对酒店不是太满意，早餐没有，ＷiFi 300")
    assert words == ["不是满意", "早餐", "没有", "wifi"]


@each_model
def test_the_same_seed_gives_the_same_findings(name):
    first, again = (survey(name, seed=-7) for _ in range(2))
    assert (first.summary, list(first.rows)) == (again.summary, list(again.rows))


def test_another_seed_gives_other_topics():
    assert survey("jst", seed=1).summary != survey("jst", seed=2).summary


@each_model
def test_progress_only_rises_and_can_cancel(name):
    shares = []
    survey(name, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def cancel(share):
        if share >= 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(name, progress=cancel)


def test_a_huge_corpus_is_sampled_evenly_in_bounded_memory():
    tracemalloc.start()
    kept = draw(range(50_000), 200, Task(SENTENCE, (), (), (), (), 0))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
    assert 70 < sum(number < 25_000 for number in kept) < 130
    texts = (f"{text}{number}" for number, text in enumerate(REVIEWS * 50))
    assert fit("wlda", texts, {"sample": 50}).model.facts["learned"] == 50


@pytest.mark.parametrize("name", ["plsa", "plsa-kmeans"])
def test_the_search_keeps_the_counts_that_do_best_on_the_examples(name, monkeypatch):
    # A single topic has a single emotion, and two cannot hold three.
    monkeypatch.setattr(emotions, "COUNTS", (1, 2, 9))
    examples = EXAMPLES + [LabelledText(f"害怕，恐惧{n}", Answer("fear")) for n in range(30)]
    texts = [text for text, _ in examples]
    predictor = fit(name, texts, {"search": True}, examples=iter(examples))
    assert predictor.model.facts["topics"] == 9
    assert labels(predictor, *texts) == [answer.label for _, answer in examples]


def test_the_search_needs_labels_and_a_survey_does_not_offer_it():
    with pytest.raises(InputError, match="at least 20 examples"):
        fit("plsa", settings={"search": True}, examples=[LabelledText("开会", Answer("none"))] * 30)
    assert not any("search" in parameters_of(each.parameters) for each in SURVEYS)


@each_model
def test_findings_count_every_text_once_by_label_domain_and_topic(name):
    summary, rows = survey(name, [*REVIEWS, "明天开会"])
    rows, (good, bad) = list(rows), sides(name)
    assert json.loads(json.dumps([summary, rows])) == [summary, rows]
    assert [row["label"] for row in rows] == [good] * 30 + [bad] * 30 + ["none"]
    assert summary["labels"] == {good: 30, bad: 30, "none": 1}
    assert summary["domains"][0] == {"domain": "甲", "labels": {good: 10, bad: 10, "none": 1}}
    assert sum(topic["texts"] for topic in summary["topics"]) == 60
    topic = summary["topics"][rows[0]["topic"] - 1]
    assert topic["label"] == good
    assert topic["words"][0]["word"] in ["酒店", *WORDS["happiness"].split()]
    assert rows[-1]["topic"] is None


@pytest.mark.parametrize(("name", "label"), [("wlda", "Negative"), ("plsa-seeded", "Anger")])
def test_the_page_shows_topics_and_domains_and_keeps_text_as_text(name, label):
    domains = [f"<b>{number}" for number in range(25)]
    summary, _ = survey(name, [f"<i>{text}" for text in REVIEWS], domains)
    page = render_to_string("analysis/studies/topics.html", {"summary": summary})
    for shown in (label, "押金", "50.0% of texts", "&lt;b&gt;0", "&lt;i&gt;", "20 of 25 domains"):
        assert shown in page
    assert "<b>" not in page
