"""Introductions."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, func, insert, select, update

from core.store import communities
from core.store.db import Transaction
from core.store.statements import insert_new, rows_with
from core.store.tables.community import connections
from core.store.tables.introductions import introductions

LIFE = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Introduction:
    key: int
    community: int
    asker: int
    sender: int | None
    recipient: int
    answerer: int | None
    note: str
    at: datetime
    accepted: bool | None
    withdrawn: bool
    reminded: bool
    met: bool | None

    def seems_open(self, now: datetime) -> bool:
        """As its sender sees it: a refusal looks like no answer."""
        return not self.accepted and not self.withdrawn and now < self.at + LIFE

    def is_open(self, now: datetime) -> bool:
        return self.accepted is None and self.seems_open(now)


class Totals(NamedTuple):
    requested: int
    accepted: int
    met: int


def _where(store: Transaction, *where: ColumnElement[bool]) -> list[Introduction]:
    query = select(introductions).where(*where).order_by(introductions.c.key)
    return [Introduction(**row) for row in store.execute(query).mappings()]


def get(store: Transaction, key: int) -> Introduction | None:
    return next(iter(_where(store, introductions.c.key == key)), None)


def sent(store: Transaction, community: int, account: int, person: int | None) -> list[Introduction]:
    """From this account, or from any other of the same person."""
    mine = (introductions.c.asker == account) | (introductions.c.sender == (person or 0))
    return _where(store, introductions.c.community == community, mine)


def received(store: Transaction, person: int) -> list[Introduction]:
    return [Introduction(**row) for row in rows_with(store, introductions, recipient=person)]


def add(store: Transaction, **values: Any) -> Introduction:
    row = store.execute(insert(introductions).values(values).returning(introductions)).mappings().one()
    return Introduction(**row)


def change(store: Transaction, key: int, **values: Any) -> None:
    store.execute(update(introductions).where(introductions.c.key == key).values(values))


def detach(store: Transaction, community: int, account: int) -> None:
    """An unlinked account loses the person's introductions, and its handle stops standing for them."""
    here = introductions.c.community == community
    store.execute(delete(introductions).where(here, introductions.c.asker == account))
    store.execute(
        update(introductions).where(here, introductions.c.answerer == account).values(answerer=None)
    )


def connect(store: Transaction, community: int, one: int, other: int) -> None:
    first, second = sorted((one, other))
    communities.touch(store, community, [first, second])
    store.execute(insert_new(store, connections), {"first": first, "second": second})


def totals(store: Transaction, community: int) -> Totals:
    counts = (func.count(), *(func.count().filter(introductions.c[name]) for name in ("accepted", "met")))
    return Totals._make(store.execute(select(*counts).where(introductions.c.community == community)).one())
