"""A network as one asker may see it, and how its people vote for roles and companies.

In LinkedVis a target scores the summed similarity of its holders. That is holders × their mean similarity,
and the default keeps this shape but steadies the mean, because most titles have only one or two holders.
The exponents were fitted on half the people of the benchmarks.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.entities.resolve import resolve
from core.rank.careers import terms
from core.rank.careers.items import Items, pull
from core.rank.careers.network import Network, Targets
from core.rank.careers.similarity import PAPER_TERMS, Likeness, Space, Vector, ratio
from core.records import Entity, Kind

NEIGHBOURS = 150
FREE_TEXT = 0.6  # the share of one-of-a-kind names at which a network counts as wholly free text
PRIOR_HOLDERS = 20  # what the holders of a title have in common is shrunk by this many average people
USUAL_PROFILE = 6  # items


class Tally:
    """The roles, or the companies, among the people who count."""

    def __init__(self, targets: Targets, counted: NDArray[np.bool_]) -> None:
        self.targets, self.size = targets, counted.sum()
        self.holders: Vector = self.votes(counted.astype(float))

    def votes(self, similarity: Vector) -> Vector:
        votes: Vector = self.targets.held.holders @ similarity
        return votes

    def lift(self, votes: Vector) -> Vector:
        """The mean similarity of each target's holders, against that of all holders."""
        return ratio(votes, self.holders * votes.sum() / self.holders.sum())

    def pooled_lift(self, votes: Vector) -> Vector:
        """The same, where holders of a like name count too: "Staff Accountant" for "Senior Accountant"."""
        return ratio(self._pool(votes), self._pooled_holders * votes.sum() / self.holders.sum())

    @cached_property
    def variety(self) -> float:
        """0 where names come from a fixed list, 1 where they are free text and most are one of a kind."""
        return min(1.0, float((self.holders == 1).sum() / self.holders.sum()) / FREE_TEXT)

    def _pool(self, votes: Vector) -> Vector:
        phrases = self.targets.phrases
        squared_idf, lengths = self._name_weights
        return ratio(phrases.counts @ (phrases.holders @ ratio(votes, lengths) * squared_idf), lengths)

    @cached_property
    def _name_weights(self) -> tuple[Vector, Vector]:
        phrases = self.targets.phrases
        squared_idf = np.log1p(self.size / np.maximum(phrases.holders @ self.holders, 1)) ** 2
        return squared_idf, np.sqrt(phrases.counts.power(2) @ squared_idf)

    @cached_property
    def _pooled_holders(self) -> Vector:
        return self._pool(self.holders)


