"""Each compiled loop, against the formula written out plainly."""

from collections import Counter
from itertools import product
from math import exp, lgamma, log2

import numpy as np
import pytest
from scipy.sparse import csr_array

from analysis.methods.interface import ignore_progress
from analysis.methods.topics import chain as chain_module
from analysis.methods.topics import plsa, weighted
from analysis.methods.topics.chain import Chain
from analysis.methods.topics.documents import counted, generator
from analysis.methods.topics.emotions import emotion_of, merge_topics
from analysis.methods.topics.kernels import joint_sweep
from analysis.methods.topics.model import FittedTopics
from analysis.methods.topics.seeds import orientations

TEXTS = [[0, 1, 1, 2], [3, 4], [5], [0, 2, 5, 5, 3, 1], [4, 4, 0]]
PLACES = [(text, word) for text, words in enumerate(TEXTS) for word in words]
WORDS, ALPHA, BETA, SWEEPS = 6, 0.4, 0.3, 15


def table(texts):
    words = np.concatenate(texts)
    return csr_array((np.ones(len(words)), words, np.cumsum([0, *map(len, texts)])))


def resample(topics, chances, order):
    """`chances(text, word, others)` is given every other token as (text, word, topic)."""
    topics, random = list(topics), generator(1)
    for _ in range(SWEEPS):
        for token, draw in enumerate(random.random(len(PLACES), np.float32)):
            others = [(*PLACES[n], topic) for n, topic in enumerate(topics) if n != token]
            found = chances(*PLACES[token], others)
            tried = order(topics[token])
            sums = np.cumsum([found[topic] for topic in tried])
            topics[token] = tried[np.searchsorted(sums, draw * sums[-1], side="right")]
    return topics


@pytest.mark.parametrize("count", [2, 3, 21])
def test_weighted_sampling_follows_its_formula(count, monkeypatch):
    monkeypatch.setattr(chain_module, "BATCH_SIZE", 2)
    weights = np.array([3.3, 0.1, 1, 0, 2, 0.5])

    def chances(text, word, others):
        return [
            (sum(weights[w] for m, w, z in others if (m, z) == (text, k)) + ALPHA)
            * (sum(weights[w] for _, w, z in others if (w, z) == (word, k)) + BETA)
            / (sum(weights[w] for _, w, z in others if z == k) + WORDS * BETA)
            for k in range(count)
        ]

    first = generator(0).integers(count, size=len(PLACES))
    chain = Chain(table(TEXTS), first, weights, ALPHA, np.full((WORDS, count), BETA))
    weighted.sample(chain, weights, SWEEPS, generator(1), ignore_progress)
    expected = resample(first, chances, lambda own: sorted(range(count), key=lambda k: k != own))
    assert chain.topics.tolist() == expected


def test_with_all_weights_1_the_samples_are_ordinary_ldas_posterior():
    texts, places = [[0, 1], [1, 0]], [(0, 0), (0, 1), (1, 1), (1, 0)]

    def joint(topics):
        by_text = Counter((text, k) for (text, _), k in zip(places, topics, strict=True))
        by_word = Counter((word, k) for (_, word), k in zip(places, topics, strict=True))
        cells = product(range(2), range(2))
        return exp(
            sum(lgamma(by_text[cell] + ALPHA) + lgamma(by_word[cell] + BETA) for cell in cells)
            - sum(lgamma(topics.count(k) + 2 * BETA) for k in range(2))
        )

    weights = weighted.word_weights("none", table(texts), np.array([1, -1]), np.array([2, -2]))
    chain = Chain(table(texts), np.zeros(4), weights, ALPHA, np.full((2, 2), BETA))
    seen, runs = Counter(), 40_000

    def look(_):
        seen[tuple(chain.topics.tolist())] += 1

    weighted.sample(chain, weights, runs, generator(0), look)
    exact = {topics: joint(topics) for topics in product(range(2), repeat=4)}
    for topics, chance in exact.items():
        assert seen[topics] / runs == pytest.approx(chance / sum(exact.values()), abs=0.015)


