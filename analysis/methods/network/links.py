"""Count how often each pair of words co-occurs with the same and with opposite polarity."""

from typing import NamedTuple

import numpy as np

from analysis.methods.network.mentions import Mentions
from analysis.methods.network.stream import Flags, Numbers, Reals


class Links(NamedTuple):
    """Pairs of `size` words, with first < second. `same` and `opposite` are nᵃ and nᵇ."""

    size: int
    first: Numbers
    second: Numbers
    same: Numbers
    opposite: Numbers

    def support(self, values: Numbers | Reals) -> Reals:
        """For each word, the sum of its neighbours' values, negated across opposite links."""
        net = self.same - self.opposite
        return self._sum(net * values[self.second], net * values[self.first])

    def cooccurrences(self) -> Reals:
        return self._sum(self.same + self.opposite, self.same + self.opposite)

    def _sum(self, for_first: Numbers | Reals, for_second: Numbers | Reals) -> Reals:
        words = np.concatenate((self.first, self.second))
        return np.bincount(words, np.concatenate((for_first, for_second)), self.size).astype(float)


def sentence_links(mentions: Mentions, reach: int) -> Links:
    """A word repeated in a sentence counts once, unless it changes sides."""
    keys = (mentions.sentence * len(mentions.words) + mentions.word) * 2 + (mentions.side > 0)
    rows = np.sort(np.unique(keys, return_index=True)[1])
    sentence = mentions.sentence[rows]
    earlier, later, open_rows = [rows[:0]], [rows[:0]], np.arange(len(rows))
    for gap in range(1, reach + 1):
        open_rows = open_rows[open_rows + gap < len(rows)]
        open_rows = open_rows[sentence[open_rows] == sentence[open_rows + gap]]
        earlier.append(rows[open_rows])
        later.append(rows[open_rows + gap])
    return _count_pairs(mentions, np.concatenate(earlier), np.concatenate(later))


def conjunction_links(mentions: Mentions) -> Links:
    later = np.flatnonzero(mentions.is_conjoined)
    return _count_pairs(mentions, later - 1, later)


def _count_pairs(mentions: Mentions, earlier: Numbers, later: Numbers) -> Links:
    size, one, other = len(mentions.words), mentions.word[earlier], mentions.word[later]
    differ: Flags = one != other
    agrees = (mentions.side[earlier] == mentions.side[later])[differ]
    keys = (np.minimum(one, other) * size + np.maximum(one, other))[differ]
    pairs, pair = np.unique(keys, return_inverse=True)
    same, opposite = (np.bincount(pair[each], minlength=len(pairs)) for each in (agrees, ~agrees))
    return Links(size, pairs // max(size, 1), pairs % max(size, 1), same, opposite)
