"""What the rankers are asked, and what they answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from core.records import Edits, Entity

Signal = Literal["academic", "social", "interest"]
SIGNALS: tuple[Signal, ...] = get_args(Signal)
DEFAULT_SLIDERS: Mapping[Signal, int] = {"academic": 30, "social": 50, "interest": 20}
NEUTRAL_WEIGHT = 50  # of a profile item, paper or person that its user has not weighed


class Subject(NamedTuple):
    """Something that can stand in a list. The key of a role or company is a hash of its resolved name."""

    kind: Literal["person", "contact", "role", "company", "talk"]
    key: int


@dataclass(frozen=True, slots=True)
class Steering:
    """A user's controls. Sliders and weights run from 0 to 100."""

    sliders: Mapping[Signal, int] = field(default_factory=lambda: dict(DEFAULT_SLIDERS))
    inverted: frozenset[Signal] = frozenset()
    item_weights: Mapping[str, int] = field(default_factory=dict)  # by the profile item's resolved key
    paper_weights: Mapping[int, int] = field(default_factory=dict)
    person_weights: Mapping[int, int] = field(default_factory=dict)
    contact_weights: Mapping[int, int] = field(default_factory=dict)
    what_if: Edits = field(default_factory=Edits)
    variety: int = 0  # how much an entry loses for being like those above it, or for being common
    small_companies: int = 0  # how much a company loses for its size


@dataclass(frozen=True, slots=True)
class Rating:
    """A user's stars, with where the thing stood and why at that moment."""

    subject: Subject
    stars: int
    place: int | None = None  # in the list that the user was looking at, from 1
    # A person's signals before the sliders, or each profile item's share in a role or company: 0 to 1.
    signals: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Filters:
    topic: str = ""
    affiliation: str = ""
    unknown: bool = False  # only people with no co-author or acquaintance in common


@dataclass(frozen=True, slots=True)
class Query:
    """Everything about the asker. It is read afresh each turn, so a stranger can be ranked for too."""

    person: int | None = None  # whose papers, talks and co-authors to rank from; never suggested
    profile: tuple[Entity, ...] = ()  # the card with the asker's private edits, before any what-if
    steering: Steering = field(default_factory=Steering)
    filters: Filters = field(default_factory=Filters)
    count: int = 5
    bookmarks: frozenset[int] = frozenset()
    connections: frozenset[int] = frozenset()
    known: frozenset[int] = frozenset()
    followed: frozenset[int] = frozenset()
    unseen: frozenset[int] = frozenset()  # hidden or blocked: never suggested, named or counted as evidence
    dismissed: frozenset[Subject] = frozenset()  # "not interested"

    @property
    def imagined(self) -> tuple[Entity, ...]:
        """The profile as the what-if has it."""
        return self.steering.what_if.apply(self.profile)


@dataclass(frozen=True, slots=True)
class Suggestion:
    subject: Subject
    name: str
    contributions: Mapping[str, float]  # by signal for people to meet, by profile item for careers

    @property
    def score(self) -> float:
        return sum(self.contributions.values())