@pytest.mark.parametrize("each", [1, 3])
def test_joint_sampling_follows_its_formula(each):
    gamma, count = 0.7, 2 * each
    beta = generator(2).random((WORDS, count))

    def chances(text, word, others):
        sides = Counter(z // each for m, _, z in others if m == text)
        return [
            (sum((w, z) == (word, k) for _, w, z in others) + beta[word, k])
            / (sum(z == k for *_, z in others) + beta[:, k].sum())
            * (sum((m, z) == (text, k) for m, _, z in others) + ALPHA)
            / (sides[k // each] + each * ALPHA)
            * (sides[k // each] + gamma)
            for k in range(count)
        ]

    first = generator(0).integers(count, size=len(PLACES))
    chain, excess = Chain(table(TEXTS), first, np.ones(WORDS), ALPHA, beta), gamma - each * ALPHA
    by_label = chain.by_text.reshape(-1, 2, each).sum(2) + excess
    for _, starts, draws in chain.steps(SWEEPS, generator(1), ignore_progress):
        tables = chain.by_text, chain.by_word, chain.totals, by_label
        joint_sweep(starts, chain.words, draws, chain.topics, *tables, excess)
    assert chain.topics.tolist() == resample(first, chances, lambda _: range(count))


def test_plsa_is_textbook_em():
    counts = counted(table(TEXTS))
    theta, phi = start = plsa.random_start(counts, 3, generator(0))
    for _ in range(8):
        joint = theta[:, None, :] * phi[None, :, :]
        shares = counts.toarray()[:, :, None] * joint / joint.sum(2, keepdims=True)
        theta, phi = shares.sum(1) / counts.sum(1)[:, None], shares.sum(0) / shares.sum((0, 1))
    found, sizes = plsa.maximize(counts, *start, 8, ignore_progress)
    assert found == pytest.approx(phi)
    assert sizes == pytest.approx(shares.sum((0, 1)))


def test_a_new_texts_shares_are_its_weight_in_each_topic_plus_the_prior():
    topics = FittedTopics(
        np.eye(2), np.ones(2), ["positive", "negative"], 1.0, None, np.array([3, 0.5])
    )
    assert topics.shares(counted(table([[0, 1, 1]])))[0] == pytest.approx([4 / 6, 2 / 6])


def test_orientation_is_mean_pmi_with_one_side_less_the_other_and_centred():
    def pmi(word, seed):
        both, one, other = (
            sum(wanted <= set(text) for text in TEXTS) for wanted in ({word, seed}, {word}, {seed})
        )
        return log2((both + 0.5) / (one * other / len(TEXTS) + 0.5))

    plain = np.array([(pmi(w, 0) + pmi(w, 1)) / 2 - pmi(w, 4) for w in range(WORDS)])
    found = orientations(table(TEXTS), np.array([1, 1, 0, 0, -1, 0]), ignore_progress)
    assert found == pytest.approx(plain - plain[np.concatenate(TEXTS)].mean())


def test_each_weighting_weighs_as_it_says():
    given = table([[0, 1], [0, 2], [0, 2], [0, 2]]), np.array([0, 1, -1]), np.array([0, 2.0, -2])
    assert weighted.word_weights("binary", *given).tolist() == [0.5, 2, 2]
    assert weighted.word_weights("idf", *given) == pytest.approx([0, 1, log2(4 / 3) / 2])
    assert weighted.word_weights("pmi", *given) == pytest.approx([0, 12, 12])


def test_topics_whose_clusters_share_an_emotion_are_added_together():
    phi = np.array([[0.8, 0.1, 0], [0.2, 0.9, 0], [0, 0, 1]])
    strengths = np.array([[5, 0], [5, 0], [0, 9]])
    merged, sizes = merge_topics(phi, np.array([1, 2, 4]), np.array([0, 3, 5]), strengths)
    assert merged == pytest.approx(np.array([[0.45, 0], [0.55, 0], [0, 1]]))
    assert sizes.tolist() == [3, 4]


def test_only_the_likeliest_emotion_words_decide_a_topics_emotion():
    probabilities, strengths = np.array([0.5, 0.3, 0.2]), np.array([[0, 0], [1, 0], [0, 9]])
    assert [emotion_of(probabilities, strengths, most) for most in (1, 2)] == [0, 1]
