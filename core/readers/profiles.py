"""Putting a profile together."""

from collections.abc import Sequence

from core.records import Entity, Kind, Person

TEXT_FIELDS = ("name", "affiliation", "title", "bio", "email", "orcid", "slack_id", "group")


def job(role: str, company: str, year: int | None) -> list[Entity]:
    return [Entity(kind, text, year) for kind, text in ((Kind.ROLE, role), (Kind.COMPANY, company)) if text]


def study(school: str, degree: str, area: str, year: int | None = None) -> list[Entity]:
    parts = ((Kind.SCHOOL, school), (Kind.DEGREE, degree), (Kind.AREA, area))
    return [Entity(kind, text, year) for kind, text in parts if text]


def overlay(cards: Sequence[Person]) -> Person:
    """Each field from the first card that fills it, and the profile items of all."""
    if len(cards) == 1:
        return cards[0]
    texts = {field: next(filter(None, (getattr(card, field) for card in cards)), "") for field in TEXT_FIELDS}
    entities: list[Entity] = []
    for card in cards:
        held = {(entity.kind, entity.text.casefold()) for entity in entities}
        entities += [entity for entity in card.entities if (entity.kind, entity.text.casefold()) not in held]
    return Person(id="", entities=tuple(entities), **texts)  # type: ignore[arg-type]
