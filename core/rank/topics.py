"""Finds the works and people that a typed topic is about."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, count, pairwise

import numpy as np
from rapidfuzz import fuzz, process

from core.arrays import Rows, Vector, cells, fitted, spread
from core.corpus import BIO
from core.entities import vocabulary as word_lists
from core.index import Index, stems_in
from core.words.terms import stem, tokens

_ALTERNATIVES = re.compile(r",|/|&|\b(?:or|and)\b", re.IGNORECASE)
_PADDING = frozenset({"stuff", "topic", "area", "field", "research", "work", "related"})
STATED_INTEREST = 6.0  # as much as a recent paper with the topic in its title and abstract, twice over
PASSING_MENTION = 1.0
IN_OWN_WORDS = 2.0  # a job title or a bio is short, and mentions nothing in passing


@dataclass(frozen=True)
class Topic:
    index: Index
    text: str

    @cached_property
    def _alternatives(self) -> list[list[str]]:
        found = map(_stems, _ALTERNATIVES.split(self.text))
        return [[self._corrected(w) for w in words if w not in _PADDING] or words for words in found if words]

    @cached_property
    def _on_cards(self) -> list[list[str]]:
        """With short and long forms: "ML". In papers a short form means too many things."""
        others = (form for words in self._alternatives for form in _other_forms().get(tuple(words), ()))
        return [*self._alternatives, *others]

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

        def spelled(word: str) -> str:
            return vocabulary.spell(vocabulary.words[word]) if word in vocabulary.words else word

        return " or ".join(" ".join(map(spelled, words)) for words in self._alternatives)

    def _mentions(self, terms: list[str]) -> tuple[Rows, Vector]:
        """The works that have all of these terms, and how often each has the rarest."""
        corpus = self.index.corpus
        columns = [column for term in terms if (column := corpus.vocabulary.column(term)) is not None]
        if len(columns) < len(terms):
            return np.empty(0, np.intp), np.empty(0, np.float32)
        found = sorted((cells(corpus.mentions, column) for column in columns), key=lambda each: len(each[0]))
        works, counts = found[0]
        for others, theirs in found[1:]:
            places = np.minimum(others.searchsorted(works), len(others) - 1)
            both = others[places] == works
            works, counts = works[both], np.minimum(counts, theirs[places])[both]
        return works, counts

    @cached_property
    def works(self) -> Vector:
        """The phrase itself where any work has it, and otherwise all of its words."""
        total = np.zeros(len(self.index.corpus.work_keys), np.float32)
        for words in self._on_cards:
            works, counts = self._mentions([f"{a} {b}" for a, b in pairwise(words)] or words)
            if not len(works):
                works, counts = self._mentions(words)
            if words not in self._alternatives:
                on_a_card = self.index.corpus.work_kinds[works] == BIO
                works, counts = works[on_a_card], counts[on_a_card]
            total[works] = np.minimum(total[works] + counts, 4)
        return total

    def stated_in(self, text: str) -> bool:
        return any(stems_in(text).issuperset(words) for words in self._on_cards)

    @cached_property
    def people(self) -> Vector:
        """From cards and published work alone: a bookmark must not put anyone in a topic's list."""
        index, corpus = self.index, self.index.corpus
        works = np.flatnonzero(self.works > 0)
        weights = self.works[works] * np.maximum(0.8 ** corpus.work_ages[works], 0.3)
        weights[corpus.work_kinds[works] == BIO] *= IN_OWN_WORDS
        strength = fitted(spread(corpus.authors, works, weights), len(index.people))
        known, items = index.interests.columns, index.items
        stating = np.zeros(len(index.people), bool)
        for wanted in map(frozenset, self._on_cards):
            columns = list(compress(count(), map(wanted.issubset, items.features)))
            stating[items.holders[np.array(columns, np.intp)].indices] = True
        for words in self._on_cards:
            if words[0] in known:
                rows = cells(index.interests.holders, known[words[0]])[0]
                strength[rows[stating[rows]]] += STATED_INTEREST
        return strength


def _stems(text: str) -> list[str]:
    return [found for token in tokens(text) if (found := stem(token))]


@cache
def _other_forms() -> dict[tuple[str, ...], list[list[str]]]:
    lines = ([*filter(None, map(_stems, line))] for line in word_lists.lines("abbreviations"))
    return {tuple(form): [other for other in line if other != form] for line in lines for form in line}
