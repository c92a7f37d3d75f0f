"""Works out what a message asks for. This may be slow, so it happens before the turn takes any lock."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bot import actions
from bot.commands import Command, Plain, Why, slots
from bot.conversation import Recent
from bot.handlers import uploads
from bot.language.parse import Reading, parse
from bot.messages import Pressed, Said, Uploaded
from config.settings import Settings
from core.errors import KithError
from core.text import name_words

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_PICK = re.compile(rf"(?:the |number |no\.? ?|#)?([0-9]{{1,2}}|{'|'.join(_ORDINALS)})(?: one)?\.?")
_CHOICE_FILLER = frozenset({"the", "one", "from", "at", "of", "i", "mean", "meant"})


@dataclass(frozen=True)
class Request:
    command: Command = field(default_factory=lambda: Plain("none"))
    then: Command | None = None
    readings: tuple[Reading, ...] = ()
    said: str = ""
    received: uploads.Received | None = None
    problem: str = ""

    def as_record(self) -> dict[str, Any]:
        record = {"intent": "upload" if self.received else self.command.intent, "slots": slots(self.command)}
        return record | ({"then": Request(self.then).as_record()} if self.then else {})


def understand(
    body: Said | Pressed | Uploaded,
    recent: Recent,
    now: datetime,
    settings: Settings,
    command_of: Callable[[str], Command | None],
) -> Request:
    match body:
        case Pressed(action):
            command = command_of(action)
            return Request(command) if command else Request(problem="That button has expired. Ask me again.")
        case Uploaded():
            if len(body.data) > settings.max_upload_bytes:
                return Request(
                    problem=f"That file is too large: I read up to {settings.max_upload_bytes / 1e6:g} MB."
                )
            try:
                return Request(received=uploads.read(body))
            except KithError as error:
                return Request(problem=str(error))
    if len(body.text) > settings.max_message_length:
        limit = f"{settings.max_message_length:,} characters"
        return Request(problem=f"That message is too long: I read up to {limit}. Send a long CV as a file.")
    text = body.text.encode(errors="replace").decode().replace("\0", " ").strip()
    if (typed := _typed_button(text, recent, now)) and (command := command_of(typed)):
        return Request(command, said=text)
    if text.count("\n") >= 2 and (received := uploads.read_pasted(text)):
        return Request(received=received)  # before the parser, which would take its address for a skill
    understood = parse(text, actions.decode(recent.previous))
    if understood.command.intent == "none":
        if place := _place(text.casefold()):
            return Request(Why(rank=place), said=text)
        if received := uploads.read_pasted(text):
            return Request(received=received)
    return Request(understood.command, understood.then, understood.readings, text)


def _place(typed: str) -> int | None:
    pick = _PICK.fullmatch(typed)
    return None if pick is None else int(pick[1]) if pick[1].isdigit() else _ORDINALS.index(pick[1]) + 1


def _typed_button(text: str, recent: Recent, now: datetime) -> str | None:
    """Whatever a button does can be typed: its label or, for a choice, its number or a telling word."""
    typed = text.casefold().replace("-", "−").rstrip("?")
    for label, action in recent.buttons:
        if label.casefold().replace("-", "−").rstrip("?") == typed:
            return action
    question = recent.question
    if question is None or question.kind != "choice" or question.expires_at < now:
        return None
    if place := _place(typed):
        return next((action for label, action in recent.buttons if label.startswith(f"{place}. ")), None)
    words = set(name_words(text)) - _CHOICE_FILLER
    fitting = [action for label, action in recent.buttons if words and words <= set(name_words(label))]
    return fitting[0] if len(fitting) == 1 else None
