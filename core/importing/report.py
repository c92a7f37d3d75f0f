"""What an import did, in numbers for scripts and in sentences for an organizer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.importing.matching import Someone
from core.readers.batch import Column
from core.text import counted

FEW = 5  # names in one sentence


class Doubt(NamedTuple):
    """Two people who may be one. Each is described so that the organizer can tell."""

    first_id: str
    first: str
    second_id: str
    second: str


@dataclass(slots=True)
class Report:
    """`people`, `papers` and `talks` count what the file holds, so a repeat gives the same figures."""

    format: str
    people: int = 0
    papers: int = 0
    talks: int = 0
    bookmarks: int = 0
    connections: int = 0
    problems: list[str] = field(default_factory=list)
    contents: str = ""  # in words, where those counts do not describe it
    notes: list[str] = field(default_factory=list)
    changed: bool = False
    added: int = 0
    updated: int = 0
    dropped: list[str] = field(default_factory=list)
    dropped_talks: int = 0
    not_named: int = 0  # attendees from other lists, who stay
    left_out: Counter[str] = field(default_factory=Counter)
    columns: tuple[Column, ...] = ()
    joined: list[str] = field(default_factory=list)
    doubtful: list[Doubt] = field(default_factory=list)
    no_signal: list[str] = field(default_factory=list)

    def summary(self) -> str:
        changes = [f"{n:,} {word}" for n, word in ((self.added, "new"), (self.updated, "updated")) if n]
        held = [
            counted(self.people, "person", "people") + (f" ({', '.join(changes)})" if changes else ""),
            counted(self.papers, "paper"),
            counted(self.talks, "talk"),
            counted(self.bookmarks, "bookmark"),
            counted(self.connections, "connection"),
        ]
        contents = self.contents or ", ".join(each for each in held if not each.startswith("0 ")) or "Nobody"
        return f"{contents}." if self.changed else f"{contents}; nothing new."

    def details(self, few: int = FEW) -> list[str]:
        used = [
            f"{header} (for cancellations only)"
            if read_as == "note"
            else header
            if header.casefold().replace(" ", "_") == read_as
            else f"{header} (as {read_as.replace('_', ' ')})"
            for header, read_as in self.columns
            if read_as
        ]
        ignored = list(dict.fromkeys(header for header, read_as in self.columns if header and not read_as))
        left_out = [f"{number:,} {reason}" for reason, number in self.left_out.most_common() if number]
        doubts = [f"{each.first} and {each.second}" for each in self.doubtful]
        lines = [
            used and f"Columns used: {', '.join(used)}.",
            ignored and f"Columns ignored, and not stored: {_some(ignored, 3 * few)}.",
            left_out and f"Left out: {', '.join(left_out)}.",
            self.dropped and f"No longer attending ({len(self.dropped):,}): {_some(self.dropped, few)}.",
            self.dropped_talks and f"No longer on the programme: {counted(self.dropped_talks, 'talk')}.",
            self.not_named
            and f"Added beside the other lists, which name {counted(self.not_named, 'more attendee')}.",
            self.joined
            and f"Joined by name with a record from another file ({len(self.joined):,}): "
            f"{_some(self.joined, few)}. Split any that are two people.",
            doubts
            and f"Possibly the same person, kept apart until you merge them ({len(doubts):,}): "
            f"{_some(doubts, few, '; ')}.",
            self.no_signal
            and f"Nothing to match on yet ({len(self.no_signal):,}): {_some(self.no_signal, few)}. "
            "They have no papers, talks, interests, title or bio; Kith asks them when they first write.",
            *self.notes,
            *self.problems[: 2 * few],
            self.problems[2 * few :] and f"And {counted(len(self.problems) - 2 * few, 'more problem')}.",
        ]
        return [line for line in lines if isinstance(line, str)]


def describe(someone: Someone) -> str:
    """ "Wei Wang (KTH, 3 papers, id wei-wang.2)": enough to tell namesakes apart, without an address."""
    card = someone.card
    papers = len({paper for record in someone.records for paper in record.papers})
    talks = len({talk for record in someone.records for talk in record.talks})
    facts = [card.affiliation, papers and counted(papers, "paper"), talks and counted(talks, "talk")]
    return f"{card.name} ({', '.join(str(fact) for fact in [*facts, f'id {someone.id}'] if fact)})"


def _some(items: Sequence[str], few: int, separator: str = ", ") -> str:
    rest = f" and {len(items) - few:,} more" if len(items) > few else ""
    return separator.join(items[:few]) + rest
