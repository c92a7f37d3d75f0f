"""Accounts and what is theirs alone."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, bindparam, cast, delete, func, insert, select, update

from core.records import Account, Address
from core.store.db import Transaction
from core.store.errors import Conflict
from core.store.statements import among, insert_new
from core.store.tables.accounts import accounts, actions, blocks, departures, events, members


class State(NamedTuple):
    """The dialogue's JSON, which the store does not read."""

    conversation: str
    typed: str


# Statements that every turn runs are built once: building one costs more than running it.
_BY_KEY = select(accounts).where(accounts.c.key == bindparam("key"))
_AT_ADDRESS = [accounts.c[field] == bindparam(field) for field in Address._fields]
_BY_ADDRESS = select(accounts).where(*_AT_ADDRESS)
# FOR NO KEY UPDATE, so that others can still post the account a letter.
_LOCKING = {query: query.with_for_update(key_share=True) for query in (_BY_KEY, _BY_ADDRESS)}
# Not the person's row, which an import takes after its community's. Named locks are positive.
_LOCK_PERSONS = (
    select(func.pg_advisory_xact_lock(-cast(members.c.person, BigInteger)))
    .select_from(members.join(accounts))
    .where(*_AT_ADDRESS, members.c.person.is_not(None))
    .order_by(members.c.person)
)
_CHANGE = update(accounts).where(accounts.c.key == bindparam("which"))
_BLOCKED = select(blocks.c.person).where(blocks.c.account.in_(bindparam("accounts", expanding=True)))
_BLOCKS = (
    select(members.c.person, blocks.c.person)
    .join(blocks, blocks.c.account == members.c.account)
    .where(members.c.community == bindparam("community"), members.c.person.is_not(None))
)
_OWN_BLOCKS = _BLOCKS.where((blocks.c.person == bindparam("one")) | (members.c.person == bindparam("one")))


def _account(row: Mapping[Any, Any]) -> Account:
    fields = ("name", "handle", "community", "greeted", "muted_until", "contacts_revision")
    return Account(row["key"], Address(row["platform"], row["space"], row["user"]), *(row[f] for f in fields))


def find(store: Transaction, where: Address | int, *, lock: bool = False) -> tuple[Account, State] | None:
    """By address or key. With `lock`, the account's other turns wait until this transaction ends."""
    query, values = (
        (_BY_ADDRESS, where._asdict()) if isinstance(where, Address) else (_BY_KEY, {"key": where})
    )
    row = store.execute(_LOCKING[query] if lock else query, values).mappings().first()
    return (_account(row), State(row["conversation"], row["typed"])) if row else None


def lock_persons(store: Transaction, address: Address) -> None:
    """Keep out the turns of the same person's other accounts. Call it before locking the account."""
    if store.dialect.name == "postgresql":
        store.execute(_LOCK_PERSONS, address._asdict())


def get(store: Transaction, key: int) -> Account | None:
    found = find(store, key)
    return found[0] if found else None


def in_community(store: Transaction, community: int) -> list[Account]:
    query = select(accounts).join(members).where(members.c.community == community).order_by(accounts.c.key)
    return [_account(row) for row in store.execute(query).mappings()]


def labelled(store: Transaction, label: str) -> list[Account]:
    platform, _, user = label.partition(":")
    query = select(accounts).filter_by(platform=platform, user=user).order_by(accounts.c.key)
    return [_account(row) for row in store.execute(query).mappings()]


def create(store: Transaction, address: Address, name: str, handle: str = "") -> Account:
    """The account, locked. If another process is making it, this waits and gives that one."""
    store.execute(insert_new(store, accounts), {**address._asdict(), "name": name, "handle": handle})
    if found := find(store, address, lock=True):
        return found[0]
    raise Conflict("The account was erased meanwhile. Try again.")


def remove(store: Transaction, key: int) -> None:
    """At its owner's wish, which a restore of an earlier backup must honour too."""
    erased = delete(accounts).where(accounts.c.key == key).returning(accounts.c.token)
    if token := store.scalar(erased):
        store.execute(insert_new(store, departures), {"token": token})


def change(store: Transaction, key: int, **values: Any) -> None:
    store.execute(_CHANGE, {"which": key, **values})


def is_new_event(store: Transaction, address: Address, event_id: str, now: datetime) -> bool:
    digest = hashlib.sha256("\0".join([*address, event_id]).encode()).hexdigest()[:32]
    return store.execute(insert_new(store, events), {"digest": digest, "at": now}).rowcount == 1


def keep_actions(store: Transaction, account: int, commands: Mapping[str, str], now: datetime) -> None:
    store.execute(delete(actions).where(actions.c.account == account, actions.c.token.in_(commands)))
    rows = [
        {"account": account, "token": token, "command": text, "at": now} for token, text in commands.items()
    ]
    store.execute(insert(actions), rows)


def kept_action(store: Transaction, account: int, token: str) -> str | None:
    command: str | None = store.scalar(
        select(actions.c.command).where(actions.c.account == account, actions.c.token == token)
    )
    return command


def set_blocks(store: Transaction, account: int, added: Iterable[int], removed: Iterable[int]) -> None:
    rows = [{"account": account, "person": person} for person in added]
    stale = [*removed, *(row["person"] for row in rows)]
    store.execute(delete(blocks).where(blocks.c.account == account, among(blocks.c.person, stale)))
    if rows:
        store.execute(insert_new(store, blocks), rows)


def blocked_by(store: Transaction, keys: Iterable[int]) -> frozenset[int]:
    return frozenset(store.scalars(_BLOCKED, {"accounts": list(keys)}))


def blocks_in(store: Transaction, community: int, person: int | None = None) -> dict[int, frozenset[int]]:
    """Whom each person has blocked, from any of their accounts, and who has blocked them."""
    pairs = _BLOCKS if person is None else _OWN_BLOCKS
    found = defaultdict(set)
    for blocker, blocked in store.execute(pairs, {"community": community, "one": person}):
        found[blocker].add(blocked)
        found[blocked].add(blocker)
    return {key: frozenset(others) for key, others in found.items()}
