"""Ranks for many askers at once. The scores are those of `rank`; only the costly sums are shared."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from core.arrays import Rows, Vector
from core.entities.profile import profile_of
from core.graph import transitions
from core.index import Index
from core.query import SIGNALS, Query, Suggestion
from core.rank.people.asker import Asker
from core.rank.people.ranking import candidates_for, mixed, suggestion_of
from core.rank.people.signals import STEP_WEIGHTS, Reach, signals_within
from core.rank.people.variety import Lineup
from core.records import Person

BATCH = 64  # askers
COMMON = 0.05  # a term that this share of attendees use is multiplied faster as a dense row


def card_query(index: Index, person: Person, blocked: frozenset[int] = frozenset()) -> Query:
    """What the community holds on someone, with the default weights and nothing that they told Kith alone."""
    row = index.rows[person.key]
    return Query(
        person=person.key,
        profile=profile_of(person),
        bookmarks=frozenset(index.bookmarks.row(row)),
        connections=frozenset(index.keys[list(index.connections.row(row))].tolist()),
        unseen=index.hidden | blocked if blocked else index.hidden,
    )


class Room:
    """The attendees. It takes a tenth of a second to set up, and ranks by no topic or affiliation."""

    def __init__(self, index: Index) -> None:
        self.index, self.rows = index, np.flatnonzero(index.attending)
        users = index.corpus.users.copy()
        users.resize(users.shape[0], len(index.people))
        users = users[:, self.rows]
        self._users, self._common = users, np.diff(users.indptr) > COMMON * len(self.rows)
        self._dense = users[np.flatnonzero(self._common)].toarray()
        self._step = transitions(index)
        self._last_step = self._step[:, self.rows]

    def suggestions(self, queries: Sequence[Query]) -> Iterator[tuple[Suggestion, ...]]:
        for query, parts in zip(queries, self.parts(queries), strict=True):
            picks = list(islice(Lineup(Asker(self.index, query), parts.sum(axis=0), self.rows), query.count))
            theirs = parts.T[np.searchsorted(self.rows, [pick.row for pick in picks])].tolist()
            yield tuple(suggestion_of(self.index, *each) for each in zip(picks, theirs, strict=True))

    def parts(self, queries: Sequence[Query]) -> Iterator[Vector]:
        """For each query, what each signal adds to each attendee's score: signals × `rows`."""
        nothing = np.zeros(len(self.rows), np.float32)
        for start in range(0, len(queries), BATCH):
            askers = [Asker(self.index, query) for query in queries[start : start + BATCH]]
            cosines = self._cosines([asker.words for asker in askers])
            interest_cosines = self._cosines([asker.interest_words for asker in askers])
            arrivals = self._arrivals(askers)
            alike = np.array([asker.circle_topics for asker in askers]) @ self.index.corpus.circles.T
            for asker, *sums in zip(askers, cosines, interest_cosines, arrivals, alike, strict=True):
                candidates = candidates_for(asker, None)[self.rows]
                scores = signals_within(Reach(self.rows, *sums), asker, candidates)
                *_, parts = mixed(asker, scores, candidates, self.rows)
                yield np.array([parts.get(signal, nothing) for signal in SIGNALS], np.float32)

    def _cosines(self, words: Sequence[tuple[Rows, Vector]]) -> Vector:
        theirs = _stacked(words, len(self._common))
        common = theirs[:, self._common]
        theirs.data[self._common[theirs.indices]] = 0
        theirs.eliminate_zeros()
        cosines: Vector = (theirs @ self._users).toarray()
        return cosines + common.toarray() @ self._dense if common.nnz else cosines

    def _arrivals(self, askers: Sequence[Asker]) -> Vector:
        """The walks of every length share their last two steps, by Horner's rule. Only those are dense."""
        tied = [np.flatnonzero(asker.ties > 0) for asker in askers]
        ties = [(rows, asker.ties[rows]) for rows, asker in zip(tied, askers, strict=True)]
        start = _stacked(ties, len(self.index.people))
        shortest, *longer = STEP_WEIGHTS
        mass = longer.pop() * start
        for weight in reversed(longer):
            mass = mass @ self._step + weight * start
        reached = np.flatnonzero(np.bincount(mass.indices))
        further = self._step[reached].T @ mass[:, reached].T.toarray(order="C")
        return np.asarray((self._last_step.T @ further).T + shortest * (start @ self._last_step).toarray())


def _stacked(vectors: Sequence[tuple[Rows, Vector]], width: int) -> sparse.csr_array:
    columns, values = (np.concatenate(each) for each in zip(*vectors, strict=True))
    starts = np.cumsum([0, *(len(some) for some, _ in vectors)], dtype=np.int32)
    return sparse.csr_array(
        (values.astype(np.float32), columns.astype(np.int32), starts), (len(vectors), width)
    )
