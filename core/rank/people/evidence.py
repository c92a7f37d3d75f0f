"""The facts behind a suggestion. They come from cards, published work and the asker's own data only."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Rows, Vector, cells, strongest
from core.corpus import BIO, PAPER, TALK
from core.entities.resolve import resolve
from core.graph import LONGEST_PATH, worth_asking
from core.index import INTEREST_WEIGHTS, Index
from core.query import Query
from core.rank.people.asker import Asker
from core.rank.topics import Topic
from core.records import Entity, Kind, Person
from core.words.terms import stem

FILLER_BELOW = 0.03  # of the best phrase's worth
LONE_TOPIC = 0.8
_TITLE_FILLER = frozenset(
    {"approach", "case", "effect", "impact", "lesson", "limit", "method", "model", "role", "study", "survey"}
)

Phrases = list[tuple[str, float]]


class Joint(NamedTuple):
    papers: int
    talks: int


def joint(index: Index, first: int | None, second: int) -> Joint:
    """What two rows have made together."""
    if first is None:
        return Joint(0, 0)
    kinds = index.corpus.work_kinds[index.corpus.joint_works(first, second)]
    return Joint(int((kinds == PAPER).sum()), int((kinds == TALK).sum()))


def phrases(index: Index, columns: Rows, weights: Vector, count: int, *, topics: bool = False) -> Phrases:
    """The terms worth saying aloud: those that people put in titles, phrases before their own words.

    With `topics`, a lone word must be able to follow "works on": "summarization" can, and "way" cannot.
    """
    corpus = index.corpus
    is_phrase = columns >= len(corpus.vocabulary.spellings)
    worth = weights * corpus.topical[columns] * np.where(is_phrase, 4, 1)
    if topics:
        worth *= is_phrase | (corpus.topical[columns] >= LONE_TOPIC)
    found: Phrases = []
    used: set[str] = set()
    worth[worth < FILLER_BELOW * worth.max(initial=0)] = 0
    for place in strongest(worth, 4 * count).tolist():
        phrase = corpus.vocabulary.spell(int(columns[place]))
        if (
            len(phrase) > 1
            and stem(phrase) not in _TITLE_FILLER
            and used.isdisjoint(phrase.split())
            and len(found) < count
        ):
            found.append((phrase, float(worth[place])))
            used.update(phrase.split())
    return found


def _overlap(mine: tuple[Rows, Vector], theirs: tuple[Rows, Vector]) -> tuple[Rows, Vector]:
    columns, at_mine, at_theirs = np.intersect1d(mine[0], theirs[0], assume_unique=True, return_indices=True)
    return columns, mine[1][at_mine] * theirs[1][at_theirs]


@dataclass(frozen=True)
class Evidence:
    asker: Asker
    person: Person

    @property
    def index(self) -> Index:
        return self.asker.index

    @property
    def row(self) -> int:
        return self.index.rows[self.person.key]

    @cached_property
    def words(self) -> tuple[Rows, Vector]:
        return Asker(self.index, Query(self.person.key)).words

    @cached_property
    def _own_words(self) -> tuple[Rows, Vector]:
        """Someone who has written nothing is compared by their interests."""
        return self.asker.words if len(self.asker.words[0]) else self.asker.interest_words

    @cached_property
    def _overlap(self) -> tuple[Rows, Vector]:
        return _overlap(self._own_words, self.words)

    @property
    def similarity(self) -> float:
        return float(self._overlap[1].sum())

    def shared_phrases(self, count: int) -> Phrases:
        return phrases(self.index, *self._overlap, count)

    def shared_topics(self, count: int) -> list[str]:
        return [topic for topic, _ in phrases(self.index, *self._overlap, count, topics=True)]

    def own_topics(self, count: int) -> list[str]:
        return [topic for topic, _ in phrases(self.index, *self.words, count, topics=True)]

    def own_phrases(self, count: int) -> Phrases:
        return phrases(self.index, *self.words, count)

    def interest_topics(self, count: int) -> list[str]:
        """The asker's interests that their work speaks of."""
        found = phrases(self.index, *_overlap(self.asker.interest_words, self.words), count, topics=True)
        return [topic for topic, _ in found]

    def separate_phrases(self, count: int) -> tuple[Phrases, Phrases]:
        """What only the asker writes about, and what only the other does."""

        def only(columns: Rows, weights: Vector) -> Phrases:
            return phrases(self.index, columns, weights * ~np.isin(columns, self._overlap[0]), count)

        return only(*self._own_words), only(*self.words)

    @cached_property
    def mutuals(self) -> list[int]:
        """The rows of their co-authors whom the asker knows, strongest first."""
        others, strengths = cells(self.index.corpus.ties, self.row)
        through = self.asker.ties[others] * self.asker.nameable[others] * worth_asking(self.index, others)
        return list(others[strongest(through * strengths, len(others))].tolist())

    def routes(self, count: int, longest: int = LONGEST_PATH) -> list[list[int]]:
        return self.asker.surroundings.routes(self.row, count, longest)

    @cached_property
    def shared_items(self) -> list[Entity]:
        """What the asker's profile has in common with their card, interests first."""

        def key(entity: Entity) -> str:
            return resolve(Kind.SKILL, entity.text).key

        mine = {key(e) for e in self.asker.query.imagined if self.asker.item_weights.get(e, 1)}
        shared = {key(e): e for e in self.person.entities if e.kind in INTEREST_WEIGHTS and key(e) in mine}
        return sorted(shared.values(), key=lambda entity: -INTEREST_WEIGHTS[entity.kind])

    @property
    def kindred_items(self) -> list[Entity]:
        """Items of their card that share a word with the asker's interests, the most telling first."""
        index, mine = self.index, self.asker.interests

        def likeness(entity: Entity) -> float:
            theirs = index.interest_bag([entity], ())
            shared = [term for term in theirs if term in mine and term in index.interests.columns]
            return sum(
                mine[t] * theirs[t] * float(index.interest_idf[index.interests.columns[t]]) ** 2
                for t in shared
            )

        return sorted(filter(likeness, self.person.entities), key=likeness, reverse=True)

    def work_on(self, topic: Topic) -> tuple[int, int] | None:
        """The kind and key of their work that is most about a topic, recent ones first."""
        corpus = self.index.corpus
        works = cells(corpus.wrote, self.row)[0]
        worth = topic.works[works] / (1 + 0.1 * corpus.work_ages[works])
        best = works[strongest(np.where(corpus.work_kinds[works] == BIO, worth / 10, worth), 1)]
        return next(((int(corpus.work_kinds[work]), int(corpus.work_keys[work])) for work in best), None)

    def nearest_work(self) -> tuple[int, int] | None:
        """The kind and key of their paper or talk that shares most with the asker: the one to open with."""
        corpus = self.index.corpus
        works = cells(corpus.wrote, self.row)[0]
        works = works[corpus.work_kinds[works] != BIO]
        if not len(works):
            return None
        mine = np.zeros(len(corpus.idf), np.float32)
        mine[self._own_words[0]] = self._own_words[1]
        worth = (corpus.terms[works].sqrt() @ (mine * corpus.idf) + 1e-6) * 0.8 ** corpus.work_ages[works]
        best = works[np.argmax(worth)]
        return int(corpus.work_kinds[best]), int(corpus.work_keys[best])

    @property
    def followed_coauthors(self) -> list[int]:
        followed = self.index.rows_of(self.asker.query.followed)
        theirs = np.intersect1d(followed, cells(self.index.corpus.ties, self.row)[0])
        return list(theirs[self.asker.nameable[theirs]].tolist())

    @property
    def bookmarked_talks(self) -> list[int]:
        """Their talks that the asker has bookmarked."""
        return [
            key for key in self.index.works_of(self.person.key, TALK) if key in self.asker.query.bookmarks
        ]
