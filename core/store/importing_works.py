"""Stores imported papers and talks, and who wrote or gives them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Table, select

from core.importing.matching import Someone
from core.importing.records import OWN_PAPERS, ref_of
from core.importing.report import Report
from core.readers.batch import Batch
from core.records import Author, Paper, Talk
from core.store.changes import Changes
from core.store.db import Transaction
from core.store.tables.community import authorships, papers, people, published, speakers, talks
from core.store.tables.importing import disowned, talk_origins

Holders = Mapping[tuple[str, str], Someone]


class Source(NamedTuple):
    """One file on its way in."""

    batch: Batch
    origin: str
    report: Report


class Programmed(NamedTuple):
    """A talk as it will be once the import is stored."""

    key: int
    origin: str
    title: str


class _Work(NamedTuple):
    record: Paper | Talk
    credits: dict[int, int]  # a person's key and their place among the names
    report: Report


def stored_papers(store: Transaction, community: int) -> list[Paper]:
    named: dict[int, list[Author]] = defaultdict(list)
    names = select(authorships.c.paper, people.c.name).join(people).where(people.c.community == community)
    for paper, name in store.execute(names):
        named[paper].append(Author("", name))
    return [
        Paper(row.id, row.title, row.abstract, row.year, row.venue, tuple(named[row.key]))
        for row in store.execute(
            select(papers).where(papers.c.community == community, published(papers)).order_by("key")
        )
    ]


def talk_owners(store: Transaction, community: int) -> dict[str, tuple[str, str]]:
    """Each talk's origin and title, by id. A talk known only from a bookmark has no origin."""
    query = select(talks.c.id, talks.c.title, talk_origins.c.origin).outerjoin(talk_origins)
    rows = store.execute(query.where(talks.c.community == community))
    return {row.id: (row.origin or "", row.title) for row in rows}


def write_papers(
    store: Transaction,
    changes: Changes,
    community: int,
    sources: Sequence[Source],
    holders: Holders,
    whole: set[str],
) -> dict[str, Paper | Talk]:
    """`whole` holds the ids whose file gives the full list of authors; the rest only gain authors."""
    works: dict[str, _Work] = {}
    for source in sources:
        for paper in source.batch.papers:
            _collect(works, paper, paper.authors, source, holders)
    if works:
        keys = _write_rows(store, changes, community, papers, works, ("title", "abstract", "year", "venue"))
        refused = (
            select(disowned.c.paper, disowned.c.person).join(papers).where(papers.c.community == community)
        )
        by_key = {keys[identifier]: work for identifier, work in works.items()}
        for paper_key, person in store.execute(refused):
            if (work := by_key.get(paper_key)) and person in work.credits:
                if work.report.format == OWN_PAPERS:  # sending a paper oneself takes back having disowned it
                    changes.delete(disowned, paper=paper_key, person=person)
                else:
                    del work.credits[person]
        _write_credits(
            store, changes, community, authorships, by_key, {keys[each] for each in whole}, holders
        )
    return {identifier: work.record for identifier, work in works.items()}


def write_talks(
    store: Transaction, changes: Changes, community: int, sources: Sequence[Source], holders: Holders
) -> dict[str, Programmed]:
    """A programme's new edition also takes away the talks that it no longer holds. Gives all that stay."""
    works: dict[str, _Work] = {}
    origins: dict[str, str] = {}
    for source in sources:
        for talk in source.batch.talks:
            _collect(works, talk, talk.speakers, source, holders)
            origins.setdefault(talk.id, source.origin)
    owners = talk_owners(store, community)
    keys = _write_rows(store, changes, community, talks, works, ("title", "abstract", "track", "slots"))
    if works:
        by_key = {keys[identifier]: work for identifier, work in works.items()}
        _write_credits(store, changes, community, speakers, by_key, set(by_key), holders)
        editions = {source.origin: source.report for source in sources if source.batch.roster}
        for identifier, (origin, _) in list(owners.items()):
            if origin in editions and identifier not in works:
                changes.delete(talks, key=keys[identifier])
                del owners[identifier]
                editions[origin].dropped_talks += 1
                editions[origin].changed = True
    for identifier, work in works.items():
        if not (origin := owners.get(identifier, ("",))[0]):
            origin = origins[identifier]
            changes.insert(talk_origins, talk=keys[identifier], origin=origin)
        owners[identifier] = origin, work.record.title
    return {identifier: Programmed(keys[identifier], *owner) for identifier, owner in owners.items()}


def _collect(
    works: dict[str, _Work], work: Paper | Talk, names: Sequence[Author], source: Source, holders: Holders
) -> None:
    credits = works[work.id].credits if work.id in works else {}
    for position, author in enumerate(names):
        if someone := holders.get((source.origin, ref_of(author))):
            credits.setdefault(someone.key, position)
    works[work.id] = _Work(work, credits, source.report)


def _write_rows(
    store: Transaction,
    changes: Changes,
    community: int,
    table: Table,
    works: Mapping[str, _Work],
    fields: Sequence[str],
) -> dict[str, int]:
    """Gives the key of every id in the community."""
    query = select(table).where(table.c.community == community)
    keys = {}
    for old in store.execute(query.where(published(papers)) if table is papers else query):
        keys[old.id] = old.key
        if work := works.get(old.id):
            row = {name: getattr(work.record, name) for name in fields}
            row["abstract"] = row["abstract"] or old.abstract
            if differing := {name: value for name, value in row.items() if getattr(old, name) != value}:
                changes.update(table, old.key, **differing)
                work.report.changed = True
    for identifier, work in works.items():
        if identifier not in keys:
            row = {name: getattr(work.record, name) for name in fields}
            keys[identifier] = changes.create(table, community=community, id=identifier, **row)
            work.report.changed = True
    return keys


def _write_credits(
    store: Transaction,
    changes: Changes,
    community: int,
    table: Table,
    works: Mapping[int, _Work],
    whole: set[int],
    holders: Holders,
) -> None:
    """A name is taken off a work only by its own source: not one that an attendee's bibliography added."""
    column = table.c[0]
    held = select(column, table.c.person).join(people).where(people.c.community == community)
    stored = {(work, person) for work, person in store.execute(held) if work in works}
    wanted = {(key, person): place for key, work in works.items() for person, place in work.credits.items()}
    extra = {(work, person) for work, person in stored - wanted.keys() if work in whole}
    if extra and table is authorships:
        extra -= _vouched_elsewhere(extra, works, holders)
    missing = sorted(wanted.keys() - stored)
    for work, _ in (*extra, *missing):
        works[work].report.changed = True
    for work, person in extra:
        changes.delete(table, **{column.name: work, "person": person})
    changes.insert_many(table, [(*pair, wanted[pair]) for pair in missing])


def _vouched_elsewhere(
    pairs: set[tuple[int, int]], works: Mapping[int, _Work], holders: Holders
) -> set[tuple[int, int]]:
    by_key = {someone.key: someone for someone in holders.values()}
    return {
        (work, person)
        for work, person in pairs
        for record in by_key[person].records
        if works[work].record.id in record.papers and record.origin != works[work].report.format
    }
