"""The things Kith stores.

An `id` comes from a file and often spells a name. A `key` is the database's own number, never reused, and
is all that buttons, dialogue state, letters and logs hold: once a person is erased it says nothing.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

SELF_MADE = "kith-member-"  # starts the id of a card that a guest made for themselves
UNNAMED = "default"  # the community that is made when the host names none


class Kind(StrEnum):
    SKILL = "skill"
    ROLE = "role"
    COMPANY = "company"
    SCHOOL = "school"
    DEGREE = "degree"
    AREA = "area"
    INTEREST = "interest"


@dataclass(frozen=True, slots=True)
class Entity:
    """One item of a profile, in its owner's words. Jobs keep their order, a role before its company."""

    kind: Kind
    text: str
    year: int | None = None
    inferred: bool = False


@dataclass(frozen=True, slots=True)
class Edits:
    """An owner's changes to a profile, kept apart from it so that they outlive the next import."""

    added: tuple[Entity, ...] = ()
    removed: tuple[Entity, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)

    def apply(self, entities: tuple[Entity, ...]) -> tuple[Entity, ...]:
        gone = {(entity.kind, entity.text) for entity in self.removed + self.added}
        return tuple(entity for entity in entities if (entity.kind, entity.text) not in gone) + self.added


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    affiliation: str = ""
    title: str = ""
    bio: str = ""
    entities: tuple[Entity, ...] = ()
    email: str = ""
    orcid: str = ""
    slack_id: str = ""
    group: str = ""
    attending: bool = False
    key: int = 0

    @property
    def interests(self) -> tuple[str, ...]:
        return tuple(entity.text for entity in self.entities if entity.kind is Kind.INTEREST)


class Author(NamedTuple):
    """A name on a paper or a talk. The id is empty where the file gives none."""

    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Paper:
    id: str
    title: str
    abstract: str = ""
    year: int | None = None
    venue: str = ""
    authors: tuple[Author, ...] = ()
    key: int = 0


@dataclass(frozen=True, slots=True)
class Slot:
    """When and where a talk is given. A start without an offset is the venue's local time."""

    start: datetime | None = None
    room: str = ""


@dataclass(frozen=True, slots=True)
class Talk:
    id: str
    title: str
    abstract: str = ""
    track: str = ""
    speakers: tuple[Author, ...] = ()
    slots: tuple[Slot, ...] = ()
    key: int = 0


@dataclass(frozen=True, slots=True)
class Contact:
    """One of a user's LinkedIn connections: private to that user."""

    name: str
    company: str = ""
    title: str = ""
    key: int = 0


@dataclass(frozen=True, slots=True)
class Community:
    key: int
    name: str
    secret: str = field(repr=False)  # keys the hashes of erased people
    join_code: str = field(repr=False)
    revision: int = 0  # moves with every write that other members can see
    edition: int = 0  # moves when papers, talks or the roster do: on an import or an erasure
    has_roster: bool = False  # an attendee list or a programme says who attends; otherwise everyone does
    opt_in: bool = False
    open: bool = False
    timezone: str = "UTC"
    series: str = ""  # this conference's name among the venues of papers
    slack_team: str = ""

    @property
    def title(self) -> str:
        """What to call it in a sentence."""
        return "this community" if self.name == UNNAMED else self.name


class Address(NamedTuple):
    """Where an account chats. `space` is the Slack workspace or the Telegram bot."""

    platform: Literal["terminal", "slack", "telegram"]
    space: str
    user: str


@dataclass(frozen=True, slots=True)
class Account:
    """Someone who chats. Only proof links an account to a person."""

    key: int
    address: Address
    name: str
    handle: str = ""
    community: int | None = None  # the one in use
    greeted: bool = False
    muted_until: datetime | None = None
    contacts_revision: int = 0

    @property
    def label(self) -> str:
        """As the host names it: slack:U012ABC."""
        return f"{self.address.platform}:{self.address.user}"


@dataclass(frozen=True, slots=True)
class Member:
    """An account's place in one community."""

    account: int
    community: int
    person: int | None = None
    organizer: bool = False
    banned: bool = False
    unlinked: bool = False
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Claim:
    """An account's word that it is a person. It proves nothing until an organizer approves."""

    key: int
    account: int
    community: int
    person: int


@dataclass(frozen=True, slots=True)
class Letter:
    """An unprompted message in the outbox. It holds keys only; its words are composed when it is sent."""

    kind: str
    account: int
    about: int  # the key of the claim, introduction or broadcast that it speaks of
    expires_at: datetime | None = None
