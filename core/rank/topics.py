"""Finds the works and people that a typed topic is about."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz, process

from core.arrays import Vector, cells, fitted, spread
from core.index import Index
from core.words.terms import stem, tokens

_ALTERNATIVES = re.compile(r",|/|&|\b(?:or|and)\b", re.IGNORECASE)
_PADDING = frozenset({"stuff", "topic", "area", "field", "research", "work", "related"})
STATED_INTEREST = 6.0  # as much as a recent paper with the topic in its title and abstract, twice over
PASSING_MENTION = 1.0


@dataclass(frozen=True)
class Topic:
    index: Index
    text: str

    @cached_property
    def _alternatives(self) -> list[list[str]]:
        found = (
            [s for token in tokens(part) if (s := stem(token))] for part in _ALTERNATIVES.split(self.text)
        )
        return [[self._corrected(w) for w in words if w not in _PADDING] or words for words in found if words]

    def _corrected(self, word: str) -> str:
        words, interests = self.index.corpus.vocabulary.words, self.index.interests.columns
        if word in words or word in interests or len(word) < 6:
            return word
        near = process.extractOne(word, list(words), scorer=fuzz.ratio, score_cutoff=85)
        return near[0] if near else word

    @cached_property
    def label(self) -> str:
        """The topic as typed, or as it was read where a word seemed misspelt."""
        typed = {stem(token) for token in tokens(self.text)}
        if all(word in typed for words in self._alternatives for word in words):
            return self.text
        vocabulary = self.index.corpus.vocabulary
        spelled = {word: vocabulary.spell(c) for word, c in vocabulary.words.items()}
        return " or ".join(
            " ".join(spelled.get(word, word) for word in words) for words in self._alternatives
        )

    def _mentions(self, terms: list[str]) -> Vector:
        """For each work, how often it has the rarest of these terms."""
        corpus = self.index.corpus
        counts = np.zeros((len(terms), len(corpus.work_keys)), np.float32)
        for line, term in zip(counts, terms, strict=True):
            if (column := corpus.vocabulary.column(term)) is not None:
                works, found = cells(corpus.mentions, column)
                line[works] = found
        return np.asarray(counts.min(axis=0))

    @cached_property
    def works(self) -> Vector:
        """The phrase itself where any work has it, and otherwise all of its words."""
        total = np.zeros(len(self.index.corpus.work_keys), np.float32)
        for words in self._alternatives:
            phrases = [f"{a} {b}" for a, b in pairwise(words)]
            found = self._mentions(phrases or words)
            total += found if found.any() else self._mentions(words)
        return np.minimum(total, 4)

    def stated_in(self, text: str) -> bool:
        held = {stem(token) for token in tokens(text)}
        return any(held.issuperset(words) for words in self._alternatives)

    @cached_property
    def people(self) -> Vector:
        """From cards and published work alone: a bookmark must not put anyone in a topic's list."""
        index, corpus = self.index, self.index.corpus
        works = np.flatnonzero(self.works > 0)
        weights = self.works[works] * np.maximum(0.8 ** corpus.work_ages[works], 0.3)
        strength = fitted(spread(corpus.authors, works, weights), len(index.people))
        known, stated_in = index.interests.columns, cache(self.stated_in)
        for words in self._alternatives:
            for row in (
                cells(index.interests.holders, known[words[0]])[0].tolist() if words[0] in known else ()
            ):
                person = index.people[row]
                if person and any(stated_in(entity.text) for entity in person.entities):
                    strength[row] += STATED_INTEREST
        return strength
