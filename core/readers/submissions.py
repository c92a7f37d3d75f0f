"""Submissions from a reviewing system. They are confidential unless known to be accepted."""

import re
from collections import defaultdict
from collections.abc import Sequence
from zlib import crc32

from core.errors import KithError
from core.readers import names, values
from core.readers.batch import Batch, local_id
from core.readers.cells import CELLS, is_yes
from core.readers.headers import Layout, spoken
from core.readers.options import Options
from core.readers.sheets import Row, Table
from core.records import Author, Paper, Person

NOT_ACCEPTED = "of submissions not accepted"
CONFIDENTIAL = (
    "The file does not say which submissions were accepted, so their titles and who wrote with whom are "
    "not stored. If all were, import it with --all-accepted."
)


def is_refused(row: Row) -> bool:
    """Rejected, withdrawn or still undecided, in a file that has decisions."""
    return "decision" in row.layout.places and not re.search(CELLS["accepted"], spoken(row.get("decision")))


def from_authors(
    authors: Sequence[tuple[Person, Sequence[Row]]], layout: Layout, options: Options
) -> tuple[Paper, ...] | None:
    """The papers of a list with a row for each author and submission; None if they must stay secret."""
    if options.accepted or layout.places.keys().isdisjoint({"submission", "paper_title"}):
        return ()
    if "decision" not in layout.places and not options.all_accepted:
        return None
    written: dict[tuple[str, str], list[tuple[int, Author]]] = defaultdict(list)
    for person, rows in authors:
        for row in rows:
            written[row.get("submission"), row.get("paper_title")].append(
                (row.line, Author(person.id, person.name))
            )
    papers = []
    for (number, title), lines in written.items():
        by = tuple(author for _, author in sorted(lines))
        # Without a title nothing else recognises it, and another track has a submission of the same number.
        untitled = f"submission-{number}-{crc32(by[0].name.encode()):x}"
        if number or title:
            papers.append(Paper(local_id() if title else untitled, title, authors=by))
    return tuple(papers)


def read(table: Table, options: Options) -> Batch:
    """A row for each submission, with its authors as "A, B and C"."""
    if "decision" not in table.layout.places and not options.all_accepted:
        raise KithError(CONFIDENTIAL)
    accepted = [row for row in table.rows if not is_refused(row) and not is_yes(row.get("deleted"))]
    papers = tuple(
        Paper(local_id(), row.get("title"), row.get("abstract", values.PROSE), authors=_authors(row))
        for row in accepted
        if row.get("title")
    )
    if not papers:
        raise KithError("No submission in the file is marked as accepted, and the others are confidential.")
    return Batch(
        f"submissions-{table.container}",
        papers=papers,
        left_out=((NOT_ACCEPTED, len(table.rows) - len(accepted)),),
        columns=table.columns(),
        accepted=tuple(row.get("number") for row in accepted),
    )


def _authors(row: Row) -> tuple[Author, ...]:
    listed = re.sub(r"\([^()]*\)", "", row.get("authors", values.PROSE))
    parts = re.split(r";|\band\b" if ";" in listed else r",(?! ?Jr\b)|\band\b", listed)
    return tuple(Author("", names.given_first(name)) for part in parts if (name := values.text(part)))
