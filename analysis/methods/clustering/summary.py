"""What the result page shows of each cluster."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import Any

import numpy as np

from analysis.methods import fit_method
from analysis.methods.clustering.layout import MAX_BUBBLES, lay_out
from analysis.methods.clustering.normalizing import MAX_CHARACTERS
from analysis.methods.clustering.propagation import by_coverage
from analysis.methods.clustering.units import Floats, Numbers, cut
from analysis.methods.surveys import Material, Text
from analysis.methods.wordlists import negators, stop_words, turning_words
from annotation.kinds import SENTENCE

MAX_VARIED = 200
LABELS = ("positive", "mixed", "none", "negative")

_MAX_LISTED = 200
# How many of a cluster's texts are read for its polarity and key words.
_MAX_READ = 100
_KEY_WORDS = 5
_EXAMPLES = 3
_MAX_QUOTE_LENGTH = 140
_MAX_KEY_WORD_LENGTH = 12
_CLEAR_LEAD = 2
_LEAST_OPINION = 1 / 3


@dataclass(frozen=True)
class Grouping:
    """`clusters` has an entry for each input text. The other fields are about distinct texts."""

    # The normalized texts, the index of each one's first occurrence, and its distance from its
    # exemplar.
    texts: list[str]
    originals: Numbers
    gaps: Floats
    # Numbered from 0, largest first.
    clusters: Numbers
    exemplars: Numbers
    # The sampled texts in order, and their distance matrix.
    sample: Numbers
    matrix: Floats


def describe(grouping: Grouping, material: Material) -> dict[str, Any]:
    sizes = np.bincount(grouping.clusters)
    centres = np.searchsorted(grouping.sample, grouping.exemplars)
    clusters = _describe_clusters(grouping, material)
    drawn = centres[:MAX_BUBBLES]
    bubbles = lay_out(grouping.matrix[np.ix_(drawn, drawn)], sizes[:MAX_BUBBLES])
    taken: set[str] = set()
    for cluster, bubble in zip(clusters, bubbles, strict=False):
        # The first of its key words that no larger cluster shows.
        word = min(cluster["words"], key=taken.__contains__, default=f"#{cluster['cluster']}")
        cluster["bubble"] = bubble.labelled(word)
        taken.add(word)
    material.progress(1)
    varied = grouping.sample[list(islice(by_coverage(grouping.matrix, centres), MAX_VARIED))]
    return {
        "texts": len(material.texts),
        "distinct": len(grouping.texts),
        "sampled": len(grouping.sample),
        "count": len(sizes),
        "clusters": clusters,
        "varied": [material.texts[text].id for text in grouping.originals[varied]],
    }


def _describe_clusters(grouping: Grouping, material: Material) -> list[dict[str, Any]]:
    material.progress(0)
    reader = fit_method("lexicon", SENTENCE, labels=LABELS, lexicons=material.lexicons)
    random = np.random.default_rng(material.seed)
    text_clusters = grouping.clusters[grouping.originals]
    clusters, vocabularies = [], []
    for number, exemplar in enumerate(grouping.exemplars[:_MAX_LISTED]):
        share = number / min(len(grouping.exemplars), _MAX_LISTED)
        members, distinct = (
            np.flatnonzero(each == number) for each in (grouping.clusters, text_clusters)
        )
        labels: Counter[str] = Counter()
        words: Counter[str] = Counter()
        read = random.permutation(members)[:_MAX_READ].tolist()
        for text in read:
            material.progress(share)
            [(answer, _)] = reader.predict([material.texts[text].text[:MAX_CHARACTERS]])
            labels[answer.label] += 1
        for text in random.permutation(distinct)[:_MAX_READ]:
            words.update(set(cut(grouping.texts[text][:_MAX_QUOTE_LENGTH], material.dictionary)))
        others = distinct[distinct != exemplar]
        closest = others[np.argsort(grouping.gaps[others], kind="stable")[:_EXAMPLES]]
        vocabularies.append(words)
        clusters.append(
            {
                "cluster": number + 1,
                "size": len(members),
                "exemplar": _quote(material.texts[grouping.originals[exemplar]]),
                "examples": [_quote(material.texts[text]) for text in grouping.originals[closest]],
                "polarity": _polarity(labels),
                "shares": _shares(labels),
            }
        )
    for cluster, key_words in zip(clusters, _key_words(vocabularies, material), strict=True):
        cluster["words"] = key_words
    return clusters


def _shares(labels: Counter[str]) -> list[dict[str, Any]]:
    """The segments of a stacked bar."""
    percents = [100 * labels[label] / labels.total() for label in LABELS]
    return [
        {"label": label, "percent": round(percent, 1), "start": round(sum(percents[:place]), 1)}
        for place, (label, percent) in enumerate(zip(LABELS, percents, strict=True))
        if percent
    ]


def _polarity(labels: Counter[str]) -> str:
    if labels.total() - labels["none"] < _LEAST_OPINION * labels.total():
        return "none"
    positive, negative = (labels[side] + labels["mixed"] / 2 for side in ("positive", "negative"))
    if positive >= _CLEAR_LEAD * negative:
        return "positive"
    return "negative" if negative >= _CLEAR_LEAD * positive else "mixed"


def _key_words(vocabularies: list[Counter[str]], material: Material) -> list[list[str]]:
    """The words that are frequent in a cluster, and more frequent than in the others."""
    ignored = stop_words().union(
        negators(), turning_words(), *(lexicon.stop_words for lexicon in material.lexicons)
    )
    everywhere: Counter[str] = Counter()
    for words in vocabularies:
        everywhere.update(words)
    total = everywhere.total()

    def rank(words: Counter[str]) -> list[str]:
        expected = words.total() / max(total, 1)
        scores = {
            # A single character is less informative, and is often part of an unknown word.
            word: count * log(1 + count / (everywhere[word] * expected)) * min(len(word), 2) ** 2
            for word, count in words.items()
            if word not in ignored and word[0].isalpha() and len(word) <= _MAX_KEY_WORD_LENGTH
        }
        return sorted(scores, key=lambda word: (-scores[word], word))[:_KEY_WORDS]

    return [rank(words) for words in vocabularies]


def _quote(text: Text) -> dict[str, str]:
    short = len(text.text) <= _MAX_QUOTE_LENGTH
    return {"id": text.id, "text": text.text if short else text.text[:_MAX_QUOTE_LENGTH] + "…"}
