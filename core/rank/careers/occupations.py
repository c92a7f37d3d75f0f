"""Roles from O*NET alone, for someone with no network.

LinkedVis's formula fails when occupations stand in for people, because it favours those that list few
technologies. Here each profile item adds to an occupation in its own way, and the sum is damped where the
occupation needs much more, or much less, preparation than the asker has.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from core.entities.resolve import resolve
from core.onet.reference import FAIR_MATCH, Match, Onet
from core.rank.careers.items import Item, Items
from core.rank.careers.network import target_key
from core.rank.careers.similarity import Vector
from core.records import Kind

IN_DEMAND = 3  # times the weight of a technology that is merely used
TECHNOLOGY = 0.03  # for each unit of IDF: three telling technologies weigh about as much as a title
EARLIER_ROLE = 0.5
EARLIER_STUDIES = 0.3  # once someone works at the level of their degree, its subject says less
SUBJECTS = {Kind.AREA: 1.0, Kind.INTEREST: 0.6, Kind.SKILL: 0.3}
SURE_MATCH = 0.45
RIVAL_READING = 0.75  # "teacher" may mean any occupation that matches this well, against the best
# By the occupation's job zone less the asker's, from -4 to 4.
ZONE_FIT = np.array([0.03, 0.08, 0.15, 0.45, 1, 0.55, 0.15, 0.05, 0.02])
DEGREE_ZONES = {"high school": 2, "associate": 3, "bachelor": 4, "master": 5, "mba": 5, "phd": 5, "doctor": 5}
COLLEGE_TEACHERS = "25-1"  # one for every subject, so a subject's name alone would always find them


@dataclass(frozen=True)
class Fit:
    parts: Vector  # items by occupations
    held: frozenset[int]  # the occupations that the asker's titles mean
    zone: int  # the preparation that the asker has; 0 if the profile does not say


def fit(onet: Onet, items: Items) -> Fit:
    roles = [item for item in items if item.kind is Kind.ROLE]
    latest = latest_role(roles)
    parts = np.zeros((len(items), len(onet.occupations)))
    for row, item in enumerate(items):
        earlier = item.kind is Kind.ROLE and item is not latest
        parts[row] = _pointers(onet, item.kind, item.label) * item.pull * (EARLIER_ROLE if earlier else 1)
    # A long list of skills says little more than a short one, and must not drown the titles.
    skills = [item.kind is Kind.SKILL for item in items]
    parts[skills] /= max(1, np.sqrt(sum(skills) / 5))
    meanings = [found for role in roles if (found := readings(onet, role.label))]
    worked = max((onet.occupations[found[0].place].zone for found in meanings), default=0)
    # A data analyst is nearest to a data scientist, but is not one yet.
    held = frozenset(found[0].place for found in meanings if len(found) == 1 or found[0].score >= SURE_MATCH)
    studied = max((degree_zone(item.label) for item in items if item.kind is Kind.DEGREE), default=0)
    if studied:
        # O*NET puts managers in its highest zone, which does not make one with a first degree a scientist.
        worked = min(worked, max(studied, DEGREE_ZONES["bachelor"]))
    if worked >= studied > 0:
        parts[[item.kind is Kind.AREA for item in items]] *= EARLIER_STUDIES
    return Fit(parts * _preparation_fit(onet, worked, studied), held, max(worked, studied))


def latest_role(roles: Items) -> Item | None:
    """An undated role was typed or is the card's title, so it is current; otherwise the first listed wins."""
    return max(
        roles,
        key=lambda role: max(e.year or 9999 for e in role.entities if e.kind is Kind.ROLE),
        default=None,
    )


@lru_cache(maxsize=1024)
def readings(onet: Onet, title: str) -> list[Match]:
    matches = onet.matches(title, 5)
    return [match for match in matches if match.score >= max(FAIR_MATCH, RIVAL_READING * matches[0].score)]


@lru_cache(maxsize=2)
def keys(onet: Onet) -> dict[int, int]:
    """Each occupation's place, by its key as a target."""
    return {target_key(Kind.ROLE, each.name): place for place, each in enumerate(onet.occupations)}


def degree_zone(degree: str) -> int:
    name = resolve(Kind.DEGREE, degree).name
    return max((zone for word, zone in DEGREE_ZONES.items() if word in name), default=0)


def _preparation_fit(onet: Onet, worked: int, studied: int) -> Vector:
    surveyed: Vector = (onet.zones > 0).astype(float)
    if not worked and not studied:
        return surveyed
    highest = max(worked, studied)
    # A second degree opens doors without closing those of the first.
    lowest = max(worked, min(studied, DEGREE_ZONES["bachelor"]))
    fits: Vector = surveyed * ZONE_FIT[onet.zones - np.clip(onet.zones, lowest, highest) + 4]
    if not worked and studied < DEGREE_ZONES["master"]:
        fits[onet.zones == DEGREE_ZONES["master"]] /= 3  # nobody starts out as a psychiatrist
    return fits


@lru_cache(maxsize=2048)
def _pointers(onet: Onet, kind: Kind, text: str) -> Vector:
    """How strongly one item points to each occupation."""
    pointers = np.zeros(len(onet.occupations))
    if kind is Kind.ROLE:
        found = readings(onet, text)
        for place, score in found:
            pointers[place] = score / sum(match.score for match in found)
        pointers += pointers @ _nearness(onet)
        return pointers
    if kind is Kind.SKILL and (technology := onet.technology(text)):
        used, in_demand = technology
        pointers[used] = TECHNOLOGY * min(np.log(len(pointers) / len(set(used))), 4)
        # Among equals, technologies say most about the occupations that ask for many.
        pointers[in_demand] *= [
            IN_DEMAND * (len(onet.occupations[p].in_demand) / 20) ** 0.1 for p in in_demand
        ]
        if in_demand:
            return pointers
    if kind is Kind.DEGREE and text == "MBA":
        return _pointers(onet, Kind.AREA, "business management")
    if kind in SUBJECTS:
        about = onet.titles.about(text)
        about[[each.code.startswith(COLLEGE_TEACHERS) for each in onet.occupations]] /= 3
        about = np.where(about >= max(0.08, about.max() / 3), about / max(about.max(), 0.3), 0) ** 1.5
        # The neighbours of a subject's own occupations are often the ones open to a new graduate.
        pointers += SUBJECTS[kind] * (about + 2 * about @ _nearness(onet) / max(about.sum(), 2))
    return pointers


@lru_cache(maxsize=2)
def _nearness(onet: Onet) -> sparse.csr_array:
    """From each occupation to its related ones, by their order; a little more where the tie is mutual."""
    cells = [
        (place, other, 1 / (1 + order / 5))
        for place, occupation in enumerate(onet.occupations)
        for order, other in enumerate(occupation.related)
    ]
    rows, columns, weights = np.array(cells).reshape(-1, 3).T
    ties = sparse.csr_array((weights, (rows.astype(int), columns.astype(int))), (len(onet.occupations),) * 2)
    return 0.75 * ties + 0.25 * ties.T
