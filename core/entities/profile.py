"""A person's career as a list of entities, with the known phrases in their free text."""

from collections.abc import Iterable
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.entities import vocabulary
from core.entities.resolve import resolve
from core.entities.words import tokens
from core.records import Edits, Entity, Kind, Person

LONGEST_PHRASE = 5
SHORTEST_MISSPELLING = 6  # one letter turns many a shorter word into another


def key_of(entity: Entity) -> str:
    return resolve(entity.kind, entity.text).key


def profile_of(person: Person) -> tuple[Entity, ...]:
    """The current title and employer, the listed entities, and what the bio names besides."""

    def unlisted(entity: Entity) -> bool:
        texts = [each.text for each in person.entities if each.kind is entity.kind]
        key = key_of(entity)
        return entity.text not in texts and all(resolve(entity.kind, text).key != key for text in texts)

    job = ((Kind.ROLE, person.title), (Kind.COMPANY, person.affiliation))
    current = (Entity(kind, text) for kind, text in job if text.strip())
    return (*filter(unlisted, current), *person.entities, *filter(unlisted, phrases(person.bio)))


def distinct(entities: Iterable[Entity]) -> dict[str, Entity]:
    """The first spelling of each entity, by its key."""
    found: dict[str, Entity] = {}
    for entity in entities:
        found.setdefault(key_of(entity), entity)
    return found


def edited(
    edits: Edits, base: tuple[Entity, ...], add: Iterable[Entity], remove: Iterable[str] = ()
) -> Edits:
    """`edits` of the profile `base`, with these entities in it and every spelling of these keys out of it."""
    fresh, gone = distinct(add), set(remove)
    stated = {key_of(entity) for entity in base if not entity.inferred}
    added = [entity for entity in edits.added if key_of(entity) not in gone | fresh.keys()]
    removed = [entity for entity in edits.removed if key_of(entity) not in gone | fresh.keys()]
    added += [entity for key, entity in fresh.items() if key not in stated]
    removed += dict.fromkeys(entity for entity in base if key_of(entity) in gone - fresh.keys())
    return Edits(tuple(added), tuple(removed))


def phrases(text: str) -> tuple[Entity, ...]:
    """The skills and degrees that running text names, longest phrase first, marked as inferred."""
    if not text:
        return ()
    found, known = tokens(text), _phrases()
    entities: dict[Entity, None] = {}
    place = 0
    while place < len(found):
        for length in range(min(LONGEST_PHRASE, len(found) - place), 0, -1):
            if entity := known.get(tuple(found[place : place + length])):
                entities[entity] = None
                break
        place += length
    return tuple(entities)


def meant_skill(text: str) -> str | None:
    """The known skill that this is one slip of the finger from: "pyhton", but not "Cython"."""
    typed = " ".join(tokens(text))
    if len(typed) < SHORTEST_MISSPELLING:
        return None
    skills = {
        " ".join(spelling): entity.text
        for spelling, entity in _phrases().items()
        if entity.kind is Kind.SKILL and spelling[0][0] == typed[0]
    }
    near = process.extractOne(typed, list(skills), scorer=OSA.distance, score_cutoff=1)
    return skills[near[0]] if near else None


@cache
def _phrases() -> dict[tuple[str, ...], Entity]:
    skills = {
        tuple(tokens(spelling)): Entity(Kind.SKILL, line[0].lstrip("~"), inferred=True)
        for line in vocabulary.lines("skill")
        for spelling in line
        if not spelling.startswith("~")
    }
    # Short degrees are everyday words ("me", "as", "be"), and a "PhD student" has no PhD yet.
    degrees = {
        tuple(tokens(spelling)): Entity(Kind.DEGREE, line[0], inferred=True)
        for line in vocabulary.lines("degree")
        for spelling in (f"{line[0]} in", f"{line[0]} from", *(s for s in line if " of " in s))
    }
    return skills | degrees
