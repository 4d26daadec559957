"""The inner loops. Random numbers are passed as `draws`, so that tests can reproduce them.

Text m is `words[starts[m]:starts[m + 1]]`. Tables have a row for each word or text, and a column
for each topic. With several labels, each label's topics are adjacent columns.
"""

import numpy as np
from numpy.typing import NDArray

from analysis.methods.compiled import kernel

Array = NDArray


@kernel(fastmath=True)
def weighted_sweep(
    starts: Array,
    words: Array,
    weights: Array,
    draws: Array,
    topics: Array,
    by_text: Array,
    by_word: Array,
    totals: Array,
) -> None:
    """Resample each token's topic. The three tables of weighted counts include their priors."""
    count = np.uint64(len(totals))
    ratios = np.empty(count)
    for text in range(len(starts) - 1):
        for topic in range(count):
            ratios[topic] = by_text[text, topic] / totals[topic]
        # Unsigned indexes let numba skip its check for negative ones.
        for token in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            word, old = words[token], np.uint64(topics[token])
            weight, held = weights[word], by_word[word, old]
            own = (by_text[text, old] - weight) / (totals[old] - weight) * (held - weight)
            others = -ratios[old] * held
            for topic in range(count):
                others += ratios[topic] * by_word[word, topic]
            # Most tokens keep their topic, so testing it first usually avoids the search.
            drawn = draws[token] * (own + others) - own
            if drawn < 0:
                continue
            ratios[old], new = 0.0, np.uint64(0)
            for topic in range(count - np.uint64(1)):
                drawn -= ratios[topic] * by_word[word, topic]
                if drawn < 0:
                    break
                new += np.uint64(1)
            topics[token] = new
            for end, change in ((old, -weight), (new, weight)):
                by_word[word, end] += change
                by_text[text, end] += change
                totals[end] += change
                ratios[end] = by_text[text, end] / totals[end]


@kernel(fastmath=True)
def joint_sweep(
    starts: Array,
    words: Array,
    draws: Array,
    topics: Array,
    by_text: Array,
    by_word: Array,
    totals: Array,
    by_label: Array,
    label_excess: float,
) -> None:
    """Resample each token's label and topic together, as JST does.

    Priors are added in. A label's γ is `label_excess` more than the sum of its topics' α.
    """
    count = len(totals)
    each = count // by_label.shape[1]
    sums = np.empty(count)
    for text in range(len(starts) - 1):
        for token in range(starts[text], starts[text + 1]):
            word, old = words[token], topics[token]
            by_word[word, old] -= 1
            by_text[text, old] -= 1
            by_label[text, old // each] -= 1
            totals[old] -= 1
            total = 0.0
            for label in range(by_label.shape[1]):
                lean = by_label[text, label] / (by_label[text, label] - label_excess)
                for topic in range(label * each, label * each + each):
                    total += by_word[word, topic] / totals[topic] * by_text[text, topic] * lean
                    sums[topic] = total
            drawn, new = draws[token] * total, 0
            for topic in range(count - 1):
                new += sums[topic] <= drawn
            topics[token] = new
            by_word[word, new] += 1
            by_text[text, new] += 1
            by_label[text, new // each] += 1
            totals[new] += 1


@kernel(fastmath=True)
def expect(
    starts: Array, words: Array, counts: Array, theta: Array, phi: Array, by_word: Array
) -> tuple[Array, Array]:
    """The E-step: distribute each word's count over the topics, and add it to `by_word`.

    Returns each text's topic counts and each entry's likelihood. An empty `by_word` is not updated.
    """
    by_text, likelihoods = np.zeros_like(theta), np.empty(len(words))
    count = np.uint64(theta.shape[1])
    for text in range(len(starts) - 1):
        for entry in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            word, likelihood = words[entry], 1e-100
            for topic in range(count):
                likelihood += theta[text, topic] * phi[word, topic]
            likelihoods[entry] = likelihood
            scale = counts[entry] / likelihood
            for topic in range(count):
                by_text[text, topic] += theta[text, topic] * phi[word, topic] * scale
            if len(by_word):
                for topic in range(count):
                    by_word[word, topic] += theta[text, topic] * phi[word, topic] * scale
    return by_text, likelihoods
