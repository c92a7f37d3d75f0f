"""A community's talks, laid out to be ranked and found by title."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Rows
from core.corpus import Corpus
from core.records import Talk
from core.text import name_words


@dataclass(frozen=True)
class Programme:
    corpus: Corpus
    talks: Mapping[int, Talk]

    @cached_property
    def keys(self) -> list[int]:
        return [key for key in self.corpus.talk_rows if key in self.talks]

    @cached_property
    def works(self) -> Rows:
        """Each talk's row among the corpus's works."""
        return np.array([self.corpus.talk_rows[key] for key in self.keys], np.intp)

    @cached_property
    def mentions(self) -> sparse.csr_array:
        """Terms × talks: each talk's unit TF-IDF vector."""
        words = self.corpus.terms[self.works].sqrt()
        words.data *= self.corpus.idf[words.indices]
        words.data /= np.repeat(np.sqrt(words.power(2).sum(axis=1)), np.diff(words.indptr))
        return words.T.tocsr()

    @cached_property
    def titles(self) -> dict[int, str]:
        return {key: " ".join(name_words(talk.title)) for key, talk in self.talks.items()}

    @cached_property
    def headings(self) -> dict[int, frozenset[str]]:
        """The words of each talk's title and track."""
        return {
            key: frozenset([*self.titles[key].split(), *name_words(talk.track)])
            for key, talk in self.talks.items()
        }
