"""Puts a backup in place of the database's contents, without repeating or undoing what users cannot."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import select, update

from core.errors import KithError
from core.store import audit, backups, communities
from core.store.backups import Manifest
from core.store.broadcasts import Stage
from core.store.db import Database, Transaction
from core.store.errors import Locked
from core.store.outbox import State
from core.store.tables import community as tables
from core.store.tables.accounts import accounts
from core.store.tables.broadcasts import broadcasts
from core.store.tables.outbox import letters
from core.store.wishes import Unlink, Wishes

# Buttons in users' chats hold keys that were given out after the backup, so every counter leaps past those.
LEAP = 1_000_000
LEAPS = {"broadcasts": 1_000}  # organizers type these


@dataclass(frozen=True, slots=True)
class Restored:
    wishes_known: bool  # the replaced data showed who had left or hidden since the backup
    erased_again: int
    cancelled_letters: int = 0
    cancelled_broadcasts: int = 0


def restore(
    database: Database,
    path: Path,
    manifest: Manifest,
    now: datetime,
    unlink: Unlink,
    *,
    replace: bool,
    moving: bool,
) -> Restored:
    """All or nothing. `moving` is the host's word that Kith has not run since the backup."""
    try:
        with database.write_alone() as store:
            if backups.holds_data(store) and not replace:
                raise KithError(
                    f"The database {database.name} is not empty. To discard what it holds, give --replace."
                )
            wishes, given = Wishes.read(store), backups.last_keys(database, store)
            backups.load(store, path, manifest)
            for table, key in given.items():
                last = max(key, manifest.last_keys.get(table, 0)) + (0 if moving else LEAPS.get(table, LEAP))
                if last:
                    database.backend.set_last_key(store, table, last)
            _outdate_caches(store)
            known, erased = wishes.cover(store), wishes.honour(store, unlink)
            for community in communities.every(store):
                detail = f"of {manifest.taken_at:%Y-%m-%d %H:%M} UTC"
                audit.record(store, community.key, now, None, "restored a backup", detail=detail)
            restored = Restored(known, erased, *(() if moving else _cancel_unsent(store)))
    except Locked as error:
        raise KithError(
            f"The database {database.name} is in use. Stop every Kith that has it open, then restore."
        ) from error
    database.scrub()
    return restored


def _outdate_caches(store: Transaction) -> None:
    """A server that sat out the loss of its database still holds indexes of later revisions."""
    store.execute(update(tables.communities).values(revision=tables.communities.c.revision + LEAP))
    for key in store.scalars(select(tables.communities.c.key)).all():
        communities.touch(store, key, new_edition=True)
    revision = accounts.c.contacts_revision
    store.execute(update(accounts).where(revision > 0).values(contacts_revision=revision + LEAP))


def _cancel_unsent(store: Transaction) -> tuple[int, int]:
    """Whatever waited at the time of the backup may have been sent since, or called off."""
    waiting = update(letters).where(letters.c.state == State.WAITING).values(state=State.CANCELLED)
    live = update(broadcasts).where(
        broadcasts.c.stage.in_((Stage.PLANNING, Stage.PREVIEWED, Stage.SCHEDULED))
    )
    return store.execute(waiting).rowcount, store.execute(live.values(stage=Stage.CANCELLED)).rowcount
