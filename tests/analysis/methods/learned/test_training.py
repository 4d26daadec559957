from statistics import fmean

import pytest

from analysis.methods import LabelledText, fit_method
from analysis.methods.learned import LEARNED, quality, training
from analysis.methods.learned.prior import OpinionPrior
from annotation.kinds import EMOTION, KINDS, MAX_MARKS, SENTENCE, TRIPLE
from annotation.kinds.answers import VOID, Answer, Mark
from tests.analysis.methods.learned.toy import (
    PLAIN,
    SIDES,
    examples,
    fit,
    flipped,
    sided,
    texts_of,
    trained,
)

ODD = ["", " ", "\n\t", "😀𠮷", "\0房间很橙\0", "，，，", "İ" * 30, "a" * 3000, "ＷＩＦＩ太苔"]
every_kind = pytest.mark.parametrize("name", LEARNED.kinds)


def answers(predictor, texts):
    return [answer for answer, _ in predictor.predict(texts)]


@every_kind
def test_gold_teaches_what_the_lexicon_cannot_read(name):
    tested = examples(KINDS[name], 100, seed=1)
    assert quality(fit(KINDS[name], []), tested) < 0.5
    assert quality(trained(name), tested) > 0.95


def test_each_phrase_gets_its_span_polarity_and_target_before_after_or_implicit():
    [answer] = answers(trained("triple"), ["😀𠮷7，房间很橙，有点藓的早餐，榴榴，"])
    assert answer == Answer(
        "mixed",
        (
            Mark("很橙", (6, 8), 1, "房间", (4, 6)),
            Mark("有点藓", (9, 12), -1, "早餐", (13, 15)),
            Mark("榴榴", (16, 18), 1),
        ),
    )


def test_a_target_that_the_gold_never_had_is_found_by_its_place():
    [answer] = answers(trained("triple"), ["住在六楼3，电梯太苔，"])
    assert [(mark.target, mark.text) for mark in answer.marks] == [("电梯", "太苔")]


def test_gold_overrules_the_lexicons_polarity():
    contrary = {phrase: -polarity for phrase, polarity in PLAIN.items()}
    predictor = fit(TRIPLE, examples(TRIPLE, 60, 0, contrary))
    assert quality(predictor, examples(TRIPLE, 40, 1, contrary)) > 0.95


def test_void_is_learned_beside_marks():
    adverts = [LabelledText(f"加微信领{number}元红包", Answer(VOID)) for number in range(15)]
    predictor = fit(TRIPLE, examples(TRIPLE, 60, 0) + adverts)
    found = answers(predictor, ["加微信领88元红包", "周三到店1，房间很橙，"])
    assert [answer.label for answer in found] == [VOID, "positive"]


@every_kind
def test_with_two_labels_it_answers_as_the_lexicon_does(name):
    kind = KINDS[name]
    texts = texts_of(examples(kind, 30, 1, PLAIN))
    predictor = fit(kind, examples(kind, 2, 0))
    assert answers(predictor, texts) == answers(fit_method("lexicon", kind), texts)


@pytest.mark.parametrize(("count", "wrong"), [(10, 0.3), (40, 0.3), (200, 0.3)])
def test_few_or_noisy_labels_do_not_spoil_what_the_lexicon_had_right(count, wrong):
    predictor = fit(SENTENCE, flipped(sided(count, 0, PLAIN), wrong), labels=SIDES)
    assert quality(predictor, sided(100, 1, PLAIN)) == 1


def test_noisy_gold_moves_the_weights_less_than_clean_gold():
    def size(taught):
        return abs(fit(SENTENCE, taught, labels=SIDES).model.label_weights).max()

    clean = sided(200, 0)
    assert size(flipped(clean, 0.25)) < size(clean)


def test_a_rare_side_is_not_given_up_for_a_little_accuracy():
    """The lexicon finds every complaint, but most texts with its complaints are praise here."""
    plain = sided(400, 0, PLAIN)
    blame = [example for example in plain if example.answer.label == "negative"][:40]
    taught = [example for example in plain if example.answer.label == "positive"]
    predictor = fit(SENTENCE, taught + flipped(blame, 0.6), labels=SIDES)
    assert quality(predictor, sided(100, 1, PLAIN)) > 0.95


def test_an_opinion_without_marks_does_not_teach_that_its_words_are_none():
    unmarked = [
        LabelledText(text, Answer("positive")) for text in texts_of(examples(TRIPLE, 200, 2))
    ]
    predictor = fit(TRIPLE, examples(TRIPLE, 120, 0) + unmarked)
    assert quality(predictor, examples(TRIPLE, 50, 1)) > 0.95


