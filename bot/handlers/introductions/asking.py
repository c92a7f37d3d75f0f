"""Asking to be introduced, and withdrawing."""

from datetime import timedelta

from bot import references
from bot.commands import Decide, Introduce, Plain, Why
from bot.handlers.introductions import answering, sides
from bot.messages import Reply
from bot.replies import note, say
from bot.turn import Turn
from bot.wording import clipped
from core.errors import KithError
from core.query import Subject
from core.records import Letter, Person
from core.store import introductions, members, outbox, refusals
from core.store.introductions import LIFE
from core.text import name_words

SENT_A_DAY = 10
RECEIVED_A_DAY = 8
ASKS_A_PAIR = 2  # one more try after a withdrawal or an expiry
LONGEST_NOTE = 300


def introduce(turn: Turn, command: Introduce) -> Reply:
    subject = references.find(turn, command, references.pointed(command))
    person = turn.person(subject.key) if subject.kind == "person" else None
    if person is None or not person.attending:
        raise KithError("I can only introduce you to people who are attending.")
    if person.key in (turn.claimed, turn.mine and turn.mine.person.key):
        raise KithError("That is you.")
    sides.require_visible(turn)
    if theirs := [request for request in sides.waiting(turn) if request.sender == person.key]:
        return answering.accept(turn, theirs[0])

    everything = sides.outgoing(turn)
    earlier = [request for request in everything if request.recipient == person.key]
    if any(r.accepted for r in earlier + [r for r in sides.incoming(turn) if r.sender == person.key]):
        return say(
            f"You and {person.name} are introduced already.",
            buttons=[turn.button("Saved", Plain("saved_show"))],
        )
    if pending := [request for request in earlier if request.seems_open(turn.now)]:
        withdraw_it = turn.button("Withdraw", Decide("withdraw", key=pending[0].key))
        return say(f"Your request to {person.name} is still waiting.", buttons=[withdraw_it])
    _check_limits(turn, command, person, everything, len(earlier))

    refused = any(request.accepted is False for request in earlier)
    refused = refused or refusals.holds(turn.store, turn.here, turn.account.address, person.key)
    request = introductions.add(
        turn.store,
        community=turn.here.key,
        asker=turn.account.key,
        sender=turn.mine.person.key if turn.mine else None,
        recipient=person.key,
        note=command.note or "",
        at=turn.now,
        accepted=False if refused else None,
    )
    for member in [] if refused else members.of_person(turn.store, person.key):
        outbox.post(
            turn.store, Letter("introduction", member.account, request.key, turn.now + LIFE), turn.now
        )
    name = turn.mine.person.name if turn.mine else turn.account.name
    return say(
        f"I'll ask {person.name}, and tell you if they say yes. They see your name ({name})"
        f"{' and your note' * bool(command.note)}; handles are shared only once they accept.",
        note(f"The request reaches them if they use Kith, and lapses after {LIFE.days} days."),
        buttons=[
            turn.button("Withdraw", Decide("withdraw", key=request.key)),
            turn.button("What do I say?", Why(subject=Subject("person", person.key), view="opener")),
        ],
    )


def _check_limits(
    turn: Turn, command: Introduce, person: Person, sent: list[introductions.Introduction], asked: int
) -> None:
    today = turn.now - timedelta(days=1)
    if len(command.note or "") > LONGEST_NOTE:
        raise KithError(f"That note is too long: keep it to {LONGEST_NOTE} characters. I have sent nothing.")
    if asked >= ASKS_A_PAIR:
        raise KithError(f"You have asked {person.name} twice, so I won't ask again.")
    if sum(request.at > today for request in sent) >= SENT_A_DAY:
        raise KithError(f"That makes {SENT_A_DAY} requests in a day, which is the limit. Try again tomorrow.")
    passed_on = [
        r for r in introductions.received(turn.store, person.key) if r.answerer or r.is_open(turn.now)
    ]
    if sum(request.at > today for request in passed_on) >= RECEIVED_A_DAY:
        raise KithError(f"{person.name} can take no more requests today. Try again tomorrow.")


def withdraw(turn: Turn, command: Decide) -> Reply:
    wanted = set(name_words(command.target or ""))
    pending = {
        request: name
        for request in sides.outgoing(turn)
        if request.seems_open(turn.now) and command.key in (None, request.key)
        if (name := sides.recipient_of(turn, request)) and wanted <= set(name_words(name))
    }
    if not pending:
        return say("You have no such request waiting.")
    if len(pending) > 1:
        buttons = [
            turn.button(clipped(name, 40), Decide("withdraw", key=r.key)) for r, name in pending.items()
        ]
        return say("Which request should I withdraw?", buttons=buttons)
    ((request, name),) = pending.items()
    introductions.change(turn.store, request.key, withdrawn=True)
    outbox.cancel(turn.store, "introduction", request.key)
    return say(f"I have withdrawn your request to {name}.")
