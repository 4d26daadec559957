"""A task small enough for a tiny, randomly initialized encoder."""

import random
import string

from annotation.kinds.answers import Mark
from tests.analysis.methods.examples import example_of

TARGETS = ("房间", "大堂", "早餐", "wifi", None)
PHRASES = {"非常干净": 1, "很好": 1, "简陋": -1, "太贵": -1}
# The vocabulary has neither the emoji nor 𠮷.
FILLERS = ("", "", "今天", "😀", "𠮷 ", " ok  ", "\u200b\n")
VOCABULARY = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "wi", "##fi", "ok"),
    *string.ascii_lowercase,
    *"房间大堂早餐非常干净很好简陋太贵今天，",
]


def review(chance, clauses):
    text, marks = "", []
    for target, phrase in zip(
        chance.sample(TARGETS, clauses), chance.sample(list(PHRASES), clauses), strict=True
    ):
        text += chance.choice(FILLERS)
        named = target and (len(text), len(text) + len(target))
        text += target or ""
        span = len(text), len(text) + len(phrase)
        marks.append(Mark(phrase, span, PHRASES[phrase], target, named))
        text += phrase + "，"
    return text + chance.choice(FILLERS), marks


def examples(kind, count, seed):
    chance = random.Random(seed)
    made = []
    for _ in range(count):
        text, marks = review(chance, chance.choice((0, 1, 1, 2, 2) if kind.marks_field else (0, 1)))
        made.append(example_of(kind, text, marks, {"positive": "like", "negative": "disgust"}))
    return made
