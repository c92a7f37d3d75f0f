"""What handlers answer with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from bot.messages import Button, Item, Part, Reply, Text
from core.query import Suggestion


@dataclass(frozen=True, slots=True)
class Changed:
    """A handler's answer after `Turn.change`: say `lead`, then show the list that the change moves.

    `half` is whose list that is; None means whichever the user saw last.
    """

    lead: str
    half: Literal["people", "career"] | None = None
    notes: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()


class Unclear(Exception):
    """Ends a turn early with a question back to the user, such as which of two namesakes they mean."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def say(*parts: str | Part | None, buttons: Iterable[Button] = (), items: Iterable[Item] = ()) -> Reply:
    """Strings become plain text; empty parts are left out."""
    kept = tuple(Text(part) if isinstance(part, str) else part for part in parts if part)
    return Reply(kept, tuple(buttons), tuple(items))


def note(text: str) -> Text | None:
    return Text(text, "note") if text else None


def extended(reply: Reply, *parts: str | Part | None, buttons: Iterable[Button] = ()) -> Reply:
    """The reply with more parts after its own, and more buttons before its own."""
    offered = {button.label: button for button in (*buttons, *reply.buttons)}
    return replace(reply, parts=reply.parts + say(*parts).parts, buttons=tuple(offered.values()))


def prefaced(reply: Reply, *parts: str | Part | None) -> Reply:
    return replace(reply, parts=say(*parts).parts + reply.parts)


def item(suggestion: Suggestion, person_id: str | None = None) -> Item:
    kind, key = suggestion.subject
    return Item(
        person_id or f"{kind}-{key}", suggestion.name, suggestion.score, dict(suggestion.contributions)
    )
