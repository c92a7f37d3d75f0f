"""Column kinds that the tables share."""

from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Boolean, Column, DateTime, Dialect, ForeignKey, Integer, MetaData, Text, TypeDecorator

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Typed(TypeDecorator[Any]):
    """A typed value as JSON. An empty one is NULL, and reads back as `empty`."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any, empty: Any) -> None:
        super().__init__()
        self.shape, self.empty = shape, empty
        self._adapter: TypeAdapter[Any] = TypeAdapter(shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return self._adapter.dump_json(value, exclude_defaults=True).decode() if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return self._adapter.validate_json(value) if value else self.empty


def key() -> Column[int]:
    """Pair it with `sqlite_autoincrement=True`, or SQLite gives a deleted row's key to the next row."""
    return Column("key", Integer, primary_key=True)


def owner(name: str, table: str, *, primary: bool = False, nullable: bool = False) -> Column[int]:
    """A reference that takes its row along when the owner is deleted."""
    target = ForeignKey(f"{table}.key", ondelete="CASCADE")
    return Column(name, Integer, target, primary_key=primary, nullable=nullable, index=True)


def words(name: str) -> Column[str]:
    return Column(name, Text, nullable=False, default="")


def flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, default=False)


def counter(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False, default=0)
