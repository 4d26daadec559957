"""Tokenize texts into one array of word ids, so that all later steps are vectorized."""

from array import array
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from analysis.methods.interface import Progress, ignore_progress
from corpus.text.folding import folding_table
from corpus.text.splitting import split_text
from corpus.text.tokens import UNKNOWN_TAG, tokenizer_for

Numbers = NDArray[np.integer]
Flags = NDArray[np.bool_]
Reals = NDArray[np.floating]

# jieba's dictionary holds phrases such as 很快 and 比较简单 as words.
_GLUED_DEGREES = ("很", "太", "更", "较", "最", "真", "挺", "非常", "比较", "十分", "相当")
_NOT_GLUED = frozenset({"太古", "太阴", "更新", "最近", "最新", "真诚", "真容"})
_SENTENCE_END = ""
_SENTENCES_PER_REPORT = 200


@dataclass(frozen=True)
class Stream:
    """Each sentence ends with word 0, which is empty."""

    words: list[str]
    tags: list[str]
    tokens: Numbers
    # For each sentence, its text's number and its offset there.
    texts: Numbers
    offsets: Numbers

    def among(self, words: Container[str]) -> Flags:
        """For each word number, whether it is one of these."""
        return np.array([word in words for word in self.words])


class StreamTokenizer:
    def __init__(self, dictionary: str = "", known: Iterable[str] = ()) -> None:
        """`known` words are never split, and are added to jieba if it lacks them."""
        self._known = _NOT_GLUED.union(known)
        dictionary = simplified(dictionary)
        tag = tokenizer_for(dictionary).tag
        new = sorted(word for word in self._known if len(word) > 1 and tag(word) == UNKNOWN_TAG)
        self._tokenizer = tokenizer_for("\n".join([*dictionary.splitlines(), *new]))

    def cut(self, texts: Sequence[str], progress: Progress = ignore_progress) -> Stream:
        numbers = {_SENTENCE_END: 0}
        number: Callable[[str], list[int]] = cache(
            lambda word: [numbers.setdefault(piece, len(numbers)) for piece in self._pieces(word)]
        )
        tokens, owners, offsets = array("i"), array("i"), array("i")
        for owner, text in enumerate(map(simplified, texts)):
            for start, end in split_text(text):
                if not len(owners) % _SENTENCES_PER_REPORT:
                    progress((owner + start / len(text)) / len(texts))
                for token in self._tokenizer.tokenize(text[start:end]):
                    tokens.extend(number(token.text))
                tokens.append(0)
                owners.append(owner)
                offsets.append(start)
        tags = [self._tokenizer.tag(word) for word in numbers]
        return Stream(list(numbers), tags, np.array(tokens), np.array(owners), np.array(offsets))

    def _pieces(self, word: str) -> tuple[str, ...]:
        if word.startswith(_GLUED_DEGREES) and word not in self._known:
            head = next(filter(word.startswith, _GLUED_DEGREES))
            tail = word.removeprefix(head)
            if self._tokenizer.tag(tail) == "a" or tail in self._known:
                return head, tail
        return (word,)


def simplified(text: str) -> str:
    """Like `fold`, but keeps characters that simplified Chinese also uses, as in 显著."""
    return text.translate(_simplifying_table())


@cache
def _simplifying_table() -> dict[int, str]:
    return {code: new for code, new in folding_table().items() if chr(code) not in "著么乾藉"}
