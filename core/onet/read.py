"""Reads O*NET's text edition from a folder or its zip, as laid out before release 30.3 or since."""

import csv
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from core.errors import KithError

MAX_TABLE_BYTES = 50_000_000  # the largest table that Kith reads has about 3 MB
CODE = "O*NET-SOC Code"
MAIN_TABLE = "Occupation Data.txt"
Source = Path | bytes
_Files = Mapping[str, Callable[[], IO[bytes]]]


class Technology(NamedTuple):
    name: str
    hot: bool  # often asked for in job postings at large
    in_demand: bool  # often asked for in this occupation's postings


@dataclass(frozen=True)
class Listing:
    """All that Kith takes from O*NET about one occupation."""

    code: str
    title: str
    description: str = ""
    zone: int = 0  # the preparation needed, from 1 (little) to 5 (extensive); 0 where O*NET has no survey
    aliases: tuple[str, ...] = ()
    reported: tuple[str, ...] = ()  # what its workers most often call themselves
    technologies: tuple[Technology, ...] = ()
    related: tuple[str, ...] = ()  # codes, nearest first


@dataclass(frozen=True)
class Release:
    name: str
    listings: tuple[Listing, ...]


def is_onet(source: Source) -> bool:
    """Whether a folder, a zip file or a zip's bytes hold O*NET's tables."""
    try:
        return MAIN_TABLE.casefold() in _files(source)
    except (zipfile.BadZipFile, OSError):
        return False


def read(source: Source) -> Release:
    try:
        return _release(_files(source))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, csv.Error) as error:
        raise KithError(f"The O*NET files cannot be read ({error}). Download them again.") from error


def _files(source: Source) -> _Files:
    if isinstance(source, Path) and source.is_dir():
        # Unzipping the download leaves the tables one folder down.
        paths = [*sorted(source.glob("*/*.txt")), *source.glob("*.txt")]
        return {path.name.casefold(): partial(io.FileIO, path) for path in paths}
    archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    return {PurePosixPath(name).name.casefold(): partial(archive.open, name) for name in archive.namelist()}


def _release(files: _Files) -> Release:
    main = list(_rows(files, {MAIN_TABLE: ("Title", "Description")}))
    aliases = _by_code(
        files, {"Alternate Titles.txt": ("Alternate Title",), "Job Titles.txt": ("Job Title",)}
    )
    flags = ("Hot Technology", "In Demand")
    technologies = _by_code(
        files,
        {"Technology Skills.txt": ("Example", *flags), "Software Skills.txt": ("Workplace Example", *flags)},
    )
    related = _by_code(files, {"Related Occupations.txt": ("Related O*NET-SOC Code", "Index")})
    zones = _by_code(files, {"Job Zones.txt": ("Job Zone",)})
    sample = "Sample of Reported Titles.txt"
    reported = _by_code(files, {sample: ("Reported Job Title",)}) if sample.casefold() in files else {}
    listings = tuple(
        Listing(
            code,
            title,
            description,
            max((min(_number(zone), 5) for (zone,) in zones[code]), default=0),
            tuple(alias for (alias,) in aliases[code]),
            tuple(alias for (alias,) in reported.get(code, ())),
            tuple(Technology(name, hot == "Y", demand == "Y") for name, hot, demand in technologies[code]),
            tuple(other for other, _ in sorted(related[code], key=lambda row: _number(row[1]))),
        )
        for code, title, description in main
    )
    version = re.search(r"O\*NET (\d+\.\d+)", _text(files, "Read Me.txt")) if "read me.txt" in files else None
    return Release(version[0] if version else "O*NET", listings)


def _by_code(files: _Files, layouts: Mapping[str, tuple[str, ...]]) -> dict[str, list[list[str]]]:
    grouped = defaultdict(list)
    for code, *cells in _rows(files, layouts):
        grouped[code].append(cells)
    return grouped


def _rows(files: _Files, layouts: Mapping[str, tuple[str, ...]]) -> Iterator[list[str]]:
    """The code and the wanted columns of a table, under whichever of its names it is there."""
    name = next((name for name in layouts if name.casefold() in files), None)
    if name is None:
        raise KithError(f"O*NET's {' or '.join(layouts)} is missing. Kith needs the whole text edition.")
    table = csv.reader(io.StringIO(_text(files, name), newline=""), delimiter="\t", quoting=csv.QUOTE_NONE)
    header, wanted = next(table, []), (CODE, *layouts[name])
    if missing := [column for column in wanted if column not in header]:
        raise KithError(f"O*NET's {name} has no column {missing[0]}. Kith needs the text edition.")
    places = [header.index(column) for column in wanted]
    for row in filter(any, table):
        if len(row) <= max(places):
            raise KithError(f"O*NET's {name} is cut short at line {table.line_num}. Download it again.")
        yield [row[place] for place in places]
    if table.line_num < 2:
        raise KithError(f"O*NET's {name} has no rows. Download it again.")


def _text(files: _Files, name: str) -> str:
    with files[name.casefold()]() as file:
        data = file.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise KithError(f"{name} is over {MAX_TABLE_BYTES // 10**6} MB, far more than O*NET's own.")
    return data.decode("utf-8-sig", errors="replace")


def _number(cell: str) -> int:
    if not cell.isdecimal():
        raise KithError(f'O*NET has "{cell[:20]}" where a job zone or an index belongs. Download it again.')
    return int(cell)
