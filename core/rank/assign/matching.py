"""Chooses mutual pairs with a high summed score: a b-matching, on sparse candidates only."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from core.arrays import Mask, Rows, Vector
from core.rank.assign.pairing import Pairing
from core.rank.assign.prices import surpluses

STRANGERS = 24  # candidates drawn at random for each person, as shortlists alone strand people
LIKELY = 4  # times as many pairs as will be made: the first search looks no further
FEW = 30  # people with room: so few are worth a search each, instead of any pair that is free


@dataclass(frozen=True)
class Demand:
    """Everyone gets `count`. Of two groups the larger does, and the `smaller` shares them up to `cap`."""

    count: int
    smaller: Mask | None = None
    cap: int = 0

    def limits(self, size: int) -> Rows:
        return (
            np.full(size, self.count)
            if self.smaller is None
            else np.where(self.smaller, self.cap, self.count)
        )

    def shares(self, size: int) -> Vector:
        """What each would get if pairs could be split."""
        if self.smaller is None:
            return np.full(size, float(min(self.count, size - 1)))
        few = int(self.smaller.sum())
        many = size - few
        pairs = min(many * self.count, few * self.cap, few * many)
        return np.where(self.smaller, pairs / max(few, 1), pairs / max(many, 1))


def match(wishes: sparse.csr_array, allowed: Callable[[int], Mask], demand: Demand) -> Rows:
    """The pairs, one a row. A pair scores the sum of its two wishes.

    `allowed` gives whom a person may be paired with, and must hold both ways. Wishes name only those.
    """
    size = wishes.shape[0]
    shares, limits = demand.shares(size), demand.limits(size)
    first, second, scores = _candidates(wishes, allowed, STRANGERS + 2 * demand.count)
    pairing = Pairing(size, first, second, surpluses(first, second, scores, shares))
    quotas = np.ceil(shares).astype(np.int64)
    likely = min(LIKELY * int(quotas.sum()) // 2, len(scores))
    pairing.take_best(quotas, likely)
    if demand.smaller is None:
        pairing.fill(quotas, likely, patience=2)

    sides = [np.ones(size, bool)] if demand.smaller is None else [demand.smaller, ~demand.smaller]
    for most in (quotas, limits):
        if all((pairing.loads < most)[side].any() for side in sides):
            if np.count_nonzero(pairing.loads < most) > FEW:
                pairing.take_best(most, len(scores))
            pairing.fill(most, len(scores))
    for side in sides:
        pairing.level(side)
    if demand.smaller is None and (limits - pairing.loads).sum() == 1:
        pairing.give_one_more(int(pairing.loads.argmin()))
    return pairing.pairs


def _candidates(
    wishes: sparse.csr_array, allowed: Callable[[int], Mask], strangers: int
) -> tuple[Rows, Rows, Vector]:
    """Each pair that either side wishes for, and a few for each person that neither does."""
    size, chance = wishes.shape[0], np.random.default_rng(0)
    drawn = [np.empty(0, np.int32)]
    for person in range(size):
        others = np.flatnonzero(allowed(person)).astype(np.int32)
        drawn.append(others if len(others) <= strangers else chance.choice(others, strangers, replace=False))
    others = np.concatenate(drawn)
    starts = np.cumsum([len(some) for some in drawn], dtype=np.int32)
    # Not zero, which a sparse sum would drop.
    extra = sparse.csr_array((np.full(len(others), 1e-9, np.float32), others, starts), shape=wishes.shape)
    either = wishes + extra
    pairs = sparse.triu(either + either.T, 1, format="coo")
    return pairs.row, pairs.col, pairs.data
