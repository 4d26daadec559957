"""Near-duplicates: recall and precision against exact Jaccard, and time.

python -m benchmarks.duplicates FILE... [--texts 100000]
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import text as features  # type: ignore[import-untyped,unused-ignore]

from corpus.duplicates.minhash import find_copies, trigrams
from corpus.formats import Source, read_rows

Pair = tuple[int, int]


def exact_pairs(texts: list[str], least: float) -> dict[Pair, float]:
    """The similarity of every (later, earlier) pair that reaches `least`."""
    grams = features.CountVectorizer(analyzer=trigrams, dtype=np.int32).fit_transform(texts)
    sizes, pairs = np.diff(grams.indptr), {}
    transposed = grams.T.tocsr()
    for first in range(0, len(texts), 500):
        shared = (grams[first : first + 500] @ transposed).tocoo()
        later, earlier = shared.row + first, shared.col
        similarity = shared.data / (sizes[later] + sizes[earlier] - shared.data)
        for at in np.flatnonzero((similarity >= least) & (earlier < later)):
            pairs[int(later[at]), int(earlier[at])] = float(similarity[at])
    return pairs


def exact_copies(pairs: dict[Pair, float], threshold: float) -> dict[int, float]:
    """What `find_copies` would flag if it compared each text with every original."""
    copies: dict[int, float] = {}
    for (later, earlier), similarity in sorted(pairs.items()):
        if similarity >= threshold and earlier not in copies:
            copies[later] = max(similarity, copies.get(later, 0))
    return copies


def timed(name: str, texts: list[str]) -> None:
    began = time.process_time()
    count = sum(1 for _ in find_copies(texts, 0.7))
    size = f"{len(texts):,} texts, {sum(map(len, texts)):,} characters"
    print(f"{name}: {size}, {count:,} copies, {time.process_time() - began:.1f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--texts", type=int, default=100_000)
    options = parser.parse_args()
    sources = (Source(path.name, path.read_bytes()) for path in options.files)
    texts = [row.text for source in sources for row in read_rows(source)][: options.texts]
    pairs = exact_pairs(texts, 0.5)
    for threshold in (0.5, 0.7, 0.9):
        wanted, found = exact_copies(pairs, threshold), list(find_copies(texts, threshold))
        right = sum(pairs.get(copy[:2], 0) >= threshold for copy in found)
        flagged = {copy.place for copy in found}
        inexact = {place for place, similarity in wanted.items() if similarity < 1}
        print(
            f"{threshold}: precision {right}/{len(found)}, "
            f"recall {len(flagged & wanted.keys())}/{len(wanted)}, "
            f"below similarity 1 {len(flagged & inexact)}/{len(inexact)}"
        )
    timed("A tenth", texts[::10])
    timed("All", texts)
    timed("One advert", [f"{max(texts[:100], key=len)[:80]}{n}" for n in range(len(texts))])


if __name__ == "__main__":
    main()
