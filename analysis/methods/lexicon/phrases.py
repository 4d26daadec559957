"""Extend an opinion word to its phrase, with the negators and degree words that modify it."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from analysis.methods.lexicon.vocabulary import Vocabulary
from corpus.text.tokens import WordToken

_MAX_MODIFIERS = 6
_VERB_TAG = "v"
_STRONGEST = 2.0


class Phrase(NamedTuple):
    """`first` and `last` index the clause's tokens. A negative `factor` flips the polarity."""

    first: int
    last: int
    factor: float
    is_excessive: bool


def widen(clause: Sequence[WordToken], head: int, floor: int, vocabulary: Vocabulary) -> Phrase:
    """Tokens before `floor` belong to an earlier phrase."""
    first, sign, strength, is_excessive = head, 1, 1.0, False
    for index in range(head - 1, max(floor, head - _MAX_MODIFIERS) - 1, -1):
        word = clause[index].text
        if word in vocabulary.negators:
            # 不是很好 is milder than 不好, while 很不好 is harsher.
            first, sign, strength, is_excessive = index, -sign, min(strength, 1.0), False
        elif word in vocabulary.degrees:
            first, strength = index, strength * vocabulary.degrees[word]
            is_excessive = is_excessive or (word in vocabulary.excesses and sign > 0)
        elif word not in vocabulary.links:
            break
    last = head
    if is_compound(clause, head, vocabulary):
        last += 1
    for end in (last + 3, last + 2):
        if (ending := "".join(t.text for t in clause[last + 1 : end])) in vocabulary.endings:
            last, strength = min(end, len(clause)) - 1, strength * vocabulary.endings[ending]
            is_excessive = is_excessive or ending in vocabulary.excesses
            break
    return Phrase(first, last, sign * min(strength, _STRONGEST), is_excessive)


def is_modifier(
    clause: Sequence[WordToken], index: int, heads: Container[str], vocabulary: Vocabulary
) -> bool:
    """Some words are an opinion alone but a modifier before one: 好 in 好贵, 不够 in 不够亮."""
    if index + 1 == len(clause) or clause[index + 1].text not in heads:
        return False
    word = clause[index].text
    return vocabulary.modifies(word) or word in vocabulary.links


def is_compound(clause: Sequence[WordToken], head: int, vocabulary: Vocabulary) -> bool:
    """Two adjectives of the same length and polarity form one compound: 机智勇敢, 脏乱."""
    if head + 1 == len(clause):
        return False
    one, other = clause[head].text, clause[head + 1].text
    return (
        len(one) == len(other) <= 2
        and one != other
        and vocabulary.opinions.get(one, 0) * vocabulary.opinions.get(other, 0) > 0
        and _VERB_TAG not in (clause[head].tag, clause[head + 1].tag)
        and not vocabulary.modifies(other)
    )
