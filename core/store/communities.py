"""Communities, and the counters that keep every process's index fresh."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, update

from core.codes import new_code
from core.errors import KithError
from core.records import UNNAMED, Community
from core.store.db import Transaction
from core.store.statements import among, one_at_a_time
from core.store.tables.community import communities, people

UNSEEN = "\x1f"  # starts the name of a community that is not yet published, or is being purged
_EVERY = select(communities).where(~communities.c.name.startswith(UNSEEN)).order_by(communities.c.key)
_BY_KEY = _EVERY.where(communities.c.key == bindparam("key"))


def every(store: Transaction) -> list[Community]:
    return [Community(**row) for row in store.execute(_EVERY).mappings()]


def get(store: Transaction, key: int) -> Community | None:
    row = store.execute(_BY_KEY, {"key": key}).mappings().first()
    return Community(**row) if row else None


def choose(store: Transaction, name: str | None, *, create: bool = False) -> Community:
    """The named community or, with no name, the only one. Where there is none yet, `default` is made."""
    if create or not every(store):
        one_at_a_time(store, "new community")
    existing = every(store)
    names = ", ".join(community.name for community in existing)
    if name is None and len(existing) > 1:
        raise KithError(f"There are several communities ({names}). Pick one with --community.")
    for community in existing:
        if name is None or community.name.casefold() == name.casefold():
            return community
    if name is not None and not create:
        raise KithError(f"There is no community called {name}. There are: {names or 'none yet'}.")
    # A look around makes `default`. Left empty beside the real community, it would end "the only one".
    if name and names == UNNAMED and store.scalar(select(people.c.key).limit(1)) is None:
        configure(store, existing[0].key, name=name)
        return replace(existing[0], name=name)
    row = {"name": name or UNNAMED, "secret": secrets.token_hex(32), "join_code": new_code()}
    return Community(**store.execute(insert(communities).values(row).returning(communities)).mappings().one())


def configure(store: Transaction, key: int, **settings: Any) -> None:
    store.execute(update(communities).where(communities.c.key == key).values(settings))


def touch(store: Transaction, key: int, changed: Iterable[int] = (), *, new_edition: bool = False) -> int:
    """Announce a write that others can see, and give the new revision.

    The counter's row lock puts revisions in commit order, which an auto-increment log would not.
    After a new edition every index is rebuilt, so the people need no stamp.
    """
    counters: dict[str, Any] = {"revision": communities.c.revision + 1}
    if new_edition:
        # Not the next number: a restored backup would reach it again with other data, and trust old arrays.
        counters["edition"] = secrets.randbits(31)
    moved = update(communities).where(communities.c.key == key).values(counters)
    revision: int = store.execute(moved.returning(communities.c.revision)).scalar_one()
    if keys := list(changed):
        store.execute(update(people).where(among(people.c.key, keys)).values(revision=revision))
    return revision


def purge(store: Transaction, key: int) -> None:
    store.execute(delete(communities).where(communities.c.key == key))
