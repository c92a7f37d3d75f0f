"""Who and what stands behind a suggested role or company. It is worked out on request."""

from collections.abc import Sequence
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

LEADING_ITEMS = 3  # a reason names one of the items that contributed most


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

    how: Literal["reading", "related", "in_demand", "used", "subject"]
    items: tuple[Item, ...]


def main_reason(
    prospects: Prospects, kind: Kind, key: int, stressed: Sequence[str] = ()
) -> Backing | Pointer | None:
    """From the source that gave most. A stressed item, one just added, is named if it played a part."""
    votes = sorted(prospects.ranking(kind).votes(key), key=lambda vote: -vote[1])
    if not votes:
        return None
    if panel := votes[0][0]:
        return backings(prospects, panel, kind, key, stressed)[0]
    return pointers(prospects, key, stressed)[0]


def backings(
    prospects: Prospects, panel: Panel, kind: Kind, key: int, stressed: Sequence[str] = ()
) -> list[Backing]:
    """For the leading items: first those that holders have exactly, each group by its contribution."""
    likeness, rows = prospects.likeness[panel], panel.holders(kind, key)
    rows = rows[likeness.people[rows] > 0]
    parts, holders = likeness.by_item(rows), len(panel.holders(kind, key))
    order = [place for place in np.argsort(-parts, kind="stable").tolist() if parts[place] > 0]
    extra = [place for place in order if prospects.items[place].key in stressed]
    found = []
    for place in dict.fromkeys(extra + order[:LEADING_ITEMS]):
        item, alike = prospects.items[place], likeness.of_item(place)
        having = {row: e for row, e in panel.having(item.name, rows) if key_of(e) == item.key}
        if having or place in order[:LEADING_ITEMS]:
            sharing = list(having) or rows[alike[rows] > 0].tolist()
            nearest = int(panel.network.keys[max(sharing, key=lambda row: likeness.people[row])])
            inferred = any(entity.inferred for entity in having.values())
            subject = Subject(panel.members, nearest)
            found.append(Backing(panel.members, holders, item, len(sharing), bool(having), inferred, subject))
    return sorted(found, key=lambda backing: not backing.exact)


def pointers(prospects: Prospects, key: int, stressed: Sequence[str] = ()) -> list[Pointer]:
    """Grouped by how they point, the group with the largest item first."""
    onet, parts = prospects.outlook.sources.onet, prospects.onet_parts(key)
    items = sorted(zip(prospects.items, parts, strict=True), key=lambda p: (p[0].key not in stressed, -p[1]))
    groups: dict[Literal["reading", "related", "in_demand", "used", "subject"], list[Item]] = {}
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
