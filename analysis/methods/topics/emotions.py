"""Emotion from PLSA's topics, after Lin, Gu, Zhou, Yang and Chen (2020), and a seeded variant."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_array

from analysis.methods.interface import Task
from analysis.methods.topics.documents import (
    READ,
    WordIndex,
    counted,
    generator,
    read_corpus,
    within,
)
from analysis.methods.topics.model import FittedTopics, TopicModel
from analysis.methods.topics.plsa import maximize, random_start
from analysis.methods.topics.search import COUNTS, best_of, validation_examples
from analysis.methods.topics.settings import SearchingClustered, SearchingPlsa, Seeded
from analysis.methods.wordlists import builtin_lexicon, merged
from annotation.kinds import EMOTION
from baobian.errors import InputError, gettext_noop
from corpus.text.folding import fold

EMOTIONS = tuple(label for label in EMOTION.labels if label != "none")

_KMEANS_ROUNDS = 30
# A random start may give every topic the most frequent emotion, and is then retried.
_STARTS = 5
# In the seeded variant, an emotion word's weight is its strength. This is any other word's.
_PLAIN_WEIGHT = 0.3
# The weight of the prior, which moves each text towards the corpus's emotion distribution.
_PRIOR_WEIGHT = 3.0


class EmotionCorpus(NamedTuple):
    vocabulary: WordIndex
    counts: csr_array
    # A row for each word and a column for each of `EMOTIONS`.
    strengths: NDArray


def fit_plsa(task: Task, settings: SearchingPlsa) -> TopicModel:
    return _fit(task, settings, [None])


def fit_plsa_kmeans(task: Task, settings: SearchingClustered) -> TopicModel:
    return _fit(task, settings, COUNTS if settings.search else [settings.clusters])


def fit_plsa_seeded(task: Task, settings: Seeded) -> TopicModel:
    """One topic for each emotion. An emotion word may occur only in its own emotion's topic."""
    corpus = _read(task, settings.sample, known_only=False)
    found = np.flatnonzero(corpus.strengths.any(0))
    strengths = corpus.strengths[:, found]
    weights = np.maximum(strengths.max(1), _PLAIN_WEIGHT)
    counts = corpus.counts[corpus.counts @ strengths.max(1) > 0].multiply(weights).tocsr()
    theta = counts @ (strengths > 0) + 1e-9
    allowed = (strengths > 0) | ~strengths.any(1, keepdims=True)
    progress = within(task.progress, READ)
    phi, sizes = maximize(counts, theta, allowed / allowed.sum(0), settings.iterations, progress)
    alpha = _PRIOR_WEIGHT * sizes / sizes.sum()
    topics = FittedTopics(
        phi, sizes, [EMOTIONS[each] for each in found], alpha, word_weights=weights
    )
    return _model(task, corpus, topics)


def emotion_of(probabilities: NDArray, strengths: NDArray, key_words: int) -> int:
    """The emotion with the greatest weighted strength among a topic's top emotion words."""
    words = np.flatnonzero(strengths.any(1))
    top = words[np.argsort(-probabilities[words], kind="stable")[:key_words]]
    return int((probabilities[top] @ strengths[top]).argmax())


def merge_topics(
    phi: NDArray, sizes: NDArray, clusters: NDArray, strengths: NDArray
) -> tuple[NDArray, NDArray]:
    """Merge the topics that have the same emotion.

    A word cluster takes its strongest emotion. A topic takes the emotion whose clusters have most
    of its probability.
    """
    members = clusters[:, None] == np.unique(clusters)
    weights = (members.T * (phi @ sizes)) @ strengths
    votes = (weights == weights.max(1, keepdims=True)) & (weights > 0)
    emotions = (phi.T @ members @ votes).argmax(1)
    groups = emotions[:, None] == np.unique(emotions)
    return phi @ groups / groups.sum(0), sizes @ groups


def _fit(
    task: Task, settings: SearchingPlsa | SearchingClustered, clusters: Sequence[int | None]
) -> TopicModel:
    examples = validation_examples(task) if settings.search else []
    corpus = _read(task, settings.sample, known_only=settings.words == "emotion")
    topic_counts = COUNTS if settings.search else [settings.topics] * _STARTS
    random, modelling = generator(task.seed), within(task.progress, READ)

    def candidates() -> Iterator[TopicModel]:
        for done, count in enumerate(topic_counts):
            turn = within(modelling, done / len(topic_counts), (done + 1) / len(topic_counts))
            start = random_start(corpus.counts, count, random)
            fitted = maximize(corpus.counts, *start, settings.iterations, within(turn, 0, 0.5))
            for tried, size in enumerate(clusters):
                turn(0.5 + tried / len(clusters) / 2)
                phi, sizes = fitted
                if size:
                    grouped = _cluster(phi, size, task.seed)
                    phi, sizes = merge_topics(phi, sizes, grouped, corpus.strengths)
                labels = [
                    EMOTIONS[emotion_of(column, corpus.strengths, settings.key_words)]
                    for column in phi.T
                ]
                if len(set(labels)) > 1:
                    chosen = {"topics": count} | ({"clusters": size} if size else {})
                    model = _model(
                        task, corpus, FittedTopics(np.ascontiguousarray(phi), sizes, labels)
                    )
                    yield replace(model, facts=model.facts | chosen, by_top_topic=True)

    models = candidates()
    if best := best_of(models, examples, corpus.vocabulary) if examples else next(models, None):
        return best
    raise InputError(
        gettext_noop(
            "All topics got the same emotion. Try another seed, more topics or the method "
            "“plsa-seeded”."
        )
    )


def _cluster(vectors: NDArray, count: int, seed: int) -> NDArray:
    count = min(count, len(np.unique(vectors.round(9), axis=0)))
    with warnings.catch_warnings():
        # It warns about empty clusters, which are harmless here.
        warnings.simplefilter("ignore", UserWarning)
        _, clusters = kmeans2(vectors, count, _KMEANS_ROUNDS, minit="++", rng=generator(seed))
    return np.asarray(clusters)


def _read(task: Task, sample: int, known_only: bool) -> EmotionCorpus:
    listed = merged(task.lexicons).emotions or builtin_lexicon().emotions
    asked = set(EMOTIONS).intersection(task.labels)
    wanted = asked if len(asked) > 1 else set(EMOTIONS)
    emotions = {fold(word): entry for word, entry in listed.items() if entry[0] in wanted}
    vocabulary, tokens = read_corpus(task, sample, emotions, known_only=known_only)
    strengths = np.zeros((len(vocabulary.numbers), len(EMOTIONS)))
    for word in emotions.keys() & vocabulary.numbers.keys():
        emotion, strength = emotions[word]
        strengths[vocabulary.numbers[word], EMOTIONS.index(emotion)] = strength
    if (found := int(strengths.any(0).sum())) < 2:
        raise InputError(
            gettext_noop(
                "This method needs repeated words of at least 2 emotions, and found %(found)s. Use "
                "a more varied corpus or a larger lexicon."
            ),
            found=found,
        )
    return EmotionCorpus(vocabulary, counted(tokens), strengths)


def _model(task: Task, corpus: EmotionCorpus, topics: FittedTopics) -> TopicModel:
    is_emotional = corpus.strengths.sum(1) > 0
    names = np.where(is_emotional, np.array(EMOTIONS)[corpus.strengths.argmax(1)], "")
    facts = {"learned": corpus.counts.shape[0]}
    return TopicModel(
        corpus.vocabulary, topics, task.labels, names.tolist(), facts, is_emotional=is_emotional
    )
