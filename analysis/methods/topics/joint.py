"""JST, after Lin and He (2009): each token has a polarity and a topic. LSM has just one topic."""

import numpy as np

from analysis.methods.interface import Task
from analysis.methods.topics.chain import Chain
from analysis.methods.topics.documents import READ, generator, within
from analysis.methods.topics.kernels import joint_sweep
from analysis.methods.topics.model import FittedTopics, TopicModel
from analysis.methods.topics.seeds import SIDES, read_seeded
from analysis.methods.topics.settings import Gibbs, Joint

# What a seed word's β is scaled by, under its own polarity and under the other.
_OWN, _OTHER = 0.9, 0.05


def fit_lsm(task: Task, settings: Gibbs) -> TopicModel:
    """LSM's only topics are the two polarities, so its α is JST's γ."""
    return fit_jst(task, Joint(**vars(settings), topics=1, gamma=settings.alpha / 2))


def fit_jst(task: Task, settings: Joint) -> TopicModel:
    vocabulary, tokens, signs = read_seeded(task, settings.sample)
    random, each = generator(task.seed), settings.topics
    sides, alpha = np.repeat([1, -1], each), settings.alpha / each
    agreement = np.outer(signs, sides)
    beta = settings.beta * np.select([agreement > 0, agreement < 0], [_OWN, _OTHER], 1)
    seeds = signs[tokens.indices]
    negative = np.where(seeds, seeds < 0, random.integers(2, size=tokens.nnz))
    first = negative * each + random.integers(each, size=tokens.nnz)
    chain = Chain(tokens, first, np.ones(len(signs)), alpha, beta)
    excess = settings.gamma - settings.alpha
    by_label = chain.by_text.reshape(-1, 2, each).sum(2) + excess
    for rows, starts, draws in chain.steps(settings.sweeps, random, within(task.progress, READ)):
        tables = chain.by_text[rows], chain.by_word, chain.totals, by_label[rows]
        joint_sweep(starts, chain.words, draws, chain.topics, *tables, excess)
    labels = [SIDES[side] for side in sides]
    topics = FittedTopics(chain.phi, chain.totals, labels, alpha, settings.gamma)
    word_labels = [SIDES[sign] for sign in signs]
    return TopicModel(vocabulary, topics, task.labels, word_labels, {"learned": tokens.shape[0]})
