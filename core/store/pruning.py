"""Deletes what nobody needs any more. Each function takes one small batch, and gives its size."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Table, delete, exists, select, tuple_, update

from core.store import accounts as account_store
from core.store import broadcasts as broadcast_store
from core.store.broadcasts import SUGGESTIONS, Stage
from core.store.db import Transaction
from core.store.introductions import LIFE
from core.store.outbox import State
from core.store.statements import among, one_at_a_time
from core.store.tables.accounts import accounts, actions, events
from core.store.tables.broadcasts import broadcasts
from core.store.tables.importing import previews
from core.store.tables.introductions import introductions
from core.store.tables.outbox import letters

EVENTS_KEPT = timedelta(days=3)  # Slack may retry for a day, and Telegram holds updates for one
ACTIONS_KEPT = timedelta(days=90)
LETTERS_KEPT = timedelta(days=30)  # far longer than anything that could post the same letter again
NOTES_KEPT = timedelta(days=30)
UNDO_KEPT = timedelta(days=30)
BATCH = 500
DIALOGUES_A_BATCH = 25  # each is parsed and written again


def old_events(store: Transaction, now: datetime) -> int:
    return _delete(store, events, events.c.at < now - EVENTS_KEPT)


def old_actions(store: Transaction, now: datetime) -> int:
    return _delete(store, actions, actions.c.at < now - ACTIONS_KEPT)


def old_previews(store: Transaction, now: datetime) -> int:
    return _delete(store, previews, previews.c.expires_at < now, batch=1)  # one may be 20 MB


def old_letters(store: Transaction, now: datetime) -> int:
    """A broadcast keeps its letters' fates. A bounce stays until its account writes: it bars broadcasts."""
    one_at_a_time(store, "pruning")  # or two processes would each add the same letters to a report
    ended = (letters.c.state != State.WAITING) | (letters.c.expires_at <= now)
    bars = (letters.c.state == State.UNDELIVERABLE) & ~exists().where(
        accounts.c.key == letters.c.account, accounts.c.active_at >= letters.c.due_at
    )
    reporting = (letters.c.kind == SUGGESTIONS) & exists().where(
        broadcasts.c.key == letters.c.about, broadcasts.c.stage == Stage.SCHEDULED
    )
    query = select(letters).where(letters.c.due_at < now - LETTERS_KEPT, ended, ~bars, ~reporting)
    rows = store.execute(query.limit(BATCH)).all()
    recipients = defaultdict(list)
    for row in rows:
        if row.kind == SUGGESTIONS:
            state = State.EXPIRED if row.state == State.WAITING else State(row.state)
            recipients[row.about, state].append(row.account)
    for (broadcast, state), keys in recipients.items():
        broadcast_store.absorb(store, broadcast, state, keys)
    store.execute(delete(letters).where(among(letters.c.key, (row.key for row in rows))))
    return len(rows)


def old_notes(store: Transaction, now: datetime) -> int:
    """The request itself stays: a refusal is final, and one person may be asked only twice."""
    old = (introductions.c.at < now - LIFE - NOTES_KEPT) & (introductions.c.note != "")
    batch = select(introductions.c.key).where(old).limit(BATCH).correlate(None)
    return store.execute(update(introductions).where(introductions.c.key.in_(batch)).values(note="")).rowcount


def idle_dialogues(store: Transaction, now: datetime, trim: Callable[[str], str]) -> int:
    """A long idle account loses its last command and buttons, and what `trim` takes from its conversation."""
    untrimmed = accounts.c.pruned_at.is_(None) | (accounts.c.pruned_at <= accounts.c.active_at)
    idle = select(accounts.c.key, accounts.c.conversation).where(
        accounts.c.active_at < now - UNDO_KEPT, untrimmed
    )
    rows = store.execute(
        idle.limit(DIALOGUES_A_BATCH).with_for_update(key_share=True, skip_locked=True)
    ).all()
    for key, conversation in rows:
        account_store.change(store, key, conversation=trim(conversation), typed="", pruned_at=now)
    return len(rows)


def _delete(store: Transaction, table: Table, where: ColumnElement[bool], batch: int = BATCH) -> int:
    chosen = select(*table.primary_key).where(where).limit(batch).correlate(None)
    locked = chosen.with_for_update(skip_locked=True)
    return store.execute(delete(table).where(tuple_(*table.primary_key).in_(locked))).rowcount
