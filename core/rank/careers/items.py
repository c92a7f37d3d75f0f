"""The asker's side of a comparison: profile items, each with the weight its owner gave it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.entities.profile import key_of
from core.entities.resolve import resolve
from core.query import NEUTRAL_WEIGHT, Query
from core.records import Entity, Kind

IMAGINED_WEIGHT = 70


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    label: str
    entities: tuple[Entity, ...]  # its mentions in the profile, then anything inferred from it
    pull: float
    imagined: bool

    @property
    def kind(self) -> Kind:
        return self.entities[0].kind

    @property
    def name(self) -> str:
        return self.key.partition(":")[2]


Items = Sequence[Item]


def pull(weight: int) -> float:
    """A weight as a factor: squared, so that one step up from neutral (50 to 70) about doubles it."""
    return (weight / NEUTRAL_WEIGHT) ** 2


def imagined_weights(query: Query) -> dict[str, int]:
    """The weights of what a what-if adds: from 70, more in a long profile, where one item would not show."""
    usual = max(IMAGINED_WEIGHT, NEUTRAL_WEIGHT * (len(query.profile) / 2.5) ** 0.25)
    chosen = query.steering.item_weights
    return {
        key: min(100, round(usual * chosen.get(key, NEUTRAL_WEIGHT) / NEUTRAL_WEIGHT))
        for key in map(key_of, query.steering.what_if.added)
    }


def items_of(query: Query) -> list[Item]:
    """The imagined profile, without the items that are switched off."""
    mentions: dict[str, list[Entity]] = {}
    for entity in query.imagined:
        mentions.setdefault(key_of(entity), []).append(entity)
    imagined = imagined_weights(query)
    weights = {**query.steering.item_weights, **imagined}
    return [
        Item(key, resolve(found[0].kind, found[0].text).label, tuple(found), pull(weight), key in imagined)
        for key, found in mentions.items()
        if (weight := weights.get(key, NEUTRAL_WEIGHT))
    ]
