"""The dialogue's state. It lives in the database, so any process can take the next turn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from bot.messages import Button
from core.query import Rating, Steering, Subject
from core.records import Edits
from core.store.accounts import State

UNDO_STEPS = 30

View = Literal["people", "roles", "companies", "similar", "contacts", "talks"]


@dataclass(frozen=True, slots=True)
class Own:
    """Everything that a user can change and undo."""

    steering: Steering = field(default_factory=Steering)
    facts: Edits = field(default_factory=Edits)  # private changes to the profile
    known: frozenset[int] = frozenset()
    followed: frozenset[int] = frozenset()
    ratings: tuple[Rating, ...] = ()
    # The rest matters to other users or processes, so `bot.sharing` keeps it in tables too.
    blocked: frozenset[int] = frozenset()
    bookmarks: frozenset[int] = frozenset()
    card: Edits = field(default_factory=Edits)  # changes to the profile that others see
    carded: bool = False  # has asked for a card, though no attendee list names them
    shown: bool | None = None
    muted_until: datetime | None = None

    @property
    def dismissed(self) -> frozenset[Subject]:
        """One star is "not interested"."""
        return frozenset(rating.subject for rating in self.ratings if rating.stars == 1)


@dataclass(frozen=True, slots=True)
class Step:
    """One change to undo: what it was called, and the earlier value of each field that it touched."""

    label: str
    before: Mapping[str, Any]

    @classmethod
    def between(cls, label: str, before: Own, after: Own) -> "Step":
        touched = {f.name for f in fields(Own) if getattr(before, f.name) != getattr(after, f.name)}
        return cls(label, _OWN.dump_python(before, mode="json", include=touched))

    def undo(self, own: Own) -> Own:
        return _OWN.validate_python({**_OWN.dump_python(own, mode="json"), **self.before})


@dataclass(frozen=True, slots=True)
class Shown:
    """The last list, with every page that "more" has added."""

    view: View
    subjects: tuple[Subject, ...]


@dataclass(frozen=True, slots=True)
class Conversation:
    own: Own = field(default_factory=Own)
    shown: Shown | None = None
    focus: Subject | None = None  # what "her" or "that one" means
    undo: tuple[Step, ...] = ()
    told: frozenset[str] = frozenset()  # notices that are given only once
    next_offer_at: int = 0  # no weights are offered until there are this many ratings
    version: Literal[1] = 1


@dataclass(frozen=True, slots=True)
class Question:
    """What Kith last asked. The next message answers or drops it."""

    kind: str
    token: str
    expires_at: datetime
    about: int = 0
    action: str = ""  # the command that "yes" carries out, if it has one


@dataclass(frozen=True, slots=True)
class Recent:
    """The part of the state that may hold typed words. Commands are spelled as in `bot.actions`."""

    previous: str = ""  # what "and Rust?" leans on
    listing: str = ""  # what made the last list
    buttons: tuple[tuple[str, str], ...] = ()  # the last reply's labels and actions: typing one presses it
    question: Question | None = None

    @property
    def offered(self) -> list[Button]:
        return [Button(label, action) for label, action in self.buttons]

    def offering(self, buttons: Iterable[Button]) -> "Recent":
        return replace(self, buttons=tuple((button.label, button.action) for button in buttons))


_OWN = TypeAdapter(Own)
_CONVERSATION = TypeAdapter(Conversation)
_RECENT = TypeAdapter(Recent)


def load_conversation(state: State) -> Conversation:
    return _CONVERSATION.validate_json(state.conversation or "{}")


def load_recent(state: State) -> Recent:
    return _RECENT.validate_json(state.typed or "{}")


def dump(conversation: Conversation, recent: Recent) -> State:
    return State(_CONVERSATION.dump_json(conversation).decode(), _RECENT.dump_json(recent).decode())
