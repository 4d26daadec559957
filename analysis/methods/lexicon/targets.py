"""Find a phrase's target: a sequence of nouns before it or, in two patterns, after it."""

from collections.abc import Sequence

from analysis.methods.lexicon.phrases import Phrase
from analysis.methods.lexicon.vocabulary import Vocabulary
from corpus.text.tokens import LATIN_TAG, WordToken

Nouns = Sequence[WordToken]

_NOUN_TAGS = frozenset({"n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "ng", "vn", "j", LATIN_TAG})
_NAME_TAGS = frozenset({"v", "vg", "a", "ag", "b", "g", "x", "zg"})
_COMPLEMENT_MARKERS = frozenset("得的到")
_MAX_NOUN_LENGTH = 20
_MAX_RUN_LENGTH = 5
_FARTHEST_SUBJECT = 6


def find_target(
    clause: Sequence[WordToken], head: int, phrase: Phrase, floor: int, vocabulary: Vocabulary
) -> Nouns:
    following = phrase.last + 1
    subject = _subject(clause, phrase.first, floor, vocabulary)
    if clause[head].text in vocabulary.verbs:  # 推荐牛排
        return _nouns_from(clause, following, vocabulary) or subject
    if not subject and following < len(clause) and clause[following].text == "的":  # 很好的酒店
        return _nouns_from(clause, following + 1, vocabulary)
    return subject


def topic_of(clause: Sequence[WordToken], vocabulary: Vocabulary) -> Nouns:
    """The nouns of a clause that only names the target of the next clause."""
    nouns = _nouns_from(clause, 0, vocabulary)
    rest = clause[len(nouns) :]
    return nouns if all(token.text in vocabulary.fillers for token in rest) else ()


def _subject(clause: Sequence[WordToken], before: int, floor: int, vocabulary: Vocabulary) -> Nouns:
    for last in range(before - 1, max(floor, before - _FARTHEST_SUBJECT) - 1, -1):
        if _is_noun(clause[last], vocabulary):
            first, limit = last, max(floor, last - _MAX_RUN_LENGTH + 1)
            while first > limit and _is_name_part(clause[first - 1], vocabulary):
                first -= 1
            while (
                last + 1 < before
                and _is_name_part(clause[last + 1], vocabulary)
                and clause[last + 2].text not in _COMPLEMENT_MARKERS  # 牛肉卤得入味
            ):
                last += 1
            return clause[first : last + 1]
    return ()


def _nouns_from(clause: Sequence[WordToken], first: int, vocabulary: Vocabulary) -> Nouns:
    end, limit = first, min(len(clause), first + _MAX_RUN_LENGTH)
    while end < limit and _is_name_part(clause[end], vocabulary):
        end += 1
    while end > first and not _is_noun(clause[end - 1], vocabulary):
        end -= 1
    return clause[first:end]


def _is_name_part(token: WordToken, vocabulary: Vocabulary) -> bool:
    """Names of dishes and products are full of verbs and adjectives: 炸丝瓜, 小蛋糕, 奶油卷."""
    if _is_noun(token, vocabulary):
        return True
    if token.text.isdigit():  # 小米11
        return len(token.text) <= _MAX_NOUN_LENGTH
    is_character = len(token.text) == 1 and token.text.isalpha()
    return is_character and token.tag in _NAME_TAGS and not _is_function(token, vocabulary)


def _is_noun(token: WordToken, vocabulary: Vocabulary) -> bool:
    if (word := token.text) in vocabulary.targets:
        return True
    if word in vocabulary.opinions or word in vocabulary.scales:
        return False
    if word.isdigit() or len(word) > _MAX_NOUN_LENGTH:
        return False
    return token.tag in _NOUN_TAGS and not _is_function(token, vocabulary)


def _is_function(token: WordToken, vocabulary: Vocabulary) -> bool:
    word = token.text
    return (
        word in vocabulary.non_targets
        or word in vocabulary.fillers
        or word in vocabulary.links
        or vocabulary.modifies(word)
    )
