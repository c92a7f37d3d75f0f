"""PostgreSQL: a read sees one snapshot, and writers run side by side, kept apart by row locks."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper
from sqlalchemy import URL, Connection, event, func, select
from sqlalchemy.exc import ArgumentError

from core.errors import KithError
from core.store.backend import EXAMPLES, PATIENCE, pooled
from core.store.errors import Conflict, Locked, Unavailable
from core.store.statements import lock_number

# libpq's options, unless the URL has its own. They notice a server whose machine has gone silent.
_DEFAULTS = {
    "application_name": "kith",
    "connect_timeout": f"{PATIENCE:.0f}",
    "tcp_user_timeout": f"{PATIENCE * 1000:.0f}",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
}
_PRESENCE = lock_number("presence")  # every connection shares this lock, so a restore can tell it is alone
_SESSION = f"""
    SET lock_timeout = {PATIENCE * 1000:.0f};
    SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT pg_advisory_lock_shared({_PRESENCE})
"""  # the keepalives free the locks of a Kith whose machine has died

_RACES = (
    psycopg.errors.DeadlockDetected,
    psycopg.errors.SerializationFailure,
    psycopg.errors.UniqueViolation,  # both saw that the row was missing
    psycopg.errors.ForeignKeyViolation,  # its owner was erased meanwhile
)
_REFUSALS = (
    psycopg.OperationalError,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.InvalidSchemaName,
    psycopg.errors.ReadOnlySqlTransaction,
    psycopg.errors.IdleInTransactionSessionTimeout,
    psycopg.errors.DataCorrupted,
)


class _Text(Dumper):
    """PostgreSQL's text cannot hold NUL, which a name or a file may bring."""

    def dump(self, obj: str) -> Buffer:
        return obj.replace("\0", " ").encode()


class PostgreSQL:
    def __init__(self, url: URL) -> None:
        self.name = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        query = {**_DEFAULTS, **url.query, "client_encoding": "utf8"}
        try:
            self.engine = pooled(
                url.set(drivername="postgresql+psycopg", query=query),
                isolation_level="REPEATABLE READ",
                pool_pre_ping=True,  # after a restart of the server, every pooled connection is dead
                use_native_hstore=False,
            )
        except (ArgumentError, ValueError):
            raise KithError(f"KITH_DATABASE_URL is not a URL such as {EXAMPLES}.") from None
        self._writing = self.engine.execution_options(isolation_level="READ COMMITTED")
        self._refusal, self._refusing_until = "", 0.0
        event.listen(self.engine, "do_connect", self._connect)

    def peek(self) -> Connection:
        return self.engine.connect()

    def adopt(self) -> None:
        """Nothing is kept in the database but the tables."""

    @contextmanager
    def write(self, patience: float, *, alone: bool) -> Iterator[Connection]:
        with self._writing.begin() as connection:
            if patience != PATIENCE:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {patience * 1000:.0f}")
            if alone:
                connection.execute(select(func.pg_advisory_xact_lock(_PRESENCE)))
            yield connection

    def scrub(self) -> None:
        """Dead rows are the server's to vacuum."""

    def explain(self, error: BaseException) -> Exception | None:
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return Locked(f"The database {self.name} is locked by another writer. Try again in a moment.")
        if isinstance(error, _RACES):
            cause = error.diag.constraint_name or type(error).__name__
            return Conflict(f"Another change got in the way ({cause}). Try again.")
        if isinstance(error, psycopg.errors.NumericValueOutOfRange):
            return KithError("That number is too large.")
        if isinstance(error, psycopg.errors.ProgramLimitExceeded):
            return KithError("An id, name or address is too long to store. Keep each under 2,000 characters.")
        return Unavailable(self._cannot_use(error)) if isinstance(error, _REFUSALS) else None

    def describe(self, store: Connection) -> str:
        size = func.pg_database_size(func.current_database())
        version, used = store.execute(select(func.current_setting("server_version"), size)).one()
        return f"PostgreSQL {version.split()[0]}, {used / 1e6:,.0f} MB"

    def last_key(self, store: Connection, table: str) -> int:
        return store.scalar(select(func.pg_sequence_last_value(_sequence(table)))) or 0

    def set_last_key(self, store: Connection, table: str, key: int) -> None:
        store.execute(select(func.setval(_sequence(table), key)))

    def _cannot_use(self, error: BaseException) -> str:
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        return f"Cannot use the database {self.name}: {cause}."

    def _connect(self, _dialect: object, _record: object, arguments: Any, options: Any) -> Any:
        started = monotonic()
        if started < self._refusing_until:
            raise Unavailable(self._refusal)
        try:
            connection = psycopg.connect(*arguments, **options)
        except psycopg.Error as error:
            # Rest for as long as that took, or a queue of users would each wait out the timeout in turn.
            self._refusal, self._refusing_until = self._cannot_use(error), 2 * monotonic() - started
            raise Unavailable(self._refusal) from None
        try:
            if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
                raise KithError(
                    f"The database {self.name} is in {encoding}. Create one with ENCODING 'UTF8'."
                )
            connection.adapters.register_dumper(str, _Text)
            connection.execute(_SESSION)
            connection.commit()
        except BaseException:
            connection.close()
            raise
        return connection


def _sequence(table: str) -> Any:
    return func.pg_get_serial_sequence(table, "key")
