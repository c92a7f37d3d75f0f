"""Walks and shortest paths over co-authors, co-speakers and connections."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from core.arrays import Mask, Rows, Vector, cells, fitted, spread, strongest
from core.index import Index

LONGEST_PATH = 6


def ties_of(index: Index, row: int) -> Vector:
    """The strength of one person's public ties: joint papers and talks."""
    strengths = np.zeros(len(index.people), np.float32)
    others, values = cells(index.corpus.ties, row)
    strengths[others] = values
    return strengths


def step(index: Index, mass: Vector, *, private: bool) -> Vector:
    """Move each person's mass to their neighbours, in proportion to the ties.

    Connections are `private`: they may count in a score, but never in something that is shown.
    """
    ties, links = index.corpus.ties, index.connections
    shares = (mass / index.degrees).astype(np.float32)
    indexed = shares[: ties.shape[0]]
    rows = np.flatnonzero(indexed > 0)
    # Picking rows pays only while there are few; ties are symmetric, so the plain product is the same.
    moved = spread(ties, rows, indexed[rows]) if len(rows) < len(indexed) / 20 else ties @ indexed
    moved = fitted(moved, len(mass))
    if private and links.counts.nnz:
        moved[links.numbers] += links.holders @ shares
    return moved


def transitions(index: Index) -> sparse.csr_array:
    """A private `step` as a matrix, for many walks at once."""
    size, links = len(index.people), index.connections.counts.tocoo()
    ties = index.corpus.ties.copy()
    ties.resize(size, size)
    others = index.connections.numbers.astype(np.int32)[links.col]
    ties += sparse.csr_array((links.data, (links.row, others)), shape=(size, size))
    return sparse.csr_array(sparse.diags_array(1 / index.degrees) @ ties)


def layers(index: Index, first: Vector, open_rows: Mask, *, private: bool) -> Iterator[Vector]:
    """Breadth first from someone whose ties are `first`: the mass that arrives at each distance."""
    unvisited, mass = open_rows.copy(), first
    while (mass := mass * unvisited).any():
        unvisited &= mass == 0
        yield mass
        # The floor keeps a long path's mass from rounding to nothing.
        mass = step(index, np.where(mass > 0, np.maximum(mass / mass.max(), 1e-12), 0), private=private)


def worth_asking(index: Index, rows: Rows) -> Vector:
    """A go-between who is in the room beats all but a far closer one who is not."""
    return np.where(index.attending[rows], 16.0, 1.0)


class Surroundings:
    """Who is how far from one person, whose ties are `first`. Each distance is searched once, when needed."""

    def __init__(self, index: Index, first: Vector, nameable: Mask) -> None:
        self._index, self._first, self._nameable = index, first, nameable
        self._further = layers(index, first, nameable, private=False)
        self._reached: list[Vector] = []

    def routes(self, target: int, count: int, longest: int) -> list[list[int]]:
        """The best shortest paths to a row, each through another last go-between. Attendees are preferred."""
        if not self._nameable[target]:
            return []
        if self._first[target]:
            return [[target]]
        for depth in range(longest - 1):
            self._reached += islice(self._further, int(depth == len(self._reached)))
            if depth == len(self._reached):
                break
            if found := [[last, target] for last in self._before(target, self._reached[depth], count)]:
                for route in found:
                    for mass in reversed(self._reached[:depth]):
                        route[:0] = self._before(route[0], mass, 1)
                return found
        return []

    def _before(self, row: int, mass: Vector, count: int) -> list[int]:
        others, strengths = cells(self._index.corpus.ties, row)
        worth = mass[others] * worth_asking(self._index, others) * strengths
        return list(others[strongest(worth, count)].tolist())
