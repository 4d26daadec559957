"""Lay out a readable part of the network: positive words on the left, negative on the right.

Words are placed in the cells of a staggered grid, so that no two labels overlap.
"""

from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from analysis.methods.network.links import Links
from analysis.methods.network.stream import Flags, Numbers, Reals

_WORDS_PER_SIDE, _MAX_WORD_LENGTH = 18, 4
_EXTRA_LINKS = 14
_WIDTH, _COLUMNS, _CELL_WIDTH, _CELL_HEIGHT, _GUTTER = 900, 3, 128, 56, 70
_FONT_SIZES = (15, 17, 20)
_BEND = 0.12
_ROUNDS = 12


def draw(words: list[str], polarity: Numbers, links: Links) -> dict[str, Any] | None:
    cooccurrences = links.cooccurrences()
    fits = np.array([len(word) <= _MAX_WORD_LENGTH for word in words], bool) & (cooccurrences > 0)
    ranked = np.argsort(-cooccurrences, kind="stable")
    shown = np.concatenate(
        [ranked[(fits & (polarity == side))[ranked]][:_WORDS_PER_SIDE] for side in (1, -1)]
    )
    net, kept = _strongest_links(links, shown)
    if not kept.any():
        return None
    linked = (kept | kept.T).any(axis=0)
    shown, net, kept = shown[linked], net[linked][:, linked], kept[linked][:, linked]
    rows = ceil(max((polarity[shown] == side).sum() for side in (1, -1)) / _COLUMNS) + 1
    places = _arrange(polarity[shown], (kept | kept.T).astype(float), rows)
    sizes = np.digitize(cooccurrences[shown] / cooccurrences[shown].max(), (0.12, 0.4))
    return {
        "width": _WIDTH,
        "height": round(places[:, 1].max()) + _CELL_HEIGHT // 2,
        "nodes": [
            _node(words[number], int(polarity[number]), place, _FONT_SIZES[size])
            for number, place, size in zip(shown, places, sizes, strict=True)
        ],
        "links": [
            {
                "words": [words[shown[one]], words[shown[other]]],
                "is_same": bool(net[one, other] > 0),
                "thickness": 1 + int(2.99 * (abs(net[one, other]) / np.abs(net).max()) ** 0.5),
                "path": _curve(places[one], places[other]),
            }
            for one, other in np.argwhere(kept)
        ],
    }


def _strongest_links(links: Links, shown: Numbers) -> tuple[Reals, Flags]:
    """Each pair's same count minus its opposite count, and which pairs to draw.

    Those are a maximum spanning tree, and a few more links of each type. Strength is normalized by
    both words' totals, or the most frequent word would get every line.
    """
    both = (links.same - links.opposite, (links.first, links.second))
    upper = csr_array(both, shape=(links.size, links.size))[shown][:, shown].toarray()
    net = np.triu(upper + upper.T).astype(float)
    total = np.abs(net + net.T).sum(axis=0) + 1
    strength = np.abs(net) / np.sqrt(np.outer(total, total))
    kept = minimum_spanning_tree(-strength).toarray() != 0
    for sign in (1, -1):
        rest = np.where((np.sign(net) == sign) & ~kept, strength, 0)
        best = np.argsort(-rest, axis=None, kind="stable")[:_EXTRA_LINKS]
        kept.flat[best[rest.flat[best] > 0]] = True
    return net, kept


def _arrange(polarity: Numbers, joined: Reals, rows: int) -> Reals:
    """Swap words between the cells of their side for as long as that shortens the lines."""
    row, column = np.divmod(np.arange(rows * _COLUMNS), _COLUMNS)
    across = _GUTTER + _CELL_WIDTH * (column + row % 2 / 2)
    down = _CELL_HEIGHT * (row + 1)
    cells = np.concatenate([np.stack((_WIDTH / 2 - s * across, down), 1) for s in (1, -1)])
    cell_side = np.repeat((1, -1), len(row))
    lengths = np.linalg.norm(cells[:, None] - cells, axis=2) ** 1.5
    # An empty cell is represented by a dummy word with no links.
    weights = np.pad(joined, (0, len(cells) - len(joined)))
    taken = np.concatenate(
        [np.flatnonzero(cell_side == s)[: (polarity == s).sum()] for s in (1, -1)]
    )
    cell = np.concatenate((taken, np.setdiff1d(np.arange(len(cells)), taken)))
    for word in list(range(len(joined))) * _ROUNDS:
        apart = lengths[cell][:, cell]
        cost = weights @ apart
        change = cost[word] + cost[:, word] - cost[word, word] - cost.diagonal()
        change += 2 * weights[word] * apart[word]
        other = int(np.where(cell_side[cell] == polarity[word], change.round(3), np.inf).argmin())
        cell[[word, other]] = cell[[other, word]]
    places: Reals = cells[cell[: len(joined)]]
    places[:, 1] -= places[:, 1].min() - _CELL_HEIGHT
    return places


def _node(word: str, polarity: int, place: Reals, font: int) -> dict[str, Any]:
    x, y = map(round, place.tolist())
    width, height = font * len(word) + 22, font + 12
    box = {"left": x - width // 2, "top": y - height // 2, "width": width, "height": height}
    return {"word": word, "polarity": polarity, "x": x, "y": y, "font": font, **box}


def _curve(start: Reals, end: Reals) -> str:
    """Curved, so that a line along a row avoids the words between its ends."""
    bend = (start + end) / 2 + _BEND * (end - start)[::-1] * (1, -1)
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *bend, *end)
