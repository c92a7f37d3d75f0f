"""The stored O*NET release."""

from hashlib import sha256

from sqlalchemy import delete, insert, select

from core.onet.reference import Onet
from core.store.db import Transaction
from core.store.tables.onet import onet


def save(store: Transaction, reference: Onet) -> bool:
    """Replaces the stored release. False if it was this one already."""
    data = reference.to_bytes()
    fresh = sha256(data).hexdigest()
    if digest(store) == fresh:
        return False
    store.execute(delete(onet))
    store.execute(insert(onet).values(digest=fresh, data=data))
    return True


def digest(store: Transaction) -> str | None:
    """Cheap to ask for, and changes whenever the release does."""
    found: str | None = store.scalar(select(onet.c.digest))
    return found


def load(store: Transaction) -> Onet | None:
    data = store.scalar(select(onet.c.data))
    return Onet.from_bytes(data) if data else None
