"""Finds people by a name or an affiliation as someone types it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from core.arrays import Vector, strongest
from core.entities.resolve import resolve
from core.records import Kind, Person
from core.text import name_words

_HONORIFICS = frozenset({"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "sir"})
_FILLER = frozenset({"the", "of", "at", "and", "inc", "ltd", "llc"})
_UNITS = re.compile(r"[,;/&()|]| - ")
# Hangul as `plain` decomposes it, kana, and Han characters.
_EAST_ASIAN = re.compile("[\u1100-\u11ff\u3005-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]+")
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
            if joined := _unspaced(words):
                for spelling in {joined, _unspaced(words[::-1])} - set(words):
                    added[spelling].append(key)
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
        # A word that is no initial must be in the name, so the rarest of those says whom to look at.
        holders = [self.by_word.get(word, ()) for word in words]
        spelled_out = [keys for word, keys in zip(words, holders, strict=True) if len(word) > 1]
        likely = min(spelled_out, key=len) if spelled_out else set[int]().union(*holders)
        partly = sorted(key for key in likely if _holds(self.names[key], words) and allowed(key))
        if joined := _unspaced(words):
            written_so = [key for key in self.by_word.get(joined, ()) if allowed(key)]
            if same := [key for key in written_so if _unspaced(self.names[key]) == joined]:
                return Found(sorted(same if len(words) > 1 else {*same, *partly}), exact=True)
            partly = partly or written_so
        if len(words) > 1 and (whole := [key for key in partly if len(self.names[key]) == len(words)]):
            return Found(whole, exact=True)
        return Found(partly, exact=True) if partly else Found(self._like(words, allowed), exact=False)

    def _like(self, words: list[str], allowed: Callable[[int], bool]) -> list[int]:
        found = {key for word in words for key in self.by_word.get(word, ())}
        for word in words:
            for near, *_ in process.extract(word, self._words, scorer=fuzz.ratio, score_cutoff=72, limit=12):
                found.update(self.by_word[near])
        pool = sorted(found)
        scores = _likeness(words, [self.names[key] for key in pool])
        nearest = strongest(scores * (scores >= NEAR_ENOUGH), len(pool))
        return [pool[place] for place in nearest.tolist() if allowed(pool[place])]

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


def _unspaced(name: Sequence[str]) -> str:
    """Chinese, Japanese and Korean names are written with or without a space. Any other gives nothing."""
    joined = "".join(name)
    return joined if not joined.isascii() and _EAST_ASIAN.fullmatch(joined) else ""


def _holds(name: tuple[str, ...], typed: list[str]) -> bool:
    initials = {word[0] for word in name} if len(typed) > 1 else set()
    return all(word in name or word in initials for word in typed)


def _likeness(typed: list[str], names: list[tuple[str, ...]]) -> Vector:
    if len(typed) == 1:
        return np.array(
            [max(fuzz.ratio(typed[0], word) for word in (*name, "".join(name))) for name in names]
        )
    score = partial(process.cdist, [" ".join(typed)], dtype=np.float64)
    whole = score(list(map(" ".join, names)), scorer=fuzz.token_sort_ratio)
    return np.asarray(np.maximum(whole, score([f"{name[0]} {name[-1]}" for name in names]))[0])
