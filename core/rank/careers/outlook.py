"""One asker's view of every source, merged into lists of similar people, roles and companies."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.entities.profile import key_of
from core.entities.resolve import resolve
from core.onet.reference import Occupation
from core.query import Query, Subject, Suggestion
from core.rank.careers import occupations, variety
from core.rank.careers.items import Item, Items, items_of
from core.rank.careers.network import target_key
from core.rank.careers.panel import Panel
from core.rank.careers.places import Routes
from core.rank.careers.similarity import Likeness, Vector
from core.rank.careers.sources import Sources
from core.records import Edits, Kind

Listing = Literal["roles", "companies"]
KINDS: Mapping[str, Kind] = {"roles": Kind.ROLE, "companies": Kind.COMPANY}
SUBJECTS: Mapping[Kind, Literal["role", "company"]] = {Kind.ROLE: "role", Kind.COMPANY: "company"}
# The summed similarity of the 20 nearest careers at which a network is trusted wholly, and O*NET not at all.
FULL_SUPPORT = 2.0
# Titles with all the words of one of these lie behind someone who has a PhD.
BEFORE_A_PHD = tuple(
    name.split()
    for name in (
        "phd student",
        "phd intern",
        "phd researcher",
        "doctoral researcher",
        "graduate student",
        "master student",
    )
)
OWN_INFERRED = 8  # skills for each of the asker's titles: few, so that what they state counts for more
MOST_FOR_CONTACTS = 0.6  # one title each is never a whole career, so O*NET always keeps a say beside them


class Outlook:
    """What does not depend on the profile is worked out once, so trying many what-ifs is cheap."""

    def __init__(self, sources: Sources, query: Query, model: str = "default") -> None:
        self.sources, self.query, self.model = sources, query, model
        self.panels: list[Panel] = []
        self._names: dict[tuple[Kind, int], str | None] = {}
        if sources.community and sources.community.has_careers:
            weights = query.steering.person_weights
            self.panels.append(Panel(sources.community, "person", weights, query.unseen, query.person))
        if sources.contacts and sources.contacts.network.rows:
            self.panels.append(Panel(sources.contacts.network, "contact", query.steering.contact_weights))

    def prospects(self, what_if: Edits | None = None) -> "Prospects":
        """For the asker's profile under their own what-if, or under another one."""
        if what_if is None:
            return Prospects(self, self.query)
        return Prospects(self, replace(self.query, steering=replace(self.query.steering, what_if=what_if)))

    def name(self, kind: Kind, key: int) -> str | None:
        """As it is most often spelled; None if nobody who counts holds it and O*NET does not list it."""
        if (kind, key) not in self._names:
            self._names[kind, key] = self._name(kind, key)
        return self._names[kind, key]

    def _name(self, kind: Kind, key: int) -> str | None:
        spellings = sum((panel.spellings(kind, key) for panel in self.panels), Counter[str]())
        if spellings:
            return min(spellings, key=lambda text: (-spellings[text], text.isupper() or text.islower(), text))
        return next((occupation.name for _, occupation in self.occupation(key)), None)

    def occupation(self, key: int) -> Iterator[tuple[int, Occupation]]:
        """The O*NET occupation of exactly this name, if there is one, and its place."""
        if (onet := self.sources.onet) and (place := occupations.keys(onet).get(key)) is not None:
            yield place, onet.occupations[place]

    def under(self, query: Query) -> "Outlook":
        """For the same asker before or after a change. The panels are kept if the same people count alike."""
        other = Outlook(self.sources, query, self.model)
        other.panels = [
            old if old.counts_as(new) else new for old, new in zip(self.panels, other.panels, strict=True)
        ]
        return other

    def holders(self, kind: Kind, key: int) -> int:
        return sum(len(panel.holders(kind, key)) for panel in self.panels)

    def resolved(self, kind: Kind, key: int) -> str:
        """A candidate's name as it is compared."""
        held = (panel.network.targets[kind].names.get(key) for panel in self.panels)
        return next(filter(None, held), None) or resolve(kind, self.name(kind, key) or "").name


@dataclass(frozen=True)
class Ballot:
    """One source's scores, scaled so that its best candidate has the source's share of trust."""

    keys: NDArray[np.int64]
    scores: Vector
    panel: Panel | None  # None for O*NET


@dataclass(frozen=True)
class Ranking:
    kind: Kind
    keys: NDArray[np.int64]  # every candidate, best first
    ballots: tuple[Ballot, ...]
    twins: Mapping[int, int] = field(default_factory=dict)  # what an entry lost to, under variety

    def rank(self, key: int) -> int | None:
        found = np.flatnonzero(self.keys == key)
        return int(found[0]) + 1 if len(found) else None

    def votes(self, key: int) -> Iterator[tuple[Panel | None, float]]:
        for ballot in self.ballots:
            if score := float(ballot.scores[ballot.keys == key].sum()):
                yield ballot.panel, score


