"""Rows of counted features whose vocabulary can grow, so that one changed profile needs no rebuild."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.arrays import Rows, cells

Feature = TypeVar("Feature", bound=Hashable)


@dataclass(frozen=True)
class Bags(Generic[Feature]):
    columns: Mapping[Feature, int] = field(default_factory=dict)
    counts: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((0, 0), dtype=np.float32))

    def with_rows(
        self,
        changed: Mapping[int, Mapping[Any, float]],
        height: int,
        parts: Callable[[Any], Iterable[tuple[Feature, float]]] | None = None,
    ) -> "Bags[Feature]":
        """With `height` rows, and the given ones replaced. It is this very object if nothing differs.

        A row may count wholes, such as phrases, whose `parts` are the features: each is then split only once.
        """
        columns, wholes = dict(self.columns), dict[Any, int]()
        held = _matrix(changed.values(), wholes if parts else columns)
        if parts:
            held = held @ _matrix([dict(parts(whole)) for whole in wholes], columns)
        fresh, shape = held.astype(np.float32), (height, len(columns))
        replaced = np.fromiter(changed, np.int32, len(changed))
        if shape == self.counts.shape and not (changed and (self.counts[replaced] != fresh).nnz):
            return self
        kept = self.counts.copy()
        kept.resize(shape)
        for row in replaced[replaced < self.counts.shape[0]].tolist():
            cells(kept, row)[1].fill(0)
        found = fresh.tocoo()
        return Bags(columns, kept + sparse.csr_array((found.data, (replaced[found.row], found.col)), shape))

    @cached_property
    def features(self) -> list[Feature]:
        return list(self.columns)

    @cached_property
    def numbers(self) -> Rows:
        """The features as an array, where they are numbers."""
        return np.array(self.features, np.intp)

    @cached_property
    def holders(self) -> sparse.csr_array:
        """The transpose: a row for each feature."""
        return self.counts.T.tocsr()

    @cached_property
    def frequency(self) -> NDArray[np.intp]:
        """How many rows hold each feature. One that nobody holds any more stays in the vocabulary, at 0."""
        return np.bincount(self.counts.indices, minlength=len(self.columns))

    def row(self, row: int) -> dict[Feature, float]:
        columns, counts = (each.tolist() for each in cells(self.counts, row))
        return {self.features[column]: count for column, count in zip(columns, counts, strict=True)}


def _matrix(bags: Collection[Mapping[Feature, float]], columns: dict[Feature, int]) -> sparse.csr_array:
    """A row for each bag. Features that are new are added to `columns`."""
    places = [columns.setdefault(feature, len(columns)) for bag in bags for feature in bag]
    values = np.array([value for bag in bags for value in bag.values()], np.float64)
    starts = np.cumsum([0, *map(len, bags)], dtype=np.int32)
    return sparse.csr_array((values, np.array(places, np.int32), starts), shape=(len(bags), len(columns)))
