"""The default Academic, Social and Interest signals. Each gives every person a score from 0 to 1."""

from typing import NamedTuple

import numpy as np

from core.arrays import Mask, Rows, Vector, cells, fitted, scaled, spread
from core.bags import Bags
from core.graph import step
from core.query import Signal
from core.rank.people.asker import Asker

STEP_WEIGHTS = (1.0, 1.5, 1.0)  # of walks that are two, three and four steps long
FAME_DISCOUNT = 0.2  # every walk drifts to the best connected, whom the asker would meet anyway
LEAST_LIKENESS = 0.05  # a tie still counts between two circles that share no topic


class Reach(NamedTuple):
    """The costly sums, for some rows of the index. `room.py` makes them for many askers at once."""

    rows: Rows | slice
    cosines: Vector  # of the asker's words with each person's
    interest_cosines: Vector
    arrivals: Vector  # of the walks from the asker's ties, by STEP_WEIGHTS
    circle_cosines: Vector  # of what the asker's circle writes about with each row of `Corpus.circles`


def signals(asker: Asker, candidates: Mask) -> dict[Signal, Vector]:
    index = asker.index
    cosines, interest_cosines = (
        fitted(spread(index.corpus.users, *words), len(index.people))
        for words in (asker.words, asker.interest_words)
    )
    mass, arrivals = asker.ties, np.zeros_like(asker.ties)
    for weight in STEP_WEIGHTS:
        mass = step(index, mass, private=True)
        arrivals += weight * mass
    reach = Reach(
        slice(None), cosines, interest_cosines, arrivals, index.corpus.circles @ asker.circle_topics
    )
    return signals_within(reach, asker, candidates)


def signals_within(reach: Reach, asker: Asker, candidates: Mask) -> dict[Signal, Vector]:
    """Each is scaled to its best candidate, so that the sliders compare like with like."""
    return {
        "academic": scaled(academic(reach) * candidates),
        "social": scaled(social(reach, asker, candidates)),
        "interest": scaled(interest(reach, asker, candidates)),
    }


def academic(reach: Reach) -> Vector:
    """The root of the cosine of TF-IDF vectors. Unlike the paper it keeps rare terms and favours new work."""
    return np.sqrt(reach.cosines)


def social(reach: Reach, asker: Asker, candidates: Mask) -> Vector:
    """The geometric mean of how near someone is, and how alike their circle's titles are to the asker's.

    Nearness is the root of the chance that a short walk over recent, close ties ends at them. It replaces the
    paper's path length and common neighbours, and stands alone where either circle has no titles. Here and in
    Academic, the root keeps one outstanding candidate from flattening all the others.
    """
    index, places = asker.index, np.flatnonzero(candidates)
    rows = places if isinstance(reach.rows, slice) else reach.rows[places]
    near = scaled(np.sqrt(reach.arrivals[places] * index.degrees[rows] ** -FAME_DISCOUNT))
    if asker.circle_topics.any():
        theirs = fitted(index.corpus.circle_rows, len(index.people))[rows]
        alike = np.maximum(reach.circle_cosines[theirs], 0) + LEAST_LIKENESS
        near = np.sqrt(near * np.where(theirs > 0, alike, near))
    scores = np.zeros(len(candidates), np.float32)
    scores[places] = near
    return scores


def interest(reach: Reach, asker: Asker, candidates: Mask) -> Vector:
    """The paper's count of things in common, plus the asker's interests against others' cards and work."""
    index, query = asker.index, asker.query
    total = np.zeros(len(candidates), np.float32)
    if query.bookmarks or query.connections or query.followed:
        common = in_common(asker)
        # Most communities have co-authors but no connections.
        for row in index.rows_of(query.followed).tolist():
            common[cells(index.corpus.ties, row)[0]] += 1
        total += scaled(common[reach.rows] * candidates)
    if asker.interests:
        known = index.interests.columns
        terms = [term for term in asker.interests if term in known]
        columns = np.array([known[term] for term in terms], np.intp)
        weights = np.array([asker.interests[term] for term in terms]) * index.interest_idf[columns] ** 2
        stated = spread(index.interests.holders, columns, weights)[reach.rows]
        total += scaled(stated / np.maximum(index.interest_lengths[reach.rows], 1e-9) * candidates)
        total += scaled(reach.interest_cosines * candidates)
    return total


def in_common(asker: Asker) -> Vector:
    """RelExplorer's Interest: bookmarks in common + connections in common. A follow is a connection."""
    index, query = asker.index, asker.query
    linked = index.rows_of(query.connections | query.followed).tolist()
    return _shared(index.bookmarks, sorted(query.bookmarks)) + _shared(index.connections, linked)


def _shared(bags: Bags[int], features: list[int]) -> Vector:
    columns = np.array([bags.columns[feature] for feature in features if feature in bags.columns], np.intp)
    return np.bincount(bags.holders[columns].indices, minlength=bags.counts.shape[0]).astype(np.float32)
