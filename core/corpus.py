"""The slow-changing part of an index: who wrote what, in which words, and with whom."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from scipy import sparse

from core.arrays import Mask, Rows, Vector, cells
from core.words.circles import circles
from core.words.vocabulary import Vocabulary, count_terms

TIE_DECAY = 0.4  # what is left of a joint paper after a year
WORD_DECAY = 0.7  # and its words fade more slowly
UNDATED_AGE = 3
OLDEST_AGE = 12  # older papers count as this old, so that a long career's ties never round to nothing

PAPER, TALK, BIO = range(3)


class Work(NamedTuple):
    """A paper, a talk, or one person's title and bio."""

    kind: int
    key: int
    title: str
    body: str
    year: int | None
    authors: Sequence[int]  # person keys
    venue: str = ""


@dataclass(frozen=True)
class Corpus:
    people: Rows  # the key of each row's person
    work_keys: Rows
    work_kinds: Rows
    work_ages: Vector
    wrote: sparse.csr_array  # people × works
    terms: sparse.csr_array  # works × terms, counted; a title counts twice
    idf: Vector
    topical: Vector  # high for a term that names a topic: often in titles, and a whole phrase
    users: sparse.csr_array  # terms × people: each attendee's unit TF-IDF vector
    ties: sparse.csr_array  # people × people: Σ decay^age / (authors − 1) over joint papers and talks
    circles: Vector  # a row of zeros, then a unit vector for each attendee: what their circle writes about
    circle_rows: Rows  # each person's row in `circles`; 0 if they have none
    series: str  # the venue whose newest papers most attendees wrote: this conference's own proceedings
    vocabulary: Vocabulary

    @classmethod
    def build(cls, people: Sequence[int], attending: Mask, works: Sequence[Work]) -> "Corpus":
        row_of = {key: row for row, key in enumerate(people)}
        authors = np.array([row_of[author] for work in works for author in work.authors], np.int32)
        sizes = np.array([len(work.authors) for work in works], np.int32)
        written = np.repeat(np.arange(len(works), dtype=np.int32), sizes)
        ones = np.ones(len(authors), np.float32)
        wrote = sparse.csr_array((ones, (authors, written)), shape=(len(people), len(works)))
        ages = _ages(works)

        ties = (
            wrote @ sparse.diags_array(TIE_DECAY**ages / np.maximum(sizes - 1, 1), dtype=np.float32) @ wrote.T
        )
        ties = sparse.csr_array(ties - sparse.diags_array(ties.diagonal()))
        ties.sort_indices()

        vocabulary, counts, wholeness = count_terms(
            text for work in works for text in (work.title, work.body)
        )
        titles = counts[0::2]
        terms = 2 * titles + counts[1::2]
        in_titles, in_works = (np.bincount(m.indices, minlength=len(vocabulary)) for m in (titles, terms))

        fading = sparse.csr_array(wrote @ sparse.diags_array(WORD_DECAY**ages))
        vectors = sparse.csr_array(sparse.diags_array(attending, dtype=np.float32) @ fading @ terms)
        holders = np.bincount(vectors.indices, minlength=len(vocabulary))
        idf = (np.log((1 + np.count_nonzero(np.diff(vectors.indptr))) / (1 + holders)) + 0.1).astype(
            np.float32
        )
        vectors.data = np.log1p(vectors.data) * idf[vectors.indices]
        lengths = np.sqrt(vectors.power(2).sum(axis=1))
        vectors.data /= np.repeat(lengths, np.diff(vectors.indptr))

        topics = circles(fading, ties, titles, np.flatnonzero(attending))
        circle_rows = np.zeros(len(people), np.int32)
        circle_rows[attending] = np.arange(1, len(topics) + 1) * topics.any(axis=1)

        return cls(
            people=np.array(people, np.int64),
            work_keys=np.array([work.key for work in works], np.int64),
            work_kinds=np.array([work.kind for work in works], np.int8),
            work_ages=ages,
            wrote=wrote,
            terms=terms,
            idf=idf,
            topical=((in_titles / (in_works + 2) * np.log1p(in_titles) + 0.003) * (wholeness + 0.01)).astype(
                np.float32
            ),
            users=vectors.T.tocsr(),
            ties=ties,
            circles=np.pad(topics, ((1, 0), (0, 0))),
            circle_rows=circle_rows,
            series=_series({key for key, here in zip(people, attending, strict=True) if here}, works, ages),
            vocabulary=vocabulary,
        )

    @cached_property
    def authors(self) -> sparse.csr_array:
        return self.wrote.T.tocsr()

    @cached_property
    def mentions(self) -> sparse.csr_array:
        return self.terms.T.tocsr()

    @cached_property
    def tie_totals(self) -> Vector:
        return np.asarray(self.ties.sum(axis=1))

    @cached_property
    def talk_rows(self) -> dict[int, int]:
        rows = np.flatnonzero(self.work_kinds == TALK)
        return dict(zip(self.work_keys[rows].tolist(), rows.tolist(), strict=True))

    def works_of(self, row: int, kind: int) -> list[int]:
        """The keys of a person's papers or talks."""
        works, _ = cells(self.wrote, row)
        return list(self.work_keys[works[self.work_kinds[works] == kind]].tolist())

    def joint_works(self, first: int, second: int) -> Rows:
        return np.intersect1d(cells(self.wrote, first)[0], cells(self.wrote, second)[0], assume_unique=True)

    def save(self, file: IO[bytes]) -> None:
        arrays: dict[str, Any] = {
            "spellings": np.frombuffer("\n".join(self.vocabulary.spellings).encode(), np.uint8),
            "phrases": self.vocabulary.phrases,
        }
        for field in fields(self)[:-1]:
            value = getattr(self, field.name)
            if sparse.issparse(value):
                arrays |= {f"{field.name}.{part}": getattr(value, part) for part in _SPARSE_PARTS}
            else:
                arrays[field.name] = value
        np.savez(file, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        with np.load(path) as saved:

            def read(name: str) -> Any:
                if name in saved:
                    return saved[name][()]
                *parts, shape = (saved[f"{name}.{part}"] for part in _SPARSE_PARTS)
                return sparse.csr_array(tuple(parts), shape=tuple(shape))

            vocabulary = Vocabulary(saved["spellings"].tobytes().decode().split(), saved["phrases"])
            return cls(**{field.name: read(field.name) for field in fields(cls)[:-1]}, vocabulary=vocabulary)


_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def newest_year(years: Sequence[int]) -> int:
    """A few mistyped years (2202) must not make all the rest look ancient."""
    return int(np.quantile(years, 0.98, method="lower")) if years else 0


def _ages(works: Sequence[Work]) -> Vector:
    """Years before the newest papers."""
    newest = newest_year([work.year for work in works if work.year])
    ages = [newest - work.year if work.year else UNDATED_AGE * (work.kind == PAPER) for work in works]
    return np.clip(np.array(ages, np.float32), 0, OLDEST_AGE)


def _series(attendees: set[int], works: Sequence[Work], ages: Vector) -> str:
    authors: defaultdict[str, set[int]] = defaultdict(set)
    for place in np.flatnonzero(ages == 0).tolist():
        authors[works[place].venue].update(attendees.intersection(works[place].authors))
    authors.pop("", None)
    venue = max(authors, key=lambda venue: len(authors[venue]), default="")
    return venue if 2 * len(authors[venue]) > len(attendees) else ""
