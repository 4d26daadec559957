"""Lay out clusters as circles: area shows size, similar ones are close, and none overlap."""

from typing import Any, NamedTuple

import numpy as np

from analysis.methods.clustering.units import Floats, Numbers

MAX_BUBBLES = 60
WIDTH, HEIGHT = 960, 480

_FILLED = 0.5
_MAX_RADIUS = 110
_SMALLEST_RADIUS = 9
_GAP = 4
_GATHERING_STEPS, _PARTING_STEPS = 100, 300
_PULL = 0.01
_MAX_TYPE, _SMALLEST_TYPE = 22, 10


class Bubble(NamedTuple):
    x: int
    y: int
    radius: int

    def labelled(self, word: str) -> dict[str, Any]:
        """The word is empty if it does not fit."""
        ems = sum(0.6 if character.isascii() else 1 for character in word)
        size = min(int(1.6 * self.radius / max(ems, 2.6)), _MAX_TYPE)
        return {**self._asdict(), "word": word if size >= _SMALLEST_TYPE else "", "type": size}


def lay_out(distances: Floats, sizes: Numbers) -> list[Bubble]:
    radii = np.sqrt(sizes / sizes.sum() * _FILLED * WIDTH * HEIGHT / np.pi)
    radii = (radii * min(1, _MAX_RADIUS / radii.max())).clip(_SMALLEST_RADIUS)
    half = np.array([WIDTH, HEIGHT]) / 2
    room = half - radii[:, None] - _GAP
    places = _embed(distances) * room
    for step in range(_GATHERING_STEPS + _PARTING_STEPS):
        if step < _GATHERING_STEPS:
            places -= places * _PULL * half[::-1] / half.max()
        offsets = places[:, None] - places
        lengths = np.linalg.norm(offsets, axis=2).clip(1e-6)
        overlaps = (radii[:, None] + radii + _GAP - lengths).clip(0)
        places += (offsets * (overlaps / lengths)[..., None]).sum(axis=1) / 2
        places = places.clip(-room, room)
    return [
        Bubble(round(x), round(y), round(radius))
        for (x, y), radius in zip((places + half).tolist(), radii.tolist(), strict=True)
    ]


def _embed(distances: Floats) -> np.ndarray:
    """Classical multidimensional scaling to two axes, each spread evenly from -1 to 1."""
    count = len(distances)
    centring = np.eye(count) - 1 / count
    _, vectors = np.linalg.eigh(-centring @ distances**2 @ centring)
    axes = vectors[:, [-1, max(-2, -count)]]
    return np.asarray((2 * axes.argsort(axis=0).argsort(axis=0) + 1) / count - 1)
