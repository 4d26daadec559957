"""The steps that every method shares: normalize, sample, compare, find exemplars, assign."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from analysis.methods.clustering import MAX_CLUSTERS, ClusterParameters
from analysis.methods.clustering.normalizing import normalize
from analysis.methods.clustering.propagation import find_exemplars, nearest
from analysis.methods.clustering.summary import Grouping, describe
from analysis.methods.clustering.units import Distance, Floats, Numbers, during, reporting, stage
from analysis.methods.interface import Progress, ignore_progress
from analysis.methods.surveys import Findings, Material
from baobian.errors import InputError, gettext_noop

Parameters = TypeVar("Parameters", bound=ClusterParameters)
Measure = Callable[[Sequence[str], Material, Parameters], Distance]

_CHUNK_TEXTS = 5000
_ROUNDING = 1e-4


def survey(material: Material, parameters: Parameters, measure: Measure[Parameters]) -> Findings:
    grouping = group(during(material, 0, 0.9), parameters, measure)
    summary = describe(grouping, during(material, 0.9, 1))
    exemplars = [material.texts[text].id for text in grouping.originals[grouping.exemplars]]
    rows = (
        {"id": text.id, "cluster": cluster + 1, "exemplar": exemplars[cluster]}
        for text, cluster in zip(material.texts, grouping.clusters.tolist(), strict=True)
    )
    return Findings(summary, rows)


def group(material: Material, parameters: Parameters, measure: Measure[Parameters]) -> Grouping:
    """Texts with one normalized form count once, so that copies cannot fill the sample."""
    progress, wanted = material.progress, parameters.clusters
    numbers: dict[str, int] = {}
    reading = reporting(material.texts, stage(progress, 0, 0.1))
    forms = np.array([numbers.setdefault(normalize(each.text), len(numbers)) for each in reading])
    texts = list(numbers)
    _check_enough(texts, wanted)

    distance = measure(texts, during(material, 0.1, 0.4), parameters)
    shuffled = np.random.default_rng(material.seed).permutation(len(texts))
    sample, rest = np.sort(shuffled[: parameters.sample]), np.sort(shuffled[parameters.sample :])
    matrix = distance_matrix(distance, sample, stage(progress, 0.4, 0.6))
    centres = _choose(matrix, wanted, material.seed, stage(progress, 0.6, 0.8))

    clusters, gaps = np.empty(len(texts), np.int64), np.empty(len(texts), np.float32)
    clusters[sample] = nearest(matrix, centres)
    gaps[sample] = matrix[centres[clusters[sample]], np.arange(len(sample))]
    for start in range(0, len(rest), _CHUNK_TEXTS):
        chunk, rows = rest[start : start + _CHUNK_TEXTS], []
        for exemplar in sample[centres]:
            progress(0.8 + 0.2 * start / len(rest))
            rows.append(distance(exemplar, chunk))
        clusters[chunk], gaps[chunk] = np.argmin(rows, axis=0), np.min(rows, axis=0)

    largest_first = np.argsort(-np.bincount(clusters[forms]), kind="stable")
    return Grouping(
        texts=texts,
        originals=np.unique(forms, return_index=True)[1],
        gaps=gaps,
        clusters=np.argsort(largest_first)[clusters[forms]],
        exemplars=sample[centres[largest_first]],
        sample=sample,
        matrix=matrix,
    )


def distance_matrix(
    distance: Distance, texts: Numbers, progress: Progress = ignore_progress
) -> Floats:
    matrix = np.zeros((len(texts), len(texts)), np.float32)
    for row in range(1, len(texts)):
        progress((row / len(texts)) ** 2)
        matrix[row, :row] = matrix[:row, row] = distance(texts[row], texts[:row])
    return matrix


def _check_enough(texts: list[str], wanted: int) -> None:
    if not any(texts):
        raise InputError(gettext_noop("There are no texts to cluster."))
    if wanted > len(texts):
        message = gettext_noop(
            "There are too few distinct texts (%(count)s) for %(wanted)s clusters."
        )
        raise InputError(message, count=len(texts), wanted=wanted)


def _choose(matrix: Floats, wanted: int, seed: int, progress: Progress) -> Numbers:
    apart = matrix[~np.eye(len(matrix), dtype=bool)]
    if wanted in (1, len(matrix)) or not np.allclose(apart, apart[:1], atol=_ROUNDING):
        return find_exemplars(matrix, wanted, seed, progress)
    # All distances are equal, so any clustering would be arbitrary.
    count = len(matrix) if (apart > _ROUNDING).any() else 1
    if wanted or count > MAX_CLUSTERS:
        raise InputError(
            gettext_noop(
                "With this method, all the texts are equally far apart, so they cannot be "
                "clustered."
            )
        )
    return np.arange(count)
