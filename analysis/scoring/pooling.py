"""The best answers of all runs together, for people to judge."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from analysis.scoring.runs import ParsedRun
from analysis.scoring.tracks import TrackType
from annotation.pairs import Pair

# A topic or word and a document, as a `Pair` or a plain tuple.
Known = Iterable[Sequence[object]]


def pool(runs: Iterable[ParsedRun], depth: int, known: Known = ()) -> list[Pair]:
    """The pairs that some run has in the top `depth` of a topic, or for words of a domain."""
    ranks, _ = _best_ranks(runs, known)
    return [Pair(*pair) for pair in sorted(pair for pair, rank in ranks.items() if rank <= depth)]


def pool_costs(runs: Iterable[ParsedRun], known: Known = ()) -> list[int]:
    """The size of the pool at depth 1, 2 and so on, to the end of the longest ranking."""
    ranks, longest = _best_ranks(runs, known)
    new = Counter(ranks.values())
    return list(accumulate(new[depth] for depth in range(1, longest + 1)))


def measures_deeper_than(
    track: TrackType, depth: int, runs: Iterable[ParsedRun] | None = None
) -> list[str]:
    """The measures that would count unjudged answers as wrong, unless all runs are pooled."""
    if not track.pooled or (
        runs is not None
        and all(len(ranking) <= depth for run in runs for ranking in run.rankings().values())
    ):
        return []
    return [name for name, m in track.measures.items() if m.depth is None or m.depth > depth]


def _best_ranks(runs: Iterable[ParsedRun], known: Known) -> tuple[dict[tuple[str, str], int], int]:
    best: dict[tuple[str, str], int] = {}
    longest = 0
    for run in runs:
        for ranking in run.rankings().values():
            longest = max(longest, len(ranking))
            for rank, pair in enumerate(ranking, 1):
                if best.get(pair, rank) >= rank:
                    best[pair] = rank
    for subject, document, *_ in known:
        best.pop((str(subject), str(document)), None)
    return best, longest
