"""LinkedIn's "download your data" archive. Its messages, addresses and phone numbers are never opened."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from zipfile import ZipFile

from core.entities.profile import key_of, phrases
from core.errors import KithError
from core.readers import limits, names, sheets, values
from core.readers.batch import Batch, local_id
from core.readers.headers import VOCABULARY, Layout, places_of, squeezed
from core.readers.profiles import job, study
from core.readers.sheets import Row, Table
from core.records import Contact, Kind, Person

_FILES = {"connections": VOCABULARY["layouts"]["linkedin"], **VOCABULARY["linkedin"]}


def read_archive(archive: ZipFile, packed: int, limit: int) -> Batch | None:
    wanted = {f"{name}.csv": name for name in _FILES}
    members = {
        wanted[base]: member
        for member in archive.infolist()
        if (base := PurePosixPath(member.filename).name.lower()) in wanted
    }
    if not members:
        return None
    limits.check_unpacked(sum(member.file_size for member in members.values()), packed, limit)
    rows = {name: _rows(name, archive.read(members[name])) if name in members else [] for name in _FILES}
    batch = _connections(rows["connections"])
    owner = _owner(rows)
    if not owner.entities and not batch.contacts:
        raise KithError("The archive holds no connections, positions, education or skills.")
    return replace(batch, format="linkedin-zip", people=(owner,) if owner.name or owner.entities else ())


def read_connections(table: Table) -> Batch:
    if not (batch := _connections(table.rows)).contacts:
        raise KithError("The file lists no connections.")
    return batch


def _rows(name: str, data: bytes) -> Sequence[Row]:
    def recognise(headers: Sequence[str]) -> Layout | None:
        places = places_of([squeezed(header) for header in headers], _FILES[name])
        return Layout(name, headers, places, 2 * len(places)) if places else None

    if not data.strip():
        return []
    try:
        if table := sheets.from_csv(values.decode(data), recognise):
            return table.rows
    except KithError as error:
        raise KithError(f"In the archive's {name.title()}.csv: {error}") from error
    raise KithError(f"The archive's {name.title()}.csv does not have LinkedIn's columns.")


def _name(row: Row) -> str:
    return names.tidy(f"{row.get('first_name')} {row.get('last_name').partition(',')[0]}".strip())


def _connections(rows: Sequence[Row]) -> Batch:
    named = [(row, name) for row in rows if (name := _name(row))]
    contacts = {
        row.get("url") or row.line: Contact(name, row.get("company"), row.get("title")) for row, name in named
    }
    left_out = (("without a name", len(rows) - len(named)),)
    return Batch(
        "linkedin-connections-csv", contacts=tuple(contacts.values()), left_out=left_out, private=True
    )


def _owner(rows: dict[str, Sequence[Row]]) -> Person:
    entities = [
        entity
        for row in rows["positions"]
        for entity in job(row.get("title"), row.get("company"), values.year(row.get("start")))
    ]
    for row in rows["education"]:
        entities += study(row.get("school"), row.get("degree"), "", values.year(row.get("end")))
    entities += values.entities(Kind.SKILL, (row.get("name") for row in rows["skills"]))
    prose = " . ".join(row.get("prose", values.PROSE) for row in (*rows["profile"], *rows["positions"][:50]))
    held = set(map(key_of, entities))
    entities += [entity for entity in phrases(prose) if key_of(entity) not in held]
    name = _name(rows["profile"][0]) if rows["profile"] else ""
    return Person(local_id(name), name, entities=tuple(entities[: limits.MAX_PROFILE_ITEMS]))
