"""How like the asker each person is, as a sum over the asker's profile items.

Only the people who count enter any frequency, so someone hidden weighs exactly as little as someone absent.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.arrays import spread
from core.rank.careers import terms
from core.rank.careers.items import Items
from core.rank.careers.network import Network

Vector = NDArray[np.float64]
PAPER_TERMS: Mapping[str, terms.Describe] = {
    "O": terms.typed_words,
    "T": terms.typed_words,
    "OS": terms.whole_entity,
    "TS": terms.whole_entity,
}


@dataclass(frozen=True)
class Likeness:
    """similarity = asked · theirs × scale. `asked` has a row for each item, `theirs` one for each term."""

    asked: Vector
    theirs: sparse.csr_array
    scale: Vector

    @cached_property
    def people(self) -> Vector:
        similarity: Vector = self.theirs.T @ self.asked.sum(axis=0) * self.scale
        return similarity

    def of_item(self, row: int) -> Vector:
        """One item's part in each person's similarity."""
        own = np.flatnonzero(self.asked[row])
        return spread(self.theirs, own, self.asked[row, own]) * self.scale

    def by_item(self, rows: NDArray[np.integer]) -> Vector:
        """Each item's part in the summed similarity of these people."""
        chosen = np.zeros_like(self.scale)
        chosen[rows] = self.scale[rows]
        parts: Vector = self.asked @ (self.theirs @ chosen)
        return parts


class Space:
    """One model's terms among the people who count. `pull` is each row's weight, and 0 for the rest."""

    def __init__(
        self, network: Network, how: terms.Describe, counted: NDArray[np.bool_], pull: Vector
    ) -> None:
        self.network, self.how, self.pull = network, how, pull
        self.bags = bags = network.described(how)
        self.size = int(counted.sum())
        left_out = bags.counts[np.flatnonzero(~counted)].indices
        self.frequency = np.diff(bags.holders.indptr) - np.bincount(left_out, minlength=len(bags.columns))

    def cosine(self, items: Items) -> Likeness:
        """The default: a true cosine of damped TF-IDF weights."""
        counts, columns = self._count(items)
        known = columns >= 0
        idf = np.full(len(columns), np.log1p(self.size))
        idf[known] = self.idf[columns[known]]
        summed = counts.sum(axis=0)
        asked = counts * _pulls(items) * (np.log1p(summed) / summed * idf)
        asked /= np.linalg.norm(asked.sum(axis=0)) or 1
        theirs = self.network.damped[columns[known]]
        return Likeness(asked[:, known] * idf[known], theirs, self._cosine_scale)

    def printed(self, items: Items, model: str) -> Likeness:
        """LinkedVis's equation 1, which comes to TWCE / (TWE_user × TWE_connection).

        The paper does not say whose weight a shared entity has; here it is the mean of both.
        """
        counts, columns = self._count(items)
        known = columns >= 0
        known[known] = self.frequency[columns[known]] > 0
        counts, columns = counts[:, known], columns[known]
        shares = counts * _pulls(items) / counts.sum(axis=0)
        rows = self.bags.holders[columns].astype(float)
        if model.startswith("T"):
            idf = np.log(max(self.size, 1) / np.maximum(self.frequency, 1))
            mine, theirs = counts * _pulls(items) * idf[columns], sparse.diags_array(idf[columns]) @ rows
            totals = self.bags.counts @ idf
        else:
            mine, theirs, totals = shares, rows.sign(), np.diff(self.bags.counts.indptr)
        both = sparse.vstack([rows.sign(), theirs], format="csr")
        return Likeness(np.hstack([mine, shares]) / 2, both, ratio(self.pull, totals * mine.sum()))

    def _count(self, items: Items) -> tuple[Vector, NDArray[np.intp]]:
        """Items by terms, and each term's column, or -1."""
        bags = [terms.total(map(self.how, item.entities)) for item in items]
        places: dict[str, int] = {}
        columns = [places.setdefault(term, len(places)) for bag in bags for term in bag]
        counts = np.zeros((len(items), len(places)))
        rows = [row for row, bag in enumerate(bags) for _ in bag]
        counts[rows, columns] = [count for bag in bags for count in bag.values()]
        return counts, np.array([self.bags.columns.get(term, -1) for term in places], np.intp)

    @cached_property
    def idf(self) -> Vector:
        return np.asarray(np.log1p(self.size / np.maximum(self.frequency, 1)))

    @cached_property
    def _cosine_scale(self) -> Vector:
        return ratio(self.pull, np.sqrt(self.idf**2 @ self.network.squares))


def ratio(above: Vector, below: Vector) -> Vector:
    """0 where there is nothing to divide by."""
    return np.asarray(np.divide(above, below, out=np.zeros(len(above)), where=below > 0))


def _pulls(items: Items) -> Vector:
    return np.array([item.pull for item in items]).reshape(-1, 1)
