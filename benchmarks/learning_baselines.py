"""The usual learners, which `learning.py` sets beside `learned`."""

import importlib
import re
from collections import Counter
from collections.abc import Sequence
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from analysis.methods import LabelledText
from annotation.kinds.answers import Answer, Mark, Span, label_from_polarities

# A letter for each character: a capital begins a span. t is a target, and the rest are phrases.
_LETTERS = {1: "p", -1: "n", 0: "z"}
_POLARITIES = {letter: polarity for polarity, letter in _LETTERS.items()}


def by_ngrams(taught: Sequence[LabelledText], texts: Sequence[str], balances: bool) -> list[Answer]:
    """Logistic regression on the TF-IDF of one to three characters."""
    labels = [example.answer.label for example in taught]
    if len(Counter(labels)) == 1:
        return [Answer(labels[0])] * len(texts)
    model = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True),
        LogisticRegression(C=10, class_weight="balanced" if balances else None, max_iter=300),
    )
    model.fit([example.text for example in taught], labels)
    return [Answer(str(label)) for label in model.predict(texts)]


def by_crf(taught: Sequence[LabelledText], texts: Sequence[str]) -> list[Answer]:
    """A character CRF tags targets and phrases; a phrase takes its clause's nearest target."""
    crfsuite = importlib.import_module("pycrfsuite")
    trainer = crfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 60}, verbose=False)
    for text, answer in taught:
        trainer.append(_features(text), _tags(text, answer))
    tagger = crfsuite.Tagger()
    with TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger.open(f"{folder}/model")
    return [_paired(text, "".join(tagger.tag(_features(text)))) for text in texts]


def _features(text: str) -> list[list[str]]:
    padded = f"^^{text}$$"
    windows = ((0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 2), (1, 3), (2, 4), (3, 5), (1, 4))
    return [
        ["bias", *(f"{start}{end}={padded[at + start : at + end]}" for start, end in windows)]
        for at in range(len(text))
    ]


def _tags(text: str, answer: Answer) -> list[str]:
    tags = ["."] * len(text)
    targets = [(mark.target_span, "t") for mark in answer.marks if mark.target_span]
    for (start, end), letter in (*targets, *((m.span, _LETTERS[m.polarity]) for m in answer.marks)):
        tags[start:end] = letter.upper() + letter * (end - start - 1)
    return tags


def _paired(text: str, tags: str) -> Answer:
    targets = [match.span() for match in re.finditer("Tt*", tags)]
    marks = []
    for match in re.finditer("Pp*|Nn*|Zz*", tags):
        gaps = {span: _gap(text, span, match.span()) for span in targets}
        near = [span for span, gap in gaps.items() if not re.search("[，。！？；,!?;]", gap)]
        span = min(near, key=lambda each: len(gaps[each]), default=None)
        target = text[slice(*span)] if span else None
        polarity = _POLARITIES[match[0][0].lower()]
        marks.append(Mark(text[slice(*match.span())], match.span(), polarity, target, span))
    return Answer(label_from_polarities(mark.polarity for mark in marks), tuple(marks))


def _gap(text: str, one: Span, other: Span) -> str:
    return text[min(one[1], other[1]) : max(one[0], other[0])]
