"""Reads a table's header row with the vocabulary in headers.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

from core.errors import KithError
from core.text import name_words

VOCABULARY = tomllib.loads((files("core.readers") / "headers.toml").read_text(encoding="utf-8"))
FIELDS = VOCABULARY["fields"]
NAME_FIELDS = ("name", "first_name", "last_name", "nickname")
_ASKED = 1_000  # the rank of a question, after every whole header
_SEVERAL = {field for field, entry in FIELDS.items() if entry.get("several")}


@lru_cache(maxsize=4096)
def spoken(cell: str) -> str:
    return " ".join(name_words(cell[:300].replace("#", " no ")))


def squeezed(cell: str) -> str:
    return spoken(cell).replace(" ", "")


_WHOLE = {
    squeezed(header): (field, rank)
    for field, entry in FIELDS.items()
    for rank, header in enumerate(entry["headers"])
}


@dataclass(frozen=True, slots=True)
class Layout:
    """`kind` is "people" or one of the vocabulary's layouts. Of several header rows, the best `fit` wins."""

    kind: str
    headers: Sequence[str]
    places: Mapping[str, Sequence[int]]  # each field's columns, the best first
    fit: int
    vendor: str = ""
    rivals: Sequence[str] = ()  # questions that could each be the name

    @property
    def named_by_role(self) -> bool:
        """Its name column is headed by a word that a cell could hold just as well."""
        named = [squeezed(self.headers[place]) for place in self.places.get("name", ())]
        return any(each in FIELDS["name"]["roles"] for each in named) and "email" not in self.places


def layout_of(headers: Sequence[str], chosen: Mapping[str, str]) -> Layout | None:
    plain = [squeezed(header) for header in headers]
    people = _people(headers, plain, chosen)
    name_given = bool(chosen.get("name")) and squeezed(chosen["name"]) in plain
    for kind, wanted in VOCABULARY["layouts"].items():
        places = places_of(plain, wanted)
        # "id,name,email,session" lists people. A list of pairs says little else about them.
        pairs = kind in ("bookmarks", "connections")
        if kind == "timetable" and places and (name_given or not _is_timetable(places, people)):
            continue
        if places and not (pairs and people and _says_more(people, places)):
            return Layout(kind, headers, places, 2 * len(places) + 1)
    return people


def _is_timetable(places: Mapping[str, Sequence[int]], people: Layout | None) -> bool:
    """Not a list of speakers with their job titles, nor of attendees with a column "Speaker" to tick."""
    named = [people.places.get(field) for field in ("name", "last_name")] if people else []
    scheduled = not places.keys().isdisjoint({"day", "start", "room"})
    return scheduled and all(each in (None, places["speakers"]) for each in named)


def _says_more(people: Layout, pair: Mapping[str, Sequence[int]]) -> bool:
    paired = {place for places in pair.values() for place in places}
    return any(places[0] not in paired for places in people.places.values())


def places_of(plain: Sequence[str], wanted: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """A column for each field, or nothing if a field is missing whose name does not end in "?"."""
    places = {}
    for field, spellings in wanted.items():
        if found := [plain.index(each) for each in map(squeezed, spellings) if each in plain]:
            places[field.removesuffix("?")] = found[:1]
        elif not field.endswith("?"):
            return {}
    return places


def _people(headers: Sequence[str], plain: Sequence[str], chosen: Mapping[str, str]) -> Layout | None:
    vendor: dict[str, Any] = next(
        (
            vendor
            for vendor in VOCABULARY["vendors"]
            if any(all(squeezed(mark) in plain for mark in marks) for marks in vendor["marks"])
        ),
        {},
    )
    settled = {**vendor.get("columns", {}), **chosen}
    fixed = {
        field: [plain.index(squeezed(to))] for field, to in settled.items() if to and squeezed(to) in plain
    }
    if chosen.keys() & {"name", "first_name"} & fixed.keys():
        settled |= {field: "" for field in NAME_FIELDS if field not in chosen and "name" in chosen}
    ranked: dict[str, list[tuple[int, int]]] = {}
    for place, header in enumerate(headers):
        field, rank = _WHOLE.get(plain[place]) or (_asked(spoken(header)), _ASKED)
        if field == "email" and re.search(FIELDS["email"]["owners"], spoken(header)):
            rank = 0
        if field and field not in settled and [place] not in fixed.values():
            ranked.setdefault(field, []).append((rank, place))
    places = {
        field: [place for _, place in sorted(found)[: None if field in _SEVERAL else 1]]
        for field, found in ranked.items()
    } | fixed
    if places.keys().isdisjoint(NAME_FIELDS):
        return None
    _settle_by_neighbours(places, plain, chosen)
    questions = [headers[place] for rank, place in ranked.get("name", ()) if rank == _ASKED]
    unsure = len(questions) == len(ranked.get("name", ())) > 1 and "last_name" not in places
    fit = 2 * len(fixed) + sum(1 + (min(found)[0] < _ASKED) for found in ranked.values())
    return Layout("people", headers, places, fit, vendor.get("name", ""), questions if unsure else ())


def _settle_by_neighbours(
    places: dict[str, list[int]], plain: Sequence[str], chosen: Mapping[str, str]
) -> None:
    """Some headers mean one thing alone and another beside a second: "Name, Surname", "Vorname, Name"."""
    halves = {"first_name", "last_name"} - places.keys()
    if len(halves) == 1 and "name" in places and "name" not in chosen and plain[places["name"][0]] == "name":
        places[halves.pop()] = places.pop("name")
    if "submission" in places and "title" in places and plain[places["title"][0]] == "title":
        places.setdefault("paper_title", places.pop("title"))
    if "submission" not in places and "paper_title" not in places:
        places.pop("decision", None)
    # Google Forms calls the address "Username".
    if "email" not in places and "email" not in chosen and "username" in plain:
        places["email"] = [plain.index("username")]


def _asked(question: str) -> str:
    if re.search(VOCABULARY["never"], question):
        return ""
    fitting = (
        field
        for field, entry in FIELDS.items()
        if re.search(entry.get("asks", "(?!)"), question)
        and not re.search(entry.get("unless", "(?!)"), question)
    )
    return next(fitting, "")


def is_header(cell: str) -> bool:
    return squeezed(cell) in _WHOLE


def parse_choices(choices: Sequence[str]) -> dict[str, str]:
    """From "FIELD=HEADER". The two may be swapped, and an empty header leaves the field unread."""
    chosen = {}
    for choice in choices:
        left, equals, right = (part.strip() for part in choice.partition("="))
        for field, header in ((left, right), (right, left)):
            if equals and (known := field.lower().replace(" ", "_").replace("-", "_")) in FIELDS:
                chosen[known] = header
                break
        else:
            raise KithError(
                f"“{choice}” should be FIELD=HEADER, with one of these fields: {', '.join(FIELDS)}."
            )
    return chosen
