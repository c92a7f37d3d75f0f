"""Pieces of SQL that hold on both databases, at any size, with any number of writers."""

from collections.abc import Iterable
from zlib import crc32

from sqlalchemy import ColumnElement, Connection, Insert, Table, bindparam, func, select

# The subject of writes that first read what several users may change: introductions, claims, broadcasts.
SHARED = "shared"


def among(column: ColumnElement[int], keys: Iterable[int]) -> ColumnElement[bool]:
    """`IN` for any number of keys. As parameters, SQLite takes 32,766 and PostgreSQL 65,535."""
    return column.in_(bindparam(None, [int(key) for key in keys], expanding=True, literal_execute=True))


def insert_new(store: Connection, table: Table) -> Insert:
    """An insert that skips the rows which are there already, or which another transaction is adding."""
    if store.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table).on_conflict_do_nothing()
    from sqlalchemy.dialects import sqlite

    return sqlite.insert(table).on_conflict_do_nothing()


def one_at_a_time(store: Connection, subject: str) -> None:
    """Wait for other writers on this subject to end, where there is no row to lock. SQLite has one writer."""
    if store.dialect.name == "postgresql":
        store.execute(select(func.pg_advisory_xact_lock(lock_number(subject))))


def lock_number(subject: str) -> int:
    return crc32(f"kith {subject}".encode())
