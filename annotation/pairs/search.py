"""Find the documents for topics and words, in one pass over the corpus however many they are."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import groupby
from math import log
from operator import add

from annotation.kinds.answers import Span
from corpus.text.tokens import Tokenizer, WordToken

# Particles, prepositions, conjunctions, interjections and pronouns, by the tag's first letter.
_FUNCTION_TAGS = frozenset("upcyer")
_K1, _B = 1.2, 0.75
_CONTEXT_LENGTH = 20


class StringFinder:
    """Tries only the strings whose first characters the text holds."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.by_start: dict[str, set[str]] = defaultdict(set)
        for string in strings:
            self.by_start[string[:2]].add(string)
        self.starts = set(self.by_start)

    def found_in(self, text: str) -> Iterator[str]:
        starts = self.starts.intersection(text)
        starts |= self.starts.intersection(map(add, text, text[1:]))
        return (string for start in starts for string in self.by_start[start] if string in text)


class Ranker:
    """Ranks documents by BM25. Terms match as strings, so word segmentation cannot hide one."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.patterns = {term: _pattern(term) for term in map(_fold, terms)}
        self.finder = StringFinder(self.patterns)
        self.documents, self.lengths = array("q"), array("I")
        self.postings = {term: (array("I"), array("I")) for term in self.patterns}

    def read(self, document: int, text: str) -> None:
        folded = _fold(text)
        for term in self.finder.found_in(folded):
            if count := len(self.patterns[term].findall(folded)):
                self.postings[term][0].append(len(self.documents))
                self.postings[term][1].append(count)
        self.documents.append(document)
        self.lengths.append(len(text))

    def best(self, queries: Iterable[tuple[Sequence[str], int]]) -> Iterator[list[int]]:
        """For each (terms, depth), documents with over half of the terms: most terms first."""
        mean_length = sum(self.lengths) / max(1, len(self.lengths))
        for terms, depth in queries:
            yield self._best(sorted(set(map(_fold, terms))), depth, mean_length)

    def _best(self, terms: Collection[str], depth: int, mean_length: float) -> list[int]:
        term_counts: Counter[int] = Counter()
        scores: dict[int, float] = defaultdict(float)
        for term in terms:
            places, counts = self.postings[term]
            idf = log(1 + (len(self.documents) - len(places) + 0.5) / (len(places) + 0.5))
            term_counts.update(places)
            for place, count in zip(places, counts, strict=True):
                damping = _K1 * (1 - _B + _B * self.lengths[place] / mean_length)
                scores[place] += idf * count / (count + damping)
        ranks = (
            (-n, -scores[place], place) for place, n in term_counts.items() if 2 * n > len(terms)
        )
        return [self.documents[place] for *_, place in nsmallest(depth, ranks)]


def query_terms(query: str, tokenizer: Tokenizer) -> list[str]:
    """The query's words, without function words. Adjacent single characters form a name."""
    terms = []
    for is_single, run in groupby(tokenizer.tokenize(query), _is_single_character):
        words = [token.text for token in run if _has_content(token)]
        terms += ["".join(words)] if is_single else words
    return list(dict.fromkeys(terms)) or [query]


def find_word(word: str, text: str, tokenizer: Tokenizer) -> tuple[Span, bool] | None:
    """Where the word first stands alone, else where it first is; and whether it stands alone."""
    first = None
    for match in re.finditer(re.escape(word), text):
        start, end = match.span()
        offset = max(0, start - _CONTEXT_LENGTH)
        edges = {
            offset + token.end for token in tokenizer.tokenize(text[offset : end + _CONTEXT_LENGTH])
        }
        if {start, end} <= edges | {0}:
            return (start, end), True
        first = first or ((start, end), False)
    return first


def _has_content(token: WordToken) -> bool:
    return token.tag == "eng" or (
        any(map(str.isalnum, token.text)) and token.tag[0] not in _FUNCTION_TAGS
    )


def _is_single_character(token: WordToken) -> bool:
    return len(token.text) == 1 and _has_content(token)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _pattern(term: str) -> re.Pattern[str]:
    """Latin letters and digits match as whole runs: neither AI in "said" nor 4 in 2014."""
    before, after = (
        next((run for run in ("[a-z]", "[0-9]") if re.fullmatch(run, edge)), "")
        for edge in (term[:1], term[-1:])
    )
    return re.compile(
        (before and f"(?<!{before})") + re.escape(term) + (after and f"(?!{after})"),
    )
