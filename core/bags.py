"""Rows of counted features whose vocabulary can grow, so that one changed profile needs no rebuild."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Feature = TypeVar("Feature", bound=Hashable)


@dataclass(frozen=True)
class Bags(Generic[Feature]):
    columns: Mapping[Feature, int] = field(default_factory=dict)
    counts: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0), dtype=np.float32))

    def with_rows(self, changed: Mapping[int, Mapping[Feature, float]], height: int) -> "Bags[Feature]":
        """A copy with `height` rows, in which the given rows are replaced."""
        columns = dict(self.columns)
        cells = [columns.setdefault(feature, len(columns)) for bag in changed.values() for feature in bag]
        values = [value for bag in changed.values() for value in bag.values()]
        replaced = np.fromiter(changed, np.int32, len(changed))
        rows = np.repeat(replaced, [len(bag) for bag in changed.values()])
        shape = (height, len(columns))
        fresh = sparse.csr_array(
            (np.array(values, np.float32), (rows, np.array(cells, np.int32))), shape=shape
        )
        kept = self.counts.copy()
        kept.resize(shape)
        kept.data[np.isin(np.repeat(np.arange(height), np.diff(kept.indptr)), replaced)] = 0
        return Bags(columns, kept + fresh)

    @cached_property
    def features(self) -> list[Feature]:
        return list(self.columns)

    @cached_property
    def holders(self) -> sparse.csr_array:
        """The transpose: a row for each feature."""
        return self.counts.T.tocsr()

    @cached_property
    def frequency(self) -> NDArray[np.intp]:
        """How many rows hold each feature. One that nobody holds any more stays in the vocabulary, at 0."""
        return np.bincount(self.counts.indices, minlength=len(self.columns))

    def row(self, row: int) -> dict[Feature, float]:
        cells = slice(self.counts.indptr[row], self.counts.indptr[row + 1])
        found = zip(self.counts.indices[cells].tolist(), self.counts.data[cells].tolist(), strict=True)
        return {self.features[column]: count for column, count in found}
