"""O*NET made ready for ranking. It is built once, on import, and stored in a form that loads quickly."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse

from core.entities.resolve import is_placeholder, resolve
from core.onet.read import Listing, Release
from core.onet.titles import Titles, short_title
from core.records import Entity, Kind

FAINTEST_MATCH = 0.1
FAIR_MATCH = 0.2
RIVAL_READING = 0.75  # of the best match's score
MOST_INFERRED = 30
VENDOR_PRODUCTS = 5  # a first word that this many technologies share is their maker's name
_CSR_PARTS = ("data", "indices", "indptr")


class Occupation(NamedTuple):
    code: str
    title: str
    description: str
    zone: int
    related: list[int]  # places in the list of occupations, nearest first
    in_demand: list[str]  # the technologies that its job postings often ask for

    @property
    def name(self) -> str:
        return short_title(self.title)


class Match(NamedTuple):
    place: int
    score: float


@dataclass(frozen=True, eq=False)
class Onet:
    release: str
    occupations: Sequence[Occupation]
    titles: Titles
    technologies: dict[str, tuple[list[int], list[int]]]  # by resolved name: used in, and in demand in

    @classmethod
    def build(cls, release: Release) -> "Onet":
        places = {listing.code: place for place, listing in enumerate(release.listings)}
        occupations = [
            Occupation(
                listing.code,
                listing.title,
                listing.description,
                listing.zone,
                [places[code] for code in listing.related if code in places],
                _in_demand(listing),
            )
            for listing in release.listings
        ]
        return cls(release.name, occupations, Titles.build(release.listings), _technologies(release.listings))

    def to_bytes(self) -> bytes:
        titles, occupations = self.titles, [tuple(occupation) for occupation in self.occupations]
        words = (self.release, occupations, list(titles.features), list(titles.listed), self.technologies)
        arrays = [
            getattr(matrix, part) for matrix in (titles.centroids, titles.bonuses) for part in _CSR_PARTS
        ]
        packed = io.BytesIO()
        np.savez(packed, np.frombuffer(orjson.dumps(words), np.uint8), *arrays)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Onet":
        with np.load(io.BytesIO(data)) as packed:
            text, *arrays = packed.values()
        release, occupations, features, listed, technologies = orjson.loads(text.tobytes())
        titles = Titles(
            {feature: row for row, feature in enumerate(features)},
            sparse.csr_array(tuple(arrays[:3]), (len(features), len(occupations))),
            {name: row for row, name in enumerate(listed)},
            sparse.csr_array(tuple(arrays[3:]), (len(listed), len(occupations))),
        )
        return cls(release, [Occupation(*row) for row in occupations], titles, technologies)

    def matches(self, title: str, count: int = 1) -> list[Match]:
        """The occupations that a job title most likely means, best first; none if it is like none."""
        if is_placeholder(title):
            return []
        scores = self.titles.match(title)
        likely = np.flatnonzero(scores >= FAINTEST_MATCH)
        best = likely[np.argsort(-scores[likely], kind="stable")[:count]]
        return [Match(place, float(scores[place])) for place in best.tolist()]

    def readings(self, title: str) -> list[Match]:
        """The matches that are good enough to draw conclusions from: "teacher" has several."""
        return [match for match in self.rivals(title) if match.score >= FAIR_MATCH]

    def rivals(self, title: str) -> list[Match]:
        """The best match and those nearly as good, however faint they all are."""
        matches = [match for match in self.matches(title, 5) if self.titles.shares_word(title, match.place)]
        return [match for match in matches if match.score >= RIVAL_READING * matches[0].score]

    def technology(self, skill: str) -> tuple[list[int], list[int]] | None:
        """The occupations that use it, and those in which it is in demand."""
        return self.technologies.get(resolve(Kind.SKILL, skill).name)

    def inferred_skills(self, title: str) -> tuple[Entity, ...]:
        """What job postings often ask of people with this title, the most widely used first."""
        return next((self._skills[match.place] for match in self.readings(title)), ())

    @cached_property
    def zones(self) -> NDArray[np.int64]:
        return np.array([occupation.zone for occupation in self.occupations])

    def telling(self, technologies: Iterable[str]) -> list[str]:
        """The most widely asked for first, without the office software that is asked of everyone."""
        most = max(len(self.occupations) / 12, 5)
        return sorted(
            (t for t in technologies if self._demand[t] <= most), key=lambda t: (-self._demand[t], t)
        )

    @cached_property
    def _demand(self) -> Counter[str]:
        return Counter(name for occupation in self.occupations for name in occupation.in_demand)

    @cached_property
    def _skills(self) -> list[tuple[Entity, ...]]:
        entities = {name: Entity(Kind.SKILL, name, inferred=True) for name in self._demand}
        return [
            tuple(entities[name] for name in self.telling(o.in_demand)[:MOST_INFERRED])
            for o in self.occupations
        ]


def _in_demand(listing: Listing) -> list[str]:
    return list(dict.fromkeys(resolve(Kind.SKILL, t.name).label for t in listing.technologies if t.in_demand))


def _technologies(listings: Sequence[Listing]) -> dict[str, tuple[list[int], list[int]]]:
    found: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    hot: set[str] = set()
    for place, listing in enumerate(listings):
        for technology in listing.technologies:
            used, in_demand = found[resolve(Kind.SKILL, technology.name).name]
            used.append(place)
            if technology.in_demand:
                in_demand.append(place)
            if technology.hot or technology.in_demand:
                hot.add(technology.name)
    vendors = Counter(name.split()[0] for name in found if name)
    for name in sorted(hot):
        # People write "Acrobat" for "Adobe Acrobat", and "UML" for "Unified modeling language UML".
        first, *rest = name.removesuffix(" software").split()
        short = (
            rest[-1:] if rest and rest[-1].isupper() else rest * (vendors[first.lower()] >= VENDOR_PRODUCTS)
        )
        if short:
            found.setdefault(resolve(Kind.SKILL, " ".join(short)).name, found[resolve(Kind.SKILL, name).name])
    return dict(found)
