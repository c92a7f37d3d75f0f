"""Counts the terms of many texts at once. Phrases are pairs of numbers, so millions of them stay cheap."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.words.terms import stem, tokens


@dataclass(frozen=True)
class Vocabulary:
    """Words take the first columns, and phrases the rest."""

    spellings: list[str]  # each word as it is most often written
    phrases: NDArray[np.int64]  # sorted; first word's column × number of words + second word's

    @cached_property
    def words(self) -> Mapping[str, int]:
        uncached = stem.__wrapped__  # each word comes once, and would only empty the cache
        return {uncached(spelling): column for column, spelling in enumerate(self.spellings)}

    def __len__(self) -> int:
        return len(self.spellings) + len(self.phrases)

    def column(self, term: str) -> int | None:
        first, _, second = term.partition(" ")
        if not second or first not in self.words:
            return self.words.get(first)
        if second not in self.words:
            return None
        code = self.words[first] * len(self.spellings) + self.words[second]
        place = int(self.phrases.searchsorted(code))
        return len(self.spellings) + place if code in self.phrases[place : place + 1] else None

    def spell(self, column: int) -> str:
        if column < len(self.spellings):
            return self.spellings[column]
        pair = divmod(int(self.phrases[column - len(self.spellings)]), len(self.spellings))
        return " ".join(self.spellings[word] for word in pair)


class Counted(NamedTuple):
    vocabulary: Vocabulary
    counts: sparse.csr_array  # texts × terms
    wholeness: NDArray[np.float64]  # near 0 for a term that only occurs inside longer ones: "semantic aware"


def count_terms(texts: Iterable[str]) -> Counted:
    """A row of counts for each text. Every word is kept, however rare, and every phrase that occurs twice."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    stream, lengths = array("i"), []
    for text in texts:
        found = tokens(f"{text}.")  # the full stop keeps a phrase from running into the next text
        stream.extend(map(numbers.__getitem__, found))
        lengths.append(len(found))
    spelled = np.frombuffer(stream, np.int32)

    seen = list(numbers)
    columns: dict[str, int] = {"": -1}
    spellings: list[str] = []
    column_of = np.empty(len(seen), np.int32)
    for number in np.argsort(-np.bincount(spelled), kind="stable").tolist():
        column = column_of[number] = columns.setdefault(stem(seen[number]), len(spellings))
        if column == len(spellings):
            spellings.append(seen[number])

    words = column_of[spelled]
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    is_word = words >= 0
    starts = np.flatnonzero(is_word[:-1] & is_word[1:])
    codes = words[starts].astype(np.int64) * len(spellings) + words[starts + 1]
    phrases, phrase_of, occurrences = np.unique(codes, return_inverse=True, return_counts=True)
    repeated = occurrences > 1
    phrase_columns = (len(spellings) + np.cumsum(repeated) - 1).astype(np.int32)
    kept = repeated[phrase_of]

    vocabulary = Vocabulary(spellings, phrases[repeated])
    cells = (
        np.concatenate([rows[is_word], rows[starts[kept]]]),
        np.concatenate([words[is_word], phrase_columns[phrase_of[kept]]]),
    )
    ones = np.ones(len(cells[0]), np.float32)
    counts = sparse.csr_array((ones, cells), shape=(len(lengths), len(vocabulary)))

    firsts = np.concatenate([np.flatnonzero(is_word), starts[kept]])
    lasts = firsts + (cells[1] >= len(spellings))
    occurring, opening, closing = (
        np.bincount(cells[1], weights, len(vocabulary))
        for weights in (ones, ~is_word[firsts - 1], ~is_word[lasts + 1])
    )
    wholeness = np.minimum(3 * closing / (occurring + 1), 1) * np.minimum(4 * opening / (occurring + 1), 1)
    return Counted(vocabulary, counts, wholeness)
