"""Writes that are worked out first, with no lock, and made later at the database's own speed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from sqlalchemy import Column, Dialect, Table, bindparam, delete, insert, select, update

from core.store.db import Transaction
from core.store.tables import metadata

FIRST_NEW_KEY = 1 << 40  # a new row's key until it is stored; above every real one, as its real one will be

Row = tuple[Any, ...]


class Shape(NamedTuple):
    """One statement, for many rows. An update's first column is the key."""

    verb: Literal["delete", "update", "insert"]
    table: Table
    columns: tuple[str, ...]


class Bulk(NamedTuple):
    """A statement with its rows as the driver takes them, so that running it costs no Python."""

    sql: str
    rows: list[Any]

    def run(self, store: Transaction) -> None:
        if self.rows:
            store.exec_driver_sql(self.sql, self.rows)


@dataclass
class Changes:
    rows: dict[Shape, list[Row]] = field(default_factory=lambda: defaultdict(list))
    real_keys: dict[int, int] = field(default_factory=dict)
    _new_keys: Iterator[int] = field(default_factory=lambda: count(FIRST_NEW_KEY))
    _ids: dict[Table, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))

    def create(self, table: Table, **row: Any) -> int:
        """A person, paper or talk, which other changes may refer to by the key that this gives."""
        self.insert(table, **row)
        key = self._ids[table][row["id"]] = next(self._new_keys)
        return key

    def insert(self, table: Table, **row: Any) -> None:
        self.rows[Shape("insert", table, tuple(row))].append(tuple(row.values()))

    def insert_many(self, table: Table, rows: Sequence[Row]) -> None:
        """Each row holds the table's first columns."""
        if rows:
            self.rows[Shape("insert", table, tuple(table.c.keys()[: len(rows[0])]))] += rows

    def update(self, table: Table, key: int, **row: Any) -> None:
        if row:
            self.rows[Shape("update", table, ("key", *row))].append((key, *row.values()))

    def delete(self, table: Table, **which: Any) -> None:
        self.rows[Shape("delete", table, tuple(which))].append(tuple(which.values()))

    def inserted(self, column: Column[Any]) -> Iterator[Any]:
        for (verb, table, columns), rows in self.rows.items():
            if verb == "insert" and table is column.table:
                yield from map(itemgetter(columns.index(column.name)), rows)

    def shapes(self) -> list[Shape]:
        """In an order that satisfies every constraint."""
        verbs, tables = ("delete", "update", "insert"), metadata.sorted_tables
        return sorted(self.rows, key=lambda shape: (verbs.index(shape.verb), tables.index(shape.table)))

    def write(self, store: Transaction, community: int) -> None:
        """All of them, in the caller's transaction."""
        for shape in self.shapes():
            self.bulk(store.dialect, shape, self.rows.pop(shape)).run(store)
            self.learn_keys(store, community, shape)

    def learn_keys(self, store: Transaction, community: int, written: Shape) -> None:
        if written.verb == "insert" and written.table in self._ids:
            table, new = written.table, self._ids[written.table]
            stored = select(table.c.id, table.c.key).where(table.c.community == community)
            if len(new) < 100:
                stored = stored.where(table.c.id.in_(new))
            self.real_keys |= {new[each]: key for each, key in store.execute(stored) if each in new}

    def bulk(self, dialect: Dialect, shape: Shape, rows: Sequence[Row], **same: Any) -> Bulk:
        """`same` holds further columns of an insert, with one value for all rows."""
        verb, table, given = shape
        if verb == "insert":
            scalars = {c.name: c.default.arg for c in table.c if c.default is not None}  # type: ignore[attr-defined]
            same = {name: value for name, value in scalars.items() if name not in given} | same
        cells: dict[str, Any] = dict(zip(given, zip(*rows, strict=True), strict=False))
        for name, column in cells.items():
            if table.c[name].foreign_keys:
                cells[name] = map(self.real_keys.get, column, column)
            elif process := _processor(table, name, dialect):
                cells[name] = map(process, column)
        cells |= {name: [value] * len(rows) for name, value in same.items()}
        statement = _statement(verb, table, [*given, *same]).compile(dialect=dialect)
        # A member may have made the same bookmark or connection since these were worked out.
        sql = (
            f"{statement} ON CONFLICT DO NOTHING" if verb == "insert" and "key" not in table.c else statement
        )
        names = statement.positiontup or list(statement.params)
        values = zip(*(cells.get(name.removeprefix("_"), ()) for name in names), strict=True)
        return Bulk(str(sql), [v if dialect.positional else dict(zip(names, v, strict=True)) for v in values])


def _processor(table: Table, name: str, dialect: Dialect) -> Callable[[Any], Any] | None:
    return table.c[name].type.dialect_impl(dialect).bind_processor(dialect)


def _statement(verb: str, table: Table, columns: Sequence[str]) -> Any:
    values: Mapping[str, Any] = {name: bindparam(f"_{name}", None, table.c[name].type) for name in columns}
    if verb == "insert":
        return insert(table).inline().values(values)
    if verb == "delete":
        return delete(table).where(*(table.c[name] == value for name, value in values.items()))
    return (
        update(table).where(table.c.key == values["key"]).values({name: values[name] for name in columns[1:]})
    )
