"""Named features of a whole text, and of a mark in it. The weights were chosen on review sets."""

from collections.abc import Iterable, Sequence
from math import sqrt, tanh
from operator import add

from analysis.methods.learned.training import MAX_TEXT_LENGTH
from analysis.methods.lexicon.opinions import OpinionParser, ParsedText
from analysis.methods.lexicon.vocabulary import load_vocabulary
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import context_of
from analysis.methods.wordlists import merged
from annotation.kinds.answers import Mark, Span
from corpus.text.folding import fold

Features = dict[str, float]

# Every text and mark has this feature, with the value 1.
CONSTANT = ""
_CLAUSE_REACH, _TEXT_REACH = 12, 40
_MENTION = 0.4
_STOPS = frozenset(",。!?;:~…、\n")


class FeatureReader:
    def __init__(self, lexicons: Sequence[Lexicon], dictionary: str) -> None:
        self._vocabulary = load_vocabulary(merged(lexicons))
        self._parser = OpinionParser(self._vocabulary, dictionary)

    def of_text(self, text: str, label: str) -> Features:
        """Words also count with their clause's polarity, for what is said of each aspect."""
        start = text[:MAX_TEXT_LENGTH]
        parsed, grams = self._parser.read(start), _grams(fold(start))
        signed: list[str] = []
        for clause in filter(None, parsed.clauses):
            if score := _score_in(parsed, (clause[0].start, clause[-1].end)):
                signed += (f"{score > 0:d}{token.text}" for token in clause)
        features = _shared(text, parsed) | _each("text", grams) | _each("signed", signed)
        for place, value in enumerate(context_of(text)):
            features |= _each(f"context{place} {value}", grams)
        return features | {f"label {label}": 1}

    def of_marks(self, text: str, marks: Sequence[Mark]) -> list[Features]:
        """They never depend on a mark's polarity or values, so any finder's marks will do."""
        if not marks:
            return []
        parsed, folded = self._parser.read(text), fold(text)
        shared = _shared(text, parsed)
        return [shared | _of_strings(mark) | self._of_place(folded, parsed, mark) for mark in marks]

    def _of_place(self, text: str, parsed: ParsedText, mark: Mark) -> Features:
        start, end = mark.anchor or (0, _TEXT_REACH)
        near = text[max(0, start - _TEXT_REACH) : end + _TEXT_REACH]
        features = _group("text", _grams(near), 0.5)
        if not mark.anchor:
            return features
        first, last = _clause_around(text, mark.anchor)
        features |= _group("clause", _grams(text[first:start]) + _grams(text[end:last]), 0.4)
        features["clause"] = 0.4 * tanh(_score_in(parsed, (first, last)))
        if mark.text:
            features |= self._of_phrase(text[start:end], _score_in(parsed, mark.span))
        return features

    def _of_phrase(self, phrase: str, score: float) -> Features:
        """A degree word or a negator moves a number in a direction that the polarity decides."""
        alone, vocabulary = self._parser.read(phrase), self._vocabulary
        score = score or alone.positive - alone.negative
        words = [token.text for clause in alone.clauses for token in clause]
        modifiers = [w for w in words if vocabulary.modifies(w) or w in vocabulary.links]
        head = "".join(word for word in words if word not in modifiers)
        negated = sum(word in vocabulary.negators for word in words) % 2
        side = (score > 0) - (score < 0)
        return {
            "score": tanh(score / 2),
            f"side {side}": 0.5,
            f"side {side} {negated}": 0.3,
            f"degree {side} {negated}": sum(vocabulary.degrees.get(w, 1) - 1 for w in words),
            **_group(f"head {negated}", _grams(head), 1),
            **_group(f"modifier {side} {negated}", modifiers or [""], 0.4),
        }


def _shared(text: str, parsed: ParsedText) -> Features:
    tone = (parsed.positive - parsed.negative) / (parsed.positive + parsed.negative + 1)
    context = {f"context{place} {value}": 0.5 for place, value in enumerate(context_of(text))}
    return {CONSTANT: 1, "tone": 0.3 * tone, **context}


def _of_strings(mark: Mark) -> Features:
    target, phrase = fold(mark.target or ""), fold(mark.text)
    features = {
        f"whole target {target}": 0.5,
        f"target's end {target[-1:]}": 0.5,
        f"whole phrase {phrase}": 0.4,
        **_group("target", _grams(target), 0.8),
        **_group("phrase", _grams(phrase), 0.8),
        **_group("either", _grams(target) + _grams(phrase), 1),
        **_group("phrase alone", () if target else _grams(phrase), 0.8),
    }
    for each in mark.spans:
        features |= _group(f"span {each.name}", _grams(fold(each.text)), 0.5)
    return features


def _score_in(parsed: ParsedText, span: Span) -> float:
    return sum(each.score for each in parsed.opinions if span[0] <= each.word[0] < span[1])


def _clause_around(text: str, span: Span) -> Span:
    start, end = span
    while start > max(0, span[0] - _CLAUSE_REACH) and text[start - 1] not in _STOPS:
        start -= 1
    while end < min(len(text), span[1] + _CLAUSE_REACH) and text[end] not in _STOPS:
        end += 1
    return start, end


def _grams(text: str) -> list[str]:
    return [*text, *map(add, text, text[1:])]


def _each(name: str, members: Iterable[str]) -> Features:
    """Unlike in a group, one mention counts as much in a long text as in a short one."""
    return {f"{name} {member}": _MENTION for member in members}


def _group(name: str, members: Iterable[str], length: float) -> Features:
    """The group's vector has this length, however many members it has."""
    names = dict.fromkeys(f"{name} {member}" for member in members)
    return dict.fromkeys(names, length / sqrt(len(names) or 1))
