"""Roles from O*NET alone, for someone with no network.

LinkedVis's formula fails when occupations stand in for people, because it favours those that list few
technologies. Here each profile item adds to an occupation in its own way, and the sum is damped where the
occupation needs much more, or much less, preparation than the asker has.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy import sparse

from core.entities import vocabulary
from core.entities.resolve import resolve
from core.onet.reference import Match, Onet
from core.onet.titles import without_seniority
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
# By the occupation's job zone less the asker's, from -4 to 4.
ZONE_FIT = np.array([0.03, 0.08, 0.15, 0.45, 1, 0.55, 0.15, 0.05, 0.02])
DEGREE_ZONES = {"high school": 2, "associate": 3, "bachelor": 4, "master": 5, "mba": 5, "phd": 5, "doctor": 5}
# Degrees whose name says what was studied.
DEGREE_SUBJECTS = {
    "MBA": "business management",
    "Business": "business management",
    "Nursing": "nursing",
    "Public Health": "public health",
    "Social Work": "social work",
    "of Education": "education",
}
COMPUTING = "15-"
MOSTLY_COMPUTING = 0.45
COLLEGE_TEACHERS = "25-1"  # one for every subject, so a subject's name alone would always find them
# The top zone says only "a graduate degree". By the start of their codes, these need a particular one.
DOCTORATES = {
    "Juris Doctor": ("23-1011", "23-1023"),
    "Doctor of Dental Surgery": ("29-102",),
    "Doctor of Pharmacy": ("29-1051",),
    "Doctor of Physical Therapy": ("29-1123",),
    "Doctor of Veterinary Medicine": ("29-1131",),
    "Doctor of Medicine": ("29-121", "29-122", "29-124"),
    "PhD": (COLLEGE_TEACHERS,),
}


@dataclass(frozen=True)
class Fit:
    parts: Vector  # items by occupations
    readings: Mapping[str, list[Match]]  # of each title, by its key
    held: frozenset[int]  # the occupations that the asker's titles mean
    zone: int  # the preparation that the asker has; 0 if the profile does not say


def fit(onet: Onet, items: Items) -> Fit:
    roles = [item for item in items if item.kind is Kind.ROLE]
    latest, in_software = _latest(roles), _is_software_career(onet, items)
    titles = {role.key: _title_for_onet(role, in_software) for role in roles}
    parts = np.zeros((len(items), len(onet.occupations)))
    for row, item in enumerate(items):
        earlier = item.kind is Kind.ROLE and item is not latest
        parts[row] = (
            _pointers(onet, item.kind, titles.get(item.key, item.label))
            * item.pull
            * (EARLIER_ROLE if earlier else 1)
        )
    # A long list of skills says little more than a short one, and must not drown the titles.
    skills = [item.kind is Kind.SKILL for item in items]
    parts[skills] /= max(1, np.sqrt(sum(skills) / 5))
    readings = {key: _readings(onet, title) for key, title in titles.items()}
    meanings = list(filter(None, readings.values()))
    worked = max((onet.occupations[found[0].place].zone for found in meanings), default=0)
    # A data analyst is nearest to a data scientist, but is not one yet.
    held = frozenset(
        found[0].place
        for key, found in readings.items()
        if found and (found[0].score >= SURE_MATCH or len(_rivals(onet, titles[key])) == 1)
    )
    studied = max((degree_zone(item.label) for item in items if item.kind is Kind.DEGREE), default=0)
    if not studied and "role:student" in titles:
        studied = DEGREE_ZONES["bachelor"]  # the work that will be open to them
    if studied:
        # O*NET puts managers in its highest zone, which does not make one with a first degree a scientist.
        worked = min(worked, max(studied, DEGREE_ZONES["bachelor"]))
    if worked >= studied > 0:
        parts[[item.kind is Kind.AREA for item in items]] *= EARLIER_STUDIES
    return Fit(parts * _preparation_fit(onet, worked, studied), readings, held, max(worked, studied))


def _latest(roles: Items) -> Item | None:
    """An imagined role, or an undated one (typed, or the card's title). Among equals, the first listed."""
    return max(
        roles,
        key=lambda role: (role.imagined, max(e.year or 9999 for e in role.entities)),
        default=None,
    )


def _is_software_career(onet: Onet, items: Items) -> bool:
    """By the items that point anywhere, less the titles whose meaning hangs on the answer."""
    computing = np.array([each.code.startswith(COMPUTING) for each in onet.occupations])
    shares = [
        pointers[computing].sum() / pointers.sum()
        for item in items
        if ("software" in item.name.split() or not _in_software(item))
        and (item.kind is not Kind.SKILL or onet.technology(item.label))
        and (pointers := _pointers(onet, item.kind, item.label)).any()
    ]
    return bool(shares and np.mean(shares) >= MOSTLY_COMPUTING)


def _title_for_onet(role: Item, in_software: bool) -> str:
    """To O*NET an engineering manager builds bridges, and an architect houses."""
    return ((in_software or "software" in role.name.split()) and _in_software(role)) or role.label


def _in_software(item: Item) -> str | None:
    return _software_titles().get(_bare(item.name)) if item.kind is Kind.ROLE else None


def _bare(name: str) -> str:
    return " ".join(word for word in without_seniority(name).split() if word != "software")


@cache
def _software_titles() -> dict[str, str]:
    lines = vocabulary.lines("software_titles")
    return {_bare(resolve(Kind.ROLE, title).name): listed for listed, *titles in lines for title in titles}


_readings = lru_cache(maxsize=1024)(Onet.readings)
_rivals = lru_cache(maxsize=1024)(Onet.rivals)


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
        found = _readings(onet, text)
        for place, score in found:
            pointers[place] = score / sum(match.score for match in found)
        pointers += pointers @ _nearness(onet)
        return pointers
    if kind is Kind.DEGREE:
        if text in DOCTORATES and text != "PhD":
            pointers[[each.code.startswith(DOCTORATES[text]) for each in onet.occupations]] = 1
            return pointers
        subject = next((subject for name, subject in DEGREE_SUBJECTS.items() if name in text), None)
        return _pointers(onet, Kind.AREA, subject) if subject else pointers
    if kind is Kind.SKILL and (technology := onet.technology(text)):
        used, in_demand = technology
        pointers[used] = TECHNOLOGY * min(np.log(len(pointers) / len(set(used))), 4)
        # Among equals, technologies say most about the occupations that ask for many.
        pointers[in_demand] *= [
            IN_DEMAND * (len(onet.occupations[p].in_demand) / 20) ** 0.1 for p in in_demand
        ]
        if in_demand:
            return pointers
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
