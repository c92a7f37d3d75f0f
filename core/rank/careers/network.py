"""Careers as sparse rows: what describes each person, and the roles and companies they have held."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import log

from core.bags import Bags
from core.entities.profile import profile_of
from core.entities.resolve import resolve
from core.records import Entity, Kind, Person


@lru_cache(maxsize=200_000)
def terms(kind: Kind, text: str) -> tuple[str, ...]:
    return tuple(resolve(kind, text).name.split())


def _bag(career: Iterable[Entity]) -> dict[str, float]:
    counts = Counter(term for entity in career for term in terms(entity.kind, entity.text))
    return {term: 1 + log(count) for term, count in counts.items()}


@dataclass(frozen=True)
class Network:
    rows: Mapping[int, int] = field(default_factory=dict)
    terms: Bags[str] = field(default_factory=Bags)

    @classmethod
    def build(cls, people: Mapping[int, Person]) -> "Network":
        return cls().with_people(people)

    def with_people(self, changed: Mapping[int, Person | None]) -> "Network":
        rows = dict(self.rows)
        bags = {rows.setdefault(k, len(rows)): _bag(profile_of(p)) if p else {} for k, p in changed.items()}
        return Network(rows, self.terms.with_rows(bags, len(rows)))
