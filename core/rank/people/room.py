"""Ranks for many askers at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Rows, Vector
from core.entities.profile import profile_of
from core.index import Index
from core.query import SIGNALS, Query
from core.rank.people.ranking import rank
from core.records import Person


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


def room_parts(index: Index, queries: Sequence[Query], rows: Rows) -> Iterator[Vector]:
    """For each query, the parts of its score for each of these attendees: signals × rows."""
    for query in queries:
        parts = rank(index, query).parts
        yield np.array([parts[s][rows] if s in parts else np.zeros(len(rows)) for s in SIGNALS], np.float32)
