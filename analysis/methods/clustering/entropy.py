"""The entropy of a clustering, measured against known classes."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import log


def entropy(clusters: Sequence[Hashable], classes: Sequence[Hashable]) -> float:
    """0 when each cluster has one class, and 1 when each has all classes equally.

    It falls as the number of clusters grows, so compare only clusterings with the same number.
    """
    if (kinds := len(set(classes))) < 2:
        return 0.0
    sizes, cells = Counter(clusters), Counter(zip(clusters, classes, strict=True))
    total = sum(count * log(sizes[cluster] / count) for (cluster, _), count in cells.items())
    return total / len(classes) / log(kinds)
