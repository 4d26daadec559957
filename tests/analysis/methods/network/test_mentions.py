import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from analysis.methods.network.blend import context_evidence
from analysis.methods.network.links import conjunction_links, sentence_links
from analysis.methods.network.mentions import adjectives, find_mentions
from analysis.methods.network.stream import StreamTokenizer
from tests.analysis.methods.network.corpus import POLARITIES


def read(*texts):
    stream = StreamTokenizer().cut(texts)
    return find_mentions(stream, adjectives(stream))


def pairs(mentions, links):
    words = mentions.words
    return {f"{words[i]} {words[j]}": (a, b) for i, j, a, b in zip(*links[1:], strict=True)}


def jumble(seed):
    chance = random.Random(seed)
    pieces = [*list(POLARITIES)[3:8], "不", "，但是", "，", "。", "房间"]
    return read(*("".join(chance.choices(pieces, k=14)) for _ in range(30)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("房间干净，位置舒适", {"干净 舒适": (1, 0)}),
        ("房间干净，但是简陋", {"干净 简陋": (0, 1)}),
        ("房间干净，但是大堂却很简陋", {"干净 简陋": (0, 1)}),
        ("房间干净，就是简陋", {"干净 简陋": (0, 1)}),
        ("房间干净简直就是漂亮", {"干净 漂亮": (1, 0)}),
        ("房间干净，不是很简陋", {"干净 简陋": (0, 1)}),
        ("房间干净，但不够宽敞", {"干净 宽敞": (1, 0)}),
        ("不，房间干净又舒适", {"干净 舒适": (1, 0)}),
        ("房间不干净，简陋", {"干净 简陋": (0, 1)}),
        ("房间好干净，太贵", {"干净 贵": (1, 0)}),
        ("房间干净。位置舒适。", {}),
        ("干净干净干净，舒适", {"干净 舒适": (1, 0)}),
        ("房間寬敞，優點很顯著", {"宽敞 显著": (1, 0)}),
        ("", {}),
    ],
)
def test_negators_and_turns_decide_a_pairs_relation(text, expected):
    mentions = read(text)
    assert pairs(mentions, sentence_links(mentions, 20)) == expected


def test_only_neighbours_with_a_conjunction_or_nothing_between_are_conjoined():
    mentions = read("干净而且很舒适，房间漂亮宽敞但大堂简陋。而且陈旧")
    assert pairs(mentions, conjunction_links(mentions)) == {
        "干净 舒适": (1, 0),
        "漂亮 宽敞": (1, 0),
        "宽敞 简陋": (0, 1),
    }


def test_a_word_that_is_often_graded_counts_as_an_adjective():
    assert read("电影好看").words == []
    assert read("电影很好看", "非常好看").words == ["好看"]


def test_offsets_count_code_points_from_the_texts_start():
    texts = ["😀𠮷。 房间很贵！  ＡＢ很干净", "舒适"]
    mentions = read(*texts)
    found = zip(mentions.text, mentions.start, mentions.word, strict=True)
    cut = [texts[text][start:][: len(mentions.words[word])] for text, start, word in found]
    assert cut == ["贵", "干净", "舒适"]


@pytest.mark.parametrize("reach", [1, 2, 20])
def test_links_match_a_plain_count(reach):
    mentions, counts = jumble(reach), Counter()
    for sentence in set(mentions.sentence):
        inside = mentions.sentence == sentence
        used = dict.fromkeys(zip(mentions.word[inside], mentions.side[inside], strict=True))
        for (at, (i, side)), (later, (j, other)) in combinations(enumerate(used), 2):
            if i != j and later - at <= reach:
                counts[min(i, j), max(i, j), side == other] += 1
    found = Counter()
    for i, j, same, opposite in zip(*sentence_links(mentions, reach)[1:], strict=True):
        found[i, j, True], found[i, j, False] = same, opposite
    assert len(counts) > 10
    assert +found == counts


def plain_leaning(mentions, belief, unit, side):
    seen = []
    for at, word in enumerate(mentions.word):
        beside = np.flatnonzero(unit == unit[at])
        votes = [belief[mentions.word[i]] * side[i] for i in beside if mentions.word[i] != word]
        if size := sum(map(abs, votes)):
            stance = -1 if mentions.is_negated[at] else 1
            weight = size / (size + 1) / (len(beside) - len(votes))
            seen.append((word, stance, sum(votes) / size * side[at] * stance, weight))
    usual = sum(tone * weight for *_, tone, weight in seen) / (sum(each[3] for each in seen) + 2)
    totals, witnesses = np.zeros((2, len(belief)))
    for word, stance, tone, weight in seen:
        totals[word] += (tone - usual) * stance * weight
        witnesses[word] += weight
    return totals / (witnesses + 2) * np.log(np.e + witnesses)


def test_company_matches_a_plain_average():
    mentions = jumble(0)
    belief = np.linspace(-1, 0.8, len(mentions.words))
    expected = plain_leaning(mentions, belief, mentions.sentence, mentions.side)
    expected += plain_leaning(mentions, belief, mentions.text, 1 - 2 * mentions.is_negated)
    assert context_evidence(mentions, belief) == pytest.approx(expected)
