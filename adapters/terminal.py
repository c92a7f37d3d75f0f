"""The chat in a terminal: for trying Kith, for hosts, and for scripts."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from time import perf_counter, time
from typing import Any

from bot.engine import Engine, apology_for
from bot.messages import (
    Button,
    Card,
    File,
    Identity,
    Incoming,
    Picture,
    Pressed,
    Reply,
    Said,
    Text,
    Uploaded,
)
from bot.replies import extended, note, say
from charts import render
from core.errors import KithError
from core.records import Address, Community, Person
from core.store.errors import Unavailable

FILES_KEPT_SECONDS = 24 * 3600  # pictures and exports show names, so they do not pile up


@dataclass(frozen=True)
class Exchange:
    reply: Reply
    paths: tuple[Path, ...]  # of the reply's pictures and files, in their order
    ms: float

    def as_record(self) -> dict[str, Any]:
        attachments = [part for part in self.reply.parts if isinstance(part, Picture | File)]
        saved = list(zip(attachments, map(str, self.paths), strict=True))
        return {
            "intent": "none",
            "slots": {},
            **self.reply.understood,
            "text": "\n".join(line_of(part) for part in self.reply.parts if isinstance(part, Text | Card)),
            "items": [asdict(item) for item in self.reply.items],
            "images": [path for part, path in saved if isinstance(part, Picture)],
            "files": [path for part, path in saved if isinstance(part, File)],
            "buttons": [{"label": button.label} for button in self.reply.buttons],
            "ms": round(self.ms, 1),
        }


def line_of(part: Text | Card) -> str:
    if isinstance(part, Text):
        return part.text
    head = ", ".join(filter(None, [part.title, part.subtitle])) + f" {part.move}" * bool(part.move)
    return f"{part.rank}. " * bool(part.rank) + head + f" — {part.detail}" * bool(part.detail)


def identity_of(community: Community, who: Person | str) -> Identity:
    user, name = (f"guest:{who}", who) if isinstance(who, str) else (f"person:{who.key}", who.name)
    return Identity(Address("terminal", str(community.key), user), name)


class Terminal:
    def __init__(
        self, engine: Engine, community: Community, who: Person | str, *, organizer: bool = False
    ) -> None:
        """`who` is a person, taken as verified, or a guest's name."""
        self.identity = identity_of(community, who)
        self._engine, self._community = engine, community.key
        self._folder = engine.services.settings.cache_folder / "terminal"
        engine.seat(
            self.identity, community.key, None if isinstance(who, str) else who.key, organizer=organizer
        )
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):  # another chat is clearing the folder too
                if path.stat().st_mtime < time() - FILES_KEPT_SECONDS:
                    path.unlink()

    def warm_up(self) -> None:
        self._engine.warm_up_for([self._community])
        render.warm_up()

    def send(self, line: str) -> Exchange:
        """One line: words, `/press LABEL` or `/upload PATH`. Letters that are due come with the reply."""
        started = perf_counter()
        try:
            reply = (
                self._engine.handle(Incoming(self.identity, secrets.token_hex(8), self._body(line))) or say()
            )
        except KithError as error:
            reply = say(str(error))
        except Unavailable as error:
            reply = apology_for(error)
        with suppress(Unavailable):  # the reply stands, and the letters wait for the next one
            self._engine.work()
            letters = self._engine.collect(self.identity)
            for letter in letters:
                reply = extended(reply, *letter.parts, buttons=letter.buttons)
                reply = replace(reply, items=letter.items or reply.items)
            if letters:
                self._engine.offer(self.identity, reply.buttons)
        try:
            paths = tuple(self._save(part) for part in reply.parts if isinstance(part, Picture | File))
        except OSError as error:
            words = tuple(part for part in reply.parts if isinstance(part, Text | Card))
            problem = note(f"I could not save the attachment in {self._folder}: {error.strerror}.")
            reply, paths = extended(replace(reply, parts=words), problem), ()
        return Exchange(reply, paths, 1000 * (perf_counter() - started))

    def _body(self, line: str) -> Said | Pressed | Uploaded:
        word, _, rest = line.strip().partition(" ")
        if word == "/press":
            return Pressed(_labelled(self._engine.last_buttons(self.identity), rest.strip()).action)
        if word == "/upload":
            path = Path(rest.strip().strip("'\"")).expanduser()
            try:
                with path.open("rb") as file:
                    return Uploaded(path.name, file.read(self._engine.services.settings.max_upload_bytes + 1))
            except (OSError, ValueError) as error:
                raise KithError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
        return Said(line)

    def _save(self, part: Picture | File) -> Path:
        if isinstance(part, Picture):
            part = File("picture.png", render.render(part.chart))
        path = self._folder / f"{secrets.token_hex(4)}-{part.name}"
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.write_bytes(part.data)
        return path


def _labelled(buttons: Sequence[Button], label: str) -> Button:
    for button in buttons:
        if button.label.casefold() == label.casefold():
            return button
    there = ", ".join(button.label for button in buttons) or "none"
    raise KithError(f'The last reply has no button "{label}". Its buttons: {there}.')
