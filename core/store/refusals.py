"""A keyed hash of each declined introduction, so that erasing or unlinking an account is no way round it."""

from sqlalchemy import select

from core.records import Address, Community
from core.store.db import Transaction
from core.store.erasures import digest
from core.store.statements import insert_new
from core.store.tables.community import erasures


def remember(store: Transaction, community: Community, asker: Address, recipient: int) -> None:
    row = {"community": community.key, "digest": _digest(community, asker, recipient)}
    store.execute(insert_new(store, erasures), row)


def holds(store: Transaction, community: Community, asker: Address, recipient: int) -> bool:
    same = erasures.c.community == community.key, erasures.c.digest == _digest(community, asker, recipient)
    return store.scalar(select(erasures.c.digest).where(*same)) is not None


def _digest(community: Community, asker: Address, recipient: int) -> str:
    return digest(community, "refusal", "/".join((*asker, str(recipient))))
