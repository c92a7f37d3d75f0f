"""Broadcasts, their pairs, and who can be reached by one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Executable,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from core.store import outbox
from core.store.accounts import State as Dialogue
from core.store.db import Transaction
from core.store.outbox import State
from core.store.statements import SHARED, among, one_at_a_time
from core.store.tables.accounts import accounts, members
from core.store.tables.broadcasts import broadcasts, pairs
from core.store.tables.columns import Moment
from core.store.tables.community import people
from core.store.tables.introductions import introductions
from core.store.tables.outbox import letters

SUGGESTIONS, PREVIEW, REPORT = "broadcast", "broadcast_preview", "broadcast_report"  # kinds of letter


class Stage(StrEnum):
    PLANNING = "planning"
    PREVIEWED = "previewed"
    SCHEDULED = "scheduled"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"  # planning broke off again and again


@dataclass(frozen=True, slots=True)
class Terms:
    """What the organizer asked for."""

    count: int
    cap: int
    groups: tuple[str, ...] = ()
    colleagues: bool = False  # may be paired


@dataclass(frozen=True, slots=True)
class Summary:
    """What a preview says of a plan."""

    plain: Sequence[int] = ()  # how many people would be in 0, 1, 2… lists if each got their own top few
    planned: Sequence[int] = ()
    unplaced: Mapping[str, Sequence[int]] = field(default_factory=dict)  # person keys, by the reason
    hidden: int = 0
    larger: str = ""  # of the two groups
    samples: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Round:
    """One broadcast."""

    key: int
    community: int
    organizer: int | None
    stage: Stage
    terms: Terms
    summary: Summary
    asked_at: datetime
    send_at: datetime | None
    expires_at: datetime | None
    attempts: int

    @property
    def can_be_confirmed(self) -> bool:
        return self.stage is Stage.PREVIEWED and any(self.summary.planned[1:])


class Inbox(NamedTuple):
    """An account that is linked to a person."""

    account: int
    platform: str
    banned: bool
    muted_until: datetime | None
    bounced: bool  # a letter could not be delivered, and they have not written since
    dialogue: Dialogue


class Usage(NamedTuple):
    members: int
    linked: int
    wrote: int
    active: int


_TERMS, _SUMMARY = TypeAdapter(Terms), TypeAdapter(Summary)
_ROUNDS = select(*broadcasts.c[tuple(each.name for each in fields(Round))]).order_by(broadcasts.c.key)


def _rounds(store: Transaction, query: Executable, lock: bool, **values: object) -> list[Round]:
    if lock:
        one_at_a_time(store, SHARED)  # not the rows: two first drafts would find none to lock
    found = []
    for row in store.execute(query, values):
        terms, summary = _TERMS.validate_json(row.terms), _SUMMARY.validate_json(row.summary or "{}")
        found.append(Round(**{**row._mapping, "stage": Stage(row.stage), "terms": terms, "summary": summary}))
    return found


def get(store: Transaction, key: int, *, lock: bool = False) -> Round | None:
    return next(iter(_rounds(store, _ROUNDS.where(broadcasts.c.key == key), lock)), None)


def of_community(store: Transaction, community: int, *, lock: bool = False) -> list[Round]:
    """Oldest first."""
    return _rounds(store, _ROUNDS.where(broadcasts.c.community == community), lock)


def add(store: Transaction, terms: Terms, **values: Any) -> Round:
    row = {**values, "stage": Stage.PLANNING, "terms": _TERMS.dump_json(terms).decode()}
    key = store.execute(insert(broadcasts).values(row).returning(broadcasts.c.key)).scalar_one()
    return _rounds(store, _ROUNDS.where(broadcasts.c.key == key), lock=False)[0]


def change(store: Transaction, key: int, **values: Any) -> None:
    store.execute(update(broadcasts).where(broadcasts.c.key == key).values(values))


def due(store: Transaction, now: datetime, *, lock: bool = False) -> list[Round]:
    """Those that wait for a planner, and those whose delivery has ended."""
    return _rounds(store, _due(), lock, now=now)


@cache
def _due() -> Executable:
    now = bindparam("now", type_=Moment)
    stage, lapsed = broadcasts.c.stage, broadcasts.c.expires_at <= now
    waiting = exists().where(_carries(broadcasts.c.key), letters.c.state == State.WAITING)
    unplanned = and_(stage == Stage.PLANNING, broadcasts.c.expires_at.is_(None) | lapsed)
    ended = and_(stage == Stage.SCHEDULED, broadcasts.c.send_at <= now, lapsed | ~waiting)
    return _ROUNDS.where(or_(unplanned, ended))


def keep_plan(store: Transaction, plan: Round, lists: Mapping[int, Sequence[int]], summary: Summary) -> None:
    """Whoever was erased while it was computed is left out."""
    here = select(people.c.key).where(among(people.c.key, lists), people.c.id.is_not(None))
    present = set(store.scalars(here.with_for_update(read=True, key_share=True)))
    rows = [
        {"broadcast": plan.key, "person": person, "other": other, "place": place}
        for person, others in lists.items()
        for place, other in enumerate(others)
        if person in present and other in present
    ]
    if rows:
        store.execute(insert(pairs), rows)
    text = _SUMMARY.dump_json(summary).decode()
    change(store, plan.key, stage=Stage.PREVIEWED, summary=text, expires_at=None)


def drop_plan(store: Transaction, key: int) -> None:
    store.execute(delete(pairs).where(pairs.c.broadcast == key))


def partners(store: Transaction, key: int, person: int) -> list[int]:
    query = select(pairs.c.other).where(pairs.c.broadcast == key, pairs.c.person == person)
    return list(store.scalars(query.order_by(pairs.c.place)))


def paired(store: Transaction, key: int) -> set[int]:
    return set(store.scalars(select(pairs.c.person).where(pairs.c.broadcast == key).distinct()))


def of_person(store: Transaction, person: int) -> list[int]:
    """Those whom a broadcast has suggested to this person."""
    sent = _told(pairs.c.person == person, State.SENT, State.UNCONFIRMED)
    return sorted({other for _, other in store.execute(sent)})


def spent_pairs(store: Transaction, community: int) -> list[tuple[int, int]]:
    """Pairs that a broadcast has made or is about to, and those where one has asked to meet the other."""
    here = pairs.c.broadcast.in_(select(broadcasts.c.key).where(broadcasts.c.community == community))
    told = _told(here, State.SENT, State.UNCONFIRMED, State.WAITING)
    asked = select(introductions.c.sender, introductions.c.recipient).where(
        introductions.c.community == community, introductions.c.sender.is_not(None)
    )
    return [(one, other) for query in (told, asked) for one, other in store.execute(query)]


def missed(store: Transaction, plan: Round) -> list[tuple[int, State]]:
    """Each person whose letter is not known to have arrived, with its state."""
    query = select(members.c.person, letters.c.state).join(letters, letters.c.account == members.c.account)
    query = query.where(
        _carries(plan.key), members.c.community == plan.community, letters.c.state != State.SENT
    )
    pruned = select(pairs.c.person, pairs.c.fate).where(
        pairs.c.broadcast == plan.key, pairs.c.fate != State.SENT
    )
    rows = [
        *store.execute(pruned.distinct().order_by("person")),
        *store.execute(query.order_by(letters.c.key)),
    ]
    return [(person, State(state)) for person, state in rows if person]


def tally(store: Transaction, key: int) -> Counter[State]:
    """How many of its letters are in each state, pruned ones included."""
    pruned = store.scalar(select(broadcasts.c.pruned).where(broadcasts.c.key == key)) or {}
    counts = Counter({State(state): count for state, count in pruned.items()})
    return counts + outbox.tally(store, SUGGESTIONS, key)


def absorb(store: Transaction, key: int, state: State, recipients: Sequence[int]) -> None:
    """Keep what reports and later plans need of the letters to these accounts, which are being pruned."""
    counts = store.scalar(select(broadcasts.c.pruned).where(broadcasts.c.key == key)) or {}
    change(store, key, pruned={**counts, state: counts.get(state, 0) + len(recipients)})
    persons = select(members.c.person).where(among(members.c.account, recipients))
    store.execute(
        update(pairs).where(pairs.c.broadcast == key, pairs.c.person.in_(persons)).values(fate=state)
    )


def inboxes(
    store: Transaction, community: int, persons: Sequence[int] | None = None
) -> dict[int, list[Inbox]]:
    """Each person's accounts: the terminal's last, and otherwise the one that wrote last first."""
    bounced = exists().where(
        letters.c.account == accounts.c.key,
        letters.c.state == State.UNDELIVERABLE,
        accounts.c.active_at.is_(None) | (letters.c.due_at > accounts.c.active_at),
    )
    columns = (accounts.c.key, accounts.c.platform, members.c.banned, accounts.c.muted_until, bounced)
    query = select(members.c.person, *columns, accounts.c.conversation).select_from(members.join(accounts))
    whose = members.c.person.is_not(None) if persons is None else among(members.c.person, persons)
    order = (accounts.c.platform == "terminal", accounts.c.active_at.desc().nulls_last(), accounts.c.key)
    found = defaultdict(list)
    for person, *values, conversation in store.execute(
        query.where(members.c.community == community, whose).order_by(*order)
    ):
        found[person].append(Inbox._make([*values, Dialogue(conversation, "")]))
    return dict(found)


def usage(store: Transaction, community: int, since: datetime) -> Usage:
    counts = (
        func.count(),
        func.count(members.c.person.distinct()),
        func.count().filter(accounts.c.greeted),
        func.count().filter(accounts.c.active_at >= since),
    )
    query = select(*counts).select_from(members.join(accounts))
    return Usage(*store.execute(query.where(members.c.community == community, ~members.c.banned)).one())


def _carries(key: ColumnElement[int] | int) -> ColumnElement[bool]:
    return and_(letters.c.kind == SUGGESTIONS, letters.c.about == key)


def _told(which: ColumnElement[bool], *states: State) -> CompoundSelect[int, int]:
    """The pairs of those whose letter is in one of these states."""
    chosen = select(pairs.c.person, pairs.c.other).where(which)
    theirs = and_(letters.c.account == members.c.account, _carries(pairs.c.broadcast))
    kept = chosen.join(members, members.c.person == pairs.c.person).join(letters, theirs)
    return kept.where(letters.c.state.in_(states)).union_all(chosen.where(pairs.c.fate.in_(states)))
