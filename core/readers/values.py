"""Turns whatever a file holds in a field into clean text, a year or a list."""

import html
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from charset_normalizer import from_bytes

from core.errors import KithError
from core.records import Entity, Kind

LINE, PROSE = 300, 10_000  # characters kept of a name or title, and of a bio or abstract
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s[^<>]{0,300})?/?>")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_ORCID = re.compile(r"(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])")
_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_LIST_ITEM = re.compile(r"(?:\([^()]{0,200}\)|[^,;|•·\n])+")


def decode(data: bytes) -> str:
    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if found is None:
        raise KithError("The file is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.")
    return str(found).removeprefix("\ufeff")


def text(value: object, limit: int = LINE) -> str:
    """One line, without control characters. What is neither text nor a number is empty."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    line = " ".join(str(value)[: 4 * limit].split())
    if not line.isprintable():
        line = _INVISIBLE.sub("", line).strip()
    return unicodedata.normalize("NFC", line)[:limit]


def without_markup(value: object, limit: int = LINE) -> str:
    spaced = re.sub(r"(?i)<(?=/?(?:p|br|li|div)\b)", " <", text(value, 2 * limit))
    return text(html.unescape(_TAG.sub("", spaced)), limit)


def year(value: object) -> int | None:
    found = _YEAR.search(text(value))
    return int(found[0]) if found else None


def moment(value: object) -> datetime | None:
    try:
        return datetime.fromisoformat(text(value))
    except ValueError:
        return None


def orcid(value: object) -> str:
    found = _ORCID.search(text(value).upper())
    return "-".join(found.groups()) if found else ""


def email(value: object) -> str:
    found = _EMAIL.search(text(value))
    return found[0].lower() if found else ""


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    """A lone value counts as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(value: object) -> list[dict[str, Any]]:
    return [each for each in sequence(value) if isinstance(each, dict)]


def items(listed: str) -> list[str]:
    """ "AWS (S3, EC2); SQL" holds two."""
    return [item for found in _LIST_ITEM.findall(listed[:PROSE]) if (item := text(found))]


def entities(kind: Kind, texts: Iterable[str]) -> tuple[Entity, ...]:
    """Each once, in its first spelling."""
    distinct: dict[str, Entity] = {}
    for each in filter(None, texts):
        distinct.setdefault(each.casefold(), Entity(kind, each))
    return tuple(distinct.values())
