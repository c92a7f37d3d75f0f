"""Large writes in small steps, so that turns get their go between them.

An import's new people and papers are written under a draft, which hides them. One short transaction then
makes the other changes and deletes the draft, which publishes all at once. A draft that is abandoned, or
whose process died, can never be published, and `sweep` deletes its rows.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from threading import Event, Thread
from time import perf_counter, sleep
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select, true, update

from core.records import Community
from core.store import communities
from core.store.changes import FIRST_NEW_KEY, Bulk, Changes, Row, Shape
from core.store.db import Database, Transaction
from core.store.errors import Unavailable
from core.store.tables import community as tables
from core.store.tables.accounts import accounts
from core.store.tables.community import authorships, drafts, papers, people, talks
from core.store.tables.importing import records

STEP = 0.03  # seconds of writing in one transaction
LONE_STEP = 0.25  # while nobody has ever chatted, as at a first import
PAUSE = 0.015  # between two, in which other processes find the lock free
PATIENCE = 30.0  # for the lock
FIRST_STEP = 200  # rows
HEARTBEAT = 2.0  # seconds
DEAD_AFTER = timedelta(seconds=10)


class Overtaken(Exception):
    """An erasure, a merge or the like came between, so the import must be worked out again."""


@dataclass(frozen=True)
class Draft:
    database: Database
    key: int
    community: int

    def stage(self, changes: Changes, edition: int) -> None:
        """Write, unseen, the rows that can be. They are taken out of `changes`."""
        with self.database.read() as store:
            unseen = communities.get(store, self.community) is None  # a new one hides all that is in it
        for shape in changes.shapes():
            marks: dict[str, Any] = {"draft": self.key} if "draft" in shape.table.c else {}
            if shape.verb != "insert" or not (unseen or marks or shape.table is authorships):
                continue
            rows = changes.rows.pop(shape)
            if shape.table is authorships:  # hidden by their paper, if that is new
                changes.rows[shape] = [row for row in rows if row[0] < FIRST_NEW_KEY]
                rows = [row for row in rows if row[0] >= FIRST_NEW_KEY]
            prepare = partial(changes.bulk, self.database.engine.dialect, shape, **marks)
            _in_steps(self.database, rows, prepare, partial(self._check, edition=edition))
            with self.database.read() as store:
                changes.learn_keys(store, self.community, shape)

    @contextmanager
    def publish(self, changes: Changes, edition: int) -> Iterator[Transaction]:
        """The rest of the changes, and whatever the block writes, in one transaction."""
        dialect = self.database.engine.dialect
        ready = [
            changes.bulk(dialect, shape, changes.rows.pop(shape))
            for shape in changes.shapes()
            if shape.verb != "insert"
        ]
        with self.database.write(PATIENCE) as store:
            self._check(store, edition)
            for bulk in ready:
                bulk.run(store)
            changes.write(store, self.community)
            store.execute(delete(drafts).where(drafts.c.key == self.key))
            yield store

    def _check(self, store: Transaction, edition: int) -> None:
        now = lock(store, self.community)
        alive = select(drafts.c.seen_at).where(drafts.c.key == self.key).with_for_update()
        if now is None or now.edition != edition or store.scalar(alive) is None:
            raise Overtaken

    def _beat(self, over: Event) -> None:
        alive = update(drafts).where(drafts.c.key == self.key, drafts.c.seen_at.is_not(None))
        while not over.wait(HEARTBEAT):
            # If too many beats are missed, the import starts again.
            with suppress(Unavailable), self.database.write(PATIENCE) as store:
                store.execute(alive.values(seen_at=datetime.now(UTC)))


def lock(store: Transaction, community: int) -> Community | None:
    """The community as it is now, seen or not. Two merges at once would miss each other's people."""
    row = select(tables.communities).where(tables.communities.c.key == community)
    found = store.execute(row.with_for_update(key_share=True)).mappings().first()
    return Community(**found) if found else None


