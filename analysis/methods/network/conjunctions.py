"""The paper's baseline: Hatzivassiloglou and McKeown's two-way partition of conjoined words."""

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.interface import Progress
from analysis.methods.network.links import Links
from analysis.methods.network.stream import Numbers

_LEAST_GAIN = 1e-9


def partition(
    links: Links, counts: Numbers, restarts: int, rng: np.random.Generator, progress: Progress
) -> Numbers:
    """Each word's polarity, or 0 if it is never conjoined. The more frequent side is positive."""
    polarity = np.zeros(links.size, int)
    members = np.flatnonzero(links.cooccurrences())
    if not len(members):
        return polarity
    likeness = (links.same - links.opposite) / (links.same + links.opposite + 1)
    upper = csr_array((likeness, (links.first, links.second)), shape=(links.size, links.size))
    graph = (upper + upper.T)[members][:, members]
    found = []
    for restart in range(restarts):
        progress(restart / restarts)
        found.append(exchange(graph, rng.choice((1, -1), len(members))))
    side = max(found, key=lambda each: each @ (graph @ each))
    uses = [counts[members][side == each] for each in (1, -1)]
    first, second = (each.sum() / max(len(each), 1) for each in uses)
    polarity[members] = side if first >= second else -side
    return polarity


def exchange(likeness: csr_array, side: Numbers) -> Numbers:
    """The exchange method: move the worst-fitting word to the other side, while that helps."""
    side = side.copy()
    pull = likeness @ side
    while (fit := side * pull)[word := fit.argmin()] < -_LEAST_GAIN:
        side[word] *= -1
        row = slice(*likeness.indptr[word : word + 2])
        pull[likeness.indices[row]] += 2 * side[word] * likeness.data[row]
    return side
