"""Pauses, communities and what organizers ask for."""

from typing import Literal

from bot.commands import Ban, Broadcast, Command, Decide, Merge, Mute, Switch
from bot.language.phrase import Phrase
from bot.language.slots.names import named
from bot.language.slots.numbers import count


def mute(phrase: Phrase) -> Command | None:
    until = phrase.find(
        "until (?P<x>[^,]+)",
        "(?:for|through|before) (?P<x>[^,]*<time_word>[^,]*)",
        "(?!during|after|before|now)<time>",
    )
    return Mute(None if until.has("^(?:right )?now$") else until.trim("the", "<closer>").typed or None)


def broadcast(phrase: Phrase) -> Command | None:
    when = phrase.find("<time>")
    rest = phrase.minus(when)
    both = rest.after("pair|match|pair up|match up").before("<pairing_options>")
    sides = both.split("with|and|to")
    groups = [side.trim("<article>|all|each|every|our|up") for side in sides]
    paired = len(groups) == 2 and not both.has("<everyone>|<people>|<number>|each other")
    return Broadcast(
        count(rest.without("<pairing_cap>") if paired else rest),
        when.trim("at|on|for|the|by").typed or None,
        tuple(group.typed for group in groups) if paired else (),
    )


def switch(phrase: Phrase) -> Command | None:
    name = phrase.after("to").trim("<article>|community|my", "community|conference")
    return Switch(None if name.has("^(?:another|other|different)") else name.typed or None)


def ban(phrase: Phrase) -> Command | None:
    name = named(phrase, "ban") or phrase.find("<number>")
    return Ban(name.typed, phrase.has("unban|lift|back|reinstate|remove the ban|undo")) if name else None


def merge(intent: Literal["merge", "split"], phrase: Phrase) -> Command | None:
    records = phrase.trim("merge|split|unmerge|combine|separate|the|records?|duplicates?|up")
    parts = records.before("are|is the same|apart|again").split("and|with|into|from|,")
    if not any(word.is_name or not word.norm.isalpha() for part in parts for word in part.words):
        return None
    return Merge(intent, tuple(part.typed for part in parts))


def decide(
    intent: Literal["approve", "reject", "accept", "decline", "withdraw"], phrase: Phrase
) -> Command | None:
    name = named(phrase, intent) or phrase.find("<number>")
    if name.has("[a-z]+") and not name.has_name:
        return None
    return Decide(intent, name.typed or None)
