"""The paper's baseline: Levenshtein distance over characters."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from analysis.methods.clustering import EditParameters
from analysis.methods.clustering.units import Distance, Floats, Numbers, Units, reporting
from analysis.methods.surveys import Material

MAX_CHARACTERS = 200


def edit_distance(texts: Sequence[str], material: Material, parameters: EditParameters) -> Distance:
    bare = [text.replace(" ", "")[:MAX_CHARACTERS] for text in texts]
    strings = np.array(bare, object)

    def distance(text: int, others: Numbers) -> Floats:
        edits = cdist([bare[text]], strings[others].tolist(), scorer=Levenshtein.distance)
        return np.asarray(edits[0], np.float32)

    units = Units.of(reporting(bare, material.progress))
    return penalize(distance, units.counts(), parameters)


def zipf_exponent(frequencies: ArrayLike) -> float:
    """The slope of log frequency against log rank, by least squares."""
    falling = np.sort(np.asarray(frequencies, float))[::-1]
    if len(falling) < 2:
        return 0.0
    return float(-np.polyfit(np.log(np.arange(1, len(falling) + 1)), np.log(falling), 1)[0])


def heaps_exponent(zipf: float) -> float:
    """Heaps' law: a text of L words has about L to this power distinct words."""
    return 1 / max(zipf, 1)


def penalize(distance: Distance, counts: csr_array, parameters: EditParameters) -> Distance:
    """Normalize by length, or long texts would cluster by length instead of meaning.

    `counts` has a row for each text, and a column for each word that adds to its length.
    """
    if parameters.penalty == "none":
        return distance
    lengths = counts.sum(axis=1).clip(1)
    if parameters.zipf:
        distinct = lengths ** heaps_exponent(zipf_exponent(counts.sum(axis=0)))
    else:
        distinct = np.diff(counts.indptr).clip(1)

    def of_pair(sizes: np.ndarray, text: int, others: Numbers) -> np.ndarray:
        if parameters.length == "greater":
            return np.asarray(np.maximum(sizes[text], sizes[others]))
        return np.asarray(np.sqrt(sizes[text] * sizes[others]))

    def penalized(text: int, others: Numbers) -> Floats:
        length, words = of_pair(lengths, text, others), of_pair(distinct, text, others)
        divisor = {"ldis": length, "ndis1": words, "ndis2": length**2 / words}[parameters.penalty]
        return np.asarray(distance(text, others) / divisor, np.float32)

    return penalized