@contextmanager
def opened(
    database: Database, choose: Callable[[Transaction], Community]
) -> Iterator[tuple[Draft, Community]]:
    """Waits for its turn, since a community has one draft at a time. One that `choose` makes stays unseen."""
    while True:
        sweep(database)
        with database.write(PATIENCE) as store:
            names = {each.key: each.name for each in communities.every(store)}
            community = choose(store)
            if names.get(community.key) != community.name:
                communities.configure(store, community.key, name=names.get(community.key) or _unseen_name())
            if (latest := lock(store, community.key)) and (key := _open(store, community.key)):
                community = replace(latest, name=community.name)
                break
        sleep(0.2)
    draft, over = Draft(database, key, community.key), Event()
    heart = Thread(target=draft._beat, args=(over,), daemon=True)
    heart.start()
    try:
        yield draft, community
    finally:
        over.set()
        heart.join()
        with database.write(PATIENCE) as store:
            _abandon(store, drafts.c.key == key)
        sweep(database)


def abandon(store: Transaction, community: int) -> None:
    """Its rows may name someone who is being erased. Call `sweep` after the commit."""
    _abandon(store, drafts.c.community == community)


def condemn(store: Transaction, community: int) -> None:
    """The community is gone for every reader, and `sweep` deletes it."""
    communities.configure(store, community, name=_unseen_name())
    _open(store, community)
    abandon(store, community)


def sweep(database: Database) -> None:
    """Delete what abandoned drafts and purged communities left. Any number of processes may do so at once."""
    dead = drafts.c.seen_at.is_(None) | (drafts.c.seen_at < datetime.now(UTC) - DEAD_AFTER)
    with database.read() as store:
        if store.scalar(select(drafts.c.key).where(dead)) is None:
            return
    with database.write(PATIENCE) as store:
        found = _abandon(store, dead)
    if sum(_discard(database, key, community) for key, community in found):
        database.scrub()


def _discard(database: Database, draft: int, community: int) -> int:
    """Gives the number of rows."""
    with database.read() as store:
        whole = communities.get(store, community) is None
        mine = select(people.c.key).where(people.c.community == community)
        doomed = {
            table: select(table.c.key).where(
                table.c.community == community, true() if whole else table.c.draft == draft
            )
            for table in ((papers, people, talks) if whole else (papers, people))
        }
        doomed[records] = select(records.c.key).where(records.c.person.in_(mine), records.c.draft == draft)
        keys = {table: [(key,) for key in store.scalars(query)] for table, query in doomed.items()}
    for table, rows in keys.items():
        prepare = partial(Changes().bulk, database.engine.dialect, Shape("delete", table, ("key",)))
        _in_steps(database, rows, prepare)
    with database.write(PATIENCE) as store:
        lock(store, community)
        if whole:
            communities.purge(store, community)
        elif communities.get(store, community):  # else it was purged meanwhile, and the draft now marks that
            store.execute(delete(drafts).where(drafts.c.key == draft))
    return sum(map(len, keys.values()))


def _open(store: Transaction, community: int) -> int | None:
    if store.scalar(select(drafts.c.key).where(drafts.c.community == community)):
        return None
    key = 1 + secrets.randbits(62)
    store.execute(insert(drafts).values(key=key, community=community, seen_at=datetime.now(UTC)))
    return key


def _abandon(store: Transaction, which: ColumnElement[bool]) -> list[tuple[int, int]]:
    ended = update(drafts).where(which).values(seen_at=None).returning(drafts.c.key, drafts.c.community)
    return [(key, community) for key, community in store.execute(ended)]


def _unseen_name() -> str:
    return communities.UNSEEN + secrets.token_hex(8)


def _in_steps(
    database: Database,
    rows: Sequence[Row],
    prepare: Callable[[Sequence[Row]], Bulk],
    check: Callable[[Transaction], None] | None = None,
) -> None:
    """Each step takes as many rows as the last one could have written in its time."""
    start, size, released = 0, FIRST_STEP, 0.0
    while start < len(rows):
        bulk = prepare(rows[start : start + size])
        sleep(max(0, released + PAUSE - perf_counter()))
        with database.write(PATIENCE) as store:
            if check:
                check(store)
            step = STEP if store.scalar(select(accounts.c.key).limit(1)) else LONE_STEP
            began = perf_counter()
            bulk.run(store)
            took = perf_counter() - began
        start += size
        size = max(FIRST_STEP // 4, int(size * min(2, step / took)))
        released = perf_counter()
