"""What people have asked Kith not to do. A restore carries it over from the data that it replaces."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Table, delete, select, update

from core.records import SELF_MADE, Community, Member
from core.store import communities as community_store
from core.store import erasures as erasure_store
from core.store import members as member_store
from core.store import people as people_store
from core.store import privacy
from core.store.db import Transaction
from core.store.statements import among, insert_new
from core.store.tables.accounts import accounts, blocks, departures, events, members
from core.store.tables.community import communities, erasures, people
from core.store.tables.introductions import introductions

Row = dict[str, Any]
Shared = Mapping[Table, set[int]]
Unlink = Callable[[Transaction, Member], object]


@dataclass(frozen=True)
class Wishes:
    identities: Mapping[Table, set[tuple[int, str]]]
    copied: Mapping[Table, Sequence[Row]]
    hidden: Sequence[int]
    removed: Sequence[int]
    muted: Sequence[Row]
    memberships: Sequence[Member]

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
            memberships=[Member(**row) for row in rows(members)],
        )

    def cover(self, store: Transaction) -> bool:
        """Whether they were read from a later state of every community that is now stored."""
        stored = _identities(store)
        if stored[communities]:
            return stored[communities] <= self.identities[communities]
        return not stored[accounts].isdisjoint(self.identities[accounts])

    def honour(self, store: Transaction, unlink: Unlink) -> int:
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
        for member in self._cut_links(store, shared):  # first, or an erasure would follow a link that is gone
            unlink(store, member)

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
        for restored, later in self._members_of_both(store, shared):
            if barred := {flag: True for flag in ("hidden", "banned") if getattr(later, flag)}:
                member_store.change(store, restored, **barred)

    def _cut_links(self, store: Transaction, shared: Shared) -> Iterator[Member]:
        """Unlinked since, or linked to someone else. A merge moves a link too, but removes its person."""
        removed = set(self.removed)
        for restored, later in self._members_of_both(store, shared):
            moved = later.person is not None and restored.person not in removed
            if restored.person not in (None, later.person) and (later.unlinked or moved):
                yield restored

    def _members_of_both(self, store: Transaction, shared: Shared) -> list[tuple[Member, Member]]:
        """Each membership as the backup has it, and as it was later."""
        later = {(each.account, each.community): each for each in self.memberships}
        return [
            (member, later[member.account, community])
            for community in shared[communities]
            for member in member_store.of_community(store, community)
            if member.account in shared[accounts] and (member.account, community) in later
        ]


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
