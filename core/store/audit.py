"""The log of what organizers and the host did. It holds keys, so an erasure leaves no name in it."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert, select

from core.store.db import Transaction
from core.store.tables.accounts import accounts, audit
from core.store.tables.community import people


class Entry(NamedTuple):
    at: datetime
    actor: str
    act: str
    account: str
    person: str
    detail: str


def record(
    store: Transaction,
    community: int,
    at: datetime,
    actor: int | None,
    act: str,
    *,
    account: int | None = None,
    person: int | None = None,
    detail: str = "",
) -> None:
    """`actor` is an account's key, or None for the host. `detail` must not name anybody."""
    row = {"actor": actor, "act": act, "account": account, "person": person, "detail": detail}
    store.execute(insert(audit).values(community=community, at=at, **row))


def latest(store: Transaction, community: int, count: int) -> list[Entry]:
    actor, account = accounts.alias(), accounts.alias()
    joined = (
        audit.outerjoin(actor, actor.c.key == audit.c.actor)
        .outerjoin(account, account.c.key == audit.c.account)
        .outerjoin(people, people.c.key == audit.c.person)
    )
    names = (actor.c.name.label("by"), account.c.name.label("to"), people.c.name.label("on"))
    query = select(audit, *names).select_from(joined).where(audit.c.community == community)

    def called(key: int | None, name: str | None, nobody: str = "") -> str:
        return nobody if key is None else name or "(erased)"

    return [
        Entry(
            row.at,
            called(row.actor, row.by, "the host"),
            row.act,
            called(row.account, row.to),
            called(row.person, row.on),
            row.detail,
        )
        for row in store.execute(query.order_by(audit.c.key.desc()).limit(count))
    ]
