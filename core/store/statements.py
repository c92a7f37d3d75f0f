"""Pieces of SQL that hold on both databases, at any size, with any number of writers."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from zlib import crc32

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Insert,
    MappingResult,
    Table,
    bindparam,
    func,
    select,
)

# The subject of writes that first read what several users may change: introductions, claims, broadcasts.
SHARED = "shared"


def among(column: ColumnElement[int], keys: Iterable[int]) -> ColumnElement[bool]:
    """`IN` for any number of keys. As parameters, SQLite takes 32,766 and PostgreSQL 65,535."""
    return column.in_(bindparam(None, [int(key) for key in keys], expanding=True, literal_execute=True))


def rows_with(store: Connection, table: Table, **values: int) -> MappingResult:
    """The rows whose columns have these values, in key order, by a statement that is built only once."""
    return store.execute(_selection(table, *values), values).mappings()


@cache
def _selection(table: Table, *names: str) -> Executable:
    return select(table).filter_by(**{name: bindparam(name) for name in names}).order_by(*table.primary_key)


def insert_new(store: Connection, table: Table) -> Insert:
    """An insert that skips the rows which are there already, or which another transaction is adding."""
    return _insert_new(store.dialect.name, table)


@cache
def _insert_new(dialect: str, table: Table) -> Insert:
    statement: Insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table).on_conflict_do_nothing()
    return statement.execution_options(preserve_rowcount=True)


def one_at_a_time(store: Connection, subject: str) -> None:
    """Wait for other writers on this subject to end, where there is no row to lock. SQLite has one writer."""
    if store.dialect.name == "postgresql":
        store.execute(select(func.pg_advisory_xact_lock(lock_number(subject))))


def lock_number(subject: str) -> int:
    return crc32(f"kith {subject}".encode())
