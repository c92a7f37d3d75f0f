"""Companies, judged by everyone who worked or studied there.

Two things speak for one: that its people are like the asker, and that careers lead to them from where the
asker has been. The second is a random walk from a place to one of its people, to one of their places, and so
on. A few steps cover a region or a trade, which no profile states but which says much about an employer.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.arrays import Rows, cells, spread
from core.entities.resolve import ORGANISATIONS
from core.rank.careers.items import Items
from core.rank.careers.network import Network, target_key
from core.rank.careers.similarity import Likeness, Vector, ratio
from core.records import Kind

STEPS = 4
# The score is holders^SIZE × (its people's lift in likeness)^ALIKE × (their lift in the walk)^NEAR.
SIZE, ALIKE, NEAR = 0.85, 1.9, 0.9
ALIKE_PRIOR, NEAR_PRIOR = 5, 3  # each lift is shrunk by this many average people


class Places:
    """The employers and schools of the people who count."""

    def __init__(self, network: Network, counted: NDArray[np.bool_], pull: Vector) -> None:
        self.bags, self.companies, self.pull = network.places, network.company_places, pull
        self.columns = network.targets[Kind.COMPANY].held.columns
        self.people = int(counted.sum())
        self.sizes: Vector = self.bags.holders @ counted.astype(float)
        self._from_place = ratio(np.ones(len(self.sizes)), self.sizes)
        self._from_person = ratio(counted.astype(float), np.diff(self.bags.counts.indptr))

    def walk(self, start: Vector) -> Vector:
        """From weights on places, how much arrives at each place's people."""
        arrived = self.bags.counts @ (start * self._from_place)
        for _ in range(STEPS - 1):
            arrived = self.bags.counts @ (
                self.bags.holders @ (arrived * self._from_person) * self._from_place
            )
        return np.asarray(arrived * self.pull)

    def walk_back(self, people: Rows) -> Vector:
        """How much a unit of weight on each place would bring to these people."""
        brought = spread(self.bags.counts, people, self.pull[people]) * self._from_place
        for _ in range(STEPS - 1):
            brought = self.bags.holders @ (self.bags.counts @ brought * self._from_person) * self._from_place
        return np.asarray(brought)

    def among_their_people(self, values: Vector) -> Vector:
        """For each company, the sum of its people's values, counted in average people."""
        return np.asarray((self.bags.holders @ values)[self.companies] * self.people / (values.sum() or 1))


class Routes:
    """From one profile to every company."""

    def __init__(self, places: Places, items: Items, likeness: Likeness) -> None:
        self._places, self._items, self._likeness = places, items, likeness
        keys = {
            row: target_key(Kind.COMPANY, i.label) for row, i in enumerate(items) if i.kind in ORGANISATIONS
        }
        self._starts = {row: places.bags.columns[k] for row, k in keys.items() if k in places.bags.columns}

    def scores(self, holders: Vector) -> Vector:
        sizes = self._places.sizes[self._places.companies]
        score = holders**SIZE * ((self._alike + ALIKE_PRIOR) / (sizes + ALIKE_PRIOR)) ** ALIKE
        if self._near.any():
            score *= ((self._near + NEAR_PRIOR) / (sizes + NEAR_PRIOR)) ** NEAR
        return np.asarray(score)

    def parts(self, key: int) -> tuple[Vector, Vector]:
        """Each item's part in what likeness, and what the walk, added to the logarithm of its score."""
        company = self._places.columns[key]
        members = cells(self._places.bags.holders, self._places.companies[company])[0]
        alike, near = self._likeness.by_item(members), np.zeros(len(self._items))
        if self._near[company]:
            brought = self._places.walk_back(members)
            near[list(self._starts)] = [
                brought[at] * self._items[row].pull for row, at in self._starts.items()
            ]
        return (
            alike / (alike.sum() or 1) * ALIKE * np.log1p(self._alike[company] / ALIKE_PRIOR),
            near / (near.sum() or 1) * NEAR * np.log1p(self._near[company] / NEAR_PRIOR),
        )

    @cached_property
    def _alike(self) -> Vector:
        return self._places.among_their_people(self._likeness.people)

    @cached_property
    def _near(self) -> Vector:
        start = np.zeros(len(self._places.sizes))
        for row, at in self._starts.items():
            start[at] += self._items[row].pull
        near = self._places.among_their_people(self._places.walk(start))
        # Where each person has one employer the walk never leaves the asker's own, and so says nothing.
        return np.where(start[self._places.companies] > 0, 0, near)
