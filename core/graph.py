"""Walks and shortest paths over co-authors, co-speakers and connections."""

from collections.abc import Iterator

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
        moved[links.features] += links.holders @ shares
    return moved


def transitions(index: Index) -> sparse.csr_array:
    """A private `step` as a matrix, for many walks at once."""
    size, links = len(index.people), index.connections.counts.tocoo()
    ties = index.corpus.ties.copy()
    ties.resize(size, size)
    others = np.array(index.connections.features, np.int32)[links.col]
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


def routes(
    index: Index, first: Vector, target: int, nameable: Mask, count: int, longest: int
) -> list[list[int]]:
    """The best shortest paths to a row, each through another last go-between. Attendees are preferred."""
    reached: list[Vector] = []
    for mass in layers(index, first, nameable, private=False):
        if mass[target]:
            break
        if len(reached) == longest - 1:
            return []
        reached.append(mass)
    else:
        return []

    def before(row: int, mass: Vector, many: int) -> list[int]:
        others, strengths = cells(index.corpus.ties, row)
        worth = mass[others] * worth_asking(index, others) * strengths
        return list(others[strongest(worth, many)].tolist())

    if not reached:
        return [[target]]
    found = [[last, target] for last in before(target, reached[-1], count)]
    for route in found:
        for mass in reversed(reached[:-1]):
            route[:0] = before(route[0], mass, 1)
    return found
