"""The default Academic, Social and Interest signals. Each gives every person a score from 0 to 1."""

import numpy as np

from core.arrays import Mask, Vector, cells, fitted, scaled, spread
from core.bags import Bags
from core.graph import step
from core.query import Signal
from core.rank.people.asker import Asker

STEP_WEIGHTS = (1.0, 1.5, 1.0)  # of walks that are two, three and four steps long
FAME_DISCOUNT = 0.2  # every walk drifts to the best connected, whom the asker would meet anyway


def signals(asker: Asker, candidates: Mask) -> dict[Signal, Vector]:
    """Each is scaled to its best candidate, so that the sliders compare like with like."""
    return {
        "academic": scaled(academic(asker) * candidates),
        "social": scaled(social(asker) * candidates),
        "interest": scaled(interest(asker, candidates)),
    }


def academic(asker: Asker) -> Vector:
    """The root of the cosine of TF-IDF vectors. Unlike the paper it keeps rare terms, and favours recent work."""
    return np.sqrt(fitted(spread(asker.index.corpus.users, *asker.words), len(asker.index.people)))


def social(asker: Asker) -> Vector:
    """The root of the chance that a short walk over recent, close ties ends at someone.

    It replaces the paper's path length and common neighbours. Here and in Academic, the root keeps one
    outstanding candidate from flattening all the others.
    """
    mass, arrivals = asker.ties, np.zeros_like(asker.ties)
    for weight in STEP_WEIGHTS:
        mass = step(asker.index, mass, private=True)
        arrivals += weight * mass
    return np.sqrt(arrivals * asker.index.degrees**-FAME_DISCOUNT)


def interest(asker: Asker, candidates: Mask) -> Vector:
    """The paper's count of things in common, plus the asker's interests against others' interests and work."""
    index, size = asker.index, len(asker.index.people)
    total = np.zeros(size, np.float32)
    query = asker.query
    if query.bookmarks or query.connections or query.followed:
        common = in_common(asker)
        for row in index.rows_of(query.followed).tolist():
            common[cells(index.corpus.ties, row)[0]] += (
                1  # most communities have co-authors but no connections
            )
        total += scaled(common * candidates)
    if asker.interests:
        known = index.interests.columns
        terms = [term for term in asker.interests if term in known]
        columns = np.array([known[term] for term in terms], np.intp)
        weights = np.array([asker.interests[term] for term in terms]) * index.interest_idf[columns] ** 2
        stated = spread(index.interests.holders, columns, weights) / np.maximum(index.interest_lengths, 1e-9)
        total += scaled(stated * candidates)
        total += scaled(fitted(spread(index.corpus.users, *asker.interest_words), size) * candidates)
    return total


def in_common(asker: Asker) -> Vector:
    """RelExplorer's Interest: bookmarks in common + connections in common. A follow counts as a connection."""
    index, query = asker.index, asker.query
    linked = index.rows_of(query.connections | query.followed).tolist()
    return _shared(index.bookmarks, sorted(query.bookmarks)) + _shared(index.connections, linked)


def _shared(bags: Bags[int], features: list[int]) -> Vector:
    columns = np.array([bags.columns[feature] for feature in features if feature in bags.columns], np.intp)
    return np.bincount(bags.holders[columns].indices, minlength=bags.counts.shape[0]).astype(np.float32)
