"""The retrieval baseline: BM25 on jieba's words, reranked by the opinion near the query."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analysis.methods.interface import Predictor, Progress, ignore_progress
from analysis.methods.registry import fit_method
from analysis.methods.resources import Lexicon
from annotation.kinds import TRIPLE
from annotation.kinds.answers import label_from_polarities
from corpus.text.folding import fold
from corpus.text.splitting import split_text
from corpus.text.tokens import Tokenizer, tokenizer_for

DEPTH = 1000
# Opinions at most double a score, so they cannot promote a barely relevant document.
_HALF_WAY_OPINIONS = 2
_MAX_SENTENCES = 20
# Particles, prepositions, conjunctions, interjections and pronouns, by the tag's first letter.
_FUNCTION_TAGS = frozenset("upcyer")
_INDEXING_SHARE = 0.7


def retrieve(
    documents: Mapping[str, str],
    queries: Mapping[str, str],
    *,
    depth: int = DEPTH,
    dictionary: str = "",
    lexicons: Sequence[Lexicon] = (),
    progress: Progress = ignore_progress,
) -> Iterator[dict[str, Any]]:
    """Given texts and queries by id, yield a run's rows: each topic's documents, best first."""
    import bm25s
    import numpy as np

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # Importing it turns debugging on.
    tokenizer, keys = tokenizer_for(dictionary), list(documents)
    vocabulary: dict[str, int] = {}
    numbered = []
    for done, text in enumerate(documents.values()):
        words = _words(text, tokenizer)
        numbered.append([vocabulary.setdefault(word, len(vocabulary)) for word in words])
        progress(_INDEXING_SHARE * done / len(keys))
    if not vocabulary:
        return
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index((numbered, vocabulary), show_progress=False)
    predictor = fit_method("lexicon", TRIPLE, lexicons=lexicons, dictionary=dictionary)
    for done, (topic, query) in enumerate(queries.items()):
        if not (terms := [word for word in _words(query, tokenizer) if word in vocabulary]):
            continue
        scores, rows = index.get_scores(terms), []
        for place in np.argsort(-scores, kind="stable")[: min(depth, np.count_nonzero(scores))]:
            polarities = list(_opinions(documents[keys[place]], terms, predictor))
            lift = 1 + len(polarities) / (len(polarities) + _HALF_WAY_OPINIONS)
            label = label_from_polarities(polarities)
            rows.append((float(scores[place]) * lift, keys[place], label))
            progress(_INDEXING_SHARE + (1 - _INDEXING_SHARE) * done / len(queries))
        for score, key, label in sorted(rows, reverse=True):
            yield {"topic": topic, "id": key, "label": label, "confidence": score}


def _words(text: str, tokenizer: Tokenizer) -> list[str]:
    """Content words. A long one also gives its subwords, so that 房产 matches 房产税."""
    words = []
    for word, _, _, tag in tokenizer.tokenize(fold(text)):
        if word[0].isalnum() and (tag == "eng" or tag[0] not in _FUNCTION_TAGS):
            words.append(word)
            if len(word) > 2 and not word.isascii():
                pairs = (word[at : at + 2] for at in range(len(word) - 1))
                words += (pair for pair in pairs if tokenizer.tag(pair) != "x")
    return words


def _opinions(text: str, terms: Sequence[str], predictor: Predictor) -> Iterator[int]:
    """The polarity of each opinion in the sentences that contain a query word."""
    sentences = (text[start:end] for start, end in split_text(text))
    near = [each for each in sentences if any(map(fold(each).__contains__, terms))]
    for answer, _ in predictor.predict(near[:_MAX_SENTENCES]):
        yield from (mark.polarity for mark in answer.marks)
