"""The backup file: a zip of a manifest and one JSON-lines file a table, the same from either database."""

import os
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

import orjson
from pydantic import AwareDatetime, BaseModel
from sqlalchemy import MetaData, Table, insert, select
from sqlalchemy.exc import IntegrityError

from core.errors import KithError
from core.files import replacing
from core.store import schema
from core.store.db import Database, Transaction
from core.store.tables import metadata
from core.store.tables.community import papers, people, published

MANIFEST = "kith-backup.json"
ROWS_AT_ONCE = 1000
# What a broken archive raises, and then what broken contents do.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
    IntegrityError,
)
_DECODERS: dict[type, Callable[[str], object]] = {bytes: b64decode, datetime: datetime.fromisoformat}


class Contents(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    version: str  # of the schema
    taken_at: AwareDatetime
    tables: dict[str, Contents]
    last_keys: dict[str, int]


def holds_data(store: Transaction) -> bool:
    """A look around leaves an empty community behind, which is not worth keeping."""
    queries = [select(table.c.key).where(published(table)) for table in (people, papers)]
    queries += [select(metadata.tables[name].c[0]) for name in ("talks", "accounts", "onet")]
    return any(store.execute(query.limit(1)).first() for query in queries)


def last_keys(database: Database, store: Transaction) -> dict[str, int]:
    counted = (table.name for table in metadata.sorted_tables if table.autoincrement_column is not None)
    return {name: database.backend.last_key(store, name) for name in counted}


def save(database: Database, path: Path, now: datetime, *, overwrite: bool = False) -> Manifest:
    """One snapshot, which holds up no turn. The file appears whole or not at all."""
    with _writing(path, overwrite) as file, database.read() as store:
        if not holds_data(store):  # a timer without the server's environment would back up nothing for years
            raise KithError(f"The database {database.name} is empty. Is KITH_DATABASE_URL the one in use?")
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
            manifest = Manifest(
                version=schema.known_versions()[-1],
                taken_at=now,
                tables={
                    each.name: _dump(store, each, archive) for each in _as_stored(store, [*metadata.tables])
                },
                last_keys=last_keys(database, store),
            )
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def verify(path: Path) -> Manifest:
    """Reads the whole file against its checksums."""
    with _reading(path) as archive:
        if MANIFEST not in archive.namelist():
            raise KithError(f"{path} is not a Kith backup.")
        fields = orjson.loads(archive.read(MANIFEST))
        if fields["format"] != 1 or fields["version"] not in schema.known_versions():
            raise KithError(f"{path} was written by a newer Kith. Upgrade Kith to restore it.")
        if archive.testzip():
            raise BadZipFile
        return Manifest.model_validate(fields)


def load(store: Transaction, path: Path, manifest: Manifest) -> None:
    """In place of everything stored. The rows go into the tables of their own release, which then migrate."""
    metadata.drop_all(store)
    store.exec_driver_sql("DROP TABLE alembic_version")
    schema.migrate(store, manifest.version)
    with _reading(path) as archive:
        for table in _as_stored(store, [*manifest.tables]):
            with archive.open(f"{table.name}.jsonl") as lines:
                contents = manifest.tables[table.name]
                if _fill(store, table, contents.columns, lines) != contents.rows:
                    raise BadZipFile
    schema.migrate(store)


def _as_stored(store: Transaction, names: list[str]) -> list[Table]:
    """Owners first, and with the database's own types, so that JSON is copied and not parsed."""
    found = MetaData()
    found.reflect(store, only=names)
    return found.sorted_tables


def _dump(store: Transaction, table: Table, archive: ZipFile) -> Contents:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    count = 0
    with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as file:
        for rows in store.execute(query).partitions():
            lines = (orjson.dumps(tuple(row), lambda data: b64encode(data).decode()) for row in rows)
            file.write(b"\n".join(lines) + b"\n")
            count += len(rows)
    return Contents(columns=[str(column.name) for column in table.c], rows=count)


def _fill(store: Transaction, table: Table, columns: list[str], lines: IO[bytes]) -> int:
    decoders = {name: decode for name in columns if (decode := _DECODERS.get(table.c[name].type.python_type))}

    def row_of(line: bytes) -> dict[str, Any]:
        row = dict(zip(columns, orjson.loads(line), strict=True))
        return row | {name: decode(row[name]) for name, decode in decoders.items() if row[name] is not None}

    count = 0
    while rows := [row_of(line) for line in islice(lines, ROWS_AT_ONCE)]:
        store.execute(insert(table), rows)
        count += len(rows)
    return count


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    damaged = KithError(f"{path} is not a Kith backup, or is damaged or cut short. Nothing was changed.")
    try:
        file = path.open("rb")
    except OSError as error:
        raise KithError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with file, ZipFile(file) as archive:
            yield archive
    except _DAMAGE as error:
        raise damaged from error


@contextmanager
def _writing(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    def check() -> None:
        if path.exists() and not overwrite:
            raise KithError(f"{path} exists. Choose another name, or give --overwrite.")
        if path.exists() and not (path.is_file() and is_zipfile(path)):  # it could be the database itself
            raise KithError(f"{path} is not an earlier backup, so it was left alone. Choose another name.")

    try:
        check()
        with replacing(path) as file:
            yield file
            file.flush()
            os.fsync(file)
            check()
    except OSError as error:
        raise KithError(f"Cannot write {path}: {error.strerror}.") from error
