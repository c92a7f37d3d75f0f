"""Fetches attendees' works from OpenAlex, storing them with the place reached so that a later run resumes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain

from sqlalchemy import delete, insert, literal, select

from core.errors import KithError
from core.importing.openalex import FIRST_CURSOR, MOST_ORCIDS, OpenAlex
from core.importing.report import Report
from core.readers import openalex
from core.readers.batch import Batch
from core.records import Community
from core.store import communities
from core.store.db import Database, Transaction
from core.store.importing import Import
from core.store.tables.community import people, published
from core.store.tables.importing import downloads, records
from core.text import counted

PAGES_A_WRITE = 100  # what a kill can lose


@dataclass(slots=True)
class Search:
    """People who are asked for together."""

    orcids: list[str]
    cursor: str | None = FIRST_CURSOR

    @property
    def name(self) -> str:
        """A cursor holds only for the filter that it came from."""
        return sha256("|".join(self.orcids).encode()).hexdigest()


def unfinished(store: Transaction, community: Community, *, afresh: bool = False) -> list[Search]:
    same = (downloads.c.person == people.c.key) & (downloads.c.orcid == people.c.orcid)
    query = select(people.c.orcid, downloads.c.query, downloads.c.cursor).outerjoin(downloads, same)
    query = query.where(people.c.community == community.key, people.c.orcid != "", published(people))
    if community.has_roster:
        query = query.where(people.c.listed | people.c.self_listed)
    else:  # everyone counts, but following the co-authors that a download brought would never end
        query = query.where(
            people.c.key.in_(select(records.c.person).where(records.c.origin != openalex.FORMAT))
        )
    begun: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for orcid, name, cursor in store.execute(query):
        begun[("", FIRST_CURSOR) if afresh or name is None else (name, cursor)].add(orcid)
    if not begun:
        raise KithError("No attendee has an ORCID. Import an attendee list with an ORCID column first.")
    searches: list[Search] = []
    waiting: list[str] = []
    for (name, cursor), orcids in begun.items():
        if (search := Search(sorted(orcids), cursor)).cursor and search.name == name:
            searches.append(search)
        elif cursor:
            waiting += search.orcids
    return searches + [Search(waiting[n : n + MOST_ORCIDS]) for n in range(0, len(waiting), MOST_ORCIDS)]


def fetch(
    database: Database,
    community: Community,
    service: OpenAlex,
    searches: Sequence[Search],
    progress: Callable[[int], None],
) -> Report:
    """`progress` is told how many searches are done. No transaction is open while the network is awaited."""
    total = Report(openalex.FORMAT)
    pages: list[Batch] = []
    authors: set[str] = set()

    def remember(store: Transaction, _: Community) -> None:
        for search in searches:
            _remember(store, community.key, search)

    def write() -> None:
        if not pages:
            return
        named = {person.id: person for page in pages for person in page.people}
        batch = Batch(openalex.FORMAT, tuple(named.values()), tuple(chain(*(page.papers for page in pages))))
        (report,) = Import([batch]).run(
            database, lambda store: communities.choose(store, community.name), remember
        )
        pages.clear()
        authors.update(named)
        total.people, total.papers = len(authors), total.papers + report.papers
        total.added += report.added
        total.changed |= report.changed
        total.joined += report.joined
        total.doubtful += report.doubtful

    try:
        for done, search in enumerate(searches, 1):
            for page, cursor in service.pages(search.orcids, search.cursor):
                pages.append(openalex.read([page]))
                search.cursor = cursor
                if len(pages) == PAGES_A_WRITE:
                    write()
            progress(done)
    except KithError as error:
        write()
        raise KithError(
            f"{error} Stored so far: {counted(total.papers, 'paper')}. Run the command again to resume."
        ) from error
    finally:
        write()
    return total


def _remember(store: Transaction, community: int, search: Search) -> None:
    asked = (people.c.community == community) & people.c.orcid.in_(search.orcids)
    store.execute(delete(downloads).where(downloads.c.person.in_(select(people.c.key).where(asked))))
    rows = select(
        people.c.key, people.c.orcid, literal(search.name), literal(search.cursor, downloads.c.cursor.type)
    )
    store.execute(insert(downloads).from_select(list(downloads.c), rows.where(asked)))
