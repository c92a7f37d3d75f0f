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

BLOCK = 20_000  # texts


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
    del spelled, stream
    # In blocks, since each step takes several times the memory of the words that it works on.
    ends = np.cumsum([0, *lengths])
    firsts = range(0, len(lengths) or 1, BLOCK)
    blocks = [words[ends[first] : ends[min(first + BLOCK, len(lengths))]] for first in firsts]
    codes = np.concatenate([_pairs(block, len(spellings))[1] for block in blocks])
    codes.sort()
    vocabulary = Vocabulary(spellings, np.unique(codes[1:][codes[1:] == codes[:-1]]))
    del codes

    parts, tallies = [], np.zeros((3, len(vocabulary)))
    for first, block in zip(firsts, blocks, strict=True):
        parts.append(_count_block(block, lengths[first : first + BLOCK], vocabulary, tallies))
    counts = sparse.vstack(parts, format="csr")
    occurring, opening, closing = tallies
    wholeness = np.minimum(3 * closing / (occurring + 1), 1) * np.minimum(4 * opening / (occurring + 1), 1)
    return Counted(vocabulary, counts, wholeness)


def _pairs(words: NDArray[np.int32], base: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Where two words stand side by side, and the code of each such pair."""
    starts = np.flatnonzero((words[:-1] >= 0) & (words[1:] >= 0))
    return starts, words[starts].astype(np.int64) * base + words[starts + 1]


def _count_block(
    words: NDArray[np.int32], lengths: list[int], vocabulary: Vocabulary, tallies: NDArray[np.float64]
) -> sparse.csr_array:
    """Also adds to the `tallies` how often each term occurs, opens a run of words, and closes one."""
    base, is_word = len(vocabulary.spellings), words >= 0
    starts, codes = _pairs(words, base)
    distinct, which = np.unique(codes, return_inverse=True)
    places = vocabulary.phrases.searchsorted(distinct)
    kept = (vocabulary.phrases.searchsorted(distinct, "right") > places)[which]
    firsts = np.concatenate([np.flatnonzero(is_word), starts[kept]])
    columns = np.concatenate([words[is_word], (base + places[which[kept]]).astype(np.int32)])
    lasts = firsts + (columns >= base)
    opening, closing = columns[~is_word[firsts - 1]], columns[~is_word[lasts + 1]]
    for tally, counted in zip(tallies, (columns, opening, closing), strict=True):
        tally += np.bincount(counted, minlength=len(vocabulary))
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[firsts]
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(lengths), len(vocabulary)))
