"""Who and what stands behind a suggested role or company. It is worked out on request."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.entities.resolve import resolve
from core.entities.words import stem
from core.query import Subject
from core.rank.careers.items import Item
from core.rank.careers.outlook import Prospects
from core.rank.careers.panel import Panel, Rows
from core.records import Entity, Kind

How = Literal["reading", "related", "in_demand", "used", "subject"]
# What holders have of an item: the item itself, one of its words in the target's very name or elsewhere,
# a word that begins alike, or only skills inferred from a title.
Tie = Literal["same", "name", "word", "stem", "tools"]
LEADING_ITEMS = 5  # a reason names one of the items that contributed most
LIKENESS_ONLY = 0.3
TELLING_ROUTE = 0.05  # the share of a company's evidence from which the walk from a place is mentioned


@dataclass(frozen=True)
class Backing:
    """People who hold a target and are like the asker in one item."""

    members: Literal["person", "contact"]
    holders: int
    item: Item
    sharing: int
    tie: Tie
    shared: Entity  # as they have it: the item, or its word


@dataclass(frozen=True)
class Pointer:
    """How O*NET ties profile items to an occupation."""

    how: How
    items: tuple[Item, ...]

    @property
    def item(self) -> Item:
        return self.items[0]


def main_reason(
    prospects: Prospects, kind: Kind, key: int, stressed: Collection[str] = (), worn: Collection[str] = ()
) -> Backing | Pointer:
    """For a ranked target, from the source that gave it most.

    A stressed item, such as one just added, is named if it played a part. A worn one, named higher up the
    list, gives way to another that is nearly as well supported.
    """
    panel, _ = max(prospects.ranking(kind).votes(key), key=lambda vote: vote[1])
    if panel is None:
        return pointers(prospects, key, stressed)[0]
    found = backings(prospects, panel, kind, key, stressed)
    best = next(iter(found))
    exact = [backing for backing in found if backing.tie == "same"]
    fresh = (
        b for b in exact if best.item.key in worn and b.item.key not in worn and found[b] >= found[best] / 4
    )
    return next((b for b in exact if b.item.key in stressed), None) or next(fresh, best)


def backings(
    prospects: Prospects, panel: Panel, kind: Kind, key: int, stressed: Collection[str] = ()
) -> dict[Backing, float]:
    """The leading items and their support, best first. Having the item itself beats having one like it."""
    likeness, holders = prospects.likeness[panel], panel.holders(kind, key)
    name = resolve(kind, prospects.outlook.name(kind, key) or "").name.split()
    parts = likeness.by_item(holders)
    order = [place for place in np.argsort(-parts, kind="stable").tolist() if parts[place] > 0]
    found: dict[Backing, float] = {}
    for place in (p for n, p in enumerate(order) if n < LEADING_ITEMS or prospects.items[p].key in stressed):
        item, alike = prospects.items[place], likeness.of_item(place)
        ties = [*_same(panel, item, holders), *_by_word(panel, item, holders, name)]
        support, backing = max(
            (
                (
                    alike[rows].sum() * len(rows) ** 0.5 * (1 if tie == "same" else LIKENESS_ONLY),
                    Backing(panel.members, len(holders), item, len(rows), tie, shared),
                )
                for rows, tie, shared in ties or [(holders[alike[holders] > 0], "tools", item.entities[0])]
            ),
            key=lambda pair: (item.key in stressed and pair[1].tie == "same", pair[0]),
        )
        # A university where the asker both studied and worked is one reason, not two.
        if all(other.item.name != item.name for other in found):
            found[backing] = support
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def _same(panel: Panel, item: Item, holders: Rows) -> Iterator[tuple[Rows, Tie, Entity]]:
    """For each kind that it is had as: the asker's skill may be someone else's interest."""
    having = panel.having(item.name, holders)
    for kind in dict.fromkeys(fact.kind for fact in having):
        facts = [fact for fact in having if fact.kind is kind]
        rows = np.unique(np.concatenate([having[fact] for fact in facts]))
        yield rows, "same", Entity(kind, item.label, inferred=any(fact.inferred for fact in facts))


def _by_word(
    panel: Panel, item: Item, holders: Rows, name: Collection[str]
) -> Iterator[tuple[Rows, Tie, Entity]]:
    """The item's most telling word among the holders or, failing that, its most telling stem."""
    for term_of in (str, stem):
        having = {w: rows for w in item.name.split() if len(rows := panel.with_term(term_of(w), holders))}
        if having:
            _, word = max((len(rows) * panel.rarity(term_of(w)) ** 2, w) for w, rows in having.items())
            tie: Tie = "stem" if term_of is not str else "name" if word in name else "word"
            yield having[word], tie, Entity(item.kind, word)
            return


def pointers(prospects: Prospects, key: int, stressed: Collection[str] = ()) -> list[Pointer]:
    """Grouped by how they point, the group with the largest item first."""
    onet, parts = prospects.outlook.sources.onet, prospects.onet_parts(key)
    items = sorted(zip(prospects.items, parts, strict=True), key=lambda p: (p[0].key not in stressed, -p[1]))
    groups: dict[How, list[Item]] = {}
    for place, _ in prospects.outlook.occupation(key):
        for item in (item for item, part in items if part > 0):
            assert onet and prospects.fit
            used, in_demand = (item.kind is Kind.SKILL and onet.technology(item.label)) or ((), ())
            if item.kind is Kind.ROLE:
                meant = any(match.place == place for match in prospects.fit.readings[item.key])
                groups.setdefault("reading" if meant else "related", []).append(item)
            elif place in used:
                groups.setdefault("in_demand" if place in in_demand else "used", []).append(item)
            else:
                groups.setdefault("subject", []).append(item)
    return [Pointer(how, tuple(group)) for how, group in groups.items()]


def starting_points(prospects: Prospects, kind: Kind, key: int) -> list[Item]:
    """The asker's employers and schools from which careers lead to a ranked company, the best first."""
    shares, ranking = np.zeros(len(prospects.items)), prospects.ranking(kind)
    for panel, score in ranking.votes(key):
        if panel and (routes := prospects.routes(panel, kind)):
            alike, near = routes.parts(key)
            shares += score * near / (alike + near).sum()
    least = TELLING_ROUTE * sum(score for _, score in ranking.votes(key))
    return [prospects.items[row] for row in np.argsort(-shares, kind="stable") if shares[row] >= least]


def voters(
    prospects: Prospects, kind: Kind, key: int, most: int | None = None
) -> list[tuple[Subject, float]]:
    """Those who hold a target, with their similarity to the asker, the most similar first."""
    found = []
    for panel, likeness in prospects.likeness.items():
        rows = panel.holders(kind, key)
        keys, alike = panel.network.keys[rows], likeness.people[rows]
        best = np.lexsort((keys, -alike.round(6)))[:most]
        found += [(Subject(panel.members, int(keys[place])), float(alike[place])) for place in best]
    return sorted(found, key=lambda voter: (-round(voter[1], 6), voter[0]))[:most]
