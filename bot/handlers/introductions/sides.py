"""How each side of an introduction appears to the other."""

from bot.commands import Plain
from bot.references import UNVERIFIED, described
from bot.replies import Unclear, say
from bot.turn import Turn
from core.records import Account
from core.store import accounts, introductions, members
from core.store.introductions import Introduction


def sender_of(turn: Turn, request: Introduction) -> str | None:
    """None once the sender is hidden, blocked, banned or gone. A guest goes by their own chat name."""
    places = members.of_account(turn.store, request.asker)
    member = next((place for place in places if place.community == request.community), None)
    if member is None or member.banned or member.hidden:
        return None
    if request.recipient in accounts.blocked_by(turn.store, [request.asker]):
        return None
    if key := request.sender or member.person:
        person = turn.person(key)
        return described(person) if person else None
    account = accounts.get(turn.store, request.asker)
    return f"{account.name} ({UNVERIFIED})" if account else None


def recipient_of(turn: Turn, request: Introduction) -> str | None:
    person = turn.person(request.recipient)
    return described(person) if person else None


def is_mine(turn: Turn, request: Introduction) -> bool:
    """Whether this user asked for it."""
    return request.asker == turn.account.key or bool(turn.mine and turn.mine.person.key == request.sender)


def other_of(turn: Turn, request: Introduction) -> str | None:
    return recipient_of(turn, request) if is_mine(turn, request) else sender_of(turn, request)


def reach(account: Account | None) -> str:
    """Only for the other side of an accepted introduction."""
    if account is None or account.address.platform == "terminal":
        return "in person"
    if account.address.platform == "telegram":
        return f"on Telegram at {account.handle or 'tg://user?id=' + account.address.user}"
    return f"on Slack as {account.handle or account.name}"


def outgoing(turn: Turn) -> list[Introduction]:
    person = turn.mine.person.key if turn.mine else None
    return introductions.sent(turn.store, turn.here.key, turn.account.key, person)


def incoming(turn: Turn) -> list[Introduction]:
    return introductions.received(turn.store, turn.mine.person.key) if turn.mine else []


def waiting(turn: Turn) -> list[Introduction]:
    return [request for request in incoming(turn) if request.is_open(turn.now) and sender_of(turn, request)]


def summary(turn: Turn) -> list[str]:
    """A line for each introduction that the user has a part in."""
    lines = [f"{sender_of(turn, request)} would like to meet you" for request in waiting(turn)]
    for request in outgoing(turn) + incoming(turn):
        name, mine = other_of(turn, request), is_mine(turn, request)
        if name and request.accepted:
            account = accounts.get(turn.store, (request.answerer or 0) if mine else request.asker)
            lines.append(f"{name}: introduced; reach them {reach(account)}")
        elif name and mine and not request.withdrawn:
            lines.append(f"{name}: {'waiting for an answer' if request.seems_open(turn.now) else 'expired'}")
    return lines


def require_visible(turn: Turn) -> None:
    if turn.own.shown is False or (turn.mine and turn.mine.person.key in turn.index.hidden):
        text = 'An introduction shows your name, and you are not listed. Say "show me" first.'
        raise Unclear(say(text, buttons=[turn.button("Show me", Plain("show_me"))]))
