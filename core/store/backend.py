"""What differs between SQLite and PostgreSQL, and which of the two a URL names."""

import re
from contextlib import AbstractContextManager
from typing import Any, Protocol

from sqlalchemy import URL, Connection, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from core.errors import KithError

PATIENCE = 4.0  # seconds to wait for a lock or a connection before apologising
EXAMPLES = "sqlite:////var/lib/kith/kith.db or postgresql://USER:PASSWORD@HOST/DATABASE"


class Backend(Protocol):
    name: str  # safe to print
    engine: Engine

    def peek(self) -> AbstractContextManager[Connection]:
        """For a first look, which must change nothing: the database may not be ours to change."""

    def adopt(self) -> None:
        """Set up a database that has turned out to be ours."""

    def write(self, patience: float, *, alone: bool) -> AbstractContextManager[Connection]:
        """A transaction. `alone` fails with `Locked` if any other process has the database open."""

    def scrub(self) -> None:
        """Rid the files of deleted rows."""

    def explain(self, error: BaseException) -> Exception | None:
        """One of the driver's errors as one of Kith's, or None if it is a bug."""

    def describe(self, store: Connection) -> str:
        """Its kind, version and size."""

    def last_key(self, store: Connection, table: str) -> int:
        """The highest key that the table has ever given out."""

    def set_last_key(self, store: Connection, table: str, key: int) -> None: ...


def backend_for(text: str) -> Backend:
    # No message quotes the URL or the parser's complaint: either may hold the password.
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise KithError(f"KITH_DATABASE_URL is not a URL such as {EXAMPLES}.") from None
    if url.get_backend_name() == "sqlite":
        from core.store.sqlite import SQLite

        return SQLite(url)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise KithError(f"KITH_DATABASE_URL must name SQLite or PostgreSQL, as in {EXAMPLES}.")
    if re.match(r"[^@]*@[^/]*@", text) or "@" in (url.database or ""):
        raise KithError("KITH_DATABASE_URL has more than one @. In a name or password, write it as %40.")
    try:
        from core.store.postgres import PostgreSQL
    except ImportError as error:
        raise KithError(
            "PostgreSQL needs the psycopg driver. Install Kith with its `postgres` extra, "
            "or run: pip install 'psycopg[binary]'"
        ) from error
    return PostgreSQL(url)


def pooled(url: URL, **options: Any) -> Engine:
    return create_engine(
        url,
        pool_size=10,  # a turn may hold two connections: its own, and the index's
        pool_timeout=PATIENCE,
        hide_parameters=True,  # a logged error must not quote what a user wrote
        **options,
    )
