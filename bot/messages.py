"""What crosses between an adapter and the bot. Every string is plain text: adapters escape and split."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from charts.specs import Chart
from core.records import Address

MAX_ACTION_BYTES = 64  # Telegram's limit on a button's data


@dataclass(frozen=True, slots=True)
class Said:
    text: str


@dataclass(frozen=True, slots=True)
class Pressed:
    action: str


@dataclass(frozen=True, slots=True)
class Uploaded:
    name: str
    data: bytes = field(repr=False)
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Identity:
    """What a platform says about a user. `email` is set only where the platform vouches for it."""

    address: Address
    name: str
    email: str = ""
    handle: str = ""


@dataclass(frozen=True, slots=True)
class Incoming:
    sender: Identity
    event_id: str  # the same for a redelivered event, which then acts once
    body: Said | Pressed | Uploaded


@dataclass(frozen=True, slots=True)
class Button:
    """Buttons of one `row` belong side by side, as a slider's minus and plus do. Row 0 flows freely."""

    label: str
    action: str
    row: int = 0


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    style: Literal["plain", "heading", "note"] = "plain"


@dataclass(frozen=True, slots=True)
class Card:
    """One entry of a list: "2. Noor Haddad, KTH ▲3 — you both write with Ivo Marek"."""

    title: str
    rank: int | None = None
    subtitle: str = ""
    move: str = ""
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Picture:
    chart: Chart
    alt: str


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes = field(repr=False)


Part = Text | Card | Picture | File


@dataclass(frozen=True, slots=True)
class Item:
    """A listed thing, for scripts. The parts add up to the score."""

    id: str
    name: str
    score: float
    parts: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Reply:
    parts: tuple[Part, ...]
    buttons: tuple[Button, ...] = ()
    items: tuple[Item, ...] = ()
    understood: Mapping[str, Any] = field(default_factory=dict)  # intent, slots and any second request
    together_with: Address | None = None  # an accepted introduction: to be said in a chat with both
