"""Text to a command. When unsure it gives `none`, with the nearest readings for buttons."""

from dataclasses import dataclass, replace
from typing import Any

from bot.commands import About, Change, Command, Link, Meet, Rate, Weigh, WhatIf, Why, slots
from bot.language.classifier import scores
from bot.language.clauses import core, halves
from bot.language.courtesy import with_courtesy
from bot.language.followups import follow_up
from bot.language.intents import NONE, bare, command_for
from bot.language.lexicon import table
from bot.language.phrase import Phrase
from bot.language.readings import Reading, nearest
from bot.language.requests import SURE, best, is_request, requests_in
from bot.language.slots.titles import QUOTED
from bot.language.tokens import read
from core.codes import find_code

__all__ = ["Reading", "Understanding", "parse", "warm_up"]

LONGEST_MESSAGE = 600  # characters; beyond it the text is a document, not a request
_STAND_IN = "Zorvane"


@dataclass(frozen=True, slots=True)
class Understanding:
    command: Command
    then: Command | None = None
    readings: tuple[Reading, ...] = ()

    def as_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"intent": self.command.intent, "slots": slots(self.command)}
        if self.then:
            record["then"] = Understanding(self.then).as_record()
        return record


def _from_menu(name: str, rest: str) -> Command | None:
    if name not in table("menu"):
        return None
    intent = table("menu")[name]
    if not rest or name == "start":
        return bare(intent)
    takes_words = intent in {"meet", "jobs", "talks", "similar", "mute"}
    return command_for(intent, read(f"{name} {rest}")) if takes_words else None


def _despite_typos(text: str, request: Phrase) -> Command:
    """A second, bolder look at the spelling. It must be sure, and never guesses at a yes or an erasure."""
    corrected = core(read(text, boldly=True))
    command = best(corrected, SURE) if corrected and corrected.line != request.line else NONE
    return command if is_request(command) and command.intent != "delete_me" else NONE


def _about_a_title(text: str) -> Command | None:
    """A quoted title may hold any words, so the request is read with a plain name in its place."""
    title = QUOTED.search(text)
    request = title and core(read(f"{text[: title.start()]} {_STAND_IN} {text[title.end() :]}"))
    command = best(request, SURE) if request else NONE
    if title and isinstance(command, About | Rate) and command.target == _STAND_IN:
        return replace(command, target=title[1])
    return None


def parse(text: str, previous: Command | None = None) -> Understanding:
    """`previous` is the last command acted on, which a fragment such as "and Rust?" continues."""
    text = text.strip()
    if len(text) > LONGEST_MESSAGE:
        return Understanding(NONE)
    if code := find_code(text):
        return Understanding(Link(code))
    if text.startswith("/"):
        name, _, rest = text[1:].partition(" ")
        name = name.partition("@")[0].lower()  # in a group, Telegram sends /help@kith_bot
        if command := _from_menu(name, rest):
            return Understanding(command)
        text = f"{name} {rest}"
    if command := _about_a_title(text):
        return Understanding(command)
    phrase = read(text)
    if previous and (command := follow_up(phrase, previous)):
        return Understanding(command)
    if not (request := core(phrase)):
        return Understanding(bare("help") if set(text) == {"?"} else NONE)
    first, second = requests_in(request)
    first = with_courtesy(phrase, request, first)
    if first == NONE and any(word.is_novel for word in request.words):
        first = _despite_typos(text, request)
    return Understanding(first, second, nearest(request) if first == NONE else ())


def holds_a_third_request(text: str) -> bool:
    """A message is read as two requests at most, and its writer should hear when that loses one."""
    return any(
        requests_in(rest)[1] for first, rest in halves(core(read(text))) if is_request(best(first, SURE))
    )


def warm_up() -> None:
    """Loads the word lists and the weights, and compiles the rules, ahead of the first message."""
    text = "hi, who wrks on fairness at Acme with my PhD and Noor, and why"
    parse(text)
    for label in scores(phrase := read(text)):
        command_for(label, phrase)
    for previous in (Meet(), Weigh((Change("social", "up"),)), Why(), WhatIf()):
        parse("weight social higher", previous)
