"""The asker's side of a comparison: profile items, each with the weight its owner gave it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.entities.resolve import resolve
from core.query import NEUTRAL_WEIGHT, Query
from core.records import Entity, Kind


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    label: str
    entities: tuple[Entity, ...]  # its mentions in the profile, then anything inferred from it
    pull: float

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


def items_of(query: Query) -> list[Item]:
    """The imagined profile, without the items that are switched off."""
    mentions: dict[str, list[Entity]] = {}
    for entity in query.imagined:
        mentions.setdefault(resolve(entity.kind, entity.text).key, []).append(entity)
    return [
        Item(key, resolve(entities[0].kind, entities[0].text).label, tuple(entities), pull(weight))
        for key, entities in mentions.items()
        if (weight := query.steering.item_weights.get(key, NEUTRAL_WEIGHT))
    ]
