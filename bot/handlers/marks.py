"""Know, follow, block and bookmark, and the list of what is saved."""

import re
from dataclasses import replace

from bot import references
from bot.commands import Mark, Meet, Plain, ProfileEdit, Talks
from bot.handlers.introductions import sides
from bot.messages import Card, Reply, Text
from bot.reasons import when_and_where
from bot.replies import Changed, Unclear, note, say
from bot.turn import Turn
from bot.wording import clipped, listed, quoted
from core.corpus import TALK
from core.errors import KithError
from core.query import Subject
from core.rank.talks import talks_titled

# For each mark: its field, and what to say when it is set, taken back, set already, and not set.
_PEOPLE_MARKS = {
    "know": (
        "known",
        "You know {}: they leave your lists and lead you to their circle.",
        "{} can be suggested again.",
        "You told me already that you know {}.",
        "You had not told me that you know {}.",
    ),
    "follow": (
        "followed",
        "You follow {}.",
        "You no longer follow {}.",
        "You follow {} already.",
        "You don't follow {}.",
    ),
    "block": (
        "blocked",
        "Blocked {}: neither of you will be shown to the other, and they are not told.",
        "Unblocked {}.",
        "{} is blocked already.",
        "{} is not blocked.",
    ),
}
SAVED_SHOWN = 15
_NUMBERS = re.compile(r"(?:#?[0-9]{1,3}\b[, ]*(?:and )?)+")


def mark(turn: Turn, command: Mark) -> Reply | Changed:
    if command.intent == "bookmark" or (command.intent == "follow" and _points_at_a_talk(turn, command)):
        return _bookmark(turn, replace(command, intent="bookmark"))
    if command.intent == "know" and command.target and not command.remove:
        _offer_as_skill(turn, command.target)
    people = dict([_blocked_person(turn, command) or _person(turn, command)])
    unsure = []
    for text in references.others_named(turn, command):
        rank = references.typed_rank(text)
        try:
            people.update([_person(turn, replace(command, target=None if rank else text, rank=rank))])
        except (KithError, Unclear):
            unsure.append(f"I left out {quoted(text)}, as I can't tell who that is.")
    if turn.me and turn.me.key in people:
        raise KithError("That is you.")
    keys, name = frozenset(people), listed(list(people.values()))
    field, done, taken_back, already, never = _PEOPLE_MARKS[command.intent]
    marked = getattr(turn.own, field)
    # The label outlives this turn, so it must not hold a name that may later be hidden or erased.
    label = f"{'taking back ' * command.remove}a “{command.intent}”"
    if not turn.change(label, **{field: marked - keys if command.remove else marked | keys}):
        return say("Nothing changed. " + (never if command.remove else already).format(name))
    return Changed(
        (taken_back if command.remove else done).format(name),
        None if command.intent == "block" else "people",
        tuple(unsure),
    )


def _points_at_a_talk(turn: Turn, command: Mark) -> bool:
    """ "Save the first one" is said of people and of talks alike."""
    shown, focus = turn.conversation.shown, turn.conversation.focus
    if command.target or command.subject:
        return False
    if command.rank is None and focus:
        return focus.kind == "talk"
    return shown is not None and shown.view == "talks"


def _person(turn: Turn, command: Mark) -> tuple[int, str]:
    subject = references.find(turn, command, references.pointed(command))
    name = references.name_of(turn, subject) or ""
    if subject.kind != "person":
        raise KithError(
            f'{quoted(name)} is not someone in this community. Say "not interested" to drop it from a list.'
        )
    return subject.key, name


def _blocked_person(turn: Turn, command: Mark) -> tuple[int, str] | None:
    """Someone blocked cannot be looked up, except to be unblocked."""
    if not (command.intent == "block" and command.remove):
        return None
    blocked = _blocked_names(turn)
    pointed = command.subject or turn.conversation.focus
    keys = [pointed.key] if pointed and command.rank is None else []
    if command.target:
        keys = turn.index.directory.named(command.target, blocked.__contains__).keys
    if len(keys) == 1 and keys[0] in blocked:
        return keys[0], blocked[keys[0]]
    if len(keys) > 1:
        buttons = [
            turn.button(blocked[key], references.pointed(command)(Subject("person", key))) for key in keys[:5]
        ]
        raise Unclear(say("Whom should I unblock?", buttons=buttons))
    return None