class Prospects:
    def __init__(self, outlook: Outlook, query: Query) -> None:
        self.outlook, self.query, self.items = outlook, query, items_of(query)
        self._asked = {panel: self._as_asked_of(panel) for panel in outlook.panels}
        self.likeness: Mapping[Panel, Likeness] = {
            panel: panel.likeness(items, outlook.model) for panel, items in self._asked.items()
        }
        self._rankings: dict[Kind, Ranking] = {}
        self._routes: dict[Panel, Routes] = {}

    def nearest(self, count: int, listable: Callable[[Subject], bool]) -> list[Subject]:
        """The most similar people and contacts."""
        found: list[tuple[Subject, float]] = []
        for panel, likeness in self.likeness.items():
            keys, alike = panel.network.keys, likeness.people
            everyone = (
                (Subject(panel.members, int(keys[row])), alike[row]) for row in _best_first(keys, alike)
            )
            wanted = (each for each in everyone if each[0] not in self.query.dismissed and listable(each[0]))
            found += islice(wanted, count)
        return [subject for subject, _ in sorted(found, key=lambda each: -np.float32(each[1]))[:count]]

    def resemblance(self, subject: Subject) -> Suggestion:
        """Its name is the caller's to fill in."""
        for panel, likeness in self.likeness.items():
            if panel.members == subject.kind and (row := panel.network.rows.get(subject.key)) is not None:
                return Suggestion(subject, "", self.labelled(likeness.by_item(np.array([row]))))
        return Suggestion(subject, "", {})

    def suggestions(self, kind: Kind, count: int) -> tuple[Suggestion, ...]:
        return tuple(self.suggestion(kind, key) for key in self.ranking(kind).keys[:count].tolist())

    def suggestion(self, kind: Kind, key: int) -> Suggestion:
        """The score is split among the profile items as the evidence for it is."""
        parts = np.zeros(len(self.items))
        for panel, score in self.ranking(kind).votes(key):
            shares = self._shares(panel, kind, key) if panel else self.onet_parts(key)
            parts += score * shares / shares.sum()
        return Suggestion(
            Subject(SUBJECTS[kind], key), self.outlook.name(kind, key) or "", self.labelled(parts)
        )

    def ranking(self, kind: Kind) -> Ranking:
        if kind not in self._rankings:
            self._rankings[kind] = self._merged(kind, tuple(self._ballots(kind)))
        return self._rankings[kind]

    def labelled(self, parts: Vector) -> dict[str, float]:
        """By profile item, largest first."""
        named: dict[str, float] = {}
        for item, part in zip(self.items, parts.tolist(), strict=True):
            if part > 0:
                named[item.label] = named.get(item.label, 0) + part
        return dict(sorted(named.items(), key=lambda pair: -np.float32(pair[1])))

    def onet_parts(self, key: int) -> Vector:
        found = (self.fit.parts[:, place] for place, _ in self.outlook.occupation(key) if self.fit)
        return next(found, np.zeros(len(self.items)))

    def counts(self, item: Item) -> bool:
        """Whether any source can make something of this item."""
        row = self.items.index(item)
        alike = any(likeness.of_item(row).any() for likeness in self.likeness.values())
        return alike or bool(self.fit and (self.fit.parts[row].any() or item.kind is Kind.DEGREE))

    def holds(self, kind: Kind, key: int) -> bool:
        """Under this name or, by O*NET, under another."""
        named = any(self.fit and place in self.fit.held for place, _ in self.outlook.occupation(key))
        return named or any(e.kind is kind and target_key(kind, e.text) == key for e in self.query.imagined)

    def own(self, kind: Kind) -> set[int]:
        """What the asker holds, really or in the what-if, and by default what their studies imply."""
        profile = (*self.query.profile, *self.query.imagined)
        names = [entity.text for entity in profile if entity.kind is kind]
        if self.outlook.model == "default" and kind is Kind.COMPANY:
            names += [entity.text for entity in profile if entity.kind is Kind.SCHOOL]
        keys = {target_key(kind, name) for name in names}
        if (
            self.outlook.model == "default"
            and kind is Kind.ROLE
            and "degree:phd" in map(key_of, self.query.imagined)
        ):
            for panel in self.outlook.panels:
                keys.update(*map(panel.network.targets[kind].named, BEFORE_A_PHD))
        return keys

    def routes(self, panel: Panel, kind: Kind) -> Routes | None:
        """How the default model reaches companies. None for roles, and under the paper's models."""
        if kind is Kind.ROLE or self.outlook.model != "default":
            return None
        if panel not in self._routes:
            self._routes[panel] = panel.routes(self.items, self.likeness[panel])
        return self._routes[panel]

    def _shares(self, panel: Panel, kind: Kind, key: int) -> Vector:
        if routes := self.routes(panel, kind):
            return np.add(*routes.parts(key))
        return self.likeness[panel].by_item(panel.holders(kind, key))

    def _merged(self, kind: Kind, ballots: tuple[Ballot, ...]) -> Ranking:
        if not any(len(ballot.keys) for ballot in ballots):
            return Ranking(kind, np.array([], np.int64), ballots)
        keys, places = np.unique(np.concatenate([ballot.keys for ballot in ballots]), return_inverse=True)
        scores = np.bincount(places, np.concatenate([ballot.scores for ballot in ballots])).astype(float)
        order = _best_first(keys, scores)
        if not (weight := self.query.steering.variety):
            return Ranking(kind, keys[order], ballots)
        leading = keys[order[: variety.COMPARED]].tolist()
        spread = variety.spread(scores[order], [self.outlook.resolved(kind, key) for key in leading], weight)
        factors = np.zeros(len(keys))
        factors[order] = spread.factors
        return Ranking(
            kind,
            keys[_best_first(keys, scores * factors)],
            tuple(replace(b, scores=b.scores * factors[np.searchsorted(keys, b.keys)]) for b in ballots),
            {leading[place]: leading[above] for place, above in spread.twins.items()},
        )

    def _ballots(self, kind: Kind) -> Iterator[Ballot]:
        barred = [*self.own(kind), *(s.key for s in self.query.dismissed if s.kind == SUBJECTS[kind])]
        model, onet = self.outlook.model, self.outlook.sources.onet
        steering = self.query.steering

        def ballot(keys: NDArray[np.int64], scores: Vector, trust: float, panel: Panel | None) -> Ballot:
            open_to = (scores > 0) & ~np.isin(keys, barred)
            scale = trust / scores[open_to].max() if model == "default" and open_to.any() else 1
            return Ballot(keys[open_to], scores[open_to] * scale, panel)

        doubt = 1.0
        for panel, likeness in self.likeness.items():
            scores = panel.scores(self._asked[panel], likeness, kind, model, self.routes(panel, kind))
            trust = _trust(panel, likeness.people, kind)
            keys = panel.network.targets[kind].keys
            if steering.variety or steering.small_companies:
                holders = np.sum([each.headcounts(kind, keys) for each in self.outlook.panels], axis=0)
                scores = scores * variety.rarity(holders, kind, steering)
            cast = ballot(keys, scores, trust, panel)
            doubt *= 1 - trust * bool(len(cast.keys))
            yield cast
        if onet and kind is Kind.ROLE and model == "default" and doubt and self.fit:
            scores = self.fit.parts.sum(axis=0) * variety.rarity(
                onet.titles.counts.astype(float), kind, steering
            )
            scores[list(self.fit.held)] = 0
            places = occupations.keys(onet)
            yield ballot(np.fromiter(places, np.int64), scores[list(places.values())], doubt, None)

    def _as_asked_of(self, panel: Panel) -> Items:
        """Contacts' skills are inferred from their titles, so the asker's titles bring theirs along too."""
        onet = self.outlook.sources.onet
        if panel.members == "person" or onet is None:
            return self.items

        def widened(item: Item) -> Item:
            return replace(item, entities=item.entities + onet.inferred_skills(item.label)[:OWN_INFERRED])

        return [widened(item) if item.kind is Kind.ROLE else item for item in self.items]

    @cached_property
    def fit(self) -> occupations.Fit | None:
        onet = self.outlook.sources.onet
        return occupations.fit(onet, self.items) if onet else None


def recommend(
    sources: Sources, query: Query, kind: Listing, model: str = "default"
) -> tuple[Suggestion, ...]:
    """The best `query.count` roles or companies, under the default model or LinkedVis's O, T, OS or TS."""
    return Outlook(sources, query, model).prospects().suggestions(KINDS[kind], query.count)


def _trust(panel: Panel, similarity: Vector, kind: Kind) -> float:
    """Grows with how many people are how much like the asker."""
    employed = np.diff(panel.network.targets[kind].held.counts.indptr) > 0
    support = min(1.0, float(np.sort(similarity[employed])[-20:].sum()) / FULL_SUPPORT)
    return support * (MOST_FOR_CONTACTS if panel.members == "contact" else 1)


def _best_first(keys: NDArray[np.int64], scores: NDArray[np.number]) -> NDArray[np.intp]:
    """The places of the positive scores. Ties, which rounding must not break, go to the lower key."""
    places = np.flatnonzero(scores > 0)
    return places[np.lexsort((keys[places], -np.log(scores[places]).round(5)))]
