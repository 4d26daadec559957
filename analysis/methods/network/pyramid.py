"""The pyramid of most reliable words (PANIMA), and its use to denoise a network (ANISA)."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from analysis.methods.interface import Progress, ignore_progress
from analysis.methods.network.links import Links
from analysis.methods.network.settings import Ansorn
from analysis.methods.network.sorn import Sorn, strict_sorn, swsoa
from analysis.methods.network.stream import Numbers


class PyramidLevel(NamedTuple):
    noise: float
    # 1 for the words of P, -1 for those of N, else 0. It includes the layers above.
    polarity: Numbers
    alpha: int
    beta: int


def thresholds(alpha: int, beta: int, alpha_step: int, beta_step: int) -> Iterator[tuple[int, int]]:
    """The (α, β) pairs of the paper's three update steps, down to (0, 0)."""
    for step in cycle((1, 2, 3)):
        yield alpha, beta
        if alpha == beta == 0:
            return
        if step == 2:
            alpha, beta = alpha + alpha_step, max(beta - beta_step, 0)
        elif alpha:
            alpha = max(alpha - alpha_step, 0)
        else:
            beta = max(beta - beta_step, 0)


def panima(
    links: Links,
    settings: Ansorn,
    rng: np.random.Generator | None = None,
    progress: Progress = ignore_progress,
) -> list[PyramidLevel]:
    layers: list[PyramidLevel] = []
    known: Numbers = np.zeros(links.size, int)
    levels = list(
        thresholds(settings.alpha, settings.beta, settings.alpha_step, settings.beta_step)
    )
    for done, (alpha, beta) in enumerate(levels):
        progress(done / len(levels))
        noise = round(settings.noise + settings.noise_step * len(layers), 9)
        too_noisy = round(noise + settings.noise_step, 9) >= 1
        if alpha < settings.least_alpha or beta < settings.least_beta or too_noisy:
            break
        found = swsoa(anisa(strict_sorn(links, alpha, beta), layers), rng)
        if found[known == 0].any():
            known = np.where(known, known, found)
            layers.append(PyramidLevel(noise, known, alpha, beta))
    return layers


def anisa(sorn: Sorn, layers: Sequence[PyramidLevel]) -> Sorn:
    """Join every two words of a layer by an edge with its noise, in place of any noisier one.

    The clique is stored as one more node, at half the layer's noise from each of its words. That
    gives every path the same noise and sign, with an edge for each word and not each pair.
    """
    if not layers:
        return sorn
    inside = layers[-1].polarity != 0
    keep = ~(inside[sorn.first] & inside[sorn.second])
    edges = [tuple(column[keep] for column in sorn[1:])]
    ends = np.concatenate((sorn.first, sorn.second))
    linked = np.bincount(ends, np.tile(sorn.weight, 2), sorn.words).astype(int)
    for node, layer in enumerate(layers, sorn.words):
        words = np.flatnonzero(layer.polarity)
        nodes, noise = np.full(len(words), node), np.full(len(words), layer.noise / 2)
        edges.append((words, nodes, layer.polarity[words], noise, linked[words]))
    return Sorn(sorn.words, *map(np.concatenate, zip(*edges, strict=True)))
