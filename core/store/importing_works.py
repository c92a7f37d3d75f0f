"""Stores imported papers and talks, and who wrote or gives them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Table, bindparam, delete, insert, select

from core.importing.duplicates import title_key
from core.importing.matching import Someone
from core.importing.records import ref_of
from core.importing.report import Report
from core.readers.batch import Batch
from core.records import Author, Paper, Talk
from core.store.db import Transaction
from core.store.importing_people import insert_rows, update_rows
from core.store.tables.community import authorships, papers, people, speakers, talks
from core.store.tables.importing import disowned, talk_origins

Holders = Mapping[tuple[str, str], Someone]


class Source(NamedTuple):
    """One file on its way in."""

    batch: Batch
    origin: str
    report: Report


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
        for row in store.execute(select(papers).where(papers.c.community == community).order_by("key"))
    ]


def reclaim(store: Transaction, person: int, claimed: Sequence[Paper]) -> None:
    """Sending a paper oneself takes back having disowned it."""
    titles = {title_key(paper.title) for paper in claimed}
    refused = select(papers.c.key, papers.c.title).join(disowned).where(disowned.c.person == person)
    keys = [key for key, title in store.execute(refused) if title_key(title) in titles]
    store.execute(delete(disowned).where(disowned.c.person == person, disowned.c.paper.in_(keys)))


def talk_owners(store: Transaction, community: int) -> dict[str, tuple[str, str]]:
    """Each talk's origin and title, by id. A talk known only from a bookmark has no origin."""
    query = select(talks.c.id, talks.c.title, talk_origins.c.origin).outerjoin(talk_origins)
    rows = store.execute(query.where(talks.c.community == community))
    return {row.id: (row.origin or "", row.title) for row in rows}


def write_papers(
    store: Transaction, community: int, sources: Sequence[Source], holders: Holders, whole: set[str]
) -> None:
    """`whole` holds the ids whose file gives the full list of authors; the rest only gain authors."""
    works: dict[str, _Work] = {}
    for source in sources:
        for paper in source.batch.papers:
            _collect(works, paper, paper.authors, source, holders)
    if works:
        keys = _write_rows(store, community, papers, works, ("title", "abstract", "year", "venue"))
        refused = (
            select(disowned.c.paper, disowned.c.person).join(papers).where(papers.c.community == community)
        )
        by_key = {keys[identifier]: work for identifier, work in works.items()}
        for paper_key, person in store.execute(refused):
            if paper_key in by_key:
                by_key[paper_key].credits.pop(person, None)
        _write_credits(store, community, authorships, by_key, {keys[each] for each in whole}, holders)


def write_talks(store: Transaction, community: int, sources: Sequence[Source], holders: Holders) -> None:
    """A programme's new edition also takes away the talks that it no longer holds."""
    works: dict[str, _Work] = {}
    origins: dict[str, str] = {}
    for source in sources:
        for talk in source.batch.talks:
            _collect(works, talk, talk.speakers, source, holders)
            origins.setdefault(talk.id, source.origin)
    if not works:
        return
    owners = talk_owners(store, community)
    keys = _write_rows(store, community, talks, works, ("title", "abstract", "track", "slots"))
    by_key = {keys[identifier]: work for identifier, work in works.items()}
    _write_credits(store, community, speakers, by_key, set(by_key), holders)
    unowned = [each for each in works if not owners.get(each, ("",))[0]]
    if unowned:
        store.execute(
            insert(talk_origins), [{"talk": keys[each], "origin": origins[each]} for each in unowned]
        )
    editions = {source.origin: source.report for source in sources if source.batch.roster}
    for identifier, (origin, _) in owners.items():
        if origin in editions and identifier not in works:
            store.execute(delete(talks).where(talks.c.key == keys[identifier]))
            editions[origin].dropped_talks += 1
            editions[origin].changed = True


def _collect(
    works: dict[str, _Work], work: Paper | Talk, names: Sequence[Author], source: Source, holders: Holders
) -> None:
    credits = works[work.id].credits if work.id in works else {}
    for position, author in enumerate(names):
        if someone := holders.get((source.origin, ref_of(author))):
            credits.setdefault(someone.key, position)
    works[work.id] = _Work(work, credits, source.report)


def _write_rows(
    store: Transaction, community: int, table: Table, works: Mapping[str, _Work], fields: Sequence[str]
) -> dict[str, int]:
    stored = {row.id: row for row in store.execute(select(table).where(table.c.community == community))}
    new, changed = [], {}
    for identifier, work in works.items():
        row = {name: getattr(work.record, name) for name in fields}
        if (old := stored.get(identifier)) is None:
            new.append({"id": identifier, **row})
        else:
            row["abstract"] = row["abstract"] or old.abstract
            if all(getattr(old, name) == value for name, value in row.items()):
                continue
            changed[old.key] = row
        work.report.changed = True
    update_rows(store, table, changed)
    return insert_rows(store, table, community, new)


def _write_credits(
    store: Transaction,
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
    if extra:
        gone = delete(table).where(column == bindparam("work"), table.c.person == bindparam("who"))
        store.execute(gone, [{"work": work, "who": person} for work, person in extra])
    if missing:
        rows = [{column.name: work, "person": who, "position": wanted[work, who]} for work, who in missing]
        store.execute(insert(table), rows)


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
