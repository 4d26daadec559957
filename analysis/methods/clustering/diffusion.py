"""Baobian's own distance: texts are close if short random walks from them reach the same texts.

Short texts on one subject often share no word, but they do share neighbours.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from analysis.methods.clustering import DiffusionParameters
from analysis.methods.clustering.units import Distance, Floats, Numbers, Units, reporting, stage
from analysis.methods.clustering.weighting import (
    features,
    inverse_frequencies,
    nearest_rows,
    tf_idf,
    unit_rows,
)
from analysis.methods.surveys import Material

MAX_NODES = 10_000
_DIMENSIONS = 128
_CHUNK_TEXTS = 1000
# The weights of teleporting to any text and of staying, relative to following a link. Without
# teleports, outliers form isolated components. Without stays, two linked texts swap at each step
# and never meet.
_JUMP, _STAY = 0.1, 0.5


def diffusion_distance(
    texts: Sequence[str], material: Material, parameters: DiffusionParameters
) -> Distance:
    progress, random = material.progress, np.random.default_rng(material.seed)
    nodes = [texts[text] for text in np.sort(random.permutation(len(texts))[:MAX_NODES])]
    units = Units.of(map(features, reporting(nodes, stage(progress, 0, 0.1))))
    idf = inverse_frequencies(counts := units.counts())
    vectors = tf_idf(counts, idf)
    links = nearest_rows(vectors, parameters.neighbours, stage(progress, 0.1, 0.5))
    if not links.sum():
        return lambda text, others: (others != text).astype(np.float32)
    reach = _walk(links, parameters.steps, random)
    # Embed each feature at the sum of its texts. That also embeds texts outside the graph.
    embeddings = vectors.T @ reach
    columns = {name: column for column, name in enumerate(units.names)}
    places = np.empty((len(texts), _DIMENSIONS), np.float32)
    for start in range(0, len(texts), _CHUNK_TEXTS):
        progress(0.5 + 0.5 * start / len(texts))
        known = Units.among(map(features, texts[start : start + _CHUNK_TEXTS]), columns)
        places[start : start + _CHUNK_TEXTS] = unit_rows(tf_idf(known.counts(), idf) @ embeddings)

    def distance(text: int, others: Numbers) -> Floats:
        return np.asarray(1 - places[others] @ places[text]).clip(0)

    return distance


def _walk(links: csr_array, steps: int, random: np.random.Generator) -> Floats:
    """The random walk's distribution from each text, reduced by a random projection."""
    count, both_ways = links.shape[0], links + links.T
    degrees = both_ways.sum(axis=1)[:, None]
    jump = _JUMP * degrees.mean()
    roots = np.sqrt(degrees + jump)
    if count > _DIMENSIONS:
        reach = random.standard_normal((count, _DIMENSIONS), np.float32)
    else:
        reach = np.eye(count, _DIMENSIONS, dtype=np.float32)
    for _ in range(steps):
        scaled = reach / roots
        reach = (both_ways @ scaled + jump * scaled.mean(axis=0)) / roots + _STAY * reach
        # Remove the stationary distribution, which is the same for every text.
        reach -= roots * (roots.T @ reach) / (roots**2).sum()
    return unit_rows(reach)
