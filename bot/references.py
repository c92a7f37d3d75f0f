"""Turns "#2", "her" or a name into the thing meant, and asks when that is not clear."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.commands import Command, Meet, Pointing
from bot.handlers import career
from bot.replies import Unclear, say
from bot.turn import NO_COMMUNITY, Turn
from bot.wording import clipped, counted, quoted
from core.corpus import PAPER
from core.directory import Found
from core.errors import KithError
from core.query import Subject
from core.rank.talks import talks_titled
from core.records import SELF_MADE, Person

_RANK = re.compile(r"(?:#|number |no\.? ?)?(\d{1,3})")
MOST_CHOICES = 5
MOST_NAMED = 20
UNVERIFIED = "a guest, not verified"
GONE = "That is no longer available."

Pointer = TypeVar("Pointer", bound=Pointing)


def name_of(turn: Turn, subject: Subject) -> str | None:
    """None for anything that this user may not see."""
    if subject.kind == "person":
        person = turn.person(subject.key)
        return person.name if person else None
    if subject.kind == "talk":
        talk = turn.index.talks.get(subject.key) if turn.community else None
        return talk.title if talk else None
    return career.name_of(turn, subject)


def place_of(person: Person, length: int = 48) -> str:
    """What stands beside a name. A card of someone's own making must not pass for an attendee's."""
    place = clipped(
        person.affiliation or person.title or ("" if person.attending else "not attending"), length
    )
    return ", ".join(filter(None, [place, UNVERIFIED * person.id.startswith(SELF_MADE)]))


def described(person: Person) -> str:
    return ", ".join(filter(None, [person.name, place_of(person, 40)]))


def find(turn: Turn, command: Pointing, again: Callable[[Subject], Command]) -> Subject:
    """What a command points at, which also becomes what "her" means. `again` makes a choice's button."""
    if command.subject is not None:
        subject = command.subject
    elif command.rank is not None:
        subject = ranked(turn, command.rank)
    elif command.target:
        subject = named(turn, command.target, again) or _nobody(turn, command.target)
    else:
        subject = _implied(turn, again)
    if name_of(turn, subject) is None:
        raise KithError(GONE)
    turn.focus_on(subject)
    return subject


def others_named(turn: Turn, command: Pointing) -> list[str]:
    """The names or numbers that follow the first in "I know Noor, Sam and #4". A command holds only one."""
    first = re.escape(command.target or str(command.rank))
    found = re.search(rf"\b{first}((?:,| and | & ).*)", turn.said, re.IGNORECASE)
    others = [text.strip(" .!?") for text in re.split(r",| and | & ", found[1])][:MOST_NAMED] if found else []
    return [text for text in others if typed_rank(text) or (text and people_named(turn, text).exact)]


def pointed(command: Pointer) -> Callable[[Subject], Pointer]:
    return lambda subject: replace(command, target=None, rank=None, subject=subject)


def people_named(turn: Turn, text: str) -> Found:
    """Those in the last list win over other attendees, and attendees over other authors."""
    if turn.community is None:
        return Found([], exact=False)
    index, shown = turn.index, turn.conversation.shown
    keys, exact = index.directory.named(text, lambda key: turn.person(key) is not None)
    in_list = [key for key in keys if shown and Subject("person", key) in shown.subjects]
    if len(text.split()) == 1 and in_list:
        return Found(in_list, exact)
    return Found([key for key in keys if index.attending[index.rows[key]]] or keys, exact)


def named(turn: Turn, text: str, again: Callable[[Subject], Command]) -> Subject | None:
    """A person, role, company or talk. A misspelt name is offered, never assumed."""
    keys, exact = people_named(turn, text)
    shown = turn.conversation.shown
    in_list = shown is not None and any(Subject("person", key) in shown.subjects for key in keys)
    if not (exact and (in_list or len(text.split()) > 1)) and (subject := career.find(turn, text)):
        return subject  # "Baker" is a role before it is a stranger's surname
    talks = [] if exact or turn.community is None else talks_titled(turn.index, text)
    options = [Subject("talk", key) for key in talks] or [Subject("person", key) for key in keys]
    if len(options) == 1 and (exact or talks):
        return options[0]
    if options:
        raise which(turn, text, options, again, exact=exact or bool(talks))
    return None


def which(
    turn: Turn, text: str, options: Sequence[Subject], again: Callable[[Subject], Command], *, exact: bool
) -> Unclear:
    lead = (
        f"{quoted(text)} fits {len(options)}. Which one?"
        if exact
        else f"I can't find {quoted(text)}. Did you mean:"
    )
    if exact and options[0].kind == "person":
        lead = f"I know {counted(len(options), 'person', 'people')} called {clipped(text, 60)}. Which one?"
    more = "Or give me more of the name." if len(options) > MOST_CHOICES else None
    return _choice(turn, lead, options, again, more)


def _choice(
    turn: Turn,
    lead: str,
    options: Sequence[Subject],
    again: Callable[[Subject], Command],
    more: str | None = None,
) -> Unclear:
    def label(subject: Subject) -> str:
        person = turn.person(subject.key) if subject.kind == "person" else None
        if person is None:
            return clipped(name_of(turn, subject) or "", 70)
        twins = [other for kind, key in options if kind == "person" and (other := turn.person(key))]
        if [described(other) for other in twins].count(described(person)) == 1:
            return described(person)
        papers = counted(len(turn.index.works_of(person.key, PAPER)), "paper")
        return f"{described(person)} ({clipped(person.title, 30) or papers})"

    labels = {f"{n}. {label(subject)}": subject for n, subject in enumerate(options[:MOST_CHOICES], 1)}
    turn.ask("choice")
    buttons = [turn.button(clipped(text, 60), again(subject)) for text, subject in labels.items()]
    return Unclear(say(lead, "\n".join(labels), more, buttons=buttons))


def _nobody(turn: Turn, text: str) -> Subject:
    advice = "Check the spelling, or give the full name." if turn.community else NO_COMMUNITY
    buttons = [turn.button("Who should I meet?", Meet())] if career.has_others(turn) else []
    raise Unclear(say(f"I can't find {quoted(text)} here. {advice}", buttons=buttons))


def typed_rank(text: str) -> int | None:
    """The number in "#2" or "number 2", for slots that hold words."""
    found = _RANK.fullmatch(text.lower())
    return int(found[1]) if found else None


def ranked(turn: Turn, rank: int) -> Subject:
    shown = turn.conversation.shown
    if shown is None or not shown.subjects:
        raise KithError(
            'There is no list to pick from yet. Ask "who should I meet" or "which roles suit me".'
        )
    if not (rank == -1 or 1 <= rank <= len(shown.subjects)):
        raise KithError(f'The last list ends at {len(shown.subjects)}. Say "more" to see further.')
    return shown.subjects[rank - 1 if rank > 0 else rank]


def _implied(turn: Turn, again: Callable[[Subject], Command]) -> Subject:
    shown = turn.conversation.shown
    if turn.conversation.focus:
        return turn.conversation.focus
    if shown is None or not shown.subjects:
        raise KithError('Whom do you mean? Give me a name, or ask "who should I meet" first.')
    if len(shown.subjects) == 1:
        return shown.subjects[0]
    visible = [subject for subject in shown.subjects if name_of(turn, subject)]
    raise _choice(turn, "Which one?", visible, again) if visible else KithError(GONE)
