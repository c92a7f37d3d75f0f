"""The mapped records of a file, while they wait for an organizer's yes. Never the file itself."""

from datetime import datetime

from sqlalchemy import delete, insert, select

from core.store.db import Transaction
from core.store.tables.importing import previews


def keep(store: Transaction, account: int, community: int, packed: bytes, expires_at: datetime) -> None:
    """In place of the account's earlier one."""
    discard(store, account)
    store.execute(
        insert(previews).values(account=account, community=community, batch=packed, expires_at=expires_at)
    )


def get(store: Transaction, account: int, community: int) -> bytes | None:
    query = select(previews.c.batch).where(previews.c.account == account, previews.c.community == community)
    packed: bytes | None = store.scalar(query)
    return packed


def discard(store: Transaction, account: int) -> None:
    store.execute(delete(previews).where(previews.c.account == account))
