"""A choice among candidate pairs, and the chains of swaps that complete it and even it out.

A chain makes a pair, breaks one, makes one and so on, so only the people at its two ends change their load.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from core.arrays import Mask, Rows, Vector

PATIENCE = 30  # searches in a row that may find nothing


class Pairing:
    def __init__(self, size: int, first: Rows, second: Rows, surpluses: Vector) -> None:
        order = np.argsort(-surpluses, kind="stable")
        self.size, self.first, self.second = size, first[order], second[order]
        self.loads: Rows = np.zeros(size, np.int64)
        self._surpluses = surpluses[order]
        self._taken = np.zeros(len(order), bool)
        self._chance = np.random.default_rng(0)
        ends = (np.minimum(self.first, self.second), np.maximum(self.first, self.second))
        self._places = sparse.csr_array((np.arange(len(order), dtype=np.int32), ends), shape=(size, size))

    @property
    def pairs(self) -> Rows:
        return np.column_stack([self.first[self._taken], self.second[self._taken]])

    def take_best(self, quotas: Rows, among: int) -> None:
        """Of the best so many pairs, take each in turn if both people still have room."""
        free = quotas > self.loads
        places = np.flatnonzero(free[self.first[:among]] & free[self.second[:among]] & ~self._taken[:among])
        room = (quotas - self.loads).tolist()
        for place, one, other in np.column_stack([places, self.first[places], self.second[places]]).tolist():
            if room[one] > 0 and room[other] > 0:
                self._taken[place] = True
                room[one] -= 1
                room[other] -= 1
        self.loads = quotas - np.array(room, np.int64)

    def fill(self, quotas: Rows, among: int, patience: int = PATIENCE) -> None:
        """Join people who still have room, by the chains that give up least."""
        idle = 0
        while idle < patience and (room := np.maximum(quotas - self.loads, 0)).sum() > 1:
            # A search from everyone would only find each person's way back to themselves.
            slots = self._chance.permutation(np.repeat(np.arange(self.size), room))
            starts, ends = np.array_split(slots, 2)
            made = False
            for chain in self._chains(starts, ends + self.size, among, idle):
                one, other = chain[0], chain[-1] - self.size
                if min(quotas[end] - self.loads[end] for end in (one, other)) > (one == other):
                    made |= self._follow(chain)
            idle = 0 if made else idle + 1

    def give_one_more(self, person: int) -> None:
        """With an odd number of places, somebody takes an extra pair so that this person is not short."""
        others = np.delete(np.arange(self.size), person) + self.size
        for idle in range(PATIENCE):
            if any(map(self._follow, self._chains(np.array([person]), others, len(self._taken), idle))):
                return

    def level(self, side: Mask) -> None:
        """Move pairs from those of one side who have many to those who have at least two fewer."""
        for low in range(int(self.loads[side].max(initial=0)) - 1):
            idle = 0
            while idle < PATIENCE:
                poor, rich = (np.flatnonzero(side & m) for m in (self.loads <= low, self.loads > low + 1))
                chains = self._chains(poor, rich, len(self._taken), idle)
                if not chains:
                    break
                moved = [self._follow(c) for c in chains if self.loads[c[0]] <= low < self.loads[c[-1]] - 1]
                idle = 0 if any(moved) else idle + 1

    def _chains(self, starts: Rows, ends: Rows, among: int, idle: int) -> list[list[int]]:
        """The cheapest chain to each end, cheapest first.

        Node `p` is a person about to gain a pair, and node `size + p` one who has just gained one.
        """
        if not len(starts) or not len(ends):
            return []
        places = np.concatenate([np.arange(among), among + np.flatnonzero(self._taken[among:])])
        taken, one, other = self._taken[places], self.first[places], self.second[places]
        costs = np.maximum(np.where(taken, 1, -1) * self._surpluses[places], 0) + 1e-4
        if idle:  # the cheapest chain may use a pair twice, so ever more chance is let in
            costs += 2.0 ** (idle - 14) * self._chance.exponential(size=len(costs)) ** 3
        leaves, reaches = self.size * taken, self.size * ~taken
        arcs = (
            np.concatenate([one + leaves, other + leaves]),
            np.concatenate([other + reaches, one + reaches]),
        )
        graph = sparse.csr_array((np.tile(costs, 2), arcs), shape=(2 * self.size,) * 2)
        distances, before, _ = dijkstra(graph, indices=starts, min_only=True, return_predecessors=True)
        ends = np.unique(ends[np.isfinite(distances[ends])])
        chains, previous = [], before.tolist()
        for end in ends[np.argsort(distances[ends], kind="stable")].tolist():
            chain = [end]
            while previous[chain[-1]] >= 0:
                chain.append(previous[chain[-1]])
            chains.append(chain[::-1])
        return chains

    def _follow(self, chain: list[int]) -> bool:
        """False, and no change, if the chain crosses itself or an earlier one has used its pairs."""
        people = [node % self.size for node in chain]
        places = [int(self._places[min(ends), max(ends)]) for ends in pairwise(people)]
        if len(set(places)) < len(places) or self._taken[places[::2]].any():
            return False
        if not self._taken[places[1::2]].all():
            return False
        self._taken[places] ^= True
        self.loads[people[0]] += 1
        self.loads[people[-1]] += 1 if len(places) % 2 else -1
        return True
