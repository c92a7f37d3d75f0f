"""Hands a table to the reader for what its header says it is."""

from core.errors import KithError
from core.readers import attendees, linkedin, submissions, timetables
from core.readers.batch import Batch
from core.readers.headers import squeezed
from core.readers.options import Options
from core.readers.sheets import Table


def read(table: Table, options: Options) -> Batch:
    match table.layout.kind:
        case "bookmarks":
            return Batch(f"bookmarks-{table.container}", bookmarks=_pairs(table), columns=table.columns())
        case "connections":
            return Batch(f"connections-{table.container}", connections=_pairs(table), columns=table.columns())
        case "timetable":
            return timetables.read(table)
        case "linkedin":
            return linkedin.read_connections(table)
        case "submissions":
            return submissions.read(table, options)
    present = set(map(squeezed, table.layout.headers))
    for header in options.columns.values():
        if header and squeezed(header) not in present:
            raise KithError(f"There is no column “{header}”. There are: {', '.join(table.layout.headers)}.")
    return attendees.read(table, options)


def _pairs(table: Table) -> tuple[tuple[str, str], ...]:
    first, second = table.layout.places
    if not table.rows:
        raise KithError("The table has only a header.")
    for row in table.rows:
        if not (row.get(first) and row.get(second)):
            raise KithError(f"Line {row.line} has only one half of a pair. Complete it or remove the row.")
    return tuple((row.get(first), row.get(second)) for row in table.rows)
