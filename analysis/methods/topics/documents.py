"""Turn a stream of texts into a bounded sample, with words as ids."""

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress, Task
from analysis.methods.topics.settings import MIN_TEXTS
from analysis.methods.wordlists import negators, stop_words
from baobian.errors import InputError, gettext_noop
from corpus.text.folding import fold
from corpus.text.tokens import tokenizer_for

# The characters of each text that training uses. Prediction uses the whole text.
LONGEST_LEARNED = 2000
# The share of a fit's progress that reading takes.
READ = 0.3

# Usually stop words, but weighted LDA's paper has them as key words: 太 is negative, 挺 positive.
_DEGREES = {"太", "挺"}
_KEPT_STOP_WORDS = {*_DEGREES, "知道"}

Item = TypeVar("Item")


class WordSplitter:
    """Splits texts into content words. A negator is joined to the next word: 不满意."""

    def __init__(self, task: Task, known: Collection[str]) -> None:
        taught = sorted(known, key=lambda word: (len(word), word))
        self._tokenizer = tokenizer_for("\n".join([*taught, *fold(task.dictionary).splitlines()]))
        listed = {fold(word) for lexicon in task.lexicons for word in lexicon.stop_words}
        self._known, self._negators = known, negators()
        self._stop_words = (listed | (stop_words() - _KEPT_STOP_WORDS)).difference(known)
        self._learned: dict[str, list[str]] = {}

    def learn(self, text: str) -> list[str]:
        """`read` with a cache, because training texts are usually predicted next."""
        self._learned[text] = [sys.intern(word) for word in self.read(text)]
        return self._learned[text]

    def read(self, text: str) -> list[str]:
        if text in self._learned:
            return self._learned[text]
        words, negator = [], ""
        for word, *_ in self._tokenizer.tokenize(fold(text) + "。"):
            if word in self._negators:
                negator += word
            elif self._is_ignored(word) or (negator and word in _DEGREES):
                continue
            elif word[0].isalpha() or word in self._known:
                words.append(negator + word)
                negator = ""
            elif negator:
                words.append(negator)
                negator = ""
        return words

    def _is_ignored(self, word: str) -> bool:
        return word in self._stop_words or word[0].isdigit() or word == " "


@dataclass(frozen=True)
class WordIndex:
    splitter: WordSplitter
    numbers: dict[str, int]

    def tokens(self, texts: Sequence[str]) -> csr_array:
        """A row for each text, with an entry of 1 for each known word, in reading order."""
        numbers, read = self.numbers, self.splitter.read
        rows = [[numbers[word] for word in read(text) if word in numbers] for text in texts]
        starts = np.cumsum([0, *map(len, rows)])
        words = np.fromiter((word for row in rows for word in row), np.int64, starts[-1])
        return csr_array((np.ones(len(words)), words, starts), shape=(len(rows), len(numbers)))


def read_corpus(
    task: Task, sample: int, known: Collection[str], *, known_only: bool = False
) -> tuple[WordIndex, csr_array]:
    """The words found in at least two texts, and the tokens of the texts that have any."""
    drawn = draw((text[:LONGEST_LEARNED] for text in task.texts), sample, task)
    # Duplicates, such as adverts, would form topics of their own.
    texts = list(dict.fromkeys(drawn))
    splitter, frequencies = WordSplitter(task, known), Counter[str]()
    for done, text in enumerate(texts):
        if done % 25 == 0:
            task.progress(READ * done / len(texts))
        frequencies.update(set(splitter.learn(text)))
    words = [w for w, n in frequencies.items() if n > 1 and (w in known or not known_only)]
    vocabulary = WordIndex(splitter, {word: number for number, word in enumerate(sorted(words))})
    usable = [text for text in texts if any(w in vocabulary.numbers for w in splitter.read(text))]
    if len(usable) < MIN_TEXTS:
        message = (
            gettext_noop(
                "This method needs at least %(least)s distinct texts with repeated emotion words, "
                "and found %(found)s. Use a larger corpus or a larger lexicon."
            )
            if known_only
            else gettext_noop(
                "This method needs at least %(least)s distinct texts with repeated words, and "
                "found %(found)s. Use a larger corpus."
            )
        )
        raise InputError(message, least=MIN_TEXTS, found=len(usable))
    task.progress(READ)
    return vocabulary, vocabulary.tokens(usable)


def draw(items: Iterable[Item], size: int, task: Task) -> list[Item]:
    """Reservoir sampling: a uniform sample of at most `size` items, in one pass."""
    random, kept = Random(task.seed), list[Item]()
    for seen, item in enumerate(items):
        if seen % 500 == 0:
            task.progress(0)
        if seen < size:
            kept.append(item)
        elif (place := random.randrange(seen + 1)) < size:
            kept[place] = item
    return kept


def counted(tokens: csr_array) -> csr_array:
    """One entry for each of a text's distinct words."""
    counts = tokens.copy()
    counts.sum_duplicates()
    return counts


def layout(table: csr_array) -> tuple[NDArray, NDArray]:
    """`starts` and `words`, always in the same types, so that a kernel compiles once."""
    return table.indptr.astype(np.int64), table.indices.astype(np.uint32)


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def within(progress: Progress, start: float, end: float = 1) -> Progress:
    return lambda share: progress(start + (end - start) * share)
