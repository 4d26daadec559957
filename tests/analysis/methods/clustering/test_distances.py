import random

import numpy as np
import pytest

from analysis.methods.clustering import EditParameters, IsdParameters
from analysis.methods.clustering.alignment import MAX_WORDS, compare
from analysis.methods.clustering.distances import edit_distance, heaps_exponent, zipf_exponent
from analysis.methods.clustering.normalizing import normalize
from analysis.methods.clustering.semantic import semantic_distance
from analysis.methods.clustering.similarity import SAME, WordSimilarity, thesaurus_classes
from analysis.methods.surveys import Material
from analysis.methods.wordlists import read_lexicon
from benchmarks import plain_distance
from corpus.formats import Source

CILIN = "Bh07A01= 水果 果品\nBh07A32= 西瓜\nBh07B01= 花生 电脑\nBo01A27= 电脑 计算机\n"


@pytest.fixture(scope="module")
def cilin():
    return read_lexicon(Source("cilin.txt", CILIN.encode()))


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("ＩＰｈｏｎｅ１２ 很貴", "iphone12 很贵"),
        ("好好好好好看！！！", "好好看"),
        ("好看，好看，好看", "好看"),
        ("高高兴兴花了10000元", "高高兴兴花了10000元"),
        ("垃 圾\u200b电影", "垃圾电影"),
        ('<p class="a">好看</p><br/>&amp;[b]值[/b]', "好看 值"),
        ("回复@小王:同意 http://t.cn/a1?b=2好片", "同意 好片"),
        ("#战狼#[哈哈]打4.5分", "战狼 哈哈 打4.5分"),
        ("a<b 而且 c>d", "a<b 而且 c>d"),
        ("？？？？", "??"),
        ("👍👍👍👍", "👍👍"),
    ],
)
def test_variants_take_one_form(written, normal):
    assert normalize(written) == normal


def test_words_are_as_alike_as_the_levels_that_their_closest_senses_share(cilin):
    words = ["水果", "果品", "西瓜", "电脑", "计算机", "不在"]
    classes = list(thesaurus_classes(words, [cilin.senses], 0.2))
    best = [max((s for s, held in classes if {0, n} <= set(held)), default=0) for n in range(1, 6)]
    assert best == [1, 0.8, 0.6, 0.2, 0]


def between(measure, parameters, texts, lexicons=()):
    return measure(texts, Material([], lexicons), parameters)(0, np.arange(1, len(texts))).tolist()


@pytest.mark.parametrize(
    ("other", "first", "second"),
    [
        ("我喜欢西瓜", 0.01, 1),
        ("我喜欢电脑", 0.54, 0),
        ("水果我喜欢", 0.04, 0),
        ("我很喜欢水果", 0.05, 0),
        ("我喜欢", 0.27, 0),
    ],
)
def test_each_edit_costs_its_weight(cilin, other, first, second):
    for weights, expected in (("isd1", first), ("isd2", second)):
        parameters = IsdParameters(penalty="none", weights=weights, fill_gaps=False)
        found = between(semantic_distance, parameters, ["我喜欢水果", other], [cilin])
        assert found == pytest.approx([expected])


@pytest.mark.parametrize("with_thesaurus", [False, True])
def test_unlisted_words_that_keep_company_are_near_synonyms(cilin, with_thesaurus):
    texts = ["酒店", "宾馆", "电脑", "酒店和宾馆", "宾馆或酒店"]
    found = between(
        semantic_distance, IsdParameters(penalty="none"), texts, [cilin] * with_thesaurus
    )
    assert found[:2] == pytest.approx([0.01, 0.54])


def test_a_length_can_leave_out_function_words(cilin):
    parameters = IsdParameters(length="greater", content_only=True)
    found = between(semantic_distance, parameters, ["我很喜欢水果", "我喜欢"], [cilin])
    assert found == pytest.approx([(0.05 + 0.27) / 3])


@pytest.mark.parametrize("seed", range(5))
def test_the_compiled_distance_equals_the_plain_one_in_both_directions(seed):
    chance, vocabulary = random.Random(seed), range(14)
    texts = [chance.choices(vocabulary, k=chance.randrange(9)) for _ in range(30)]
    texts.append(chance.choices(vocabulary, k=MAX_WORDS))
    content = set(chance.sample(vocabulary, 8))
    classes = [(chance.choice([0.6, 0.8, 1]), chance.sample(vocabulary, 3)) for _ in range(5)]
    likeness = {word: {word: SAME} for word in vocabulary}
    for strength, members in sorted(classes):
        for word in members:
            likeness[word] |= {other: round(100 * strength) for other in members if other != word}
    arrays = (
        np.array([word for text in texts for word in text], np.int32),
        np.cumsum([0, *map(len, texts)]),
        np.isin(vocabulary, list(content)),
        *WordSimilarity.of(classes, len(vocabulary)),
        np.zeros((len(vocabulary), MAX_WORDS), np.uint8),
    )
    for number, text in enumerate(texts):
        plain = [plain_distance.semantic_distance(text, each, content, likeness) for each in texts]
        for second in (False, True):
            found = compare(number, np.arange(len(texts)), *arrays, second)
            assert found.tolist() == pytest.approx([both[second] for both in plain])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"penalty": "none"}, 4),
        ({"penalty": "ldis"}, 4 / 6),
        ({"penalty": "ldis", "length": "mean"}, 4 / 12**0.5),
        ({"penalty": "ndis1"}, 4 / 3),
        ({"penalty": "ndis2"}, 4 / (6**2 / 3)),
        ({"penalty": "ndis1", "zipf": True}, 4 / 6 ** (1 / zipf_exponent([5, 2, 1]))),
    ],
)
def test_penalties(settings, expected):
    found = between(edit_distance, EditParameters(**settings), ["好好看好好吃", "好看"])
    assert found == pytest.approx([expected])


def test_vocabulary_grows_slower_than_length_only_above_a_zipf_exponent_of_one():
    assert zipf_exponent([1000 / rank**1.25 for rank in range(50, 0, -1)]) == pytest.approx(1.25)
    assert (heaps_exponent(1.25), heaps_exponent(0.7), zipf_exponent([3])) == (0.8, 1, 0)
