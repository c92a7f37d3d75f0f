"""A newcomer's first questions. Each can be skipped, and any clear command ends them."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from bot import references
from bot.commands import Command, Identify, Link, Mark, Meet, Plain, ProfileEdit, slots
from bot.handlers import career, meet
from bot.messages import Reply
from bot.replies import extended, note, prefaced, say
from bot.turn import PAGE, Turn
from bot.wording import listed, quoted
from core.entities.resolve import is_job_title
from core.readers import interests
from core.records import Entity, Kind

QUESTIONS = {
    "new_interests": "Which topics are you interested in?",
    "new_role": "What do you do? A job title is enough.",
    "new_known": "Last one: whom do you already know here? Give me a name or two.",
}
ANSWERS = "your first answers"
LONGEST_ANSWER = 25  # words
_SEPARATORS = re.compile(r"\s*(?:[,;\n]|\band(?: also)?\b)\s*")
_ABOUT_ONESELF = re.compile(r"(?i)(?:i|im|ive|id|my|we)(?:['’]\w+)? ")
_OWN_ROLE = re.compile(r"(?i)i(?:['’]?m| am| work as) an? (.+)")


def start(turn: Turn) -> Reply:
    reply = _ask(turn, "new_interests")
    common = Counter(
        text for person in turn.index.listed() if turn.person(person.key) for text in person.interests
    )
    examples = f"Popular here: {listed([text for text, _ in common.most_common(4)])}." if common else ""
    hint = (
        "" if turn.me else 'If you are on the attendee list or have papers, say "I am" and your name instead.'
    )
    return extended(
        prefaced(reply, "Three quick questions, then I'll have names for you."), note(examples), note(hint)
    )


def answers_in(kind: str, command: Command, said: str) -> tuple[str, ...] | None:
    """The message as an answer to the question; None if it is a command of its own."""
    typed = said.strip(" .!")
    if typed.lower() in (
        "skip",
        "pass",
        "nobody",
        "no one",
        "none",
        "nothing",
        "not sure",
        "i don't know",
        "dunno",
    ):
        return ()
    match command:
        case ProfileEdit(add=add, remove=()) if add:
            return add
        case Mark(intent="know", target=str(name), remove=False) if kind == "new_known":
            return (name,)
        case Identify(name=str(role)) if kind == "new_role" and role.islower():
            return (role,)
    # A bare topic, title or name is no command, whichever slot the parser has put it in.
    bare = command == Plain("none") or typed in slots(command).values()
    if (
        not bare
        or not typed
        or "?" in typed
        or len(typed.split()) > LONGEST_ANSWER
        or isinstance(command, Link)
    ):
        return None
    if own := _OWN_ROLE.match(typed):
        return (own[1],) if kind != "new_known" and is_job_title(own[1]) else ()
    if _ABOUT_ONESELF.match(typed) and not interests.states_interest(typed):
        return ()  # "I don't know anyone" is neither a topic, a job nor a name
    if kind == "new_known" or (kind == "new_role" and not interests.states_interest(typed)):
        return (typed,) if kind == "new_role" else tuple(filter(None, _SEPARATORS.split(typed)))
    return tuple(each for topic in interests.topics(typed) for each in _SEPARATORS.split(topic) if each)


def answer(turn: Turn, kind: str, answers: tuple[str, ...]) -> Reply:
    heard = _know(turn, answers) if kind == "new_known" else _note_facts(turn, kind, answers)
    following = list(QUESTIONS)[list(QUESTIONS).index(kind) + 1 :]
    told = {entity.kind for entity in turn.own.facts.added}
    if kind == "new_interests" and answers and Kind.INTEREST not in told:
        following.insert(0, kind)  # they gave their job, so the question still stands
    if Kind.ROLE in told:
        following = [question for question in following if question != "new_role"]
    if following:
        return prefaced(_ask(turn, following[0]), heard)
    reply = prefaced(meet.first_page(turn, Meet(), meet.ranking_for(turn, Meet(), PAGE)), heard)
    if not turn.own.facts:
        return reply
    private = note("What you told me is private. Put it on your card, and others can find you by it.")
    return extended(reply, private, buttons=[turn.button("Put on my card", Plain("share"))])


def _ask(turn: Turn, kind: str) -> Reply:
    _, skip = turn.ask(kind, no="Skip")
    return say(QUESTIONS[kind], buttons=[skip])


def _record(turn: Turn, **values: Any) -> None:
    """All three answers are one step, to undo or to put on the card together."""
    steps, answered = turn.conversation.undo, replace(turn.own, **values)
    if steps and steps[-1].label == ANSWERS:
        turn.conversation = replace(turn.conversation, own=steps[-1].undo(turn.own), undo=steps[:-1])
    turn.change(ANSWERS, facts=answered.facts, known=answered.known)


def _note_facts(turn: Turn, kind: str, answers: tuple[str, ...]) -> str | None:
    if not answers:
        return None
    entities = tuple(entity for text in answers for entity in _facts(turn, kind, text))
    spelled, facts = listed([entity.text for entity in entities]), turn.own.facts
    _record(turn, facts=replace(facts, added=tuple(dict.fromkeys(facts.added + entities))))
    return f"Noted: {spelled}."


def _facts(turn: Turn, question: str, text: str) -> tuple[Entity, ...]:
    """People answer the question that they expected, so the words count before the question does."""
    last = "".join(text.split()[-1:])
    names_a_job = is_job_title(last) and not last.endswith("s")  # but not "developer tools" or "AI agents"
    if interests.states_interest(turn.said) and not names_a_job:
        return career.entities_for(turn, interests.topics(text), Kind.INTEREST)
    if question == "new_interests":
        return career.entities_for(turn, [text], Kind.ROLE if names_a_job else Kind.INTEREST)
    return career.entities_for(turn, [text])


def _know(turn: Turn, names: tuple[str, ...]) -> str | None:
    known, unsure = {}, []
    for name in names:
        keys, exact = references.people_named(turn, name)
        if exact and len(keys) == 1 and (person := turn.person(keys[0])):
            known[person.key] = person.name
        else:
            unsure.append(quoted(name))
    _record(turn, known=turn.own.known.union(known))
    lines = [f"You know {listed(list(known.values()))}." * bool(known)]
    lines.append(
        f'I could not tell who {listed(unsure)} is: say "I know" and the name, and I will ask which.'
        * bool(unsure)
    )
    return " ".join(filter(None, lines))