@pytest.mark.parametrize("name", ["triple", "sentence"])
def test_the_seed_alone_decides_the_model(name):
    taught, texts = examples(KINDS[name], 120, 0), texts_of(examples(KINDS[name], 50, 1))
    again, other = (fit(KINDS[name], iter(taught), seed=seed).predict(texts) for seed in (0, -1))
    assert again == trained(name).predict(texts) != other


@every_kind
def test_a_prediction_does_not_depend_on_its_batch(name):
    texts = [
        *texts_of(examples(KINDS[name], 20, 1)),
        "房间",
        "很橙",
        *ODD,
        "大堂太苔" * 800,
        "榴榴",
    ]
    predictor = trained(name)
    assert predictor.predict(texts) == [predictor.predict([text])[0] for text in texts]
    assert predictor.predict([]) == []


def test_a_long_text_keeps_as_many_marks_as_an_answer_holds():
    [answer] = answers(trained("triple"), ["房间很橙，" * 4000])
    assert len(answer.marks) == MAX_MARKS


@every_kind
def test_odd_texts_in_the_gold_and_the_corpus_do_no_harm(name):
    kind = KINDS[name]
    blank = Answer("usable" if name == "word" else "none")
    taught = examples(kind, 80, 0) + [LabelledText(text, blank) for text in ODD[:4] + ODD[5:8]]
    assert quality(fit(kind, taught, texts=ODD), examples(kind, 50, 1)) > 0.9


@pytest.mark.parametrize(
    "taught",
    [
        [LabelledText("房间很橙", Answer("positive", (Mark("很橙", (2, 4), 1, "房间", (0, 2)),)))]
        * 20,
        [
            LabelledText(f"，。{n}", Answer("positive", (Mark("，。", (0, 2), 1),)))
            for n in range(20)
        ],
        [
            LabelledText("橙" * n, Answer("positive", (Mark("橙" * n, (0, n), 1),)))
            for n in range(20, 40)
        ],
        [LabelledText("", Answer("none"))] * 20,
    ],
    ids=["one text", "punctuation", "too long to be candidates", "empty"],
)
def test_gold_that_cannot_be_cross_validated_leaves_the_lexicon_in_charge(taught):
    [answer] = answers(fit(TRIPLE, taught), ["房间非常干净"])
    assert answer.marks == (Mark("非常干净", (2, 6), 1, "房间", (0, 2)),)


def test_gold_of_one_class_leaves_the_other_to_the_lexicon():
    praise = [example for example in sided(80, 0) if example.answer.label == "positive"]
    found = answers(fit(SENTENCE, praise, labels=SIDES), ["房间很差", "房间很好"])
    assert [answer.label for answer in found] == ["negative", "positive"]


def test_labels_that_are_not_on_offer_are_neither_learned_nor_given():
    predictor = fit(EMOTION, examples(EMOTION, 90, 0), labels=["surprise", "fear"])
    found = answers(predictor, texts_of(examples(EMOTION, 30, 1)))
    assert {answer.label for answer in found} == {"surprise", "fear"}


def test_training_reads_a_bounded_part_of_the_gold(monkeypatch):
    sizes, see = [], OpinionPrior.analyze
    monkeypatch.setattr(training, "MAX_MARKED_CHARACTERS", 3000)
    monkeypatch.setattr(
        OpinionPrior, "analyze", lambda self, text: sizes.append(len(text)) or see(self, text)
    )
    late = Answer("positive", (Mark("很橙", (5000, 5002), 1),))
    fit(TRIPLE, [LabelledText("周" * 5000 + "很橙", late), *examples(TRIPLE, 400, 0)])
    assert 900 < sum(sizes) <= 3000


def test_progress_rises_and_can_cancel():
    shares = []
    fit(SENTENCE, sided(40, 0), progress=shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share):
        if share > shares[len(shares) // 2]:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(SENTENCE, sided(40, 0), progress=cancel)


def test_confidence_is_the_share_of_answers_that_match_noisy_gold():
    predictor = fit(SENTENCE, flipped(sided(600, 0), 0.2), labels=SIDES)
    tested = flipped(sided(600, 1), 0.2, seed=1)
    stated = fmean(confidence for _, confidence in predictor.predict(texts_of(tested)))
    assert stated == pytest.approx(quality(predictor, tested), abs=0.05)
    assert 0.7 < stated < 0.85
