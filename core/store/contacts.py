"""A user's LinkedIn connections, which are theirs alone."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import bindparam, delete, insert, select, update

from core.records import Contact
from core.store.db import Transaction
from core.store.tables.accounts import accounts, contacts


def of(store: Transaction, account: int) -> list[Contact]:
    columns = select(contacts.c.name, contacts.c.company, contacts.c.title, contacts.c.key)
    return [
        Contact(*row) for row in store.execute(columns.where(contacts.c.account == account).order_by("key"))
    ]


def replace(store: Transaction, account: int, fresh: Iterable[Contact]) -> int:
    """Stores a new export in place of the last, and gives the account's new contacts revision.

    A connection who is unchanged keeps their key, and with it their weight and any button that names them.
    """
    stored = defaultdict(list)
    for contact in of(store, account):
        stored[contact.name, contact.company, contact.title].append(contact.key)
    added = []
    for contact in fresh:
        if keys := stored[contact.name, contact.company, contact.title]:
            keys.pop(0)
        else:
            added.append(
                {"account": account, "name": contact.name, "company": contact.company, "title": contact.title}
            )
    if gone := [{"gone": key} for keys in stored.values() for key in keys]:
        store.execute(delete(contacts).where(contacts.c.key == bindparam("gone")), gone)
    if added:
        store.execute(insert(contacts), added)
    moved = update(accounts).where(accounts.c.key == account)
    moved = moved.values(contacts_revision=accounts.c.contacts_revision + 1)
    revision: int = store.execute(moved.returning(accounts.c.contacts_revision)).scalar_one()
    return revision
