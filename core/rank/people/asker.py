"""A query in the index's own terms: the asker's words, ties and interests as vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Mask, Rows, Vector, cells, summed
from core.corpus import PAPER, WORD_DECAY
from core.entities.resolve import resolve
from core.graph import Surroundings, ties_of
from core.index import Index
from core.query import NEUTRAL_WEIGHT, Query
from core.records import Entity

ACQUAINTANCE_TIE = 0.5  # "I know her" counts as much as a fresh paper by three


@dataclass(frozen=True)
class Asker:
    index: Index
    query: Query

    @cached_property
    def row(self) -> int | None:
        return None if self.query.person is None else self.index.rows.get(self.query.person)

    @cached_property
    def nameable(self) -> Mask:
        mask = self.index.nameable(self.query.unseen)
        if self.row is not None:
            mask[self.row] = False
        return mask

    @cached_property
    def coauthors(self) -> Vector:
        return (
            np.zeros(len(self.index.people), np.float32)
            if self.row is None
            else ties_of(self.index, self.row)
        )

    @cached_property
    def circle(self) -> Mask:
        """Everyone whom the asker knows already."""
        circle = self.coauthors > 0
        circle[self.index.rows_of(self.query.known | self.query.connections)] = True
        return circle

    @cached_property
    def ties(self) -> Vector:
        """The first step of every walk, with the user's weights on people."""
        ties = self.coauthors.copy()
        ties[self.index.rows_of(self.query.known | self.query.connections)] += ACQUAINTANCE_TIE
        return self.weighed(ties)

    @cached_property
    def circle_topics(self) -> Vector:
        """What their circle writes about. Whoever they know, or weigh, moves it by the change in that tie."""
        corpus = self.index.corpus
        weights = self.ties - self.coauthors
        if self.row is not None:
            weights[self.row] = max(self.coauthors.sum(), ACQUAINTANCE_TIE)
        rows = np.flatnonzero(weights[: len(corpus.circle_rows)] != 0)
        return _unit(weights[rows] @ corpus.circles[corpus.circle_rows[rows]])

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.index, np.maximum(self.ties, 1e-6 * self.circle), self.nameable)

    def weighed(self, scores: Vector) -> Vector:
        for key, weight in self.query.steering.person_weights.items():
            if key in self.index.rows:
                scores[self.index.rows[key]] *= weight / NEUTRAL_WEIGHT
        return scores

    @cached_property
    def words(self) -> tuple[Rows, Vector]:
        """The unit TF-IDF vector of the asker's papers, talks and bio."""
        corpus, chosen = self.index.corpus, self.query.steering.paper_weights
        works = np.empty(0, np.int32) if self.row is None else cells(corpus.wrote, self.row)[0]
        weights = WORD_DECAY ** corpus.work_ages[works]
        for key, weight in chosen.items():
            # Squared, as the logarithm over the counts would otherwise flatten the user's wish.
            weights[(corpus.work_keys[works] == key) & (corpus.work_kinds[works] == PAPER)] *= (
                weight / NEUTRAL_WEIGHT
            ) ** 2
        columns, counts = summed(corpus.terms, works[weights > 0], weights[weights > 0])
        return columns, _unit(np.log1p(counts) * corpus.idf[columns])

    @cached_property
    def item_weights(self) -> dict[Entity, float]:
        chosen = self.query.steering.item_weights
        return {
            entity: chosen.get(resolve(entity.kind, entity.text).key, NEUTRAL_WEIGHT) / NEUTRAL_WEIGHT
            for entity in (self.query.imagined if chosen else ())
        }

    @cached_property
    def interests(self) -> dict[str, float]:
        return self.index.interest_bag(self.query.imagined, self.query.bookmarks, self.item_weights)

    @cached_property
    def interest_words(self) -> tuple[Rows, Vector]:
        """The same interests in the corpus's columns, to hold against what others have written."""
        corpus = self.index.corpus
        found = {corpus.vocabulary.column(term): weight for term, weight in self.interests.items()}
        columns = np.array([column for column in found if column is not None], np.int32)
        return columns, _unit(np.array([found[column] for column in columns.tolist()]) * corpus.idf[columns])


def _unit(values: Vector) -> Vector:
    return values / (np.linalg.norm(values) or 1)
