"""Finds the table in a CSV file or a workbook, under whatever titles and notes stand above it."""

import csv
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO, StringIO
from itertools import islice

from core.errors import KithError
from core.readers import limits, values
from core.readers.batch import Column
from core.readers.headers import Layout, spoken, squeezed

HEADER_ROWS = 50
_HEAD_CHARACTERS = 60_000
_DELIMITERS = "\t;|,"  # a single column fits them all, and "Quillon, Ada" is then one cell
_SET_ASIDE = r"\b(old|draft|backup|copy|reserve|proposals|submissions)\b|cancel|wait|reject|declin"

Recogniser = Callable[[Sequence[str]], Layout | None]
Line = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: Sequence[str]
    layout: Layout

    def all(self, field: str) -> list[tuple[str, str]]:
        """The header and the raw cell of each of the field's columns."""
        places = self.layout.places.get(field, ())
        return [
            (self.layout.headers[place], self.cells[place]) for place in places if place < len(self.cells)
        ]

    def get(self, field: str, limit: int = values.LINE) -> str:
        return next((text for _, cell in self.all(field) if (text := values.text(cell, limit))), "")


@dataclass(frozen=True, slots=True)
class Table:
    container: str
    layout: Layout
    rows: Sequence[Row]
    notes: tuple[str, ...] = ()

    def columns(self, unread: Iterable[str] = ()) -> tuple[Column, ...]:
        read = {field: places for field, places in self.layout.places.items() if field not in unread}
        fields = {place: field for field, places in read.items() for place in places}
        return tuple(
            Column(values.text(header, 80), fields.get(place, ""))
            for place, header in enumerate(self.layout.headers)
        )


def _csv_header(text: str, recognise: Recogniser) -> tuple[int, Layout, str] | None:
    """The delimiter is the one under which a row reads best as a header."""
    candidates = []
    for delimiter in _DELIMITERS:
        head = csv.reader(
            StringIO(text[:_HEAD_CHARACTERS], newline=None), delimiter=delimiter, skipinitialspace=True
        )
        if found := _header(((head.line_num, cells) for cells in head), recognise):
            candidates.append((*found, delimiter))
    return max(candidates, key=lambda each: (each[1].fit, len(each[1].headers)), default=None)


def header_fit(text: str, recognise: Recogniser) -> int:
    found = _csv_header(text, recognise)
    return found[1].fit if found else 0


def from_csv(text: str, recognise: Recogniser) -> Table | None:
    if (found := _csv_header(text, recognise)) is None:
        return None
    start, layout, delimiter = found
    rows = _rows(_csv_lines(text, delimiter, start), layout)
    width = len(layout.headers)
    for row in rows:
        if any(cell.strip() for cell in row.cells[width:]):
            raise KithError(
                f"Line {row.line} has more cells than the header. Put quotes round a cell that holds "
                f"“{delimiter}”, or give the extra column a header."
            )
    regular = len(rows) > 3 and all(len(row.cells) >= width for row in rows[:-1])
    if regular and len(rows[-1].cells) < width and not text.endswith(("\n", "\r")):
        raise KithError(
            f"The file stops in the middle of line {rows[-1].line}, so it seems cut short. "
            "Export it again, or end that line if it is complete."
        )
    return Table("csv", layout, rows)


def _csv_lines(text: str, delimiter: str, start: int) -> Iterator[Line]:
    lines = islice(StringIO(text, newline=None), start, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise KithError(
            f"Line {line} has a quotation mark that is not closed at the end of its cell, or the file is "
            f"cut short there ({error})."
        ) from error


def from_workbook(data: bytes, recognise: Recogniser) -> Table | None:
    from openpyxl import load_workbook

    tables: dict[str, Table] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False):
                sheet.reset_dimensions()
                lines = _sheet_lines(sheet.values, 1)
                if sheet.sheet_state == "visible" and (found := _header(lines, recognise)):
                    start, layout = found
                    below = sheet.iter_rows(min_row=start + 1, max_col=len(layout.headers), values_only=True)
                    tables[sheet.title] = Table("xlsx", layout, _rows(_sheet_lines(below, start + 1), layout))
    except KithError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML parser and its own look-ups raise
        raise KithError("The workbook is damaged. Open it and save it again, as XLSX or CSV.") from error
    if not tables:
        return None
    title = max(tables, key=lambda title: _merit(title, tables[title]))
    best, read = tables[title], [title]
    rows = best.rows
    if best.layout.kind == "timetable":  # a sheet for each day, whose name is then the heading of its rows
        read = [name for name, table in tables.items() if table.layout.kind == "timetable"]
        read = [name for name in read if not re.search(_SET_ASIDE, spoken(name))] or [title]
        rows = [row for name in read for row in (Row(0, [name], best.layout), *tables[name].rows)]
    others = [name for name in tables if name not in read and tables[name].rows]
    if best.layout.vendor:  # its other sheets are about orders
        others = [name for name in others if tables[name].layout.kind == "timetable"]
    unread = ", ".join(f"“{name}”" for name in others)
    note = f"Read the sheet “{title}”, and not {unread}. To import another, save it on its own."
    return Table("xlsx", best.layout, rows, (note,) if others else ())


def _merit(title: str, table: Table) -> tuple[bool, bool, bool, bool, int]:
    """Ticket shops put buyers on one sheet and attendees on another."""
    guests = ("attendee", "teilnehm", "participant", "guest")
    named = (table.layout.headers[place] for place in table.layout.places.get("name", ()))
    return (
        bool(table.rows),
        not any(word in spoken(title) for word in ("cancel", "wait", "refund", "declin")),
        any(word in spoken(each) for each in (title, *named) for word in guests),
        table.layout.kind == "people",
        len(table.rows) * table.layout.fit,
    )


def _sheet_lines(rows: Iterable[Sequence[object]], first: int) -> Iterator[Line]:
    return ((n, [_cell(each) for each in row] if any(row) else []) for n, row in enumerate(rows, first))


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _header(lines: Iterable[Line], recognise: Recogniser) -> tuple[int, Layout] | None:
    """Not a title above it ("Attendees"), nor a row below it whose cells happen to be headers ("Speaker")."""
    best: tuple[int, Layout] | None = None
    widest = best_width = 0
    for line, cells in islice(lines, HEADER_ROWS):
        width = sum(bool(cell.strip()) for cell in cells)
        limits.check(width, limits.MAX_COLUMNS, "columns")
        if layout := recognise(cells[: limits.MAX_COLUMNS]):
            below_table = widest >= width > 1 and layout.named_by_role
            lone_remark = width == layout.fit == 1 and not "".join(cells).rstrip().endswith("?")
            better = best is None or (layout.fit, width) > (best[1].fit, best_width)
            if better and not below_table and not lone_remark:
                best, best_width = (line, layout), width
        widest = max(widest, width)
    return best


def _rows(lines: Iterable[Line], layout: Layout) -> list[Row]:
    """Without empty rows, and without the header where it is repeated."""
    rows, cell_count = [], 0
    header = [squeezed(cell) for cell in layout.headers]
    for line, cells in lines:
        limits.check(line, limits.MAX_LINES, "lines")
        if not "".join(cells).strip():
            continue
        cell_count += len(cells)
        limits.check(cell_count, limits.MAX_CELLS, "cells")
        if squeezed(cells[0]) != header[0] or [squeezed(cell) for cell in cells] != header:
            rows.append(Row(line, cells, layout))
            limits.check(len(rows), limits.MAX_ROWS, "rows")
    return rows
