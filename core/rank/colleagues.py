"""Who works with whom, read from affiliations as people type them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Rows
from core.entities.resolve import has_legal_form, is_placeholder, known, resolve
from core.records import Kind

_UNITS = re.compile(r"[,;/|()]| [-–&] ")
_DIVISION = re.compile(r"(?<=\w) (?:research|ai|labs?|group|cloud)\b.*", re.IGNORECASE)
_SCHOOL = re.compile(r"\w universit|universit\w+ \w|\w institute of technology", re.IGNORECASE)


class Colleagues:
    """Two people are colleagues if one's affiliation names the other's employer.

    So "Google" matches "Google Research", and "KTH" matches "Robotics Lab, KTH", but two affiliations that
    share only "Department of Physics" or "China" do not.
    """

    def __init__(self, affiliations: Sequence[str]) -> None:
        self._names = [_names(affiliation) for affiliation in affiliations]
        self._employed, self._naming = (_holders([names[kind] for names in self._names]) for kind in (0, 1))

    def of(self, person: int) -> list[Rows]:
        employers, named = self._names[person]
        return [self._naming[name] for name in employers] + [
            self._employed[name] for name in named if name in self._employed
        ]


def are_colleagues(first: str, second: str) -> bool:
    """The same rule for one pair of affiliations."""
    (employers, named), (their_employers, they_name) = _names(first), _names(second)
    return not (employers.isdisjoint(they_name) and their_employers.isdisjoint(named))


def _holders(names: Sequence[frozenset[str]]) -> dict[str, Rows]:
    found = defaultdict(list)
    for person, theirs in enumerate(names):
        for name in theirs:
            found[name].append(person)
    return {name: np.array(people) for name, people in found.items()}


@lru_cache(maxsize=50_000)
def _names(affiliation: str) -> tuple[frozenset[str], frozenset[str]]:
    """What surely is an employer in an affiliation, and all that it names."""
    if not any(map(str.isalnum, affiliation)) or is_placeholder(affiliation):
        return frozenset(), frozenset()
    # A known name is not split: the University of California, Davis is not the one at Berkeley.
    parts = [] if known(Kind.COMPANY, affiliation) else map(str.strip, _UNITS.split(affiliation))
    units = [unit for unit in parts if unit and not is_placeholder(unit)]
    sure = [affiliation, *(unit for unit in units if known(Kind.COMPANY, unit) or has_legal_form(unit))]
    sure += filter(_SCHOOL.search, units[1:])  # what follows a first one may be its campus
    if len(units) < 2:
        sure.append(_DIVISION.sub("", affiliation))
    brands = [unit.split()[0] for unit in (affiliation, *units) if not _SCHOOL.search(unit)]
    sure += [brand for brand in brands if known(Kind.COMPANY, brand)]
    employers, others = (
        frozenset(resolve(Kind.COMPANY, name).key for name in names if not is_placeholder(name))
        for names in (sure, units + brands)
    )
    return employers, employers | others
