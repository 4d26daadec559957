import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.releases.overlap import Overlaps
from corpus.duplicates.minhash import jaccard, trigrams
from corpus.text.splitting import SPLIT_MODES, cut_at, join_at, split_text

LONG = "这台电脑的屏幕很亮而且电池能用一整天出差带着非常方便"
ESSAY = "".join(map(chr, range(0x4E00, 0x4E80)))


def reasons(training, test):
    ranks = [0] * len(training) + [1] * len(test)
    found = Overlaps([*training, *test]).reasons(ranks)
    assert not any(found[len(training) :])
    return found[: len(training)]


@pytest.mark.parametrize(
    ("one", "other", "reason", "reverse"),
    [
        ("質量 很好!", "质量很好。", "same", "same"),
        ("ＯＫ～", "ok", "same", "same"),
        ("好😀", "好", "same", "same"),
        ("😀", "😀", "same", "same"),
        ("好。物流很快。", "好", "contains", "part"),
        ("差\n物流很快", "差！", "contains", "part"),
        ("屏幕很亮 电池不行", "电池不行。", "contains", "part"),
        ("快，很好，不错，还会再来买的", "很好，不错", "contains", "part"),
        ("我觉得这台电脑的屏幕很亮但是太重了不方便带", "这台电脑的屏幕很亮。", "contains", "part"),
        (LONG * 4 + ESSAY, ESSAY, "contains", "part"),
        ("屏幕很亮。电池不行。", "电池不行。物流很快。", "sentence", "sentence"),
        ("贵。客服的态度特别好。", "客服的态度特别好，可是发货太慢了一点", "sentence", "sentence"),
        (LONG, LONG.replace("很", "不"), "near", "near"),
        ("😀", "😡", "", ""),
        ("屏幕不错", "不错", "", ""),
        ("不错，就是贵", "不错", "", ""),
        ("屏幕不是很清晰", "是很清晰", "", ""),
    ],
)
def test_what_gives_a_text_away(one, other, reason, reverse):
    assert (reasons([one], [other]), reasons([other], [one])) == ([reason], [reverse])


def han(rng, length):
    return "".join(chr(rng.randrange(0x4E00, 0x9FA0)) for _ in range(length))


def review(rng):
    ends = ["。", "！", "?", "，", "\n", "。\n", " ", "……"]
    return "".join(han(rng, rng.randint(4, 12)) + rng.choice(ends) for _ in range(5)).strip()


def pieces(rng, text):
    spans = split_text(text, rng.choice(SPLIT_MODES))
    if len(spans) > 1 and rng.random() < 0.5:
        spans = join_at(spans, rng.choice(spans[1:])[0])
    pauses = [found.end() for found in re.finditer("，(?=.)", text)]
    if pauses and rng.random() < 0.5:
        spans = cut_at(text, spans, rng.choice(pauses))
    return [text[start:end] for start, end in spans]


@given(st.integers(0, 10**6))
def test_however_two_corpora_are_split_no_text_holds_another_and_the_rest_stays(seed):
    rng = random.Random(seed)
    shared, own = [review(rng) for _ in range(4)], [review(rng) for _ in range(4)]
    test = [piece for text in shared for piece in pieces(rng, text) if rng.random() < 0.7]
    training = [piece for text in shared for piece in pieces(rng, text)]
    unrelated = [piece for text in own for piece in pieces(rng, text)]
    retyped = [" " + text.replace("，", ", ").replace("?", "？").rstrip("。") for text in test]
    found = reasons(training + unrelated, retyped)
    assert not any(found[len(training) :])
    bare = [re.sub(r"\W", "", text) for text in test]
    for text, reason in zip(training, found, strict=False):
        text = re.sub(r"\W", "", text)
        assert reason or not any(text in each or each in text for each in bare)


def test_near_duplicates_are_found_as_by_comparing_every_pair():
    rng = random.Random(1)

    def edited(text):
        at = rng.randrange(len(text))
        return text[:at] + han(rng, 1) + text[at + 1 :]

    originals = [han(rng, 30) for _ in range(40)]
    training = [edited(edited(text)) for text in originals * 3]
    test = [edited(text) for text in originals] + originals
    wanted = [any(jaccard(trigrams(a), trigrams(b)) >= 0.7 for b in test) for a in training]
    assert 10 < sum(wanted) < 110
    assert list(map(bool, reasons(training, test))) == wanted


@pytest.mark.parametrize(
    "shape", ["{}。本文来自某某点评网站。", "回复@USER：{}", LONG * 3 + "：{}"]
)
def test_a_stock_phrase_does_not_take_the_training_data_along(shape):
    rng = random.Random(1)
    texts = [shape.format(han(rng, 40)) for _ in range(30)]
    assert not any(reasons(texts[:25], [*texts[25:], "@USER"]))


def test_a_test_text_stays_secret_however_many_reviews_have_it_as_a_sentence():
    rng = random.Random(1)
    assert all(reasons([f"{han(rng, 20)}。好评！" for _ in range(30)], ["好评"]))
