"""One community, ready to be ranked. An index never changes: `with_people` gives a patched copy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.arrays import Mask, Rows, Vector, cells, fitted
from core.bags import Bags
from core.corpus import Corpus
from core.directory import Directory
from core.programme import Programme
from core.records import Community, Entity, Kind, Person, Talk
from core.words.terms import stem, terms, tokens

if TYPE_CHECKING:
    from core.rank.careers.network import Network

# How much each kind of profile item, and a bookmarked talk's title, says about what someone cares for.
INTEREST_WEIGHTS = {Kind.INTEREST: 1.0, Kind.SKILL: 0.3, Kind.AREA: 0.3, Kind.ROLE: 0.3}
BOOKMARK_WEIGHT = 0.3
CONNECTION_TIE = 0.3  # as strong as a fresh paper by four or five authors

_ERASED = (None, False, frozenset[int](), frozenset[int]())


@lru_cache(maxsize=20_000)
def _shares(text: str) -> tuple[tuple[str, float], ...]:
    """A phrase counts in full and its words less: "sign language" says little about language alone."""
    found = terms(text)
    return tuple((term, 1 if " " in term else len(found) ** -0.5) for term in dict.fromkeys(found))


@lru_cache(maxsize=20_000)
def stems_in(text: str) -> frozenset[str]:
    return frozenset(map(stem, tokens(text)))


class Listing(NamedTuple):
    """A person as others may see and score them: the card with its owner's edits."""

    person: Person
    shown: bool | None = None  # the owner's own choice, if any
    bookmarks: frozenset[int] = frozenset()
    connections: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Index:
    community: Community
    corpus: Corpus
    talks: Mapping[int, Talk]
    rows: Mapping[int, int]  # by person key; the corpus's rows come first
    people: tuple[Person | None, ...]  # None once erased
    attending: Mask
    choices: Rows  # 1 asked to be shown, -1 to be hidden (or was erased), 0 neither
    interests: Bags[str] = field(default_factory=Bags)
    bookmarks: Bags[int] = field(default_factory=Bags)
    connections: Bags[int] = field(default_factory=Bags)  # the features are rows

    @classmethod
    def build(
        cls, community: Community, corpus: Corpus, talks: Mapping[int, Talk], listings: Mapping[int, Listing]
    ) -> "Index":
        rows = {key: row for row, key in enumerate(corpus.people.tolist())}
        nobody = cls(
            community,
            corpus,
            talks,
            rows,
            (None,) * len(rows),
            np.zeros(len(rows), bool),
            np.full(len(rows), -1),
        )
        return nobody.with_people(community, listings)

    def with_people(self, community: Community, changed: Mapping[int, Listing | None]) -> "Index":
        newcomers = [key for key in changed if key not in self.rows]
        rows = self.rows
        if newcomers:
            rows = {**rows, **{key: row for row, key in enumerate(newcomers, len(rows))}}
        size = len(rows)
        people = [*self.people, *[None] * len(newcomers)]
        interests: dict[int, Mapping[str, float]] = {}
        bookmarks: dict[int, Mapping[int, float]] = {}
        connections: dict[int, Mapping[int, float]] = {}
        present, chosen = [], []
        for key, listing in changed.items():
            row = rows[key]
            person, shown, marked, linked = listing or _ERASED
            entities = person.entities if person else ()
            if entities or marked or linked or people[row]:  # most authors have nothing to add or to clear
                interests[row] = self._interest_texts(entities, marked, {})
                bookmarks[row] = dict.fromkeys(marked, 1)
                connections[row] = {rows[other]: CONNECTION_TIE for other in linked if other in rows}
            people[row] = person
            present.append(person is not None and person.attending)
            chosen.append(0 if shown is None else 1 if shown else -1)
        attending, choices = fitted(self.attending, size).copy(), fitted(self.choices, size).copy()
        places = [rows[key] for key in changed]
        attending[places], choices[places] = present, chosen
        patched = replace(
            self,
            community=community,
            rows=rows,
            people=tuple(people),
            attending=attending,
            choices=choices,
            interests=self.interests.with_rows(interests, size, _shares),
            bookmarks=self.bookmarks.with_rows(bookmarks, size),
            connections=self.connections.with_rows(connections, size),
        )
        patched._inherit(self, changed)
        return patched

    def _inherit(self, old: "Index", changed: Iterable[int]) -> None:
        """Carry over what was built on demand, from where `cached_property` keeps it."""
        built, own = vars(old), vars(self)
        same_interests = self.interests is old.interests and np.array_equal(self.attending, old.attending)
        still_true = {
            "programme": True,
            "keys": self.rows is old.rows,
            "degrees": self.connections is old.connections,
            "interest_idf": same_interests,
            "interest_lengths": same_interests,
        }
        own.update({name: built[name] for name in built.keys() & still_true if still_true[name]})
        if built.keys().isdisjoint({"careers", "directory", "items"}):
            return
        cards = {key: self.person(key) for key in changed}
        if "careers" in built:
            own["careers"] = old.careers.with_people(cards)
        if "directory" in built:
            own["directory"] = old.directory.with_people(cards.values())
        if "items" in built:
            own["items"] = _with_items(old.items, {self.rows[k]: cards[k] for k in cards}, len(self.people))

    def interest_bag(
        self,
        entities: Iterable[Entity],
        bookmarks: Iterable[int],
        weights: Mapping[Entity, float] | None = None,
    ) -> dict[str, float]:
        bag: dict[str, float] = {}
        for text, weight in self._interest_texts(entities, bookmarks, weights or {}).items():
            for term, share in _shares(text):
                bag[term] = bag.get(term, 0) + weight * share
        return bag

    def _interest_texts(
        self, entities: Iterable[Entity], bookmarks: Iterable[int], weights: Mapping[Entity, float]
    ) -> dict[str, float]:
        found = [
            (entity.text, INTEREST_WEIGHTS[entity.kind] * (weights.get(entity, 1) if weights else 1))
            for entity in entities
            if entity.kind in INTEREST_WEIGHTS
        ]
        found += [(self.talks[key].title, BOOKMARK_WEIGHT) for key in sorted(bookmarks) if key in self.talks]
        texts: dict[str, float] = {}
        for text, weight in found:
            if weight:
                texts[text] = texts.get(text, 0) + weight
        return texts

    @cached_property
    def careers(self) -> "Network":
        from core.rank.careers.network import Network

        return Network.build({person.key: person for person in self.people if person})

    @cached_property
    def directory(self) -> Directory:
        return Directory().with_people(self.people)

    @cached_property
    def programme(self) -> Programme:
        return Programme(self.corpus, self.talks)

    @cached_property
    def items(self) -> Bags[frozenset[str]]:
        """Who has which profile items, each as its words."""
        described = {row: person for row, person in enumerate(self.people) if person and person.entities}
        return _with_items(Bags(), described, len(self.people))

    @cached_property
    def keys(self) -> Rows:
        return np.fromiter(self.rows, np.int64, len(self.rows))

    @cached_property
    def visible(self) -> Mask:
        return self.choices >= int(self.community.opt_in)

    @cached_property
    def hidden(self) -> frozenset[int]:
        return frozenset(self.keys[~self.visible].tolist())

    @cached_property
    def interest_idf(self) -> Vector:
        return np.asarray(np.log((1 + self.attending.sum()) / (1 + self.interests.frequency)).clip(0) + 0.1)

    @cached_property
    def interest_lengths(self) -> Vector:
        return np.asarray(np.sqrt(self.interests.counts.power(2) @ self.interest_idf**2))

    @cached_property
    def degrees(self) -> Vector:
        """Each person's summed ties, connections included."""
        totals = fitted(self.corpus.tie_totals, len(self.people)) + self.connections.counts.sum(axis=1)
        return np.asarray(np.maximum(totals, 1e-9), np.float32)

    def warm_up(self) -> None:
        """Build what is otherwise built on demand."""
        self.directory.named("warm up", lambda _: False)
        self.directory.working_at("warm up")
        self.careers.warm_up()
        _ = self.corpus.mentions, self.corpus.authors, self.corpus.vocabulary.words
        _ = self.programme.mentions, self.programme.headings, self.hidden, self.degrees, self.interest_lengths
        _ = [bags.holders for bags in (self.items, self.interests, self.bookmarks, self.connections)]

    def person(self, key: int) -> Person | None:
        """Hidden or not: what a user may see goes through `Turn.person`."""
        return self.people[self.rows[key]] if key in self.rows else None

    def listed(self) -> list[Person]:
        """The attendees who are not hidden."""
        rows = np.flatnonzero(self.attending & self.visible).tolist()
        return [person for row in rows if (person := self.people[row])]

    def rows_of(self, keys: Iterable[int]) -> Rows:
        return np.array(sorted(self.rows[key] for key in keys if key in self.rows), np.intp)

    def nameable(self, unseen: frozenset[int]) -> Mask:
        mask = self.visible.copy()
        mask[self.rows_of(() if unseen is self.hidden else unseen - self.hidden)] = False
        return mask

    def works_of(self, key: int | None, kind: int) -> list[int]:
        return self.corpus.works_of(self.rows[key], kind) if key and key in self.rows else []

    def speakers(self, talk: int) -> list[int]:
        return list(self.keys[cells(self.corpus.authors, self.corpus.talk_rows[talk])[0]].tolist())


def _with_items(
    items: Bags[frozenset[str]], cards: Mapping[int, Person | None], height: int
) -> Bags[frozenset[str]]:
    held = {row: person.entities if person else () for row, person in cards.items()}
    return items.with_rows({row: {stems_in(e.text): 1 for e in own} for row, own in held.items()}, height)
