"""A broadcast's life: planning, previewed, scheduled and done, or else cancelled."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from time import monotonic

from bot.broadcast.audience import gather
from bot.turn import Services, Turn
from config.settings import Settings
from core.errors import KithError
from core.logs import log_fault
from core.records import Letter
from core.store import audit, broadcasts, outbox
from core.store.broadcasts import PREVIEW, REPORT, SUGGESTIONS, Inbox, Round, Stage, Terms
from core.store.db import Transaction
from core.store.outbox import State

DRAFTS = (Stage.PLANNING, Stage.PREVIEWED)
LEASE = timedelta(minutes=2)  # of a planner, which renews it while it works
ATTEMPTS = 3
PREVIEW_LIFE = timedelta(days=1)
GRACE = timedelta(minutes=15)  # a draft may still be confirmed this long after its time
USEFUL_FOR = timedelta(hours=6)  # after delivery should have ended

log = logging.getLogger(__name__)


class _Overtaken(Exception):
    """The draft was cancelled, or another process has taken over its planning."""


def draft(turn: Turn, actor: int | None, terms: Terms, start: datetime) -> Round:
    """A community has one draft at a time, so that two plans cannot hold the same pair.

    Here and below, `actor` is the organizer's account, or None for the host.
    """
    store, community, now = turn.store, turn.here.key, turn.now
    for earlier in broadcasts.of_community(store, community, lock=True):
        if earlier.stage in DRAFTS:
            cancel(turn, actor, earlier)
    send_at = start if start > now else None
    plan = broadcasts.add(store, terms, community=community, organizer=actor, asked_at=now, send_at=send_at)
    audit.record(
        store, community, now, actor, "drafted a broadcast", detail=f"no. {plan.key}, {terms.count} each"
    )
    return plan


def take(store: Transaction, plan: Round, now: datetime) -> Round:
    """Lease a draft for planning. If its planner dies, it is simply due again."""
    broadcasts.change(store, plan.key, attempts=plan.attempts + 1, expires_at=now + LEASE)
    return replace(plan, attempts=plan.attempts + 1)


def plan_due(services: Services, now: datetime) -> bool:
    """Compute one waiting plan, or close one broadcast that has gone out. False if there is neither."""
    with services.database.read() as store:
        if not broadcasts.due(store, now):
            return False
    with services.database.write() as store:
        plan = next(iter(broadcasts.due(store, now, lock=True)), None)
        if plan is None:
            return False
        if plan.stage is Stage.SCHEDULED or plan.attempts >= ATTEMPTS:
            broadcasts.change(
                store, plan.key, stage=Stage.DONE if plan.stage is Stage.SCHEDULED else Stage.FAILED
            )
            _tell_organizer(store, plan, REPORT, now)
            return True
        plan = take(store, plan, now)
    try:
        compute(services, plan, now)
    except Exception as error:  # it is tried again when the lease ends, and the organizer hears in the end
        log_fault(log, f"planning broadcast {plan.key} failed", error)
    return True


def compute(services: Services, plan: Round, now: datetime) -> None:
    """Plan a draft that the caller has taken. No write transaction is open while it thinks."""
    started = renewed = monotonic()

    def if_still_held(change: Callable[[Transaction], None]) -> None:
        with services.database.write() as store:
            found = broadcasts.get(store, plan.key, lock=True)
            if found is None or (found.stage, found.attempts) != (Stage.PLANNING, plan.attempts):
                raise _Overtaken
            change(store)

    def renew() -> None:
        nonlocal renewed
        if monotonic() - renewed > LEASE.total_seconds() / 8:
            renewed = monotonic()
            until = now + timedelta(seconds=renewed - started) + LEASE
            if_still_held(lambda store: broadcasts.change(store, plan.key, expires_at=until))

    def keep(store: Transaction) -> None:
        lists = {key: [other.subject.key for other in others] for key, others in result.lists.items()}
        broadcasts.keep_plan(store, plan, lists, summary)
        _tell_organizer(store, plan, PREVIEW, now)

    index = services.catalog.current(plan.community)  # just after an import, `index` lacks the newcomers
    with services.database.read() as store:
        audience = gather(store, index, plan.terms, plan.send_at or now)
    with suppress(_Overtaken):
        result, summary = audience.plan(renew)
        if_still_held(keep)


def _tell_organizer(store: Transaction, plan: Round, kind: str, now: datetime) -> None:
    if plan.organizer is not None:
        outbox.post(store, Letter(kind, plan.organizer, plan.key), now)


def recipients(store: Transaction, plan: Round) -> list[Inbox]:
    """One account for each person in the plan."""
    paired = broadcasts.paired(store, plan.key)
    return [
        min(inboxes, key=lambda inbox: inbox.bounced)
        for person, inboxes in broadcasts.inboxes(store, plan.community).items()
        if person in paired
    ]


def duration(inboxes: list[Inbox], settings: Settings) -> timedelta:
    """The platforms are served side by side, so the slower one decides."""
    counts = Counter(inbox.platform for inbox in inboxes)
    rates = {"slack": settings.slack_letters_a_minute, "telegram": settings.telegram_letters_a_minute}
    return timedelta(minutes=max(counts[platform] / rate for platform, rate in rates.items()))


def confirm(turn: Turn, actor: int | None, plan: Round) -> Round:
    """Queue the plan that was previewed. The caller holds the row's lock."""
    store, now = turn.store, turn.now
    if plan.stage is not Stage.PREVIEWED:
        raise KithError(
            {
                Stage.PLANNING: f"Broadcast {plan.key} is still being planned. Confirm it after its preview.",
                Stage.SCHEDULED: f"Broadcast {plan.key} is already confirmed. It is sent only once.",
                Stage.DONE: f"Broadcast {plan.key} has already been sent.",
            }.get(plan.stage, f"Broadcast {plan.key} was cancelled or replaced, so I sent nothing.")
        )
    if plan.send_at and now > plan.send_at + GRACE:
        raise KithError(
            f"The time for broadcast {plan.key} has passed, so I sent nothing. Ask for a new one."
        )
    if now > plan.asked_at + PREVIEW_LIFE:
        raise KithError(f"The preview of broadcast {plan.key} is over a day old. Ask for a new one.")
    inboxes = recipients(store, plan)
    if not inboxes:
        raise KithError(f"Broadcast {plan.key} pairs nobody, so there is nothing to send.")
    send_at = max(plan.send_at or now, now)
    expires_at = send_at + duration(inboxes, turn.services.settings) + USEFUL_FOR
    outbox.post_many(store, (Letter(SUGGESTIONS, i.account, plan.key, expires_at) for i in inboxes), send_at)
    changes = {"stage": Stage.SCHEDULED, "send_at": send_at, "expires_at": expires_at}
    broadcasts.change(store, plan.key, organizer=actor or plan.organizer, **changes)
    detail = f"no. {plan.key}, {len(inboxes)} messages"
    audit.record(store, plan.community, now, actor, "confirmed a broadcast", detail=detail)
    return replace(plan, stage=Stage.SCHEDULED, send_at=send_at, expires_at=expires_at)


def cancel(turn: Turn, actor: int | None, plan: Round) -> Round:
    store = turn.store
    if plan.stage not in (*DRAFTS, Stage.SCHEDULED):
        ended = "has already been sent" if plan.stage is Stage.DONE else "was already stopped"
        raise KithError(f"Broadcast {plan.key} {ended}.")
    outbox.cancel(store, SUGGESTIONS, plan.key)
    if plan.stage in DRAFTS:
        broadcasts.drop_plan(store, plan.key)
    broadcasts.change(store, plan.key, stage=Stage.CANCELLED)
    audit.record(store, plan.community, turn.now, actor, "cancelled a broadcast", detail=f"no. {plan.key}")
    return replace(plan, stage=Stage.CANCELLED)


def fate(plan: Round, state: State, now: datetime) -> State:
    """The outbox notices that a letter is too late only when it next tries to send it."""
    late = state is State.WAITING and plan.expires_at is not None and plan.expires_at <= now
    return State.EXPIRED if late else state


def outcome(store: Transaction, plan: Round, now: datetime) -> Counter[State]:
    counts: Counter[State] = Counter()
    for state, count in broadcasts.tally(store, plan.key).items():
        counts[fate(plan, state, now)] += count
    return counts
