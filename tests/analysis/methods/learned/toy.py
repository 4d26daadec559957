"""Made-up reviews in a slang that the lexicon does not know, so that only gold can teach it."""

from functools import cache
from random import Random

from analysis.methods import LabelledText, fit_method
from annotation.kinds import KINDS
from annotation.kinds.answers import Answer, Mark
from tests.analysis.methods.examples import example_of

TARGETS = ("房间", "大堂", "早餐", "泳池", "wifi", None)
SLANG = {"很橙": 1, "超葵": 1, "榴榴": 1, "太苔": -1, "有点藓": -1}
PLAIN = {"非常干净": 1, "很好": 1, "很差": -1, "简陋": -1}
FACTS = ("周三到店", "住在六楼", "和同事一起", "😀𠮷", "坐地铁来的", "第二天退房")
SIDES = ("positive", "negative")


def review(chance, phrases, clauses):
    text, marks = f"{chance.choice(FACTS)}{chance.randrange(100)}，", []
    for target, phrase in zip(
        chance.sample(TARGETS, clauses), chance.sample(list(phrases), clauses), strict=True
    ):
        # The target follows its phrase now and then.
        clause = chance.choice(("{t}{p}，", "{t}{p}，", "{p}的{t}，")) if target else "{p}，"
        clause = clause.format(t=target, p=phrase)
        named = target and _span(target, clause, len(text))
        marks.append(Mark(phrase, _span(phrase, clause, len(text)), phrases[phrase], target, named))
        text += clause
    return text, marks


def _span(part, clause, offset):
    start = offset + clause.index(part)
    return start, start + len(part)


def examples(kind, count, seed, phrases=SLANG, clauses=None):
    chance, made = Random(seed), []
    clauses = clauses or ((0, 1, 1, 2, 2) if kind.marks_field else (0, 1, 1))
    for _ in range(count):
        text, marks = review(chance, phrases, chance.choice(clauses))
        made.append(example_of(kind, text, marks, {"positive": "surprise", "negative": "fear"}))
    return made


def sided(count, seed, phrases=SLANG):
    return examples(KINDS["sentence"], count, seed, phrases, clauses=(1,))


def flipped(taught, share, seed=0):
    """With the other side for about that share of the labels."""
    chance = Random(seed)
    return [
        LabelledText(text, Answer(SIDES[1 - SIDES.index(answer.label)]))
        if chance.random() < share
        else LabelledText(text, answer)
        for text, answer in taught
    ]


def texts_of(taught):
    return [example.text for example in taught]


def fit(kind, taught, **options):
    return fit_method("learned", kind, examples=taught, **options)


@cache
def trained(name):
    return fit(KINDS[name], examples(KINDS[name], 120, seed=0))
