"""Matches a job title, or a subject, to O*NET's occupations.

Each occupation is the TF-IDF centroid of its titles' words, stems and word pairs. A title that O*NET lists
word for word gets a bonus on top.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA
from scipy import sparse

from core.bags import Bags
from core.entities.resolve import resolve
from core.entities.words import stem, words
from core.onet.read import Listing
from core.records import Kind

SENIORITY = frozenset({"senior", "junior", "lead", "staff", "principal", "intern", "trainee", "apprentice"})
# How much a title counts in the centroid, and its bonus when matched exactly.
OWN, REPORTED, ALTERNATE = (5, 0.6), (3, 0.25), (1, 0.12)
DESCRIPTION_WEIGHT = 0.3
UNSURVEYED = 0.6  # "All Other" and military occupations, of which O*NET knows only the titles


@dataclass(frozen=True)
class Titles:
    features: dict[str, int]
    centroids: sparse.csr_array  # a row for each feature, a column for each occupation
    listed: dict[str, int]  # each resolved title's row of `bonuses`
    bonuses: sparse.csr_array

    @classmethod
    def build(cls, listings: Sequence[Listing]) -> "Titles":
        texts: list[str] = []
        owners: list[int] = []
        weights: list[float] = []
        bonuses: defaultdict[int, dict[str, float]] = defaultdict(dict)
        for place, listing in enumerate(listings):
            own = short_title(listing.title)
            for group, (weight, bonus) in (
                (listing.aliases, ALTERNATE),
                (listing.reported, REPORTED),
                ([own], OWN),
            ):
                for text in group:
                    bonuses[place][resolve(Kind.ROLE, text).name] = bonus
                texts += group
                owners += [place] * len(group)
                weights += [weight] * len(group)
        descriptions = [listing.description.split("Exclud")[0] for listing in listings]
        rows = [_features(words(text)) for text in texts + descriptions]
        bags = Bags[str]().with_rows(dict(enumerate(rows)), len(rows))
        titles, described = bags.counts[: len(texts)], bags.counts[len(texts) :]
        membership = sparse.csr_array((weights, (owners, range(len(texts)))), (len(listings), len(texts)))
        summed = (membership @ _unit_rows(titles) + DESCRIPTION_WEIGHT * described).sqrt()
        idf = _idf(np.bincount(summed.indices), len(listings))
        # An occupation with many titles is a common one.
        prior = (np.bincount(owners) / 50) ** 0.04 * [1 if each.zone else UNSURVEYED for each in listings]
        centroids = sparse.diags_array(prior) @ _unit_rows(summed @ sparse.diags_array(idf))
        exact = Bags[str]().with_rows(bonuses, len(listings))
        return cls(
            dict(bags.columns), centroids.T.tocsr().astype(np.float32), dict(exact.columns), exact.holders
        )

    def match(self, title: str) -> NDArray[np.float64]:
        """A score for each occupation: about 0.1 is a faint likeness, and 0.5 a sure match."""
        name = resolve(Kind.ROLE, title).name
        plain = without_seniority(name)
        # O*NET lists few senior titles, and those say little: a senior analyst is an analyst first.
        scores = self.about(plain if plain in self.listed and name not in self.listed else title)
        if (row := self.listed.get(name, self.listed.get(plain))) is not None and scores.any():
            cells = slice(self.bonuses.indptr[row], self.bonuses.indptr[row + 1])
            places = self.bonuses.indices[cells]
            scores[places] += self.bonuses.data[cells] * scores[places] / scores.max()
        return scores

    def about(self, text: str) -> NDArray[np.float64]:
        """The cosine of any text with each occupation."""
        found = [self._spelled(word) for word in words(text)]
        scores, length = np.zeros(self.centroids.shape[1]), 0.0
        if not any(word in self.features or stem(word) in self.features for word in found):
            return scores
        starts = self.centroids.indptr
        for feature, count in _features(found).items():
            if (row := self.features.get(feature)) is not None:
                cells = slice(starts[row], starts[row + 1])
                scores[self.centroids.indices[cells]] += count * self._idf[row] * self.centroids.data[cells]
                length += (count * self._idf[row]) ** 2
            elif " " not in feature:
                length += (count * np.log1p(len(scores))) ** 2
        return scores / math.sqrt(length)

    def shares_word(self, title: str, place: int) -> bool:
        """Whether an occupation has one of these words: "astronaut" only looks like "astronomer"."""
        rows = [self.features[w] for w in map(self._spelled, words(title)) if w in self.features]
        starts = self.centroids.indptr
        return any(place in self.centroids.indices[starts[row] : starts[row + 1]] for row in rows)

    def _spelled(self, word: str) -> str:
        """An unknown word that is one slip of the finger from a known one is taken for it."""
        if word in self.features or len(word) < 5:
            return word
        near = process.extractOne(word, self._words.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many titles each occupation goes by, which is all that tells a common one from a rare one."""
        return np.bincount(self.bonuses.indices, minlength=self.bonuses.shape[1])

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        by_initial = defaultdict(list)
        for word in filter(str.isalpha, self.features):
            by_initial[word[0]].append(word)
        return by_initial

    @cached_property
    def _idf(self) -> NDArray[np.float64]:
        return _idf(np.diff(self.centroids.indptr), self.centroids.shape[1])


def without_seniority(name: str) -> str:
    return " ".join(word for word in name.split() if word not in SENIORITY)


def short_title(title: str) -> str:
    """Without the fine print of "Kindergarten Teachers, Except Special Education"."""
    return title.split(", Except")[0]


def _features(found: Sequence[str]) -> dict[str, float]:
    return (
        dict.fromkeys([*found, *map(stem, found)], 1.0)
        | {f"^{word[:3]}": 0.5 for word in found}
        | dict.fromkeys(map(" ".join, pairwise(found)), 0.7)
    )


def _idf(frequency: NDArray[np.integer], occupations: int) -> NDArray[np.float64]:
    return np.log1p(occupations / frequency)


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-9)) @ matrix
