"""Extract a text's opinions, clause by clause."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.methods.lexicon.clauses import Clause, ClauseSplitter
from analysis.methods.lexicon.phrases import Phrase, is_compound, is_modifier, widen
from analysis.methods.lexicon.targets import Nouns, find_target, topic_of
from analysis.methods.lexicon.vocabulary import Vocabulary
from annotation.kinds.answers import Span
from corpus.text.tokens import WordToken

_BARE_NEGATOR = -0.4
_QUESTION = -0.3
_NEGATED_NEGATIVE = 0.6
_EXCESS = -0.8
_SCALE_REACH = 5


class Opinion(NamedTuple):
    """`own_score` is the score of the word alone, and `score` that of the whole phrase."""

    word: Span
    own_score: float
    phrase: Span
    score: float
    target: Span | None


class ParsedText(NamedTuple):
    """`positive` and `negative` also count hints: facts and feelings that are not opinions."""

    opinions: list[Opinion]
    positive: float
    negative: float
    clauses: list[Clause]


class OpinionParser:
    def __init__(self, vocabulary: Vocabulary, dictionary: str) -> None:
        self._vocabulary = vocabulary
        self._splitter = ClauseSplitter(vocabulary, dictionary)
        self._heads = frozenset(
            {*vocabulary.opinions, *vocabulary.hints, *vocabulary.scales, *vocabulary.trends}
        )

    def read(self, text: str) -> ParsedText:
        vocabulary = self._vocabulary
        opinions: list[Opinion] = []
        scores: list[float] = []
        conceded: Span | None = None
        previous = Clause()
        clauses = list(self._splitter.cut(text))
        for clause in clauses:
            words = [token.text for token in clause]
            found = []
            if not self._heads.isdisjoint(words):
                topic = conceded or _span(topic_of(previous, vocabulary))
                found = list(self._read_clause(clause, topic))
            clause_scores = [opinion.score for opinion, _ in found]
            if not found and not vocabulary.negators.keys().isdisjoint(words):
                clause_scores = [_BARE_NEGATOR]
            if clause.is_question:
                scores.append(_QUESTION)
            previous, conceded = clause, None
            if not clause_scores:
                continue
            turn = next((vocabulary.turns[word] for word in words if word in vocabulary.turns), 1)
            scores += [score * turn for score in clause_scores]
            if stated := [opinion for opinion, is_stated in found if is_stated]:
                opinions += stated
                # 设计虽然很新颖，但是不耐用: a concession's target carries over.
                previous, conceded = Clause(), stated[-1].target if turn < 1 else None
        positive = sum(score for score in scores if score > 0)
        return ParsedText(opinions, positive, positive - sum(scores), clauses)

    def _read_clause(self, clause: Clause, topic: Span | None) -> Iterator[tuple[Opinion, bool]]:
        """Each polar phrase, and whether it states an opinion or only hints at one."""
        vocabulary, floor, is_supposed = self._vocabulary, 0, False
        is_asked, suppositions = clause[-1].text == "吗", vocabulary.suppositions
        for index, token in enumerate(clause):
            word = token.text
            is_supposed = is_supposed or (index > 0 and clause[index - 1].text in suppositions)
            if word not in self._heads or index < floor:
                continue
            if is_modifier(clause, index, self._heads, vocabulary):
                continue
            phrase = widen(clause, index, floor, vocabulary)
            own_score = self._own_score(clause, index, phrase)
            if not own_score or self._is_part_of_name(clause, phrase):
                continue
            score = own_score * phrase.factor
            if own_score < 0 < score:
                score *= _NEGATED_NEGATIVE
            if is_supposed or is_asked:
                score = min(score, 0) / 2
            is_stated = word in vocabulary.opinions or word in vocabulary.scales
            if is_stated := is_stated and not (is_supposed or is_asked):
                topic = _span(find_target(clause, index, phrase, floor, vocabulary)) or topic
            span = clause[phrase.first].start, clause[phrase.last].end
            word_end = clause[index + is_compound(clause, index, vocabulary)].end
            yield Opinion((token.start, word_end), own_score, span, score, topic), is_stated
            if is_stated or word not in vocabulary.targets:  # 噪音 can still be the target of 很小.
                floor = phrase.last + 1

    def _is_part_of_name(self, clause: Clause, phrase: Phrase) -> bool:
        """A single character before a noun is part of a name, as in 脆皮鸡 and 大床房."""
        if (
            phrase.last + 1 == len(clause)
            or clause[phrase.last].end > clause[phrase.first].start + 1
        ):
            return False
        following = clause[phrase.last + 1]
        return following.text not in self._vocabulary.targets and following.tag[0] in "nvj"

    def _own_score(self, clause: Clause, index: int, phrase: Phrase) -> float:
        vocabulary, word = self._vocabulary, clause[index].text
        if word in vocabulary.trends:
            return vocabulary.trends[word] * (self._wanted(clause, phrase.first) or 1)
        usual = vocabulary.opinions.get(word) or vocabulary.hints.get(word, 0)
        if word not in vocabulary.scales:
            return usual
        if any(token.text in vocabulary.trends for token in _just_before(clause, index)):
            return 0  # 涨得很快 describes a rise, so it is also a fact.
        score = vocabulary.scales[word] * self._wanted(clause, phrase.first)
        # 性价比太高了 is still positive.
        if phrase.is_excessive and not (score > 0 and phrase.factor > 1):
            return _EXCESS
        return score or usual

    def _wanted(self, clause: Clause, before: int) -> float:
        """Whether people want more (1) or less (-1) of the nearest target, if that is known."""
        for token in reversed(_just_before(clause, before)):
            if token.text in self._vocabulary.targets:
                return self._vocabulary.targets[token.text]
        return 0


def _just_before(clause: Clause, index: int) -> list[WordToken]:
    return clause[max(0, index - _SCALE_REACH) : index]


def _span(nouns: Nouns) -> Span | None:
    return (nouns[0].start, nouns[-1].end) if nouns else None
