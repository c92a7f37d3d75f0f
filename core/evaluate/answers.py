"""Reads the files that hold the right answers: later co-authors, and hidden roles or companies."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from core.errors import KithError
from core.index import Index
from core.readers import limits, sheets, values
from core.readers.headers import Layout, places_of, squeezed
from core.records import Kind, Person

Pair = tuple[int, int]


class Hidden(NamedTuple):
    person: Person
    kind: Kind
    value: str


def read_pairs(path: Path, index: Index) -> list[Pair]:
    """Columns `a,b`, of ids. It may have no rows."""
    ids = _Ids(index)
    pairs = []
    for where, (first, second) in _rows(path, ("a", "b")):
        if first == second:
            raise KithError(f"{where} pairs “{first}” with themselves. Remove the row.")
        pairs.append((ids.find(first, where).key, ids.find(second, where).key))
    return pairs


def read_hidden(path: Path, index: Index) -> list[Hidden]:
    """Columns `person,kind,value`."""
    ids = _Ids(index)
    hidden = []
    for where, (person, kind, value) in _rows(path, ("person", "kind", "value")):
        if kind.casefold() not in (Kind.ROLE, Kind.COMPANY):
            raise KithError(f"{where} has the kind “{kind}”. It must be role or company.")
        hidden.append(Hidden(ids.find(person, where), Kind(kind.casefold()), value))
    if not hidden:
        raise KithError(f"{path} has only a header.")
    return list(dict.fromkeys(hidden))


class _Ids:
    def __init__(self, index: Index) -> None:
        self._people = {person.id: person for person in index.people if person}

    def find(self, text: str, where: str) -> Person:
        if text not in self._people:
            raise KithError(f"{where} has the id “{text}”, and nobody stored has it. Import its data first.")
        return self._people[text]


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    def recognise(headers: Sequence[str]) -> Layout | None:
        places = places_of([squeezed(header) for header in headers], {column: [column] for column in columns})
        return Layout("answers", headers, places, len(places)) if places else None

    try:
        limits.check_size(path.stat().st_size, limits.MAX_DOCUMENT_BYTES)
        table = sheets.from_csv(values.decode(path.read_bytes()), recognise)
    except (OSError, KithError) as error:
        raise KithError(f"Cannot read {path}: {error}") from error
    if table is None:
        raise KithError(f"{path} must be a CSV file with the header {','.join(columns)}.")
    for row in table.rows:
        where, cells = f"{path}, line {row.line},", [row.get(column) for column in columns]
        if not all(cells):
            raise KithError(f"{where} has no {columns[cells.index('')]}. Add it or remove the row.")
        yield where, cells
