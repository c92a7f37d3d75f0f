"""The reverse what-if: the learnable additions that raise a goal most.

Each candidate is tried with the ordinary ranker, so the rank that is promised is the rank that it gives.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.entities.profile import distinct, edited, key_of
from core.entities.resolve import known, resolve
from core.rank.careers import lookup
from core.rank.careers.occupations import degree_zone
from core.rank.careers.outlook import Outlook, Prospects
from core.records import Entity, Kind

LEARNABLE = (Kind.SKILL, Kind.DEGREE)
TRIED = 12  # candidates from each of the holders and O*NET
SHOWN = 4
_ADJECTIVE = re.compile(r"[a-z]+(?:ic|al|ive|ly|ed|ible|able)")  # CVs list "strategic" among their skills
USUAL_DEGREES = {3: "Associate degree", 4: "Bachelor's degree", 5: "Master's degree"}  # by job zone


@dataclass(frozen=True)
class Trait:
    """Something that holders of a role or company have."""

    entity: Entity
    holders: int
    inferred: bool


@dataclass(frozen=True)
class Addition:
    entity: Entity
    rank: int
    trait: Trait | None  # None if it comes from O*NET


@dataclass(frozen=True)
class Gaps:
    rank_now: int | None
    additions: tuple[Addition, ...]
    rank_together: int | None


def gaps(prospects: Prospects, kind: Kind, key: int) -> Gaps:
    outlook, query = prospects.outlook, prospects.query
    owned = {key_of(entity) for entity in query.imagined if not entity.inferred}

    def rank_with(entities: Sequence[Entity]) -> int | None:
        return (
            outlook.prospects(edited(query.steering.what_if, query.profile, entities)).ranking(kind).rank(key)
        )

    usual = {
        key_of(t.entity): t for t in traits(outlook, kind, key, LEARNABLE) if key_of(t.entity) not in owned
    }
    listed = [entity for entity in _asked_for(outlook, kind, key) if key_of(entity) not in owned]
    candidates = distinct([*[trait.entity for trait in usual.values()][:TRIED], *listed[:TRIED]])
    now, found = prospects.ranking(kind).rank(key), []
    for name, entity in candidates.items():
        # Only what is read back as the same thing when typed can be promised.
        if lookup.entities_named(outlook, entity.text) == [entity] and _is_worth_learning(entity, prospects):
            rank = rank_with([entity])
            if rank and (now is None or rank < now):
                found.append(Addition(entity, rank, usual.get(name)))
    best = tuple(sorted(found, key=lambda a: (a.rank, not known(a.entity.kind, a.entity.text)))[:SHOWN])
    return Gaps(now, best, rank_with([addition.entity for addition in best]) if len(best) > 1 else None)


def traits(outlook: Outlook, kind: Kind, key: int, kinds: Sequence[Kind]) -> list[Trait]:
    """What sets a target's holders apart: common among them, and not among everyone."""
    counts, weights, inferred = Counter[str](), dict[str, float](), set[str]()
    spellings: dict[str, Entity] = {}
    for panel in outlook.panels:
        for row in panel.holders(kind, key).tolist():
            for name, entity in distinct(e for e in panel.network.careers[row] if e.kind in kinds).items():
                counts[name] += 1
                if name not in spellings:
                    resolved = resolve(entity.kind, entity.text)
                    spellings[name], weights[name] = (
                        Entity(entity.kind, resolved.label),
                        panel.rarity(resolved.name),
                    )
                if entity.inferred:
                    inferred.add(name)
    # A title read as the wrong occupation brings that occupation's niche tools along.
    trusted = [name for name, e in spellings.items() if name not in inferred or known(e.kind, e.text)]
    order = sorted(trusted, key=lambda name: (-(counts[name] - 0.7) * weights[name], name))
    return [Trait(spellings[name], counts[name], name in inferred) for name in order]


def _asked_for(outlook: Outlook, kind: Kind, key: int) -> Iterator[Entity]:
    """By O*NET: the usual degree, then the technologies in demand."""
    occupation = lookup.occupation_for(outlook, outlook.name(kind, key) or "") if kind is Kind.ROLE else None
    if occupation and (onet := outlook.sources.onet):
        if occupation.zone in USUAL_DEGREES:
            yield Entity(Kind.DEGREE, USUAL_DEGREES[occupation.zone])
        yield from (Entity(Kind.SKILL, name) for name in onet.telling(occupation.in_demand))


def _is_worth_learning(entity: Entity, prospects: Prospects) -> bool:
    """Nobody with a master's degree is told to get a bachelor's, nor a worker to go back to school."""
    if entity.kind is Kind.SKILL:
        return bool(known(entity.kind, entity.text)) or not _ADJECTIVE.fullmatch(entity.text)
    has = max((degree_zone(e.text) for e in prospects.query.imagined if e.kind is Kind.DEGREE), default=0)
    wanted = degree_zone(entity.text)
    return wanted > max(has, degree_zone("High School")) or (wanted == has and entity.text in ("PhD", "MBA"))
