"""The mapped records of a file, while they wait for an organizer's yes. Never the file itself."""

from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import delete, insert

from core.readers.batch import Batch
from core.store.db import Transaction
from core.store.tables.importing import previews

_BATCH = TypeAdapter(Batch)


def keep(store: Transaction, account: int, community: int, batch: Batch, expires_at: datetime) -> None:
    """In place of the account's earlier one."""
    store.execute(delete(previews).where(previews.c.account == account))
    packed = _BATCH.dump_json(batch, exclude_defaults=True)
    store.execute(
        insert(previews).values(account=account, community=community, batch=packed, expires_at=expires_at)
    )


def take(store: Transaction, account: int, community: int) -> Batch | None:
    taken = delete(previews).where(previews.c.account == account, previews.c.community == community)
    packed = store.scalar(taken.returning(previews.c.batch))
    return _BATCH.validate_json(packed) if packed else None


def prune(store: Transaction, now: datetime) -> None:
    store.execute(delete(previews).where(previews.c.expires_at < now))