class Panel:
    def __init__(
        self,
        network: Network,
        members: Literal["person", "contact"],
        left_out: Iterable[int],
        weights: Mapping[int, int],
    ) -> None:
        self.network, self.members = network, members
        self.counted = network.present.copy()
        self.counted[[network.rows[key] for key in left_out if key in network.rows]] = False
        self.pull = np.ones(len(network.rows))
        for key in weights.keys() & network.rows.keys():
            self.pull[network.rows[key]] = pull(weights[key])
        self.pull *= self.counted
        self._spaces: dict[terms.Describe, Space] = {}
        self._tallies: dict[Kind, Tally] = {}

    def likeness(self, items: Items, model: str = "default") -> Likeness:
        if model in PAPER_TERMS:
            return self._space(PAPER_TERMS[model]).printed(items, model)
        return self._space(terms.everything).cosine(items)

    def scores(self, items: Items, likeness: Likeness, kind: Kind, model: str) -> Vector:
        """A score for each target. Only one that somebody similar has held gets any."""
        tally = self._tally(kind)
        votes = tally.votes(likeness.people)
        if model in PAPER_TERMS or not votes.any():
            return votes
        score = self._roles if kind is Kind.ROLE else self._companies
        # The root keeps the order, and keeps the first from dwarfing the rest in a picture or a merged list.
        return np.where(votes > 0, np.sqrt(score(items, likeness.people, tally)), 0)

    def holders(self, kind: Kind, key: int) -> NDArray[np.int32]:
        rows = self.network.targets[kind].holders(key)
        return rows[self.counted[rows]]

    def headcounts(self, kind: Kind, keys: NDArray[np.int64]) -> Vector:
        """How many people hold each of these targets."""
        counts, own = np.zeros(len(keys)), self.network.targets[kind].keys
        _, wanted, found = np.intersect1d(keys, own, assume_unique=True, return_indices=True)
        counts[wanted] = self._tally(kind).holders[found]
        return counts

    def having(self, name: str, among: NDArray[np.int32] | None = None) -> Iterator[tuple[int, Entity]]:
        """Each row that has an entity of this resolved name, whatever its kind, with that entity."""
        for row in self.with_term(terms.WHOLE + name, among).tolist():
            yield from ((row, e) for e in self.network.careers[row] if resolve(e.kind, e.text).name == name)

    def with_term(self, term: str, among: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        bags = self.network.described(terms.everything)
        if (column := bags.columns.get(term)) is None:
            return np.array([], np.int32)
        rows: NDArray[np.int32] = bags.holders.indices[
            bags.holders.indptr[column] : bags.holders.indptr[column + 1]
        ]
        rows = rows[self.counted[rows]]
        return rows if among is None else np.intersect1d(rows, among)

    def rarity(self, term: str) -> float:
        """The IDF of a term that somebody has."""
        space = self._space(terms.everything)
        return float(space.idf[space.bags.columns[term]])

    def spellings(self, kind: Kind, key: int) -> Counter[str]:
        spelled = self.network.targets[kind].spelled
        return Counter(spelled[row][key] for row in self.holders(kind, key).tolist())

    def _roles(self, items: Items, similarity: Vector, tally: Tally) -> Vector:
        """Free-text titles are judged word by word; those from a fixed list by who exactly holds them."""
        jobholders = np.diff(tally.targets.held.counts.indptr) > 0
        votes = tally.votes(nearest(similarity * jobholders, NEIGHBOURS))
        free = tally.variety
        score: Vector = tally.holders**0.8 * np.where(tally.holders == 1, 0.5, 1)
        score *= (tally.pooled_lift(votes) + 0.1) ** (0.4 + 0.8 * free)
        evidence = free * self._word_evidence(items, votes, tally)
        if free < 1:
            evidence += (1 - free) * self._item_evidence(items, tally)
        score *= np.exp(np.minimum(evidence - evidence[tally.holders > 0].max(), 0))
        return score

    def _word_evidence(self, items: Items, votes: Vector, tally: Tally) -> Vector:
        """How usual a title's words are in the titles of the nearest people, and in the asker's own."""
        words = tally.targets.words
        usual = np.log(3 * (words.holders @ votes) / votes.sum() + 0.002)
        own = np.zeros(len(words.columns))
        for item in items:
            if item.kind is Kind.ROLE:
                columns = [words.columns[w] for w in item.name.split() if w in words.columns]
                own[columns] = np.maximum(own[columns], item.pull)
        evidence: Vector = words.counts @ (usual + own) / 2
        return evidence

    def _item_evidence(self, items: Items, tally: Tally) -> Vector:
        """Naive Bayes: how much more often a title's holders have the asker's items than people at large."""
        bags = self.network.described(terms.everything)
        pulls = {
            bags.columns[term]: i.pull**0.5 for i in items if (term := terms.WHOLE + i.name) in bags.columns
        }
        owners = bags.holders[list(pulls)].sign() @ sparse.diags_array(self.pull)
        together = sparse.csr_array(owners @ tally.targets.held.counts)
        share = together.sum(axis=1) / tally.holders.sum()
        weights = np.where(share > 0, list(pulls.values()), 0)
        together.data = np.log1p(together.data / (PRIOR_HOLDERS * np.repeat(share, np.diff(together.indptr))))
        lifts = together.T @ weights - weights.sum() * np.log1p(tally.holders / PRIOR_HOLDERS)
        # Items go together, so a long profile is not that much surer than a short one.
        evidence: Vector = lifts / 2 / max(1, np.sqrt(weights.sum() / USUAL_PROFILE))
        return evidence

    def _companies(self, items: Items, similarity: Vector, tally: Tally) -> Vector:
        score: Vector = tally.holders**0.9 * (tally.pooled_lift(tally.votes(similarity)) + 0.1) ** 1.6
        alumni = tally.votes(self._space(terms.background).cosine(items).people ** 2)
        return score * (tally.lift(alumni) + 0.5) ** 0.5 if alumni.any() else score

    def _space(self, how: terms.Describe) -> Space:
        if how not in self._spaces:
            self._spaces[how] = Space(self.network.described(how), how, self.counted, self.pull)
        return self._spaces[how]

    def _tally(self, kind: Kind) -> Tally:
        if kind not in self._tallies:
            self._tallies[kind] = Tally(self.network.targets[kind], self.counted)
        return self._tallies[kind]


def nearest(similarity: Vector, count: int) -> Vector:
    """Zero for all but the most similar. Whoever ties with the last of them stays in."""
    if len(similarity) <= count:
        return similarity
    return np.where(similarity >= np.partition(similarity, -count)[-count] * (1 - 1e-6), similarity, 0)
