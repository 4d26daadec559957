"""Split a text into clauses of tokens, keeping each known word as one token."""

import re
from collections.abc import Iterator
from functools import lru_cache

from analysis.methods.lexicon.vocabulary import Vocabulary
from corpus.text.folding import fold
from corpus.text.tokens import LATIN_TAG, UNKNOWN_TAG, Tokenizer, WordToken

_JOINING_MARKS = frozenset("、“”\"'「」《》+-/%*·")
# A Weibo hashtag is written by someone else, so its words are not the author's opinion.
_HASHTAG = re.compile(r"#[^#\n,。!?]{1,30}#")
_NAME_TAG = "nz"
_AFTER_A_FEELING = frozenset({"我了", "人了"})  # 气死我了


class Clause(list[WordToken]):
    is_question = False


class ClauseSplitter:
    def __init__(self, vocabulary: Vocabulary, dictionary: str) -> None:
        """`dictionary` has the corpus's own words, one a line."""
        own_words = fold(dictionary).split()
        words = [*vocabulary.words(), *own_words]
        self._vocabulary = vocabulary
        self._known = frozenset(words)
        self._tokenizer = Tokenizer([*words, *_easily_missplit(vocabulary)])
        # Words unknown to jieba are mostly names, and so may be targets.
        self._names = {word for word in own_words if self._tokenizer.tag(word) == UNKNOWN_TAG}
        self._names.difference_update(vocabulary.hints, vocabulary.plain)
        self._pieces = lru_cache(maxsize=50_000)(self._take_apart)

    def cut(self, text: str) -> Iterator[Clause]:
        clause = Clause()
        for token in self._tokenizer.tokenize(_HASHTAG.sub(_blank, fold(text))):
            word = token.text
            if len(word) > 1:
                if pieces := self._pieces(word):
                    clause += self._place(pieces, token.start)
                elif word in self._names:
                    clause.append(token._replace(tag=_NAME_TAG))
                else:
                    clause.append(token)
            elif word.isalnum() or word in _JOINING_MARKS or word in self._known:
                clause.append(token)
            elif clause and not (word == " " and self._continues_after(clause[-1])):
                clause.is_question = word == "?"
                yield clause
                clause = Clause()
        if clause:
            yield clause

    def _continues_after(self, token: WordToken) -> bool:
        """People type a space for a comma, but not after a modifier or inside a model's name."""
        word, vocabulary = token.text, self._vocabulary
        if vocabulary.is_polar(word):
            return False
        return token.tag == LATIN_TAG or vocabulary.modifies(word)

    def _take_apart(self, word: str) -> tuple[str, ...]:
        """jieba's dictionary holds whole phrases, such as 很快, 不贵 and 质量上乘."""
        if word in self._known or word.isascii():
            return ()
        vocabulary = self._vocabulary
        for middle in range(1, len(word)):
            head, tail = word[:middle], word[middle:]
            if tail in _AFTER_A_FEELING and vocabulary.is_polar(head):
                return head, *tail
            rest = (tail,) if tail in self._known else self._pieces(tail)
            if not rest:
                continue
            if vocabulary.modifies(head) and (
                vocabulary.is_polar(rest[-1]) or vocabulary.modifies(rest[-1])
            ):
                return head, *rest
            if head in vocabulary.targets and (vocabulary.is_polar(rest[-1]) and len(word) > 2):
                return head, *rest
            if vocabulary.is_polar(head) and tail in vocabulary.endings:
                return head, tail
            if len(head) > 1 and len(tail) > 1 and head in self._known:
                return head, *rest
        return ()

    def _place(self, words: tuple[str, ...], start: int) -> Iterator[WordToken]:
        for word in words:
            yield WordToken(word, start, start + len(word), self._tokenizer.tag(word))
            start += len(word)


def _blank(match: re.Match[str]) -> str:
    return "#" * len(match[0])


def _easily_missplit(vocabulary: Vocabulary) -> Iterator[str]:
    """jieba splits 不好用 into 不好 and 用. Adding the whole word lets `_take_apart` split it."""
    for word in vocabulary.opinions:
        if word[0] in "好难" and len(word) > 1:
            yield from (modifier + word for modifier in "不很最太挺")
