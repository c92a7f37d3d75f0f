"""What each attendee's circle writes about: the titles of their own works and of their co-authors'.

One paper says little of where its author is heading, and their group's papers say more.
"""

import numpy as np
from scipy import sparse

from core.arrays import Rows, Vector

DIMENSIONS = 128  # twice as many predict no better
_NEGLIGIBLE = 1e-5  # of the largest eigenvalue: the rest is rounding


def circles(wrote: sparse.csr_array, ties: sparse.csr_array, titles: sparse.csr_array, rows: Rows) -> Vector:
    """A unit vector for each of `rows`, or zeros if their circle has no titles.

    `wrote` holds each work's weight. A person counts as much as all their co-authors, who count by their tie.
    """
    works, near = _divided(wrote, np.sqrt(wrote.power(2).sum(axis=1))), ties[rows]
    words = sparse.csr_array((works[rows] + _divided(near, near.sum(axis=1)) @ works) @ titles)
    used = np.flatnonzero(np.bincount(words.indices))
    if not len(used):
        return np.zeros((len(rows), 0), np.float32)
    words, own = words[:, used], (wrote[rows] @ titles)[:, used]
    holders = np.bincount(own.indices, minlength=len(used))
    idf = np.log((1 + np.count_nonzero(np.diff(own.indptr))) / (1 + holders)) + 0.1
    words.data = np.sqrt(words.data) * idf.astype(np.float32)[words.indices]
    short = _shortened(_divided(words, np.sqrt(words.power(2).sum(axis=1))))
    lengths = np.linalg.norm(short, axis=1, keepdims=True)
    return np.asarray(short / np.where(lengths > 0, lengths, 1), np.float32)


def _shortened(words: sparse.csr_array) -> Vector:
    """Dense rows with nearly the same inner products, and exactly the same for up to DIMENSIONS rows.

    This is Nyström's method. Unlike an SVD, it never factorises anything as wide as the vocabulary.
    """
    height = words.shape[0]
    probes = np.random.default_rng(0).standard_normal((height, min(height, DIMENSIONS)), np.float32)
    basis = np.linalg.qr(words @ (words.T @ probes)).Q
    products = words @ (words.T @ basis)
    values, axes = np.linalg.eigh(basis.T @ products)
    kept = values > _NEGLIGIBLE * values[-1]
    return np.asarray(products @ axes[:, kept] / np.sqrt(values[kept]))


def _divided(matrix: sparse.csr_array, by_row: Vector) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(by_row, 1e-9), dtype=np.float32) @ matrix)
