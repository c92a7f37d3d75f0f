"""Puts candidates in order so that one lab cannot fill a list. RelExplorer left this as future work."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush, heapreplace
from typing import NamedTuple

from core.arrays import Rows, Vector, cells, strongest
from core.rank.colleagues import are_colleagues
from core.rank.people.asker import Asker

WINDOW, MOST_FROM_A_LAB = 5, 3  # among any five in a row
LOOK_AHEAD = 100  # if this many of the best are colleagues, they are the community and not one lab in it
DEEPEST_CUT = 0.8  # what each associate higher in the list takes from a score, with variety at 100


class Pick(NamedTuple):
    row: int
    kept: float = 1.0  # the share of its score that is left
    behind: tuple[int, ...] = ()  # the associates above it that cost it the rest


@dataclass(order=True)
class _Waiting:
    negated_score: float
    row: int
    full_score: float
    behind: tuple[int, ...] = ()
    compared: int = 0  # how many of the picks it has been held against


class Lineup:
    """Yields the candidates best first, each with a score no higher than the last."""

    def __init__(self, asker: Asker, scores: Vector, rows: Rows | None = None) -> None:
        """`rows` says whose the scores are, if they are not one for each row of the index."""
        self._index, self._cut = asker.index, DEEPEST_CUT * asker.query.steering.variety / 100
        self._by_employer = self._capped = not asker.query.filters.affiliation
        self._unread = _descending(scores, rows)
        self._heap: list[_Waiting] = []
        self._picked: list[int] = []
        self._coauthors: dict[int, frozenset[int]] = {}
        self._read_one()

    def __iter__(self) -> Iterator[Pick]:
        ceiling = float("inf")
        while best := self._best_allowed():
            ceiling = min(ceiling, -best.negated_score)
            self._picked.append(best.row)
            yield Pick(best.row, ceiling / best.full_score, best.behind)

    def _best_allowed(self) -> _Waiting | None:
        passed_over: list[_Waiting] = []
        while (best := self._best()) and self._capped and (crowd := self._crowd(best.row)):
            best.behind = best.behind if self._cut else crowd
            passed_over.append(best)
            if len(passed_over) == LOOK_AHEAD:
                best = None
                break
        for waiting in passed_over:
            heappush(self._heap, waiting)
        if best is None and passed_over:
            self._capped = False
            return self._best()
        return best

    def _best(self) -> _Waiting | None:
        """Scores only fall, so only the top of the heap is ever brought up to date."""
        while self._heap:
            top = self._heap[0]
            if top is self._weakest:
                self._read_one()
            if not self._cut or top.compared == len(self._picked):
                return heappop(self._heap)
            top.behind += tuple(row for row in self._picked[top.compared :] if self._associated(row, top.row))
            top.compared = len(self._picked)
            top.negated_score = -top.full_score * (1 - self._cut) ** len(top.behind)
            heapreplace(self._heap, top)
        return None

    def _read_one(self) -> None:
        self._weakest = next(self._unread, None)
        if self._weakest:
            heappush(self._heap, self._weakest)

    def _crowd(self, row: int) -> tuple[int, ...]:
        """The labmates just above, if there are too many of them already."""
        mates = [other for other in self._picked[1 - WINDOW :] if self._in_one_lab(other, row)]
        return tuple(mates) if len(mates) >= MOST_FROM_A_LAB else ()

    def _in_one_lab(self, first: int, second: int) -> bool:
        """Where an affiliation is missing, writing together is the only sign of it."""
        one, other = self._index.people[first], self._index.people[second]
        if one and other and one.affiliation and other.affiliation:
            return are_colleagues(one.affiliation, other.affiliation)
        return self._write_together(first, second)

    def _associated(self, first: int, second: int) -> bool:
        if self._write_together(first, second) or (self._by_employer and self._in_one_lab(first, second)):
            return True
        # Where nobody has papers, a list is otherwise five people with the asker's own job title.
        one, other = self._index.people[first], self._index.people[second]
        return bool(one and other and one.title and one.title.casefold() == other.title.casefold())

    def _write_together(self, picked: int, other: int) -> bool:
        if picked not in self._coauthors:
            self._coauthors[picked] = frozenset(cells(self._index.corpus.ties, picked)[0].tolist())
        return other in self._coauthors[picked]


def _descending(scores: Vector, rows: Rows | None) -> Iterator[_Waiting]:
    """Sorts only as far as is read."""
    done, size = 0, 64
    while len(places := strongest(scores, size)[done:]):
        whose = places if rows is None else rows[places]
        for row, score in zip(whose.tolist(), scores[places].tolist(), strict=True):
            yield _Waiting(-score, row, score)
        done, size = done + len(places), size * 8
