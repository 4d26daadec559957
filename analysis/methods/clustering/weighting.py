"""Normalized TF-IDF vectors of texts, and their nearest neighbours by cosine."""

import re
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array, issparse, vstack

from analysis.methods.clustering.units import Floats
from analysis.methods.interface import Progress

_PIECES = re.compile(r"[a-z]+|[\d.]+|.")
_MAX_PIECES = 300
_BLOCK_ROWS = 200


def features(text: str) -> list[str]:
    """Unigrams and bigrams of characters, Latin words and numbers. All numbers become "0"."""
    pieces = ["0" if piece[0].isdigit() else piece for piece in _PIECES.findall(text)]
    del pieces[_MAX_PIECES:]
    pairs = [a + b for a, b in pairwise(pieces) if a != " " != b]
    return [piece for piece in pieces if piece != " "] + pairs


def inverse_frequencies(counts: csr_array) -> Floats:
    rows, columns = counts.shape
    return np.asarray(np.log((1 + rows) / (1 + np.bincount(counts.indices, minlength=columns))) + 1)


def tf_idf(counts: csr_array, idf: Floats) -> csr_array:
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    vectors = csr_array((weights, counts.indices, counts.indptr), counts.shape)
    lengths = np.sqrt((vectors * vectors).sum(axis=1))
    return (diags_array(1 / np.where(lengths > 0, lengths, 1)) @ vectors).astype(np.float32)


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-20))


def nearest_rows(vectors: csr_array | Floats, most: int, progress: Progress) -> csr_array:
    """Each row's cosine similarity to its `most` nearest neighbours."""
    count, blocks = vectors.shape[0], []
    columns = csr_array(vectors.T) if issparse(vectors) else vectors.T
    most = min(most, count)
    for start in range(0, count, _BLOCK_ROWS):
        progress(start / count)
        block = vectors[start : start + _BLOCK_ROWS] @ columns
        cosines = block if isinstance(block, np.ndarray) else block.toarray()
        np.fill_diagonal(cosines[:, start:], 0)
        near = np.argpartition(-cosines, most - 1, axis=1)[:, :most]
        kept = np.take_along_axis(cosines, near, axis=1).ravel()
        starts = np.arange(0, near.size + 1, most)
        blocks.append(csr_array((kept, near.ravel(), starts), cosines.shape))
    return vstack(blocks, format="csr")
