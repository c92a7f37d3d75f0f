"""The nearest readings of a message that Kith did not act on, for buttons."""

from dataclasses import dataclass

from bot.commands import About, Command, Meet, PathTo, ProfileEdit, Talks, WhatIf, Why, slots
from bot.language.classifier import scores
from bot.language.doubt import is_elsewhere
from bot.language.intents import command_for
from bot.language.lexicon import table
from bot.language.phrase import Phrase

_NEAR = -0.8  # the least margin worth a button
_MOST = 3
_LONGEST_LABEL = 40


@dataclass(frozen=True, slots=True)
class Reading:
    label: str
    command: Command


def _about_a_name(phrase: Phrase) -> list[Command]:
    """Someone typed only "Noor Haddad" or "Rust"."""
    text, kind = phrase.typed, phrase.words[-1].concept
    if kind == "role":
        return [About(text), PathTo(text)]
    if kind == "organisation":
        return [Meet(affiliation=text), PathTo(text)]
    if kind in {"skill", "degree"}:
        return [WhatIf((text,)), ProfileEdit((text,)), Meet(text)]
    if kind == "field":
        return [Meet(text), Talks(text), ProfileEdit((text,))]
    return [About(text), Why(text)] if any(w.capital or w.concept for w in phrase.words) else []


def _labelled(command: Command) -> Reading:
    given = slots(command)
    said = next((given[name] for name in ("target", "topic", "goal", "affiliation") if name in given), "")
    said = said or ", ".join(given.get("add", ()))
    label = table("buttons")[command.intent] + (f": {said}" if said else "")
    return Reading(label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…", command)


def nearest(phrase: Phrase) -> tuple[Reading, ...]:
    if len(phrase) <= 4 and all(word.is_name for word in phrase.words):
        return tuple(map(_labelled, _about_a_name(phrase)))
    labels = [
        label for label, margin in scores(phrase).items() if margin > _NEAR and label in table("buttons")
    ]
    elsewhere = [word.norm for word in phrase.words if is_elsewhere(word)]
    commands = [
        command
        for command in filter(None, (command_for(label, phrase) for label in labels))
        if command.intent in labels
        and "remove" not in slots(command)
        and not any(word in str(slots(command)) for word in elsewhere)
    ]
    return tuple(map(_labelled, list(dict.fromkeys(commands))[:_MOST]))
