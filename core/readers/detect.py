"""Recognises a file by its content, never by its name, and reads it."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import orjson

from core.errors import KithError
from core.readers import (
    aminer,
    cv,
    documents,
    limits,
    linkedin,
    openalex,
    papers,
    programmes,
    resume,
    sheets,
    tables,
    values,
)
from core.readers.batch import Batch
from core.readers.headers import layout_of
from core.readers.options import Options

_LONE_HEADER = 2  # the fit of a header row that has only a name
UNKNOWN = (
    "Kith does not recognise this file. It reads attendee lists (CSV or XLSX, with a header row that has a "
    'name column: point to it with --column "name=HEADER"), programmes (frab, pretalx, Sessionize, or a '
    "sheet with the columns Title, Speakers and Time or Room), papers "
    "(BibTeX, OpenAlex, AMiner, JSON lines), CVs (PDF, DOCX, JSON Resume) and LinkedIn archives."
)


def read(data: bytes, options: Options | None = None) -> Batch:
    options = options or Options()
    limits.check_size(len(data), options.max_bytes)
    if data.startswith(b"\x1f\x8b"):
        data = limits.gunzip(data, options.max_bytes)
    if data.startswith(b"PK\x03\x04"):
        return _read_zip(data, options)
    if b"%PDF-" in data[:1024]:
        limits.check_size(len(data), limits.MAX_DOCUMENT_BYTES)
        return cv.read(documents.text_of(data, "pdf"), "cv-pdf")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise KithError(
            "The file is protected by a password, or in an old Office format (.xls, .doc). "
            "Save it as XLSX, CSV or DOCX, without a password."
        )
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")):
        raise KithError(
            "That is a picture, and Kith cannot read scans. Send the file itself, or paste its text."
        )
    text = values.decode(data)
    if fenced := re.fullmatch(r"(?s)\s*```\w*\r?\n(.*)```\s*", text):  # as copied from a chat
        text = fenced[1]
    if not text or text.isspace():
        raise KithError("The file is empty.")
    if re.match(r'\s*(?:(?://|#).*\n\s*)?(\{\s*["}]|\[\s*[\[\]{])', text):
        return _read_json(text)
    limits.check_size(len(text), limits.MAX_DOCUMENT_BYTES)
    if re.match(r"\s*<[?!\w]", text):
        if "<schedule" in text[:2000]:
            return programmes.read_frab_xml(text)
        raise KithError(
            "The file is a web page, or XML that is no programme. Export the data as CSV or JSON."
        )
    if aminer.recognises(text):
        return aminer.read(text)
    if re.search(r"(?m)^[ \t]*@[a-zA-Z]+ ?\{[^\s,]*\s*[,=]", text[:100_000]):
        from core.readers import bibtex

        return bibtex.read(text)
    recognise = partial(layout_of, chosen=options.columns)
    # A CV may have a line "Name: …", which a list of one column could have as its header.
    tabular = sheets.header_fit(text, recognise) > _LONE_HEADER
    if not tabular and len(text) <= limits.MAX_CV_CHARACTERS and (batch := cv.recognise(text, "cv-text")):
        return batch
    if table := sheets.from_csv(text, recognise):
        return tables.read(table, options)
    raise KithError(UNKNOWN)


def _read_zip(data: bytes, options: Options) -> Batch:
    limit = min(options.max_bytes, limits.MAX_DOCUMENT_BYTES)
    with limits.open_zip(data) as archive:
        members = set(archive.namelist())
        if "word/document.xml" in members:
            markup = (each.file_size for each in archive.infolist() if "/media/" not in each.filename)
            limits.check_unpacked(sum(markup), len(data), limits.ALWAYS_UNPACKED)
            return cv.read(documents.text_of(data, "docx"), "cv-docx")
        if batch := linkedin.read_archive(archive, len(data), limit):
            return batch
        if "xl/workbook.xml" in members:
            limits.check_unpacked(sum(member.file_size for member in archive.infolist()), len(data), limit)
            if table := sheets.from_workbook(data, partial(layout_of, chosen=options.columns)):
                return tables.read(table, options)
    raise KithError(UNKNOWN)


def _read_json(text: str) -> Batch:
    objects = _documents(text)
    first = next(objects, {})
    every = chain([first], objects)
    if programmes.is_frab(first):
        return programmes.read_frab_json(first)
    if programmes.is_sessionize(first):
        return programmes.read_sessionize(list(every))
    if openalex.recognises(first):
        return openalex.read(every)
    if papers.recognises(first):
        return papers.read(every)
    if resume.recognises(first):
        return resume.read(list(every))
    raise KithError(UNKNOWN)


def _documents(text: str) -> Iterator[dict[str, Any]]:
    """The objects of a file of JSON lines, of a JSON list, or the one object that the file is."""
    one_a_line = re.match(r"\s*+\{[^\n]*\}[ \t\r]*\n\s*+\{", text)
    line, position = 1, 0
    for piece in re.finditer(r"\S[^\n]*" if one_a_line else r"(?s)\S.*", text):
        line, position = line + text.count("\n", position, piece.start()), piece.start()
        limits.check_size(piece.end() - position, limits.MAX_DOCUMENT_BYTES)
        limits.check(line, limits.MAX_LINES, "lines")
        if piece.end() - position > limits.MAX_JSON_VALUES:
            limits.check(
                sum(map(piece[0].count, ",[{")), limits.MAX_JSON_VALUES, "values in one piece of JSON"
            )
        try:
            parsed = orjson.loads(piece[0])
        except orjson.JSONDecodeError as error:
            raise KithError(
                f"The JSON is cut short or broken at line {line + error.lineno - 1}: {error.msg}."
            ) from error
        yield from values.objects(parsed)
