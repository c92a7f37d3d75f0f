"""The signals as RelExplorer's section 3.2 states them: `--model paper`.

Where the paper is silent: θ is 0.5, the path term is 1 / length (as printed it would reward distance),
paths are found breadth first, and each term is divided by its largest value among the other attendees.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from core.arrays import Mask, Vector, scaled, spread
from core.corpus import PAPER, Work
from core.index import Index
from core.query import SIGNALS, Query, Signal, Suggestion
from core.rank.people.asker import Asker
from core.rank.people.ranking import Ranking, rank
from core.rank.people.signals import in_common

THETA = 0.5
BATCH = 64  # askers: the bits of a number


class RelExplorer:
    def __init__(self, index: Index, works: Iterable[Work]) -> None:
        texts: list[list[str]] = [[] for _ in index.people]
        for work in works:
            for author in work.authors if work.kind == PAPER else ():
                texts[index.rows[author]].append(f"{work.title}. {work.body}")
        self._index, self._texts = index, texts
        attendees = np.flatnonzero(index.attending)
        spots = (np.ones(len(attendees), np.float32), (attendees, np.arange(len(attendees))))
        placed = sparse.csr_array(spots, shape=(len(index.people), len(attendees)))

        self._vectorizer: TfidfVectorizer | None = TfidfVectorizer(
            ngram_range=(1, 2), max_df=0.5, min_df=0.01
        )
        try:
            words = self._vectorizer.fit_transform(" ".join(texts[row]) for row in attendees.tolist())
            self._words = sparse.csr_array(placed @ words)
            self._users = self._words.T.tocsr()
        except ValueError:  # no term is left between the paper's two bounds
            self._vectorizer = None

        graph = index.corpus.ties.copy()
        graph.resize((len(index.people),) * 2)
        links = index.connections.counts.tocoo()
        ends = (links.row, np.array(index.connections.features, np.intp)[links.col])
        self._graph = (graph + sparse.csr_array((links.data, ends), shape=graph.shape)).sign()
        near = sparse.csr_array(placed @ placed.T @ self._graph)
        self._reached_by = (near + near @ self._graph).sign().T.tocsr()

    def suggestions(self, queries: Sequence[Query]) -> Iterator[tuple[Suggestion, ...]]:
        for start in range(0, len(queries), BATCH):
            batch = queries[start : start + BATCH]
            for query, nearness in zip(batch, self._nearness(batch), strict=True):
                yield self._rank(query, nearness).suggestions

    def _rank(self, query: Query, nearness: Vector) -> Ranking:
        """With the three sliders equal, as the paper starts."""
        equal = replace(query.steering, sliders=dict.fromkeys(SIGNALS, 50))
        return rank(self._index, replace(query, steering=equal), partial(self._signals, nearness))

    def _signals(self, nearness: Vector, asker: Asker, candidates: Mask) -> dict[Signal, Vector]:
        others = asker.index.attending & asker.nameable
        nearness, common = scaled(nearness * others), scaled(self._common(asker) * others)
        return {
            "academic": scaled(self._cosine(asker) * others) * candidates,
            "social": ((1 - THETA) * nearness + THETA * common) * candidates,
            "interest": scaled(in_common(asker) * others) * candidates,
        }

    def _cosine(self, asker: Asker) -> Vector:
        if self._vectorizer is None or asker.row is None:
            return np.zeros(len(self._texts))
        own = self._words[[asker.row]]
        if not own.nnz:
            own = self._vectorizer.transform([" ".join(self._texts[asker.row])])
        return spread(self._users, own.indices, own.data)

    def _nearness(self, queries: Sequence[Query]) -> Vector:
        """Askers × people: 1 / the length of the shortest path to each attendee.

        Each asker is one bit of a number, so a single pass over the ties takes every search a step further.
        """
        index, graph = self._index, self._graph
        bits = np.uint64(1) << np.arange(len(queries), dtype=np.uint64)
        front = np.zeros(len(index.people), np.uint64)
        for bit, query in zip(bits, queries, strict=True):
            front[Asker(index, query).circle] |= bit
        tied = np.flatnonzero(np.diff(graph.indptr))
        nearness = np.zeros((len(queries), len(front)), np.float32)
        seen, length = front.copy(), 1
        while front.any():
            rows = np.flatnonzero(index.attending & (front > 0))
            askers, places = np.nonzero(bits[:, None] & front[rows])
            nearness[askers, rows[places]] = 1 / length
            front[tied] = np.bitwise_or.reduceat(front[graph.indices], graph.indptr[tied])
            front &= ~seen
            seen |= front
            length += 1
        return nearness

    def _common(self, asker: Asker) -> Vector:
        """How many people lie within two hops of both."""
        near = np.flatnonzero(asker.circle)
        around = np.flatnonzero(asker.circle | (spread(self._graph, near, np.ones(len(near))) > 0))
        return spread(self._reached_by, around, np.ones(len(around)))
