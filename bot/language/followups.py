"""Fragments that lean on the last command: "and Rust?", "even higher", "only from Google"."""

from dataclasses import replace

from bot.commands import (
    About,
    Command,
    Jobs,
    Meet,
    PathTo,
    ProfileEdit,
    Similar,
    Talks,
    Weigh,
    WhatIf,
    Why,
)
from bot.language.doubt import is_elsewhere
from bot.language.phrase import Phrase
from bot.language.slots import facts, searches, weights
from bot.language.slots.numbers import count, rank

_LONGEST = 8


def _is_thing(phrase: Phrase, *, person: bool = False) -> bool:
    """Nothing but names and terms."""
    words = phrase.without("and|or|,|of|in|<article>").words
    return bool(words) and all(word.is_name and (person or word.concept != "person") for word in words)


def _weigh(previous: Weigh, phrase: Phrase, rest: Phrase) -> Command | None:
    if not previous.changes:
        return None
    last = previous.changes[-1]
    if phrase.has("^<nudge>(?: <nudge>)*$") and not phrase.has(
        "^(?:more|no|off|go|<number>)$|^no ,? ?<number>$"
    ):
        way = weights.direction(phrase.without("no|more" if phrase.has("<down>") else "no"))
        onward = phrase.has("more|again|further|going") and not phrase.has("higher|up|<down>|<number>")
        if onward and last.change in {"up", "down"}:
            way = replace(way or last, change=last.change)
        if phrase.has("^too much$") and last.change in {"up", "down"}:
            way = replace(last, change="up" if last.change == "down" else "down", amount="small")
        return Weigh((replace(way, target=last.target, subject=last.subject),)) if way else None
    if (
        phrase.has("^(?:and|also|same|what about|how about)")
        and not phrase.has("only")
        and rest.has("^(?:my )?<signal>$")
    ):
        return Weigh((replace(last, target=str(rest.words[-1].concept), subject=None),))
    return None


def _meet(previous: Meet, phrase: Phrase, rest: Phrase) -> Command | None:
    said = searches.meet(rest)
    narrows = rest.has(
        "^(?:(?:the )?(?:ones|those|people) )?(?:<narrowing>|(?:that )?(?:i )?(?:do |have )?<unknown>)"
    )
    if not isinstance(said, Meet) or not (narrows or (len(rest) < len(phrase) and _is_thing(rest))):
        return None
    is_new_search = rest.has("^people") and not phrase.has("^<lead_in>")
    if is_new_search or any(word.concept == "person" or is_elsewhere(word) for word in rest.words):
        return None
    if not narrows and previous.affiliation and not previous.topic and rest.words[0].concept is None:
        said = Meet(affiliation=rest.typed)
    merged = Meet(
        said.topic or previous.topic,
        said.affiliation or previous.affiliation,
        said.count or previous.count,
        said.unknown or previous.unknown,
    )
    return None if said == Meet() else merged


def follow_up(phrase: Phrase, previous: Command) -> Command | None:
    phrase = phrase.trim(",|ok|hmm", ",|please")
    if not 0 < len(phrase) <= _LONGEST:
        return None
    rest = phrase.trim("<lead_in>", "too|as well|instead|then|also|only")
    leans = 0 < len(rest) < len(phrase)
    thing = rest.trim("<article>")
    match previous:
        case Weigh():
            return _weigh(previous, phrase, rest)
        case Meet() | Jobs() | Similar() if leans and rest.has("^(?:top |make it )?<number>$"):
            return replace(previous, count=count(rest))
        case Meet():
            return _meet(previous, phrase, rest)
        case Jobs() if rest.has("^(?:<companies>|<roles>)$"):
            return replace(previous, kind="companies" if rest.has("<companies>") else "roles")
        case WhatIf() | ProfileEdit() if (leans or rest.has("^with|^without")) and _is_thing(
            rest.trim("with|without|not|my")
        ):
            add, remove = facts.changes(rest)
            if not previous.add and not rest.has("^with"):
                add, remove = (), add + remove
            return replace(previous, add=add, remove=remove) if add or remove else None
        case Talks() if leans and _is_thing(topic := thing.trim("on|about")):
            return Talks(topic.typed)
        case PathTo() if leans and _is_thing(goal := thing.trim("for|to|<article>")):
            return PathTo(goal.typed)
        case Why() | About() if leans and rest.has("^(?:the )?(?:<place>|<number>)$"):
            return replace(previous, target=None, rank=rank(rest), subject=None)
        case Why() | About() if leans and _is_thing(thing, person=True):
            return replace(previous, target=thing.typed, rank=None, subject=None)
    return None
