"""The improved semantic distance of Yang and others (Journal of Software, 2014)."""

from collections.abc import Sequence

import numpy as np

from analysis.methods.clustering import IsdParameters
from analysis.methods.clustering.alignment import MAX_WORDS, compare
from analysis.methods.clustering.distances import penalize
from analysis.methods.clustering.similarity import WordSimilarity, corpus_classes, thesaurus_classes
from analysis.methods.clustering.units import (
    Distance,
    Floats,
    Numbers,
    Units,
    cut,
    during,
    reporting,
    stage,
)
from analysis.methods.surveys import Material
from corpus.text.tokens import LATIN_TAG, UNKNOWN_TAG, tokenizer_for

# Nouns, pronouns, verbs and adjectives, with the tags that jieba gives their idioms, abbreviations,
# places and foreign or unlisted words.
_CONTENT_TAGS = ("n", "r", "v", "a", "b", "i", "l", "j", "s", LATIN_TAG, UNKNOWN_TAG)


def semantic_distance(
    texts: Sequence[str], material: Material, parameters: IsdParameters
) -> Distance:
    units, content, similarity = read_words(texts, material, parameters)
    table = np.zeros((len(units.names), MAX_WORDS), np.uint8)
    only_synonyms = parameters.weights == "isd2"

    def distance(text: int, others: Numbers) -> Floats:
        return compare(
            text, others, units.numbers, units.starts, content, *similarity, table, only_synonyms
        )

    counts = units.counts()
    return penalize(distance, counts[:, content] if parameters.content_only else counts, parameters)


def read_words(
    texts: Sequence[str], material: Material, parameters: IsdParameters
) -> tuple[Units, np.ndarray, WordSimilarity]:
    """The texts' words, which of them are content words, and which are near-synonyms."""
    cutting = reporting(texts, stage(material.progress, 0, 0.8))
    units = Units.of(cut(text, material.dictionary)[:MAX_WORDS] for text in cutting)
    tag = tokenizer_for(material.dictionary).tag
    content = np.array(
        [tag(word).startswith(_CONTENT_TAGS) and not word[0].isdigit() for word in units.names],
        bool,
    )
    thesauri = [lexicon.senses for lexicon in material.lexicons if lexicon.senses]
    classes = list(thesaurus_classes(units.names, thesauri, parameters.similarity))
    if parameters.fill_gaps or not thesauri:
        listed = [any(word in senses for senses in thesauri) for word in units.names]
        learned = corpus_classes(texts, units, content, during(material, 0.8, 1))
        classes += [(cosine, (a, b)) for cosine, (a, b) in learned if not (listed[a] and listed[b])]
    return units, content, WordSimilarity.of(classes, len(units.names))
