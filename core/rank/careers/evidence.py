"""Who and what stands behind a suggested role or company. It is worked out on request."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.entities.profile import key_of
from core.query import Subject
from core.rank.careers import occupations
from core.rank.careers.items import Item
from core.rank.careers.outlook import Prospects
from core.rank.careers.panel import Panel
from core.records import Kind

How = Literal["reading", "related", "in_demand", "used", "subject"]
LEADING_ITEMS = 5  # a reason names one of the items that contributed most
LIKENESS_ONLY = 0.3


@dataclass(frozen=True)
class Backing:
    """People who hold a target and are like the asker in one item."""

    members: Literal["person", "contact"]
    holders: int
    item: Item
    sharing: int
    exact: bool  # they have the item itself, and not merely one with some of its words
    inferred: bool
    nearest: Subject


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
    list, gives way to another that about as many holders share.
    """
    panel, _ = max(prospects.ranking(kind).votes(key), key=lambda vote: vote[1])
    if panel is None:
        return pointers(prospects, key, stressed)[0]
    found = backings(prospects, panel, kind, key, stressed)
    fresh = (b for b in found if b.exact and b.item.key not in worn and b.sharing >= found[0].sharing * 2 / 3)
    return next((b for b in found if b.item.key in stressed and b.exact), None) or next(fresh, found[0])


def backings(
    prospects: Prospects, panel: Panel, kind: Kind, key: int, stressed: Collection[str] = ()
) -> list[Backing]:
    """For the leading items, the best supported first. Having the item itself beats having one like it."""
    likeness, holders = prospects.likeness[panel], panel.holders(kind, key)
    rows = holders[likeness.people[holders] > 0]
    parts = likeness.by_item(rows)
    order = [place for place in np.argsort(-parts, kind="stable").tolist() if parts[place] > 0]
    found: dict[Backing, float] = {}
    for place in (p for n, p in enumerate(order) if n < LEADING_ITEMS or prospects.items[p].key in stressed):
        item, alike = prospects.items[place], likeness.of_item(place)
        having = {row: e for row, e in panel.having(item.name, rows) if key_of(e) == item.key}
        sharing = list(having) or rows[alike[rows] > 0].tolist()
        nearest = Subject(panel.members, int(panel.network.keys[max(sharing, key=lambda row: alike[row])]))
        inferred = any(entity.inferred for entity in having.values())
        backing = Backing(panel.members, len(holders), item, len(sharing), bool(having), inferred, nearest)
        found[backing] = parts[place] * (len(sharing) ** 0.5 if having else LIKENESS_ONLY)
    return sorted(found, key=lambda backing: -found[backing])


def pointers(prospects: Prospects, key: int, stressed: Collection[str] = ()) -> list[Pointer]:
    """Grouped by how they point, the group with the largest item first."""
    onet, parts = prospects.outlook.sources.onet, prospects.onet_parts(key)
    items = sorted(zip(prospects.items, parts, strict=True), key=lambda p: (p[0].key not in stressed, -p[1]))
    groups: dict[How, list[Item]] = {}
    for place, _ in prospects.outlook.occupation(key):
        for item in (item for item, part in items if part > 0):
            assert onet is not None
            used, in_demand = (item.kind is Kind.SKILL and onet.technology(item.label)) or ((), ())
            if item.kind is Kind.ROLE:
                meant = any(match.place == place for match in occupations.readings(onet, item.label))
                groups.setdefault("reading" if meant else "related", []).append(item)
            elif place in used:
                groups.setdefault("in_demand" if place in in_demand else "used", []).append(item)
            else:
                groups.setdefault("subject", []).append(item)
    return [Pointer(how, tuple(group)) for how, group in groups.items()]


def voters(prospects: Prospects, kind: Kind, key: int) -> list[tuple[Subject, float]]:
    """Everyone who holds a target, with their similarity to the asker, the most similar first."""
    found = [
        (Subject(panel.members, int(panel.network.keys[row])), float(likeness.people[row]))
        for panel, likeness in prospects.likeness.items()
        for row in panel.holders(kind, key).tolist()
    ]
    return sorted(found, key=lambda voter: (-round(voter[1], 6), voter[0]))
