"""The asker's side of a comparison: profile items, each with the weight its owner gave it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.entities.profile import key_of
from core.entities.resolve import resolve
from core.query import NEUTRAL_WEIGHT, Query
from core.records import Entity, Kind

# What a what-if adds would be the newest thing in a profile, and among many items would otherwise not show.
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


def as_imagined(weight: int) -> int:
    return min(100, weight * IMAGINED_WEIGHT // NEUTRAL_WEIGHT)


def items_of(query: Query) -> list[Item]:
    """The imagined profile, without the items that are switched off."""
    mentions: dict[str, list[Entity]] = {}
    for entity in query.imagined:
        mentions.setdefault(key_of(entity), []).append(entity)
    added = set(map(key_of, query.steering.what_if.added))
    return [
        Item(
            key,
            resolve(entities[0].kind, entities[0].text).label,
            tuple(entities),
            pull(as_imagined(weight) if key in added else weight),
            key in added,
        )
        for key, entities in mentions.items()
        if (weight := query.steering.item_weights.get(key, NEUTRAL_WEIGHT))
    ]
