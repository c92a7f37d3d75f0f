"""What people have asked Kith not to do. A restore carries it over from the data that it replaces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Table, delete, or_, select, update

from core.records import SELF_MADE, Community
from core.store import communities as community_store
from core.store import erasures as erasure_store
from core.store import people as people_store
from core.store import privacy
from core.store.db import Transaction
from core.store.statements import among, insert_new
from core.store.tables.accounts import accounts, blocks, departures, events, members
from core.store.tables.community import communities, erasures, people
from core.store.tables.introductions import introductions

Row = dict[str, Any]
Shared = Mapping[Table, set[int]]


@dataclass(frozen=True)
class Wishes:
    identities: Mapping[Table, set[tuple[int, str]]]
    copied: Mapping[Table, Sequence[Row]]
    hidden: Sequence[int]
    removed: Sequence[int]
    muted: Sequence[Row]
    barred: Sequence[Row]

    @classmethod
    def read(cls, store: Transaction) -> "Wishes":
        def rows(table: Table, *where: ColumnElement[bool]) -> list[Row]:
            return [dict(row) for row in store.execute(select(table).where(*where)).mappings()]

        copied = {table: rows(table) for table in (departures, erasures, blocks, events)}
        return cls(
            _identities(store),
            copied | {introductions: rows(introductions, introductions.c.accepted.is_(False))},
            hidden=store.scalars(select(people.c.key).where(people.c.shown.is_(False))).all(),
            removed=store.scalars(select(people.c.key).where(people.c.id.is_(None))).all(),
            muted=rows(accounts, accounts.c.muted_until.is_not(None)),
            barred=rows(members, or_(members.c.hidden, members.c.banned)),
        )

    def cover(self, store: Transaction) -> bool:
        """Whether they were read from a later state of every community that is now stored."""
        stored = _identities(store)
        if stored[communities]:
            return stored[communities] <= self.identities[communities]
        return not stored[accounts].isdisjoint(self.identities[accounts])

    def honour(self, store: Transaction) -> int:
        """Gives how many people and accounts were erased again."""
        shared = {
            table: {key for key, _ in found & self.identities[table]}
            for table, found in _identities(store).items()
        }
        here = among(people.c.community, shared[communities]) & people.c.id.is_not(None)
        shared[people] = set(store.scalars(select(people.c.key).where(here)))
        known = {each: erasure_store.held(store, each) for each in community_store.every(store)}
        for table, rows in self.copied.items():
            _copy(store, table, rows, shared)
        self._withhold(store, shared)

        erased = sum(_erase_people(store, community, digests) for community, digests in known.items())
        erased += _erase_accounts(store)
        own_cards = select(people.c.community, people.c.key).where(here, people.c.id.startswith(SELF_MADE))
        for community, key in store.execute(own_cards.where(among(people.c.key, self.removed))).all():
            people_store.remove(store, community, key)
        return erased

    def _withhold(self, store: Transaction, shared: Shared) -> None:
        hidden = shared[people].intersection(self.hidden)
        store.execute(update(people).where(among(people.c.key, hidden)).values(shown=False))
        for row in self.muted:
            if row["key"] in shared[accounts]:
                store.execute(
                    update(accounts).filter_by(key=row["key"]).values(muted_until=row["muted_until"])
                )
        for row in self.barred:
            if row["account"] in shared[accounts] and row["community"] in shared[communities]:
                member = update(members).filter_by(account=row["account"], community=row["community"])
                store.execute(member.values({flag: True for flag in ("hidden", "banned") if row[flag]}))


def _identities(store: Transaction) -> dict[Table, set[tuple[int, str]]]:
    """A key alone could be another deployment's."""
    return {
        table: {(key, value) for key, value in store.execute(select(table.c.key, mark))}
        for table, mark in ((accounts, accounts.c.token), (communities, communities.c.secret))
    }


def _copy(store: Transaction, table: Table, rows: Sequence[Row], shared: Shared) -> None:
    """Those whose owners are in the backup too."""
    for reference in table.foreign_keys:
        name, present = reference.parent.name, shared[reference.column.table]
        if reference.parent.nullable:
            rows = [row if row[name] in present else row | {name: None} for row in rows]
        else:
            rows = [row for row in rows if row[name] in present]
    if "key" in table.c:
        store.execute(delete(table).where(among(table.c.key, (row["key"] for row in rows))))
    if rows:
        store.execute(insert_new(store, table), rows)


def _erase_people(store: Transaction, community: Community, in_backup: set[str]) -> int:
    since = erasure_store.held(store, community) - in_backup
    everyone = people_store.everyone(store, community) if since else []
    gone = [person for person in everyone if erasure_store.digest(community, "id", person.id) in since]
    for person in gone:
        privacy.erase_person(store, community, person)
    return len(gone)


def _erase_accounts(store: Transaction) -> int:
    keys = store.scalars(select(accounts.c.key).where(accounts.c.token.in_(select(departures.c.token)))).all()
    # An imported person who is still here was not erased with the account, so it had been unlinked.
    imported = select(people.c.key).where(~people.c.id.startswith(SELF_MADE))
    store.execute(
        update(members)
        .where(among(members.c.account, keys), members.c.person.in_(imported))
        .values(person=None)
    )
    for key in keys:
        privacy.erase_user(store, key)
    return len(keys)