def _blocked_names(turn: Turn) -> dict[int, str]:
    people = (turn.index.person(key) for key in sorted(turn.own.blocked - turn.index.hidden))
    return {person.key: person.name for person in people if person}


def _offer_as_skill(turn: Turn, typed: str) -> None:
    if " " not in typed and not references.people_named(turn, typed).keys:
        button = turn.button(f"Add {clipped(typed, 20)} as a skill", ProfileEdit(add=(typed,)))
        raise Unclear(
            say(
                f"I can't find {quoted(typed)} here. Check the spelling, or give the full name.",
                buttons=[button],
            )
        )


def _bookmark(turn: Turn, command: Mark) -> Reply:
    if not turn.index.talks:
        return say("No programme has been imported here yet, so there is nothing to bookmark.")
    numbers = _NUMBERS.fullmatch(command.target or "") and re.findall(r"[0-9]+", command.target or "")
    each = [replace(command, target=None, rank=int(number)) for number in numbers] if numbers else [command]
    keys = [_talk(turn, one) for one in each]
    title, marked = listed([quoted(turn.index.talks[key].title) for key in keys]), turn.own.bookmarks
    label = "removing a bookmark" if command.remove else "a bookmark"
    if not turn.change(label, bookmarks=marked.difference(keys) if command.remove else marked.union(keys)):
        return say(f"Nothing changed: {title} is {'not' if command.remove else 'already'} bookmarked.")
    notice = "Bookmarks help match people with like interests, but I never tell anyone what you bookmarked."
    return say(
        f"Removed the bookmark of {title}." if command.remove else f"Bookmarked {title}.",
        None if command.remove or keys[1:] else when_and_where(turn.index.talks[keys[0]], turn.here.timezone),
        note(notice if not command.remove and turn.first_time("bookmarks") else ""),
        buttons=[
            turn.button("Who should I meet?", Meet()),
            turn.button("Saved", Plain("saved_show")),
            turn.button("Undo", Plain("undo")),
        ],
    )


def _talk(turn: Turn, command: Mark) -> int:
    """By its title, its number in the list, or its speaker."""
    again, typed = references.pointed(command), command.target or ""
    if command.target:
        keys = talks_titled(turn.index, typed)
        speakers = references.people_named(
            turn, typed.removesuffix(" talk").removesuffix("'s").removesuffix("’s")
        )
        keys = keys or [
            talk for key in speakers.keys * speakers.exact for talk in turn.index.works_of(key, TALK)
        ]
    else:
        subject = references.find(turn, command, again)
        keys = (
            [subject.key]
            if subject.kind == "talk"
            else turn.index.works_of(subject.key, TALK) * (subject.kind == "person")
        )
    keys = [key for key in keys if key in turn.own.bookmarks and command.remove] or keys
    if len(keys) > 1:
        raise references.which(
            turn, typed or "that", [Subject("talk", key) for key in keys], again, exact=True
        )
    if not keys:
        buttons = [turn.button("Search the talks", Talks(command.target))]
        raise Unclear(say(f"I found no talk for {quoted(typed) if typed else 'that'}.", buttons=buttons))
    turn.focus_on(Subject("talk", keys[0]))
    return keys[0]


def saved(turn: Turn) -> Reply:
    if turn.community is None:
        return say("You have nothing saved.")
    own, talks = turn.own, turn.index.talks

    def names(keys: frozenset[int]) -> list[str]:
        return sorted(references.described(person) for key in keys if (person := turn.person(key)))

    lines = {
        "Introductions": sides.summary(turn),
        "Following": names(own.followed),
        "You know": names(own.known),
        "Blocked": list(_blocked_names(turn).values()),
    }
    parts: list[str | Card | Text] = []
    for label, found in lines.items():
        if found:
            rest = [f"and {len(found) - SAVED_SHOWN} more"] * (len(found) > SAVED_SHOWN)
            parts += [Text(label, "heading"), "\n".join(found[:SAVED_SHOWN] + rest)]
    if marked := [talks[key] for key in sorted(own.bookmarks) if key in talks]:
        turn.show("talks", (Subject("talk", talk.key) for talk in marked))
        parts.append(Text("Bookmarks", "heading"))
        for place, talk in enumerate(marked, 1):
            parts.append(
                Card(clipped(talk.title, 110), place, detail=when_and_where(talk, turn.here.timezone))
            )
    if not parts:
        return say('You have nothing saved yet. Try "follow #1" after a list, or "bookmark" and a talk.')
    return say(*parts)
