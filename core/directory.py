"""Finds people by a name or an affiliation as someone types it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process

from core.entities.resolve import resolve
from core.records import Kind, Person
from core.text import name_words

_HONORIFICS = frozenset({"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "sir"})
_FILLER = frozenset({"the", "of", "at", "and", "inc", "ltd", "llc"})
_UNITS = re.compile(r"[,;/&()|]| - ")
NEAR_ENOUGH = 80


class Found(NamedTuple):
    keys: list[int]
    exact: bool  # every typed word is in the name, as opposed to a likely misspelling


@dataclass(frozen=True)
class Directory:
    """It only grows, so the caller says whom it may give: that is also what keeps hidden people out."""

    names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    by_word: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    affiliations: Mapping[int, str] = field(default_factory=dict)

    def with_people(self, people: Iterable[Person | None]) -> "Directory":
        new = [person for person in people if person and person.key not in self.names]
        if not new:
            return self
        names = {person.key: tuple(name_words(person.name)) for person in new}
        added = defaultdict(list)
        for key, words in names.items():
            for word in set(words):
                added[word].append(key)
        return Directory(
            {**self.names, **names},
            {**self.by_word, **{word: (*self.by_word.get(word, ()), *keys) for word, keys in added.items()}},
            {**self.affiliations, **{person.key: person.affiliation for person in new if person.affiliation}},
        )

    @cached_property
    def _words(self) -> list[str]:
        return list(self.by_word)

    @cached_property
    def _places(self) -> list[tuple[frozenset[str], frozenset[str], list[int]]]:
        """Each distinct affiliation's words, its resolved units, and its people."""
        people = defaultdict(list)
        for key, affiliation in self.affiliations.items():
            people[affiliation].append(key)
        return [(frozenset(name_words(text)), _organisations(text), keys) for text, keys in people.items()]

    def named(self, typed: str, allowed: Callable[[int], bool]) -> Found:
        """Whole names first, then part of a name ("Noor", "N. Haddad"), then misspellings."""
        words = name_words(typed)
        words = [word for word in words if word not in _HONORIFICS] or words
        if not words or len(words) > 8:
            return Found([], exact=False)
        pool = {key for word in words for key in self.by_word.get(word, ())}
        partly = sorted(key for key in pool if _holds(self.names[key], words) and allowed(key))
        if whole := [key for key in partly if len(self.names[key]) == len(words)]:
            return Found(whole if len(words) > 1 else partly, exact=True)
        if partly:
            return Found(partly, exact=True)

        for word in words:
            for near, *_ in process.extract(word, self._words, scorer=fuzz.ratio, score_cutoff=72, limit=12):
                pool.update(self.by_word[near])
        scores = {key: _likeness(words, self.names[key]) for key in pool}
        near_keys = [key for key, score in scores.items() if score >= NEAR_ENOUGH and allowed(key)]
        return Found(sorted(near_keys, key=lambda key: (-scores[key], key)), exact=False)

    def working_at(self, typed: str) -> set[int]:
        words, organisation = set(name_words(typed)) - _FILLER, resolve(Kind.COMPANY, typed).key
        return {
            key
            for place_words, units, keys in self._places
            if (words and words <= place_words) or organisation in units
            for key in keys
        }


def _organisations(affiliation: str) -> frozenset[str]:
    units = [affiliation, *_UNITS.split(affiliation)]
    return frozenset(resolve(Kind.COMPANY, unit.strip()).key for unit in units if unit.strip())


def _holds(name: tuple[str, ...], typed: list[str]) -> bool:
    initials = {word[0] for word in name} if len(typed) > 1 else set()
    return all(word in name or word in initials for word in typed)


def _likeness(typed: list[str], name: tuple[str, ...]) -> float:
    if len(typed) == 1:
        return max(fuzz.ratio(typed[0], word) for word in (*name, "".join(name)))
    spelled = " ".join(typed)
    return max(fuzz.token_sort_ratio(spelled, " ".join(name)), fuzz.ratio(spelled, f"{name[0]} {name[-1]}"))
