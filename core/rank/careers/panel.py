"""A network as one asker may see it, and how its people vote for roles and companies.

In LinkedVis a target scores the summed similarity of its holders. That is holders × their mean similarity,
and the default keeps this shape but steadies the mean, because most titles have only one or two holders.
The exponents were fitted on half the people of the benchmarks.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core import arrays
from core.entities.resolve import resolve
from core.rank.careers import terms
from core.rank.careers.items import Items, pull
from core.rank.careers.network import Fact, Network, Targets, rows_with
from core.rank.careers.places import Places, Routes
from core.rank.careers.similarity import PAPER_TERMS, Likeness, Space, Vector, ratio
from core.records import Entity, Kind

Rows = NDArray[np.int32]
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

    def pooled_lift(self, votes: Vector) -> Vector:
        """The mean similarity of each target's holders, against that of all holders.

        Holders of a like name count too: "Staff Accountant" for "Senior Accountant".
        """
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
        weights: Mapping[int, int],
        unseen: frozenset[int] = frozenset(),
        asker: int | None = None,
    ) -> None:
        self.network, self.members = network, members
        self.counted = network.counted(unseen)
        if asker is not None and asker in network.rows:
            self.counted[network.rows[asker]] = False
        self.pull = np.ones(len(network.rows))
        for key in filter(network.rows.__contains__, weights):
            self.pull[network.rows[key]] = pull(weights[key])
        self.pull *= self.counted
        self._spaces: dict[terms.Describe, Space] = {}
        self._tallies: dict[Kind, Tally] = {}
        self._lifted: dict[int, tuple[arrays.Rows, arrays.Vector]] = {}

    def counts_as(self, other: "Panel") -> bool:
        return np.array_equal(self.counted, other.counted) and np.array_equal(self.pull, other.pull)

    def likeness(self, items: Items, model: str = "default") -> Likeness:
        if model in PAPER_TERMS:
            return self._space(PAPER_TERMS[model]).printed(items, model)
        return self._space(terms.everything).cosine(items)

    def scores(
        self, items: Items, likeness: Likeness, kind: Kind, model: str, routes: Routes | None
    ) -> Vector:
        """A score for each target. Only one that somebody similar has held gets any."""
        tally = self._tally(kind)
        votes = tally.votes(likeness.people)
        if model in PAPER_TERMS or not votes.any():
            return votes
        score = routes.scores(tally.holders) if routes else self._roles(items, likeness.people, tally)
        # The root keeps the order, and keeps the first from dwarfing the rest in a picture or a merged list.
        return np.where(votes > 0, np.sqrt(score), 0)

    def routes(self, items: Items, likeness: Likeness) -> Routes:
        return Routes(self._places, items, likeness)

    def holders(self, kind: Kind, key: int) -> Rows:
        rows = self.network.targets[kind].holders(key)
        return rows[self.counted[rows]]

    def headcounts(self, kind: Kind, keys: NDArray[np.int64]) -> Vector:
        """How many people hold each of these targets."""
        counts, own = np.zeros(len(keys)), self.network.targets[kind].keys
        _, wanted, found = np.intersect1d(keys, own, assume_unique=True, return_indices=True)
        counts[wanted] = self._tally(kind).holders[found]
        return counts

    def having(self, name: str, among: Rows | None = None) -> dict[Fact, Rows]:
        """Who has an entity of this resolved name, for each kind that it is had as."""
        facts = (Fact(name, kind, inferred) for kind in Kind for inferred in (False, True))
        found = {fact: rows_with(self.network.facts, fact) for fact in facts}
        kept = {fact: self._among(rows, among) for fact, rows in found.items() if len(rows)}
        return {fact: rows for fact, rows in kept.items() if len(rows)}

    def facts_of(self, rows: Rows) -> Iterator[tuple[Fact, int]]:
        """What these people have, and how many of them have each."""
        facts = self.network.facts
        columns, counts = np.unique(facts.counts[rows].indices, return_counts=True)
        return zip(map(facts.features.__getitem__, columns.tolist()), counts.tolist(), strict=True)

    def spelling(self, kind: Kind, name: str, among: Rows) -> Entity:
        """By the usual name, or else as the first of these people to have it writes it."""
        row = min(rows[0] for fact, rows in self.having(name, among).items() if fact.kind is kind)
        read = (resolve(kind, entity.text) for entity in self.network.careers[row] if entity.kind is kind)
        return Entity(kind, next(each.label for each in read if each.name == name))

    def with_term(self, term: str, among: Rows | None = None) -> Rows:
        return self._among(rows_with(self.network.described(terms.everything), term), among)

    def _among(self, rows: Rows, among: Rows | None) -> Rows:
        if among is None:
            return rows[self.counted[rows]]
        wanted = np.zeros_like(self.counted)
        wanted[among] = self.counted[among]
        return rows[wanted[rows]]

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
        found = zip(self._lifts(list(pulls), tally), pulls.values(), strict=True)
        lifts, weight = np.zeros(len(tally.holders)), 0.0
        for (titles, logs), pulled in found:
            lifts[titles] += pulled * logs
            weight += pulled * bool(len(titles))
        lifts -= weight * np.log1p(tally.holders / PRIOR_HOLDERS)
        # Items go together, so a long profile is not that much surer than a short one.
        evidence: Vector = lifts / 2 / max(1, np.sqrt(weight / USUAL_PROFILE))
        return evidence

    def _lifts(self, columns: list[int], tally: Tally) -> list[tuple[arrays.Rows, arrays.Vector]]:
        """For each term, the titles of those who have it, and its log lift there. Kept for what-ifs."""
        if new := [column for column in columns if column not in self._lifted]:
            owners = self.network.described(terms.everything).holders[new]
            owners.data = self.pull[owners.indices]
            together = sparse.csr_array(owners @ tally.targets.held.counts)
            share = np.repeat(together.sum(axis=1) / tally.holders.sum(), np.diff(together.indptr))
            together.data = np.log1p(together.data / (PRIOR_HOLDERS * share))
            self._lifted |= {column: arrays.cells(together, row) for row, column in enumerate(new)}
        return [self._lifted[column] for column in columns]

    @cached_property
    def _places(self) -> Places:
        return Places(self.network, self.counted, self.pull)

    def _space(self, how: terms.Describe) -> Space:
        if how not in self._spaces:
            self._spaces[how] = Space(self.network, how, self.counted, self.pull)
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
