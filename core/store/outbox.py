"""The outbox: letters are posted in the transaction that causes them, and claimed one at a time.

A claim is a lease. If its holder dies the letter is simply due again, so there is no recovery code.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, Table, and_, bindparam, func, select, update

from core.records import Address, Letter
from core.store.db import Transaction
from core.store.statements import insert_new
from core.store.tables.accounts import accounts
from core.store.tables.outbox import letters, pace

LEASE = timedelta(seconds=60)
CHAT_GAP = timedelta(seconds=1.1)  # both platforms take about one message a second in a chat
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (5, 30, 120, 600))  # then the letter has failed


class State(StrEnum):
    WAITING = "waiting"
    SENT = "sent"
    UNCONFIRMED = "unconfirmed"  # the request left and no answer came: probably delivered, never resent
    UNDELIVERABLE = "undeliverable"  # the recipient has blocked the bot or has left
    DROPPED = "dropped"  # by the time it was due there was nothing to say
    EXPIRED = "expired"
    FAILED = "failed"
    CANCELLED = "cancelled"


_ANY_WAITING = select(letters.c.key).filter_by(account=bindparam("account"), state=State.WAITING).limit(1)


class Route(NamedTuple):
    """One bot account: the first two fields of the addresses it can reach."""

    platform: str
    space: str


@dataclass(frozen=True, slots=True)
class Claim:
    key: int
    letter: Letter
    address: Address
    attempts: int
    failures: int


def post(store: Transaction, letter: Letter, due_at: datetime) -> None:
    """Posting the same kind to the same account about the same thing again changes nothing."""
    _post(store, [letter], due_at, bulk=False)


def post_many(store: Transaction, many: Iterable[Letter], due_at: datetime) -> None:
    """As `post`, but these letters give way to single ones, so a notice never waits for a broadcast."""
    _post(store, many, due_at, bulk=True)


def cancel(store: Transaction, kind: str, about: int) -> int:
    """Stop the letters that have not left yet, and give their number."""
    waiting = update(letters).where(_concerning(kind, about), letters.c.state == State.WAITING)
    return store.execute(waiting.values(state=State.CANCELLED)).rowcount


def tally(store: Transaction, kind: str, about: int) -> Counter[State]:
    query = select(letters.c.state, func.count()).where(_concerning(kind, about)).group_by(letters.c.state)
    return Counter({State(state): count for state, count in store.execute(query)})


def overdue(store: Transaction, since: datetime, now: datetime) -> int:
    """How many letters for a courier have been due since that time, and could still be sent."""
    useful = letters.c.expires_at.is_(None) | (letters.c.expires_at > now)
    query = select(func.count()).select_from(letters.join(accounts)).where(_due(since), useful)
    return store.execute(query.where(accounts.c.platform != "terminal")).scalar_one()


def take_for(store: Transaction, account: int, now: datetime) -> list[Letter]:
    """An account's due letters, oldest first and marked sent, for a chat that no courier serves."""
    if not store.scalar(_ANY_WAITING, {"account": account}):
        return []
    theirs = update(letters).where(letters.c.account == account, _due(now))
    store.execute(theirs.where(letters.c.expires_at <= now).values(state=State.EXPIRED))
    taken = store.execute(theirs.values(state=State.SENT).returning(letters))
    return [_letter(row) for row in sorted(taken, key=lambda row: (row.due_at, row.key))]


def next_turn(store: Transaction, route: Route, now: datetime) -> datetime | None:
    """When `claim` can next succeed, or None while no letter is due. Takes no lock."""
    if store.scalar(_first_due(route, now)) is None:
        return None
    return max(now, store.scalar(select(pace.c.free_at).where(_on(pace, route))) or now)


def claim(store: Transaction, route: Route, now: datetime, gap: timedelta) -> Claim | None:
    """Lease the next due letter if the route's pace allows one, and keep the route free for `gap`."""
    store.execute(insert_new(store, pace), {**route._asdict(), "free_at": now})
    turn = update(pace).where(_on(pace, route), pace.c.free_at <= now).values(free_at=now + gap)
    if not store.execute(turn).rowcount:
        return None
    while True:
        first = _first_due(route, now).with_for_update(skip_locked=True, of=letters).correlate(None)
        lease = update(letters).where(letters.c.key == first.scalar_subquery())
        lease = lease.values(due_at=now + LEASE, attempts=letters.c.attempts + 1)
        if (row := store.execute(lease.returning(letters)).first()) is None:
            return None
        if row.expires_at is None or row.expires_at > now:
            break
        late = update(letters).where(letters.c.state == State.WAITING, letters.c.expires_at <= now)
        store.execute(late.values(state=State.EXPIRED))
    same_chat = update(letters).where(letters.c.account == row.account, _due(now + CHAT_GAP))
    store.execute(same_chat.values(due_at=now + CHAT_GAP))
    whereabouts = select(accounts.c.platform, accounts.c.space, accounts.c.user)
    address = Address(*store.execute(whereabouts.where(accounts.c.key == row.account)).one())
    return Claim(row.key, _letter(row), address, row.attempts, row.failures)


def mark(store: Transaction, held: Claim, state: State) -> None:
    """Record how a claimed letter ended. One that was cancelled while it was leaving has still left."""
    _change(store, held, state=state)


def postpone(store: Transaction, held: Claim, until: datetime) -> None:
    """Give a letter back that the platform asked to see later. That is no failure."""
    _change(store, held, due_at=until)


def back_off(store: Transaction, held: Claim, now: datetime) -> None:
    """Try a failed letter again later, each time after a longer wait, and in the end give it up."""
    if held.failures < len(BACKOFF):
        _change(store, held, due_at=now + BACKOFF[held.failures], failures=held.failures + 1)
    else:
        mark(store, held, State.FAILED)


def rest(store: Transaction, route: Route, until: datetime) -> None:
    """Let no process send a letter on this route before `until`."""
    store.execute(update(pace).where(_on(pace, route), pace.c.free_at < until).values(free_at=until))


def _post(store: Transaction, many: Iterable[Letter], due_at: datetime, *, bulk: bool) -> None:
    if rows := [{**asdict(each), "state": State.WAITING, "due_at": due_at, "bulk": bulk} for each in many]:
        store.execute(insert_new(store, letters), rows)


def _change(store: Transaction, held: Claim, **values: Any) -> None:
    still_held = and_(letters.c.key == held.key, letters.c.attempts == held.attempts)
    store.execute(update(letters).where(still_held).values(values))


def _first_due(route: Route, now: datetime) -> Select[Any]:
    due = select(letters.c.key).join(accounts).where(_due(now), _on(accounts, route))
    return due.order_by(letters.c.bulk, letters.c.due_at, letters.c.key).limit(1)


def _due(now: datetime) -> ColumnElement[bool]:
    return and_(letters.c.state == State.WAITING, letters.c.due_at <= now)


def _concerning(kind: str, about: int) -> ColumnElement[bool]:
    return and_(letters.c.kind == kind, letters.c.about == about)


def _on(table: Table, route: Route) -> ColumnElement[bool]:
    return and_(table.c.platform == route.platform, table.c.space == route.space)


def _letter(row: Row[Any]) -> Letter:
    return Letter(row.kind, row.account, row.about, row.expires_at)
