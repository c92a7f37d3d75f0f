"""The other side: hearing of a request, answering it, and saying later whether the two met."""

from dataclasses import replace
from datetime import timedelta

from bot.commands import About, Decide, Rate
from bot.handlers.introductions import sides
from bot.messages import Button, Reply
from bot.replies import extended, note, say
from bot.turn import Turn
from bot.wording import counted, quoted
from core.query import Subject
from core.records import Account, Letter
from core.store import accounts, introductions, outbox
from core.store.introductions import LIFE, Introduction
from core.text import name_words

ASK_IF_MET_AFTER = timedelta(days=1)
LAPSED = "That request is no longer open."


def _answers(turn: Turn, request: Introduction, suffix: str = "", row: int = 0) -> list[Button]:
    return [
        turn.button(f"Accept{suffix}", Decide("accept", key=request.key), row),
        turn.button(f"Decline{suffix}", Decide("decline", key=request.key), row),
    ]


def _plea(turn: Turn, request: Introduction) -> str:
    words = f" They write: {quoted(request.note, 300)}" * bool(request.note)
    return f"{sides.sender_of(turn, request)} would like to meet you.{words}"


def request_notice(turn: Turn, request: Introduction) -> Reply | None:
    if request.key not in {each.key for each in sides.waiting(turn)}:
        return None
    if turn.recent.question is None:
        turn.ask("introduction", about=request.key)
    card = (
        [turn.button("Who is that?", About(subject=Subject("person", request.sender)))]
        if request.sender
        else []
    )
    return say(
        _plea(turn, request),
        note("Accepting shares your chat handle with them. If you decline, they are not told."),
        buttons=_answers(turn, request) + card,
    )


def sole_request(turn: Turn) -> Reply | None:
    """A late "yes" may mean the one request that waits, so it is put again."""
    waiting = sides.waiting(turn)
    return request_notice(turn, waiting[0]) if len(waiting) == 1 and waiting[0].reminded else None


def with_reminder(turn: Turn, reply: Reply) -> Reply:
    """A request is shown once more when its recipient next writes: its letter may never have arrived."""
    due = [request for request in sides.waiting(turn) if not request.reminded]
    if not due or turn.recent.question:
        return reply
    for request in due:
        introductions.change(turn.store, request.key, reminded=True)
        outbox.cancel(turn.store, "introduction", request.key)
    notice = (len(due) == 1 and request_notice(turn, due[0])) or _choose(turn, due)
    return extended(reply, *notice.parts, buttons=notice.buttons)


def _choose(turn: Turn, requests: list[Introduction]) -> Reply:
    page = list(enumerate(requests[:5], 1))
    return say(
        f"{counted(len(requests), 'request')} to meet you:",
        *(f"{place}. {_plea(turn, request)}" for place, request in page),
        buttons=[button for place, request in page for button in _answers(turn, request, f" {place}", place)],
    )


def decide(turn: Turn, command: Decide) -> Reply:
    wanted, waiting = set(name_words(command.target or "")), sides.waiting(turn)
    fitting = [
        request
        for request in waiting
        if command.key in (None, request.key)
        and wanted <= set(name_words(sides.sender_of(turn, request) or ""))
    ]
    if len(fitting) != 1:
        if command.key is not None or not waiting:
            return say(LAPSED if command.key else "No request is waiting for your answer.")
        return _choose(turn, fitting or waiting)
    if command.intent == "accept":
        return accept(turn, fitting[0])
    introductions.change(turn.store, fitting[0].key, accepted=False, answerer=turn.account.key)
    return say("Declined. They are not told, and I will pass on no more requests from them.")


def accept(turn: Turn, request: Introduction) -> Reply:
    sides.require_visible(turn)
    store, name = turn.store, sides.sender_of(turn, request)
    introductions.change(store, request.key, accepted=True, answerer=turn.account.key)
    if request.sender:
        introductions.connect(store, request.community, request.sender, request.recipient)
    outbox.post(store, Letter("introduction_accepted", request.asker, request.key, turn.now + LIFE), turn.now)
    later = turn.now + ASK_IF_MET_AFTER
    for account in (request.asker, turn.account.key):
        outbox.post(store, Letter("introduction_met", account, request.key, later + LIFE), later)
    asker = accounts.get(store, request.asker)
    together = " I am opening a group message for the two of you." * _share_a_workspace(asker, turn.account)
    return say(f"You are introduced to {name}. Reach them {sides.reach(asker)}.{together}")


def _share_a_workspace(one: Account | None, other: Account) -> bool:
    return one is not None and one.address[:2] == other.address[:2] and other.address.platform == "slack"


def accepted_notice(turn: Turn, request: Introduction) -> Reply | None:
    name, answerer = sides.recipient_of(turn, request), accounts.get(turn.store, request.answerer or 0)
    if name is None or answerer is None:
        return None
    reply = say(f"{name} said yes. Reach them {sides.reach(answerer)}.")
    if not _share_a_workspace(answerer, turn.account):
        return reply
    # Both will read this, so it holds nothing that only one of them may know.
    asker = sides.sender_of(turn, request) or turn.account.name
    both = say(
        f"You both agreed to meet: {asker}, and {name} ({answerer.handle or answerer.name}). Over to you!"
    )
    return replace(both, together_with=answerer.address)


def met_notice(turn: Turn, request: Introduction) -> Reply | None:
    name = sides.other_of(turn, request)
    if name is None:
        return None
    if turn.recent.question is None:
        turn.ask("met", about=request.key)
    buttons = [
        turn.button("We met", Decide("met", key=request.key)),
        turn.button("Not yet", Decide("not_met", key=request.key)),
    ]
    return say(f"Did you get to meet {name}? I only ask once.", buttons=buttons)


def record_meeting(turn: Turn, command: Decide) -> Reply:
    mine = sides.outgoing(turn) + sides.incoming(turn)
    request = next((request for request in mine if request.key == command.key and request.accepted), None)
    if request is None or sides.other_of(turn, request) is None:
        return say(LAPSED)
    met = command.intent == "met"
    introductions.change(turn.store, request.key, met=met or bool(request.met))
    other = request.recipient if sides.is_mine(turn, request) else request.sender
    if not met or other is None:
        return say("Good to hear." if met else 'All right. Say "saved" if you need their handle again.')
    stars = [turn.button(f"{n} ★", Rate(subject=Subject("person", other), stars=n), 1) for n in range(1, 6)]
    return say("Good to hear. How useful was it? Only you see the rating.", buttons=stars)
