"""SQLite: one file in write-ahead mode, any number of readers, and one writer at a time."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from time import monotonic, sleep
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, event, text

from core.errors import KithError
from core.store.backend import EXAMPLES, PATIENCE, pooled
from core.store.errors import Locked, Unavailable

POLL = 0.004  # seconds. SQLite's own sleeps grow to 100 ms, and miss the gaps between an import's batches.

_ADVICE = {
    sqlite3.SQLITE_FULL: "Free some space on its disk.",
    sqlite3.SQLITE_IOERR: "Check its disk, which may be full.",
    sqlite3.SQLITE_READONLY: "Check the permissions of the file and its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check the path, and the permissions of the file and its folder.",
    sqlite3.SQLITE_NOTADB: "Check the path. If the file is damaged, move it away and run `kith restore`.",
    sqlite3.SQLITE_CORRUPT: "Move the file away and run `kith restore`.",
}


class SQLite:
    def __init__(self, url: URL) -> None:
        if not url.database or url.database == ":memory:":
            raise KithError(f"KITH_DATABASE_URL names no file. Use a URL such as {EXAMPLES}.")
        self._path = Path(url.database).expanduser().absolute()
        self.name = str(self._path)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(0o600)  # it will hold CVs
        except OSError as error:
            raise KithError(f"Cannot open the database {self.name}: {error.strerror}.") from error
        self.engine = pooled(URL.create("sqlite", database=self.name))
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._writer = RLock()  # within a process, a lock hands over at once

    def peek(self) -> Connection:
        if not Path(f"{self._path}-wal").exists():
            return self.engine.connect()
        # The last connection to close folds the log into the file, unless it is read-only.
        url = URL.create("sqlite", database=self._path.as_uri(), query={"mode": "ro", "uri": "true"})
        engine = create_engine(url, poolclass=NullPool)
        event.listen(engine, "begin", _begin)
        return engine.connect()

    def adopt(self) -> None:
        with self.engine.connect() as connection:
            _insist(connection, "PRAGMA journal_mode = WAL", monotonic() + PATIENCE)

    @contextmanager
    def write(self, patience: float, *, alone: bool) -> Iterator[Connection]:
        deadline = monotonic() + patience
        with self._turn_to_write(patience), self.engine.connect() as connection:
            try:
                if alone:
                    _driver(connection).execute("PRAGMA locking_mode = EXCLUSIVE")
                with connection.execution_options(kith_deadline=deadline).begin():
                    yield connection
            finally:
                if alone:
                    connection.invalidate()  # only closing gives up the exclusive lock

    def scrub(self) -> None:
        """The write-ahead log holds the old pages until it is emptied.

        Emptying keeps writers out while it waits for readers, so it is tried often and briefly.
        """
        deadline = monotonic() + PATIENCE
        with self.engine.connect() as connection, _waiting(connection, 0.02) as driver:
            while monotonic() < deadline:
                driver.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()  # the copying, which stops nobody
                with self._turn_to_write(PATIENCE):
                    [(busy, _, _)] = driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                if not busy:
                    return
                sleep(0.2)

    def explain(self, error: BaseException) -> Exception | None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return self._locked()
        if code in _ADVICE:
            return Unavailable(f"Cannot use the database {self.name}: {error}. {_ADVICE[code]}")
        if isinstance(error, OverflowError) and "SQLite" in str(error):
            return KithError("That number is too large.")
        return None

    def describe(self, store: Connection) -> str:
        size, free = self._path.stat().st_size, shutil.disk_usage(self._path.parent).free
        return f"SQLite {sqlite3.sqlite_version}, {size / 1e6:,.0f} MB, {free / 1e6:,.0f} MB free"

    def last_key(self, store: Connection, table: str) -> int:
        return (
            store.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :table"), {"table": table}) or 0
        )

    def set_last_key(self, store: Connection, table: str, key: int) -> None:
        store.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), {"table": table})
        store.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :key)"), {"table": table, "key": key})

    @contextmanager
    def _turn_to_write(self, patience: float) -> Iterator[None]:
        if not self._writer.acquire(timeout=patience):
            raise self._locked()
        try:
            yield
        finally:
            self._writer.release()

    def _locked(self) -> Locked:
        return Locked(f"The database {self.name} is locked by another writer. Try again in a moment.")


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver would otherwise begin late, and never before a read
    for pragma in (f"busy_timeout = {PATIENCE * 1000:.0f}", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    if deadline := connection.get_execution_options().get("kith_deadline"):
        _insist(connection, "BEGIN IMMEDIATE", deadline)
    else:
        _driver(connection).execute("BEGIN")


def _insist(connection: Connection, statement: str, deadline: float) -> None:
    with _waiting(connection, 0) as driver:
        while True:
            try:
                driver.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or monotonic() > deadline:
                    raise
            sleep(POLL)


@contextmanager
def _waiting(connection: Connection, seconds: float) -> Iterator[Any]:
    driver = _driver(connection)
    driver.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield driver
    finally:
        driver.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000:.0f}")


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection
