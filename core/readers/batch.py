"""What a reader makes of one file."""

from dataclasses import dataclass
from typing import NamedTuple

from core.records import Contact, Paper, Person, Talk

_LOCAL = "\x1f"  # readers strip control characters, so no id from a file starts with it


def local_id(*parts: str) -> str:
    """Stands in for an id that the file does not give. It recognises a record and is never shown."""
    return _LOCAL + "|".join(parts)


def is_given(identifier: str) -> bool:
    return bool(identifier) and not identifier.startswith(_LOCAL)


class Column(NamedTuple):
    """A table's header and the field that it was read as. An ignored column has no field."""

    header: str
    field: str


@dataclass(frozen=True, slots=True)
class Batch:
    """Authors and speakers need no entry in `people`; one with the same id says more about them."""

    format: str
    people: tuple[Person, ...] = ()
    papers: tuple[Paper, ...] = ()
    talks: tuple[Talk, ...] = ()
    bookmarks: tuple[tuple[str, str], ...] = ()  # a person's id and a talk's
    connections: tuple[tuple[str, str], ...] = ()
    problems: tuple[str, ...] = ()
    roster: bool = False  # its people and speakers attend
    cancelled: tuple[str, ...] = ()  # ids of those who, it says, do not
    left_out: tuple[tuple[str, int], ...] = ()  # rows or entries, counted by reason
    columns: tuple[Column, ...] = ()
    accepted: tuple[str, ...] = ()  # numbers of submissions, for an author list in another file
    contacts: tuple[Contact, ...] = ()
    private: bool = False  # one user's own data, which never enters a community

    @property
    def is_one_career(self) -> bool:
        """A CV, in any form: its sender's own, unless they say otherwise."""
        return len(self.people) == 1 and self.format.startswith(("cv-", "json-resume"))
