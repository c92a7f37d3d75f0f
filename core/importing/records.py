"""What one source says about one person. A card is its records laid over each other.

Keeping them apart is what lets a new sheet replace the old one without touching what a programme or a
bibliography gave, and what lets a merge be split.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from core.readers import names
from core.readers.batch import Batch, is_given, local_id
from core.readers.profiles import overlay
from core.records import Author, Person

OWN_PAPERS = "own-bibtex"  # the origin of what attendees send themselves


class Trust(IntEnum):
    """Whose word counts first where records disagree."""

    LIST = 0
    PROGRAMME = 1
    PROFILE = 2
    MEMBER = 3  # a card that no file made
    MENTION = 4


@dataclass(slots=True, eq=False)
class Record:
    origin: str  # the list, programme or kind of file
    ref: str  # recognises the record in the next file from that origin
    trust: Trust
    card: Person
    listed: bool = False
    papers: tuple[str, ...] = ()
    talks: tuple[str, ...] = ()
    part: str = ""  # the id that it has when not joined to a namesake
    person: int = 0
    revision: int = 0  # the community's, when the card last changed
    key: int = 0

    @property
    def gives_id(self) -> bool:
        """Whether a file gave its ref, which otherwise only points at a card that exists."""
        return is_given(self.ref) and self.trust is not Trust.MEMBER and self.origin != OWN_PAPERS

    @property
    def family(self) -> str:
        return self.origin.partition("#")[0]


def family_of(batch: Batch) -> str:
    """The same list may come as CSV today and as XLSX tomorrow."""
    if batch.talks and batch.roster:
        return "programme"
    return batch.format.removesuffix("-csv").removesuffix("-xlsx")


def ref_of(named: Author | Person) -> str:
    return named.id or local_id(names.spelling(named.name))


def records_of(batch: Batch, origin: str = "") -> dict[str, Record]:
    """Everyone whom a file names, by ref."""
    trust = Trust.MENTION if batch.papers else Trust.PROFILE
    if batch.roster:
        trust = Trust.PROGRAMME if batch.talks else Trust.LIST
    found = {
        ref_of(person): Record(origin, ref_of(person), trust, _card(person), batch.roster)
        for person in batch.people
    }

    def works_by(works: Iterable[tuple[str, Sequence[Author]]]) -> dict[str, set[str]]:
        by_ref: dict[str, set[str]] = {}
        for work, authors in works:
            for author in authors:
                ref = ref_of(author)
                if ref not in found:
                    found[ref] = Record(origin, ref, Trust.MENTION, Person("", author.name))
                by_ref.setdefault(ref, set()).add(work)
        return by_ref

    for ref, papers in works_by((paper.id, paper.authors) for paper in batch.papers).items():
        found[ref].papers = tuple(sorted(papers))
    for ref, talks in works_by((talk.id, talk.speakers) for talk in batch.talks).items():
        found[ref].talks, found[ref].listed = tuple(sorted(talks)), batch.roster
    return found


def _card(person: Person) -> Person:
    return replace(person, id="", email=person.email.lower(), attending=False, key=0)


def card_of(records: Sequence[Record], identifier: str) -> Person:
    def precedence(record: Record) -> tuple[object, ...]:
        return not record.listed, record.trust, record.part != identifier, -record.revision, record.origin

    if len(records) == 1:  # as most authors have
        return records[0].card
    return overlay([record.card for record in sorted(records, key=precedence)])


def id_of(records: Sequence[Record], current: str = "") -> str:
    """An id that a file gave comes before one that Kith made up."""
    given = [record.ref for record in records if record.gives_id]
    if given and current not in given:
        return given[0]
    return current or records[0].part
