"""Careers as sparse rows: what describes each person, and the roles and companies they have held."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from core.bags import Bags
from core.entities.profile import profile_of
from core.entities.resolve import is_placeholder, resolve
from core.rank.careers import terms
from core.records import Entity, Kind, Person

Career = tuple[Entity, ...]
TARGET_KINDS = (Kind.ROLE, Kind.COMPANY)
LONGEST_NAME = 8  # words; a headline pasted as a title would otherwise give hundreds of pairs
PAIR_WEIGHT = 1.5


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
        if (column := self.held.columns.get(key)) is None:
            return np.array([], np.int32)
        rows: NDArray[np.int32] = self.held.holders.indices
        return rows[self.held.holders.indptr[column] : self.held.holders.indptr[column + 1]]


@dataclass(frozen=True)
class Network:
    """Immutable. It holds plain counts: whatever depends on who is counted is worked out for each asker."""

    rows: Mapping[int, int] = field(default_factory=dict)  # by person key; a removed person's row is empty
    careers: tuple[Career, ...] = ()
    targets: Mapping[Kind, Targets] = field(default_factory=lambda: {k: Targets(k) for k in TARGET_KINDS})
    _described: dict[terms.Describe, Bags[str]] = field(default_factory=dict)

    @classmethod
    def build(cls, people: Mapping[int, Person]) -> "Network":
        network = cls().with_people(people)
        network.described(terms.everything)
        return network

    def with_people(self, changed: Mapping[int, Person | None]) -> "Network":
        """A copy in which these people are added, replaced or, where None is given, removed."""
        rows, careers = dict(self.rows), list(self.careers)
        fresh: dict[int, Career] = {}
        for key, person in changed.items():
            career = profile_of(person) if person else ()
            if career and key not in rows:
                rows[key] = len(careers)
                careers.append(())
            if key in rows and careers[rows[key]] != career:
                careers[rows[key]] = fresh[rows[key]] = career
        if not fresh:
            return self
        return Network(
            rows,
            tuple(careers),
            {kind: targets.with_rows(fresh, len(rows)) for kind, targets in self.targets.items()},
            {how: _describe(bags, fresh, how, len(rows)) for how, bags in list(self._described.items())},
        )

    def described(self, how: terms.Describe) -> Bags[str]:
        """Everyone's terms under one model: built on first use, and patched from then on."""
        if how not in self._described:
            self._described[how] = _describe(Bags(), dict(enumerate(self.careers)), how, len(self.rows))
        return self._described[how]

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


def _describe(bags: Bags[str], careers: Mapping[int, Career], how: terms.Describe, height: int) -> Bags[str]:
    return bags.with_rows({row: terms.total(map(how, career)) for row, career in careers.items()}, height)
