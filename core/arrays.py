"""The few sparse-matrix steps that the rankers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Vector = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

FEW_CELLS = 8_000  # below it, making a SciPy matrix of some rows costs more than adding them up


def cells(matrix: sparse.csr_array, row: int) -> tuple[Rows, Vector]:
    """One row's columns and values; none for a row that was added after the matrix was built."""
    start, end = matrix.indptr[row : row + 2] if row < matrix.shape[0] else (0, 0)
    return matrix.indices[start:end], matrix.data[start:end]


def spread(matrix: sparse.csr_array, rows: Rows, weights: Vector) -> Vector:
    """The weighted sum of a few rows. It costs what those rows hold, not what the matrix does."""
    if (matrix.indptr[rows + 1] - matrix.indptr[rows]).sum() < FEW_CELLS:
        return np.bincount(*_gathered(matrix, rows, weights), minlength=matrix.shape[1]).astype(matrix.dtype)
    total: Vector = matrix[rows].T @ weights.astype(matrix.dtype)
    return total


def summed(matrix: sparse.csr_array, rows: Rows, weights: Vector) -> tuple[Rows, Vector]:
    """As `spread`, for a very wide matrix: only the columns that those rows use, and their sums."""
    used, values = _gathered(matrix, rows, weights)
    columns, which = np.unique(used, return_inverse=True)
    return columns, np.bincount(which, values).astype(matrix.dtype)


def _gathered(matrix: sparse.csr_array, rows: Rows, weights: Vector) -> tuple[Rows, Vector]:
    """The column and the weighted value of each cell in these rows."""
    starts, sizes = matrix.indptr[rows], matrix.indptr[rows + 1] - matrix.indptr[rows]
    places = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    return matrix.indices[places], matrix.data[places] * np.repeat(weights, sizes)


def fitted(vector: NDArray[Any], size: int) -> NDArray[Any]:
    """Cut, or padded with zeros: an index may hold more people than its corpus."""
    return (
        vector[:size]
        if len(vector) >= size
        else np.concatenate([vector, np.zeros(size - len(vector), vector.dtype)])
    )


def scaled(scores: Vector) -> Vector:
    """Each score as a share of the best."""
    return scores / (scores.max(initial=0) or 1)


def strongest(scores: Vector, count: int) -> Rows:
    """The places of the highest positive scores, best first; ties go to the earlier place."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count:
        places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]]
