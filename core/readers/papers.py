"""Kith's own format for papers: one JSON object a line."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from core.errors import KithError
from core.readers import limits, values
from core.readers.batch import Batch, local_id
from core.records import Author, Paper

TITLE = 1_000


def recognises(document: dict[str, Any]) -> bool:
    return "title" in document and "authors" in document


def read(documents: Iterable[dict[str, Any]]) -> Batch:
    @cache
    def author(identifier: str, name: str) -> Author:
        return Author(values.text(identifier), values.text(name) or values.text(identifier))

    papers: list[Paper] = []
    titles: dict[str, str] = {}
    for number, document in enumerate(documents, 1):
        identifier, title = values.text(document.get("id")), values.text(document.get("title"), TITLE)
        listed = document.get("authors")
        if not isinstance(listed, list) or not (title or identifier):
            raise KithError(f"Paper {number} needs a title and a list of authors. Add them or remove it.")
        if identifier and titles.setdefault(identifier, title) != title:
            raise KithError(f"Paper {number} has the id {identifier}, as another has. Give each its own.")
        limits.check(len(listed), limits.MAX_AUTHORS, "authors on one paper")
        entries = (each if isinstance(each, dict) else {"name": each} for each in listed)
        authors = (author(_scalar(each.get("id")), _scalar(each.get("name"))) for each in entries)
        papers.append(
            Paper(
                identifier or local_id(),
                title,
                values.text(document.get("abstract"), values.PROSE),
                values.year(document.get("year")),
                values.text(document.get("venue")),
                tuple(each for each in authors if each.name),
            )
        )
    return Batch("papers-jsonl", papers=tuple(papers))


def _scalar(value: object) -> str:
    return value if isinstance(value, str) else values.text(value)
