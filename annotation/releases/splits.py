"""Assign each document to train, dev or test, so that no held-out text is leaked.

Grouping all documents that share a sentence would make the corpus one group, through common
sentences such as 好评！. Only a document and its near-duplicates are assigned together, and a row
that still overlaps a more strictly held-out row is withheld, unless the corpus gave its split.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

from corpus.text.folding import fold

TRAIN, DEV, TEST, WITHHELD = "train", "dev", "test", "withheld"
SPLITS = (TRAIN, DEV, TEST, WITHHELD)
# How strictly each is held out.
RANKS = {WITHHELD: 0, TRAIN: 0, DEV: 1, TEST: 2}
# Why a row is withheld, if not for an overlap.
GIVEN = "given"


class SplitResult(NamedTuple):
    documents: dict[str, str]
    # The split of each row in turn, and how many were withheld for each reason.
    rows: list[str]
    withheld: Counter[str]
    # By row number, how a row that keeps its given split overlaps a held-out one.
    overlapping: dict[int, str]


class Splitter:
    """Call `add` for every row, then `assign` once."""

    def __init__(self, seed: int, dev_percent: int, test_percent: int) -> None:
        self.seed = b"%d" % seed
        self.percents = {TEST: test_percent, DEV: dev_percent}
        self.numbers: dict[str, int] = {}
        # By a document's number. Its content is the sum of its sentences' digests.
        self.domains: list[str] = []
        self.contents, self.sizes = array("Q"), array("I")
        # Each distinct text has a number too.
        self.texts: dict[str, int] = {}
        # By row.
        self.documents, self.text_numbers = array("I"), array("I")

    def add(self, document: str, domain: str, text: str) -> None:
        # A change of script, width, case or spacing does not make it another sentence.
        folded = "".join(fold(text).split())
        digest = int.from_bytes(blake2b(folded.encode(), key=self.seed, digest_size=8).digest())
        number = self.numbers.setdefault(document, len(self.numbers))
        if number == len(self.domains):
            self.domains.append(domain)
            self.contents.append(0)
            self.sizes.append(0)
        self.contents[number] = (self.contents[number] + digest) % 2**64
        self.sizes[number] += 1
        self.documents.append(number)
        self.text_numbers.append(self.texts.setdefault(text, len(self.texts)))

    def assign(
        self, earlier: Mapping[str, str], given: Mapping[str, str] | None = None
    ) -> SplitResult:
        """Documents in `given`, or else in `earlier`, keep their split."""
        # These load NumPy.
        from annotation.releases.overlap import NEAR, SAME, SIMILARITY, Overlaps
        from corpus.duplicates.minhash import find_copies, find_similar_to_higher_rank

        keys, texts, given = list(self.numbers), list(self.texts), given or {}
        self.numbers.clear()
        self.texts.clear()
        wholes, overlaps = self._whole_documents(texts), Overlaps(texts)
        order = sorted(range(len(keys)), key=self.contents.__getitem__)
        # A copy takes its original's content hash, and so gets the same split.
        for place, original, _ in find_copies((wholes[number] for number in order), SIMILARITY):
            self.contents[order[place]] = self.contents[order[original]]
        splits = self._document_splits(
            keys, earlier, given, self._unfit_to_hold_out(set(overlaps.boilerplate()))
        )
        ranks, highest = [RANKS[splits[key]] for key in keys], [0] * len(texts)
        for document, text in self._rows():
            highest[text] = max(highest[text], ranks[document])
        reasons = overlaps.reasons(highest)
        is_split = max(self.sizes, default=0) > 1
        copies = set(find_similar_to_higher_rank(wholes, ranks, SIMILARITY) if is_split else ())
        result = SplitResult(splits, [], Counter(), {})
        for document, text in self._rows():
            reason = SAME if highest[text] > ranks[document] else reasons[text]
            reason, split = reason or (NEAR if document in copies else ""), splits[keys[document]]
            if split == WITHHELD:
                result.withheld[GIVEN] += 1
            elif reason and keys[document] in given:
                result.overlapping[len(result.rows)] = reason
            elif reason:
                result.withheld[reason] += 1
                split = WITHHELD
            result.rows.append(split)
        return result

    def _rows(self) -> Iterator[tuple[int, int]]:
        return zip(self.documents, self.text_numbers, strict=True)

    def _whole_documents(self, texts: Sequence[str]) -> list[str]:
        """A text that has a row for each of several topics or words counts once."""
        parts: list[list[str]] = [[] for _ in self.sizes]
        for (document, text), _ in groupby(self._rows()):
            parts[document].append(texts[text])
        return list(map("".join, parts))

    def _unfit_to_hold_out(self, boilerplate: set[int]) -> set[int]:
        """Documents with a boilerplate row, unless there are too many to keep them all in train."""
        unfit = {document for document, text in self._rows() if text in boilerplate}
        room = len(self.documents) * (100 - sum(self.percents.values())) / 100
        return unfit if self._size(unfit) <= room / 2 else set()

    def _document_splits(
        self,
        keys: Sequence[str],
        earlier: Mapping[str, str],
        given: Mapping[str, str],
        unfit: set[int],
    ) -> dict[str, str]:
        # A split that the corpus gives takes no other document, so its scores stay comparable.
        closed = {*given.values(), WITHHELD}
        self.percents = {
            split: each for split, each in self.percents.items() if split not in closed
        }
        splits = {key: TRAIN if split in closed else split for key, split in earlier.items()}
        splits.update(given)
        filled: Counter[str] = Counter()
        # The counts continue across domains, so that small domains do not all round down to zero.
        for numbers in self._numbers_by_domain():
            unassigned = array("I")
            for group in self._groups(numbers):
                filled["all"] += self._size(group)
                if known := [splits[keys[n]] for n in group if keys[n] in splits]:
                    home = TRAIN if known[0] in closed else known[0]
                    for number in group:
                        filled[splits.setdefault(keys[number], home)] += self.sizes[number]
                else:
                    unassigned.extend(group)
            for group in self._groups(unassigned):
                size = self._size(group)
                split = self._split_with_room(size, filled) if unfit.isdisjoint(group) else TRAIN
                filled[split] += size
                splits.update((keys[number], split) for number in group)
        return splits

    def _numbers_by_domain(self) -> list[Sequence[int]]:
        """Near-duplicates together, in an order that the seed and their content decide."""
        by_domain: dict[str, array[int]] = defaultdict(lambda: array("I"))
        for group in self._groups(sorted(range(len(self.sizes)), key=self.contents.__getitem__)):
            by_domain[self.domains[group[0]]].extend(group)
        return [by_domain[domain] for domain in sorted(by_domain)]

    def _groups(self, numbers: Iterable[int]) -> Iterator[list[int]]:
        return (list(group) for _, group in groupby(numbers, self.contents.__getitem__))

    def _size(self, group: Iterable[int]) -> int:
        return sum(self.sizes[number] for number in group)

    def _split_with_room(self, size: int, filled: Counter[str]) -> str:
        """A held-out split takes a group unless that moves it further from its target size."""
        for split, percent in self.percents.items():
            if filled[split] + size / 2 <= filled["all"] * percent / 100:
                return split
        return TRAIN
