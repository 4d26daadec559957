"""Cut text into words. No other module imports jieba, and this one waits until it is needed."""

import logging
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from baobian.home import home

UNKNOWN_TAG = "x"
LATIN_TAG = "eng"

_RUNS = re.compile(r"\w[\w+#&.%-]*|.", re.DOTALL)
_INSIDE_LATIN = re.compile(r"(?<=[a-zA-Z0-9])[a-zA-Z0-9]")
_MAX_CACHED_LENGTH = 6
_CACHED_RUNS = 20_000
# Each holds its own table of half a million words.
_CACHED_TOKENIZERS = 2

# For each position in a text, the last positions of the words that start there.
_Words = dict[int, list[int]]


class WordToken(NamedTuple):
    """Offsets are code points, end excluded. The tag is the word's usual part of speech."""

    text: str
    start: int
    end: int
    tag: str


class Tokenizer:
    """Cuts by jieba's dictionary plus `words`, which no other tokenizer sees.

    jieba's hidden Markov models stay off: they are slow, and glue unknown characters together,
    so that a negator can vanish into an invented word.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        frequencies, total = _frequencies()
        self._jieba = _jieba_tokenizer(dict(frequencies), total, words)
        self._tags = _tags()
        self._cached_cut = lru_cache(maxsize=_CACHED_RUNS)(self._cut)

    def tokenize(self, text: str) -> list[WordToken]:
        """Tokens cover the whole text, spaces and punctuation included."""
        tokens, start = [], 0
        for run in _RUNS.findall(text):
            # Short clauses recur, in reviews above all.
            cut = self._cached_cut if len(run) <= _MAX_CACHED_LENGTH else self._cut
            for word, tag in cut(run):
                end = start + len(word)
                tokens.append(WordToken(word, start, end, tag))
                start = end
        return tokens

    def tag(self, word: str) -> str:
        if tag := self._tags.get(word):
            return tag
        return LATIN_TAG if word.isascii() and word.isalnum() else UNKNOWN_TAG

    def _cut(self, run: str) -> list[tuple[str, str]]:
        words = self._jieba.cut(run, HMM=False) if len(run) > 1 else run
        return [(word, self.tag(word)) for word in words]


@lru_cache(maxsize=_CACHED_TOKENIZERS)
def tokenizer_for(dictionary: str) -> Tokenizer:
    """The tokenizer for a corpus's dictionary, which has one word a line."""
    return Tokenizer(dictionary.splitlines())


def word_ends(texts: Iterable[str], dictionary: str) -> list[list[int]]:
    """The tokens' ends, for a web worker: slower than `Tokenizer`, in a fifth of the memory."""
    cut = _compact_tokenizer(dictionary).cut
    return [
        list(accumulate(len(word) for run in _RUNS.findall(text) for word in cut(run, HMM=False)))
        for text in texts
    ]


class _PackedFrequencies(dict[str, int]):
    """jieba's table of words and their prefixes, as one string for each first character."""

    def __init__(self, packs: dict[str, str]) -> None:
        self._packs = packs

    def __contains__(self, word: Any) -> bool:
        return super().__contains__(word) or f"\n{word}" in self._packs.get(word[:1], "")

    def __missing__(self, word: str) -> int:
        pack = self._packs.get(word[:1], "")
        start = pack.rfind(entry := f"\n{word} ")
        return 0 if start < 0 else int(pack[start + len(entry) : pack.index("\n", start + 1)])

    def get(self, word: str, default: Any = None) -> Any:
        return self[word] or (0 if word in self else default)


@lru_cache(maxsize=_CACHED_TOKENIZERS)
def _compact_tokenizer(dictionary: str) -> Any:
    packs, total = _packs()
    return _jieba_tokenizer(_PackedFrequencies(packs), total, dictionary.splitlines())


def _jieba_tokenizer(frequencies: dict[str, int], total: int, words: Iterable[str]) -> Any:
    tokenizer = _jieba().Tokenizer()
    tokenizer.FREQ, tokenizer.total, tokenizer.initialized = frequencies, total, True
    for word in words:
        tokenizer.add_word(word)
    tokenizer.get_DAG = partial(_keep_latin_whole, tokenizer.get_DAG)
    return tokenizer


def _keep_latin_whole(find_words: Callable[[str], _Words], text: str) -> _Words:
    """No word starts or ends inside a Latin word or a number: USB does not contain the insult SB.

    jieba joins the single letters and digits that are left.
    """
    words = find_words(text)
    if inside := {match.start() for match in _INSIDE_LATIN.finditer(text)}:
        for start, lasts in words.items():
            whole = [last for last in lasts if start not in inside and last + 1 not in inside]
            words[start] = whole or [start]
    return words


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        # It has invalid escape sequences, and imports pkg_resources where that exists.
        warnings.simplefilter("ignore")
        import jieba

    jieba.setLogLevel(logging.CRITICAL)
    return jieba


@cache
def _frequencies() -> tuple[dict[str, int], int]:
    loader = _jieba().Tokenizer()
    if (folder := home() / "cache").is_dir():
        loader.tmp_dir = str(folder)
        loader.initialize()
    else:
        # `initialize` would trust a cache in the temporary folder, which anyone can write to.
        loader.FREQ, loader.total = loader.gen_pfdict(loader.get_dict_file())
    return loader.FREQ, loader.total


@cache
def _packs() -> tuple[dict[str, str], int]:
    packs: dict[str, str] = defaultdict(lambda: "\n")
    total = 0
    for first, entries in groupby(_entries(), lambda entry: entry[0][0]):
        counted = [(word, int(count)) for word, count, _ in entries]
        packs[first] += "".join(f"{word} {count}\n" for word, count in counted)
        total += sum(count for _, count in counted)
    return dict(packs), total


@cache
def _tags() -> dict[str, str]:
    return {word: sys.intern(tag) for word, _, tag in _entries()}


def _entries() -> Iterator[list[str]]:
    with _jieba().Tokenizer().get_dict_file() as dictionary:
        yield from (line.decode().split() for line in dictionary)
