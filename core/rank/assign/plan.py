"""From each person's own ranking to one plan for the room."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from core.arrays import Mask, Rows, Vector, cells, strongest
from core.index import Index
from core.query import Query, Suggestion
from core.rank.assign.matching import Demand, match
from core.rank.colleagues import Colleagues
from core.rank.people.ranking import suggestion
from core.rank.people.room import Room
from core.records import Person
from core.text import name_words

WISHES = 400  # kept of each person's ranking
ALL_WISHES = 5_000_000  # and of all together, which bounds the memory that a huge room takes


@dataclass(frozen=True, slots=True)
class Seat:
    person: Person
    query: Query


@dataclass(frozen=True)
class Plan:
    lists: Mapping[int, tuple[Suggestion, ...]]  # by person key: best first, as that person scores them
    short: Mapping[int, int]  # who has fewer than their due, and with how many they could be paired at all
    plain: Sequence[int]  # how many people would be in 0, 1, 2… lists if each just got their own top few
    planned: Sequence[int]  # and how many are


class Rules:
    """Who may be paired. Whatever rules a pair out for one of the two does so for both."""

    def __init__(
        self,
        index: Index,
        seats: Sequence[Seat],
        apart: Iterable[tuple[int, int]] = (),
        smaller: Mask | None = None,
        *,
        colleagues: bool = False,
    ) -> None:
        """`apart` holds further pairs of person keys to rule out. `colleagues` lets those be paired."""
        size, places = len(seats), {seat.person.key: place for place, seat in enumerate(seats)}
        self.rows = np.array([index.rows[key] for key in places], np.intp)
        pairs = list(apart)
        for key, row, seat in zip(places, self.rows.tolist(), seats, strict=True):
            coauthors = index.keys[cells(index.corpus.ties, row)[0]].tolist()
            pairs += [
                (key, other) for other in (*coauthors, *_unwanted(index, seat.query)) if other in places
            ]
        ends = np.array([(places[a], places[b]) for a, b in pairs if a in places and b in places], np.int32)
        one_way = sparse.csr_array((np.ones(len(ends), bool), tuple(ends.reshape(-1, 2).T)), (size, size))
        self._apart, self._smaller = one_way + one_way.T, smaller
        self._colleagues = Colleagues(["" if colleagues else seat.person.affiliation for seat in seats])
        # Whoever registered twice, with two addresses, would be their own best match.
        spelled = [" ".join(sorted(name_words(seat.person.name))) or seat.person.id for seat in seats]
        self._names = np.unique(spelled, return_inverse=True)[1]

    def allowed(self, place: int) -> Mask:
        sides = self._smaller
        mask: Mask = np.ones(len(self.rows), bool) if sides is None else sides != sides[place]
        mask &= self._names != self._names[place]
        for others in (cells(self._apart, place)[0], *self._colleagues.of(place)):
            mask[others] = False
        return mask


def _unwanted(index: Index, query: Query) -> Iterable[int]:
    yield from query.known | query.connections
    yield from () if query.unseen is index.hidden else query.unseen - index.hidden
    yield from (key for kind, key in query.dismissed if kind == "person")
    yield from (key for key, weight in query.steering.person_weights.items() if weight == 0)


def make_plan(
    index: Index, seats: Sequence[Seat], rules: Rules, demand: Demand, tick: Callable[[], None] = lambda: None
) -> Plan:
    """`tick` is called once for each seat, as it is scored."""
    if not seats:
        return Plan({}, {}, (), ())
    size, limits = len(seats), demand.limits(len(seats))
    shares, kept = demand.shares(size), min(WISHES, ALL_WISHES // size)
    room = Room(index)
    columns = np.searchsorted(room.rows, rules.rows)

    def score(places: Iterable[int]) -> Iterator[Vector]:
        return (parts.take(columns, axis=1) for parts in room.parts([seats[place].query for place in places]))

    shortlists: list[tuple[Rows, Vector]] = []
    gains, plain = [], np.zeros(size, np.int64)
    for place, parts in enumerate(score(range(size))):
        allowed = rules.allowed(place)
        total = parts.sum(axis=0) * allowed
        best = strongest(total, kept)
        shortlists.append((best.astype(np.int32), parts[:, best]))
        # Whoever is not on the shortlist counts as an average one of the rest.
        rest = (total.sum() - total[best].sum()) / max(allowed.sum() - len(best), 1)
        gains.append(np.maximum(total[best] - rest, 0).astype(np.float32))
        plain[best[: round(shares[place])]] += 1
        tick()
    starts = np.cumsum([0, *map(len, gains)], dtype=np.int32)
    wished = np.concatenate([best for best, _ in shortlists])
    wishes = sparse.csr_array((np.concatenate(gains), wished, starts), shape=(size, size))

    partners: list[list[int]] = [[] for _ in seats]
    for one, other in match(wishes, rules.allowed, demand).tolist():
        partners[one].append(other)
        partners[other].append(one)
    loads = np.array([len(theirs) for theirs in partners])
    due = limits if demand.smaller is None else np.where(demand.smaller, 1, limits)
    return Plan(
        _lists(seats, partners, shortlists, kept, score),
        {seats[p].person.key: int(rules.allowed(p).sum()) for p in np.flatnonzero(loads < due).tolist()},
        np.bincount(plain).tolist(),
        np.bincount(loads).tolist(),
    )


def _lists(
    seats: Sequence[Seat],
    partners: Sequence[Sequence[int]],
    shortlists: Sequence[tuple[Rows, Vector]],
    kept: int,
    score: Callable[[Iterable[int]], Iterator[Vector]],
) -> dict[int, tuple[Suggestion, ...]]:
    """Someone with a partner from beyond their shortlist is scored again, unless the rest score nothing."""
    found, again = [], []
    for place, (best, parts) in enumerate(shortlists):
        chosen = best[:, None] == np.array(partners[place], np.int32)
        found.append(parts @ chosen)
        if chosen.sum() < len(partners[place]) and len(best) == kept:
            again.append(place)
    for place, parts in zip(again, score(again), strict=True):
        found[place] = parts[:, partners[place]]
    lists = {}
    for seat, theirs, parts in zip(seats, partners, found, strict=True):
        others = map(suggestion, (seats[other].person for other in theirs), parts.T.tolist())
        lists[seat.person.key] = tuple(sorted(others, key=lambda other: (-other.score, other.subject.key)))
    return lists
