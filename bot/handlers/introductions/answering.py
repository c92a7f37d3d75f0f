"""The other side: hearing of a request, answering it, and saying later whether the two met."""

import re
from dataclasses import replace
from datetime import timedelta

from bot.commands import About, Command, Decide, Mark, Rate, Why
from bot.handlers.introductions import sides
from bot.messages import Button, Reply
from bot.replies import extended, note, say
from bot.turn import Turn
from bot.wording import counted, listed, quoted
from core.errors import KithError
from core.query import Subject
from core.records import Account, Letter
from core.store import accounts, introductions, outbox, refusals
from core.store.introductions import LIFE, Introduction
from core.text import name_words

ASK_IF_MET_AFTER = timedelta(days=1)
LAPSED = "That request is no longer open."
# A refusal is final, so "all but Noor" must not pass for "all".
_ALL = re.compile(
    r"(?i)(?:please |just )*\w+ (?:them |these )?(?:all|both|every(?:one|body))"
    r"(?: (?:of|the|them|these|my|requests|introductions))*(?:,? (?:please|thanks))?\W*"
)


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


def put_again(turn: Turn) -> Reply | None:
    """A late "yes" or "no" may mean a request that waits."""
    waiting = sides.waiting(turn)
    if not waiting or not all(request.reminded for request in waiting):
        return None
    return request_notice(turn, waiting[0]) if len(waiting) == 1 else _choose(turn, waiting)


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


def _from(turn: Turn, name: str | None) -> list[Introduction]:
    wanted = set(name_words(name or ""))
    return [
        each for each in sides.waiting(turn) if wanted <= set(name_words(sides.sender_of(turn, each) or ""))
    ]


def asker_named(turn: Turn, name: str | None) -> Introduction | None:
    """The one waiting request from someone of this name; their affiliation, after the comma, is no name."""
    wanted = set(name_words(name or ""))
    fitting = [
        each
        for each in (sides.waiting(turn) if wanted else ())
        if wanted <= set(name_words((sides.sender_of(turn, each) or "").partition(",")[0]))
    ]
    return fitting[0] if len(fitting) == 1 else None


def blocking(request: Introduction) -> Command:
    """A guest has no card to block, and a refusal is final."""
    if request.sender:
        return Mark(subject=Subject("person", request.sender), intent="block")
    return Decide("decline", key=request.key)


def about_the_asker(turn: Turn, command: Command, key: int) -> Command:
    """Right after a request, "him" is whoever asks, and not someone who was spoken of before it."""
    request = next((each for each in sides.waiting(turn) if each.key == key), None)
    if request is None or not isinstance(command, About | Why | Mark) or command.intent == "bookmark":
        return command
    if command.target or command.rank or command.subject:
        return command
    if isinstance(command, Mark) and command.intent == "block" and not command.remove:
        return blocking(request)
    if request.sender is None:
        raise KithError(f"{sides.sender_of(turn, request)} has no card, so I know only that name.")
    return replace(command, subject=Subject("person", request.sender))


def decide(turn: Turn, command: Decide) -> Reply:
    fitting = [request for request in _from(turn, command.target) if command.key in (None, request.key)]
    for_all = command == Decide("decline") and _ALL.fullmatch(turn.said)
    if not fitting or (len(fitting) > 1 and not for_all):
        waiting = sides.waiting(turn)
        if command.key is not None or not waiting:
            return say(LAPSED if command.key else "No request is waiting for your answer.")
        return _choose(turn, fitting or waiting)
    reply = accept(turn, fitting[0]) if command.intent == "accept" else _decline(turn, fitting)
    return _with_the_rest(turn, reply)


def _decline(turn: Turn, requests: list[Introduction]) -> Reply:
    names = listed([sides.sender_of(turn, request) or "" for request in requests], 5)
    for request in requests:
        introductions.change(turn.store, request.key, accepted=False, answerer=turn.account.key)
        if asker := accounts.get(turn.store, request.asker):
            refusals.remember(turn.store, turn.here, asker.address, request.recipient)
    return say(f"Declined {names}. They are not told, and I will pass on no more requests from them.")


def _with_the_rest(turn: Turn, reply: Reply) -> Reply:
    """Those that still wait keep their buttons, and so the numbers that they were shown with."""
    rest = sides.waiting(turn)
    open_ones = {button.action for request in rest for button in _answers(turn, request)}
    buttons = [button for button in turn.recent.offered if button.action in open_ones]
    left = listed([sides.sender_of(turn, request) or "" for request in rest], 5)
    return extended(reply, note(f"Still waiting: {left}."), buttons=buttons) if rest else reply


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
