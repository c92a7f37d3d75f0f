"""Carries out one request within a turn: open questions, second requests, and expected problems."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot import actions, dispatch, references, stamps
from bot.commands import Ban, Command, Decide, Identify, Introduce, Mark, Plain, Pointing, ProfileEdit
from bot.conversation import Question
from bot.handlers import basics, career, newcomer, privacy, ratings, remarks, uploads
from bot.handlers.introductions import answering, sides
from bot.language.parse import holds_a_third_request
from bot.messages import Reply, Text
from bot.replies import Changed, Unclear, extended, note, prefaced, say
from bot.requests import Request
from bot.turn import Turn
from core.errors import KithError
from core.store import accounts

Outcome = TypeVar("Outcome")

# These say nothing that a follow-up such as "and Rust?" could lean on.
_ASIDES = frozenset({"none", "thanks", "greet", "help", "more", "yes", "no", "link", "weights_show"})


def respond(turn: Turn, request: Request) -> Reply:
    standing = turn.recent.question
    turn.said, turn.recent = request.said, replace(turn.recent, question=None)
    turn.save()  # stats and an export read this account from the store, and must find it as it is now
    try:
        with turn.attempt():
            reply = _or_question(lambda: dispatch.finished(turn, _outcome(turn, request, standing)))
    except KithError as error:
        reply = say(str(error))

    if turn.mine:
        reply = answering.with_reminder(turn, reply)
    if not turn.account.greeted:
        accounts.change(turn.store, turn.account.key, greeted=True)
        reply = extended(reply, note(privacy.first_contact(turn)))
    reply = stamps.stamped(turn, reply)
    turn.recent = turn.recent.offering(reply.buttons)
    turn.save()
    return replace(reply, understood=request.as_record())


def _or_question(act: Callable[[], Outcome]) -> Outcome | Reply:
    try:
        return act()
    except Unclear as unclear:
        return unclear.reply


def _outcome(turn: Turn, request: Request, question: Question | None) -> Reply | Changed:
    if request.problem:
        raise KithError(request.problem)
    if request.received:
        return uploads.receive(turn, request.received)
    command = request.command
    if question and request.said:
        likeliest = request.readings[0].command if request.readings else None
        heard = likeliest if isinstance(likeliest, ProfileEdit) and likeliest.add else command
        if question.kind in newcomer.QUESTIONS:
            answers = newcomer.answers_in(question.kind, heard, request.said)
            if answers is not None:
                return newcomer.answer(turn, question.kind, answers)
        elif question.kind == "career" and (answers := newcomer.answers_in("new_role", heard, request.said)):
            command = ProfileEdit(add=answers)
    if command == Plain("none") or isinstance(command, Identify):
        command = career.correction(turn) or command
    if command == Plain("undo"):
        command = _opposite(turn) or command
    if question and question.kind == ratings.TUNING and request.said:
        command = ratings.while_tuning(turn, command)
    if question and question.kind == "introduction" and request.said:
        command = answering.about_the_asker(turn, command, question.about)
    if command == Plain("none"):
        return remarks.answer(turn) or basics.not_understood(turn, request.readings)

    for each in (command, request.then):
        if each and each.intent not in _ASIDES:
            turn.recent = replace(turn.recent, previous=actions.encode(each))
    first = dispatch.run(turn, command, question)
    if request.then is None:
        if (
            isinstance(command, Pointing)
            and not isinstance(command, Mark)
            and references.others_named(turn, command)
        ):
            return extended(
                dispatch.finished(turn, first), note("I took only the first: ask for one at a time.")
            )
        return first
    if turn.recent.question or turn.after_commit:
        return extended(dispatch.finished(turn, first), note("Ask me the rest of your message after this."))
    try:
        with turn.attempt():
            second = _or_question(partial(dispatch.run, turn, request.then))
    except KithError as error:
        return extended(dispatch.finished(turn, first), note(f"I left out the second request. {error}"))
    both = _joined(turn, first, second)
    if holds_a_third_request(turn.said):
        return extended(
            dispatch.finished(turn, both), note("I take two requests at a time: say the rest again.")
        )
    return both


def _opposite(turn: Turn) -> Command | None:
    """What "undo" means right after an act that reached someone else."""
    match actions.decode(turn.recent.previous):
        case Introduce():
            return Decide("withdraw", key=max((request.key for request in sides.outgoing(turn)), default=0))
        case Ban() as ban:
            return replace(ban, remove=not ban.remove)
    return None


def _joined(turn: Turn, first: Reply | Changed, second: Reply | Changed) -> Reply | Changed:
    """One reply for two requests. A change followed by a list shows only that list."""
    if isinstance(first, Changed) and isinstance(second, Changed):
        lead, notes = f"{first.lead} {second.lead}", first.notes + second.notes
        return Changed(lead, second.half or first.half, notes, first.buttons + second.buttons)
    reply = dispatch.finished(turn, second)
    if isinstance(first, Changed):
        buttons = (*first.buttons, turn.button("Undo", Plain("undo")))
        return extended(prefaced(reply, first.lead), *map(note, first.notes), buttons=buttons)
    # Two numbered lists in one reply would make "#2" ambiguous.
    two_lists = len(first.items) > 1 and len(reply.items) > 1
    opening = [part for part in first.parts if isinstance(part, Text)][:1] if two_lists else first.parts
    return replace(prefaced(reply, *opening), items=reply.items or first.items)
