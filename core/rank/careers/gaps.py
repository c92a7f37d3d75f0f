"""The reverse what-if: the learnable additions that raise a goal most.

Each candidate is tried with the ordinary ranker, so the rank that is promised is the rank that it gives.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.special import bdtrc

from core.entities.profile import distinct, edited, key_of
from core.entities.resolve import known, resolve
from core.rank.careers import lookup, terms
from core.rank.careers.occupations import DOCTORATES, degree_zone
from core.rank.careers.outlook import Outlook, Prospects
from core.rank.careers.panel import Panel
from core.records import Entity, Kind

LEARNABLE = (Kind.SKILL, Kind.DEGREE)
TRIED = 8  # candidates from each of the holders and O*NET
SHOWN = 4
RAREST = 0.1  # the share of its holders below which nothing is typical of a goal
CHANCE = 0.01  # that as many of them would have it if they were like everyone else
WIDEST = 2  # of O*NET's candidates
# CVs list stray words among their skills: "equity", "year-end", "Strategic".
_STRAY_WORD = re.compile(r"[a-z-]+|[A-Z][a-z]+(?:ic|al|ive|ly|ed|ible|able)")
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

    usual = {key_of(t.entity): t for t in typical(outlook, kind, key) if key_of(t.entity) not in owned}
    listed = [entity for entity in _asked_for(outlook, kind, key) if key_of(entity) not in owned]
    candidates = distinct([*[trait.entity for trait in usual.values()][:TRIED], *listed[:TRIED]])
    now, found = prospects.ranking(kind).rank(key), []
    for name, entity in candidates.items():
        # Only what is read back as the same thing when typed can be promised.
        if lookup.entities_named(outlook, entity.text) == [entity] and _is_worth_learning(entity, prospects):
            rank = rank_with([entity])
            if rank and (now is None or rank < now):
                found.append(Addition(entity, rank, usual.get(name)))
    found.sort(key=lambda addition: (addition.rank, not known(addition.entity.kind, addition.entity.text)))
    spare_degrees = [addition for addition in found if addition.entity.kind is Kind.DEGREE][1:]
    best = tuple(addition for addition in found if addition not in spare_degrees)[:SHOWN]
    return Gaps(now, best, rank_with([addition.entity for addition in best]) if len(best) > 1 else None)


def typical(outlook: Outlook, kind: Kind, key: int) -> list[Trait]:
    """The skills and degrees that a goal's holders have too often for it to be chance."""
    holders = outlook.holders(kind, key)
    others = sum(int(panel.counted.sum()) for panel in outlook.panels) - holders

    def stands_out(trait: Trait) -> bool:
        entity = trait.entity
        listed = bool(known(entity.kind, entity.text))
        if holders == 1:
            return listed and entity.kind is Kind.SKILL
        if not listed and _STRAY_WORD.fullmatch(entity.text):
            return False
        term = terms.WHOLE + resolve(entity.kind, entity.text).name
        elsewhere = sum(len(panel.with_term(term)) for panel in outlook.panels) - trait.holders
        rate = (min(elsewhere, others) + 0.5) / (others + 1)
        return bool(bdtrc(trait.holders - 1, holders, rate) < CHANCE)

    least = 1 if holders == 1 else max(2, RAREST * holders)
    return list(filter(stands_out, traits(outlook, kind, key, LEARNABLE, least)))


def traits(
    outlook: Outlook, kind: Kind, key: int, kinds: Sequence[Kind], least: float = 1
) -> Iterator[Trait]:
    """What sets a target's holders apart, best first: common among them, and not among everyone."""
    counts, inferred = Counter[tuple[Kind, str]](), set[tuple[Kind, str]]()
    panels: dict[tuple[Kind, str], Panel] = {}
    for panel in outlook.panels:
        for fact, count in panel.facts_of(panel.holders(kind, key)):
            if fact.kind in kinds:
                counts[fact.kind, fact.name] += count
                panels.setdefault((fact.kind, fact.name), panel)
                if fact.inferred:
                    inferred.add((fact.kind, fact.name))
    weights = {
        each: (count - 0.7) * panels[each].rarity(terms.WHOLE + each[1])
        for each, count in counts.items()
        if count >= least
    }
    for each in sorted(weights, key=lambda each: (-weights[each], each)):
        entity = panels[each].spelling(*each, panels[each].holders(kind, key))
        # A title read as the wrong occupation brings that occupation's niche tools along.
        if each not in inferred or known(entity.kind, entity.text):
            yield Trait(entity, counts[each], each in inferred)


def _asked_for(outlook: Outlook, kind: Kind, key: int) -> Iterator[Entity]:
    """By O*NET: the usual degree, the technologies most widely asked for, then those most its own."""
    occupation = lookup.occupation_for(outlook, outlook.name(kind, key) or "") if kind is Kind.ROLE else None
    if occupation and (onet := outlook.sources.onet):
        if occupation.zone in USUAL_DEGREES:
            particular = (degree for degree, codes in DOCTORATES.items() if occupation.code.startswith(codes))
            yield Entity(Kind.DEGREE, next(particular, USUAL_DEGREES[occupation.zone]))
        tools = onet.telling(occupation.in_demand)
        peculiar = sorted(tools[WIDEST:], key=lambda name: (not known(Kind.SKILL, name), -tools.index(name)))
        yield from (Entity(Kind.SKILL, name) for name in (*tools[:WIDEST], *peculiar))


def _is_worth_learning(entity: Entity, prospects: Prospects) -> bool:
    """Nobody with a master's degree is told to get a bachelor's, nor a worker to go back to school."""
    if entity.kind is Kind.SKILL:
        return True
    has = max((degree_zone(e.text) for e in prospects.query.imagined if e.kind is Kind.DEGREE), default=0)
    wanted = degree_zone(entity.text)
    return wanted > max(has, degree_zone("High School")) or (
        wanted == has and entity.text in ("MBA", *DOCTORATES)
    )
