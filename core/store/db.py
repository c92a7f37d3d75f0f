"""Opens the database, brings it up to date, and hands out transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from pathlib import Path
from threading import RLock
from typing import Any

import orjson
from sqlalchemy import Connection, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from core.errors import KithError

Transaction = Connection
MIGRATIONS = files("core.store") / "migrations"
BUSY_SECONDS = 30


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
            self.engine = create_engine(
                self.url,
                json_serializer=lambda value: orjson.dumps(value).decode(),
                json_deserializer=orjson.loads,
                hide_parameters=True,  # a logged error must not quote what a user wrote
            )
        except (ArgumentError, ImportError) as error:
            raise KithError(f"KITH_DATABASE_URL cannot be used: {error}") from error
        # SQLite makes a waiting writer poll with ever longer sleeps; a lock hands over at once.
        self._writer = RLock()
        try:
            if self.url.get_backend_name() == "sqlite":
                Path(self.url.database or "").parent.mkdir(parents=True, exist_ok=True)
                event.listen(self.engine, "connect", _configure_sqlite)
                event.listen(self.engine, "begin", _begin_sqlite)
            self._upgrade()
        except (DBAPIError, OSError) as error:
            raise KithError(
                f"Cannot open the database {self.url}: {getattr(error, 'orig', error)}"
            ) from error

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """One transaction: committed at the end of the block, rolled back on any error."""
        with self._writer, self.engine.execution_options(kith_writes=True).begin() as connection:
            yield connection

    @staticmethod
    def attempt(store: Transaction) -> AbstractContextManager[object]:
        """Part of a transaction, which alone is rolled back on an error."""
        return store.begin_nested()

    def scrub(self) -> None:
        """After an erasure: SQLite's write-ahead log still holds the old pages until it is emptied."""
        if self.url.get_backend_name() == "sqlite":
            with self._writer, self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _upgrade(self) -> None:
        # Migrations are numbered, so the usual case needs no Alembic, which takes 0.3 s to import.
        known = sorted(
            path.name[:4] for path in (MIGRATIONS / "versions").iterdir() if path.name[0].isdigit()
        )
        with self.read() as connection:
            stamped = inspect(connection).has_table("alembic_version")
            version = connection.scalar(text("SELECT version_num FROM alembic_version")) if stamped else None
        if version == known[-1]:
            return
        if version is not None and version not in known:
            raise KithError(f"The database {self.url} was written by a newer Kith. Upgrade Kith to open it.")
        from alembic import command
        from alembic.config import Config

        with self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver would otherwise begin late, and never before a read
    for pragma in (
        f"busy_timeout = {BUSY_SECONDS * 1000}",
        "journal_mode = WAL",
        "foreign_keys = ON",
        "secure_delete = ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("kith_writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
