"""The user's two discounts: for being common, and for repeating an entry higher in the list.

Both multiply a score, so its split among the profile's items stays as it was.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.entities.words import stem
from core.onet.titles import without_seniority
from core.query import Steering
from core.rank.careers.similarity import Vector
from core.records import Kind

# A score grows about as the root of its holders, so -0.5 would make their number count for nothing.
COMMON = 1.0  # the power of its holders that a score is divided by, at a variety of 100
LARGE = 2.2  # the same for a company's size: near 30 size stops helping, and above that it hurts
FEW = 3  # added to the holders, because whether one person or two have a thing is mostly chance
REPEATED = 2.0  # at a variety of 100, a twin higher up leaves e^-2 of a score
COMPARED = 100  # entries; all that follow lose as much as the most repeated of these
TWINS = 0.4  # the likeness from which an explanation names the entry above


class Spread(NamedTuple):
    factors: Vector
    twins: dict[int, int]  # for an entry's place, the place of the one above it that it is most like


def rarity(holders: Vector, kind: Kind, steering: Steering) -> Vector:
    """LinkedVis calls a list diverse if few people hold its entries."""
    power = COMMON * steering.variety + LARGE * steering.small_companies * (kind is Kind.COMPANY)
    return np.asarray((1 + holders / FEW) ** (-power / 100))


def spread(scores: Vector, names: Sequence[str], variety: int) -> Spread:
    """Takes the best entry, discounts those like it, and repeats. `names` are those of the first scores."""
    alike = _likeness(names)
    losses = alike * (REPEATED * variety / 100)
    left, order = np.log(scores[: len(names)]).round(5), []
    for _ in names:
        order.append(best := int(left.argmax()))
        left -= losses[best]
        left[best] = -np.inf
    turns = np.argsort(order)
    above = alike * (turns < turns[:, None])
    lost = above.sum(axis=1) * (REPEATED * variety / 100)
    return Spread(
        np.exp(-np.pad(lost, (0, len(scores) - len(names)), constant_values=lost.max())),
        {int(place): int(above[place].argmax()) for place in np.flatnonzero(above.max(axis=1) >= TWINS)},
    )


def _likeness(names: Sequence[str]) -> Vector:
    """The cubed cosine of their stems: 1 for a senior and a junior, and little for one word of two."""
    columns: dict[str, int] = {}
    cells = [(row, columns.setdefault(s, len(columns))) for row, n in enumerate(names) for s in _stems(n)]
    stems = np.zeros((len(names), len(columns)))
    stems[tuple(zip(*cells, strict=True))] = 1
    stems /= np.sqrt(stems.sum(axis=1, keepdims=True))
    return np.asarray((stems @ stems.T) ** 3)


@lru_cache(maxsize=10_000)
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, (without_seniority(name) or name).split() or [name]))
