"""Careers as sparse rows: what describes each person, and the roles and companies they have held."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.arrays import cells
from core.bags import Bags, Feature
from core.entities.profile import profile_of
from core.entities.resolve import ORGANISATIONS, is_placeholder, resolve
from core.rank.careers import terms
from core.records import Entity, Kind, Person

Career = tuple[Entity, ...]
Mention = tuple[Kind, str, bool]  # an entity's kind and text, and whether it is inferred
Mentions = Mapping[int, Mapping[Mention, float]]  # counted, by row
TARGET_KINDS = (Kind.ROLE, Kind.COMPANY)
LONGEST_NAME = 8  # words; a headline pasted as a title would otherwise give hundreds of pairs
PAIR_WEIGHT = 1.5


class Fact(NamedTuple):
    """An entity, whatever its spelling."""

    name: str
    kind: Kind
    inferred: bool


@lru_cache(maxsize=200_000)
def target_key(kind: Kind, text: str) -> int:
    """The number that buttons and dialogue state know a role or company by, the same in every source."""
    return int.from_bytes(blake2b(resolve(kind, text).key.encode(), digest_size=6).digest())


@lru_cache(maxsize=200_000)
def _is_target(text: str) -> bool:
    return any(map(str.isalnum, text)) and not is_placeholder(text)


def held(career: Iterable[Entity], kind: Kind) -> dict[int, str]:
    """The roles or companies in a career, each as it is spelled there."""
    return {target_key(kind, e.text): e.text for e in career if e.kind is kind and _is_target(e.text)}


def rows_with(bags: Bags[Feature], feature: Feature) -> NDArray[np.int32]:
    if (column := bags.columns.get(feature)) is None:
        return np.array([], np.int32)
    return np.asarray(cells(bags.holders, column)[0], np.int32)


@dataclass(frozen=True)
class Targets:
    """The roles, or the companies. A column of `held` is a row of `words` and of `phrases`."""

    kind: Kind
    spelled: Mapping[int, Mapping[int, str]] = field(default_factory=dict)  # by row, then by target
    names: Mapping[int, str] = field(default_factory=dict)  # resolved, by target
    held: Bags[int] = field(default_factory=Bags)
    words: Bags[str] = field(default_factory=Bags)
    phrases: Bags[str] = field(default_factory=Bags)  # words and pairs of words: how alike two names are

    def with_rows(self, careers: Mapping[int, Career], height: int) -> "Targets":
        jobs = {row: held(career, self.kind) for row, career in careers.items()}
        holding = self.held.with_rows({row: dict.fromkeys(job, 1) for row, job in jobs.items()}, height)
        new = {
            key: text for job in jobs.values() for key, text in job.items() if key not in self.held.columns
        }
        names = {key: resolve(self.kind, text).name for key, text in new.items()}
        words = {
            holding.columns[key]: dict.fromkeys(sorted(name.split()[:LONGEST_NAME]), 1.0)
            for key, name in names.items()
        }
        phrases = {
            column: name | dict.fromkeys(map(" ".join, combinations(name, 2)), PAIR_WEIGHT)
            for column, name in words.items()
        }
        width = len(holding.columns)
        patched = replace(self, spelled={**self.spelled, **jobs}, held=holding)
        if not new:
            return patched
        return replace(
            patched,
            names={**self.names, **names},
            words=self.words.with_rows(words, width),
            phrases=self.phrases.with_rows(phrases, width),
        )

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        return np.array(self.held.features, np.int64)

    def named(self, words: Collection[str]) -> list[int]:
        """The targets whose names have all these words."""
        if not words or not all(word in self.words.columns for word in words):
            return []
        matched = self.words.holders[[self.words.columns[word] for word in words]].sum(axis=0)
        return [int(key) for key in self.keys[matched == len(words)]]

    def holders(self, key: int) -> NDArray[np.int32]:
        return rows_with(self.held, key)


@dataclass(frozen=True)
class Network:
    """Immutable. It holds plain counts: whatever depends on who is counted is worked out for each asker."""

    rows: Mapping[int, int] = field(default_factory=dict)  # by person key; a removed person's row is empty
    careers: tuple[Career, ...] = ()
    targets: Mapping[Kind, Targets] = field(default_factory=lambda: {k: Targets(k) for k in TARGET_KINDS})
    facts: Bags[Fact] = field(default_factory=Bags)
    places: Bags[int] = field(default_factory=Bags)  # employers and schools alike, by their keys as companies
    _described: dict[terms.Describe, Bags[str]] = field(default_factory=dict)
    _counted: dict[frozenset[int], NDArray[np.bool_]] = field(default_factory=dict)

    @classmethod
    def build(cls, people: Mapping[int, Person]) -> "Network":
        return cls(_described={terms.everything: Bags()}).with_people(people)

    def with_people(self, changed: Mapping[int, Person | None]) -> "Network":
        """A copy in which these people are added, replaced or, where None is given, removed."""
        read = ((key, profile_of(person) if person else ()) for key, person in changed.items())
        news = {key: career for key, career in read if career != self.career(key)}
        if not news:
            return self
        rows = dict(self.rows)
        fresh = {rows.setdefault(key, len(rows)): career for key, career in news.items()}
        careers = [*self.careers, *[()] * (len(rows) - len(self.careers))]
        for row, career in fresh.items():
            careers[row] = career
        mentions = _mentions(fresh)
        return Network(
            rows,
            tuple(careers),
            {kind: targets.with_rows(fresh, len(rows)) for kind, targets in self.targets.items()},
            self.facts.with_rows(mentions, len(rows), _fact),
            self.places.with_rows({row: _places(each) for row, each in mentions.items()}, len(rows)),
            {how: _describe(bags, mentions, how, len(rows)) for how, bags in list(self._described.items())},
        )

    def described(self, how: terms.Describe) -> Bags[str]:
        """Everyone's terms under one model: built on first use, and patched from then on."""
        if how not in self._described:
            mentions = _mentions(dict(enumerate(self.careers)))
            self._described[how] = _describe(Bags(), mentions, how, len(self.rows))
        return self._described[how]

    def warm_up(self) -> None:
        """Build what the first question would otherwise wait for."""
        _ = self.squares, self.company_places, self.facts.holders, self.facts.features, self.places.holders

    def counted(self, unseen: frozenset[int]) -> NDArray[np.bool_]:
        """Who has a career and is not unseen. The last answer is kept: most askers miss the same people."""
        if (mask := self._counted.get(unseen)) is None:
            mask = self.present & ~np.isin(self.keys, np.fromiter(unseen, np.int64, len(unseen)))
            self._counted.clear()
            self._counted[unseen] = mask
        return mask.copy()

    @cached_property
    def damped(self) -> sparse.csr_array:
        """The default's weights: a row for each term, a column for each person."""
        counts = self.described(terms.everything).holders
        return sparse.csr_array(
            (np.log1p(counts.data, dtype=float), counts.indices, counts.indptr), counts.shape
        )

    @cached_property
    def squares(self) -> sparse.csr_array:
        weights = self.damped
        return sparse.csr_array((np.square(weights.data), weights.indices, weights.indptr), weights.shape)

    @cached_property
    def company_places(self) -> NDArray[np.intp]:
        """Each company's column of `places`."""
        columns = self.places.columns
        return np.array([columns[key] for key in self.targets[Kind.COMPANY].held.columns], np.intp)

    def career(self, key: int) -> Career:
        return self.careers[self.rows[key]] if key in self.rows else ()

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        return np.fromiter(self.rows, np.int64, len(self.rows))

    @cached_property
    def has_careers(self) -> bool:
        """False for a plain attendee list, which gives each person an affiliation at most."""
        return bool(self.targets[Kind.ROLE].held.counts.nnz) or any(
            len(career) > 1 for career in self.careers
        )

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, self.careers), bool, len(self.careers))


def _describe(bags: Bags[str], mentions: Mentions, how: terms.Describe, height: int) -> Bags[str]:
    return bags.with_rows(mentions, height, lambda each: how(Entity(each[0], each[1], None, each[2])).items())


def _mentions(careers: Mapping[int, Career]) -> Mentions:
    """Without their years, most entities are the same few over and over, and each is then read once."""
    return {row: Counter([(e.kind, e.text, e.inferred) for e in career]) for row, career in careers.items()}


def _fact(mention: Mention) -> list[tuple[Fact, float]]:
    kind, text, inferred = mention
    return [(Fact(resolve(kind, text).name, kind, inferred), 1)]


def _places(mentions: Iterable[Mention]) -> dict[int, float]:
    named = (text for kind, text, _ in mentions if kind in ORGANISATIONS and _is_target(text))
    return {target_key(Kind.COMPANY, text): 1 for text in named}
