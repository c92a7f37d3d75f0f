"""Stores what the readers found, all of it or none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import select, union

from core.errors import KithError
from core.importing.duplicates import Library, settle_talks
from core.importing.lists import Mode, origins_of
from core.importing.matching import Someone, doubtful
from core.importing.own_papers import spare_others
from core.importing.records import OWN_PAPERS, ref_of
from core.importing.report import Doubt, Report, describe
from core.readers.batch import Batch, is_given
from core.records import Community
from core.store import audit, communities
from core.store.db import Transaction
from core.store.importing_people import PeopleImport
from core.store.importing_ties import write_ties
from core.store.importing_works import Source, stored_papers, talk_owners, write_papers, write_talks
from core.store.tables import community as tables


def store_batches(
    store: Transaction,
    community: Community,
    batches: Sequence[Batch],
    *,
    mode: Mode = "auto",
    dry_run: bool = False,
    actor: int | None = None,
    now: datetime | None = None,
) -> list[Report]:
    """One report a batch, in their order, which does not affect what is stored.

    `mode` overrides the judgement of whether a list replaces an earlier one of its kind.
    """
    if any(batch.private for batch in batches):
        raise KithError("A LinkedIn archive is one user's private data. Say whose with --for PERSON.")
    if any(not person.name for batch in batches for person in batch.people):
        raise KithError("The CV does not say whose it is. Say so with --for PERSON.")
    order = sorted(range(len(batches)), key=lambda position: _fingerprint(batches[position]))
    trial = store.begin_nested() if dry_run else None
    reports = _store(store, lock(store, community.key), [batches[position] for position in order], mode)
    if trial:
        trial.rollback()
    elif any(report.changed for report in reports):
        if any(batch.roster for batch in batches):
            communities.configure(store, community.key, has_roster=True)
        communities.touch(store, community.key, new_edition=True)
        detail = "; ".join(f"{report.format}: {report.summary()}" for report in reports)
        audit.record(store, community.key, now or datetime.now(UTC), actor, "import", detail=detail)
    return [reports[order.index(position)] for position in range(len(batches))]


def lock(store: Transaction, community: int) -> Community:
    """The community as it is now. Two imports or merges at once would each miss the other's people."""
    row = select(tables.communities).where(tables.communities.c.key == community).with_for_update()
    return Community(**store.execute(row).mappings().one())


def _fingerprint(batch: Batch) -> tuple[object, ...]:
    return batch.format, repr(batch.people), [work.id for work in batch.papers + batch.talks]


def _store(store: Transaction, community: Community, batches: Sequence[Batch], mode: Mode) -> list[Report]:
    people = PeopleImport(store, community)
    sources = _sources(store, community.key, batches, people, mode)
    places = [people.take(*source) for source in sources]
    people.write()
    whole = {paper.id for batch in batches for paper in batch.papers if is_given(paper.id)}
    write_papers(store, community.key, sources, people.holder, whole)
    write_talks(store, community.key, sources, people.holder)
    write_ties(store, community, sources, people.everyone)

    doubts = doubtful(people.everyone)
    active = _with_ties(store, community.key) if any(batch.roster for batch in batches) else set()
    for batch, (settled, origin, report), named in zip(batches, sources, places, strict=True):
        found = dict.fromkeys(people.holder[place] for place in named)
        # Authors of papers that were already stored are not taken in again, but the file still holds them.
        held = _authors(Library(()).settle(batch))
        report.people = len(found) + len(held - _authors(settled) - {ref for _, ref in named})
        report.papers, report.talks = len({paper.id for paper in settled.papers}), len(settled.talks)
        report.joined = [each.card.name for each in found if not people.joined.isdisjoint(each.records)]
        report.doubtful = [
            Doubt(first.id, describe(first), second.id, describe(second))
            for first, second in doubts
            if first in found or second in found
        ]
        if batch.roster:
            report.no_signal = [
                each.card.name for each in found if each.key not in active and _is_blank(each)
            ]
            if not any(record.origin == origin for record in people.stored.values()):
                report.not_named = sum(each.listed and each not in found for each in people.everyone)
    return [source.report for source in sources]


def _sources(
    store: Transaction, community: int, batches: Sequence[Batch], people: PeopleImport, mode: Mode
) -> list[Source]:
    owners = talk_owners(store, community)
    programmes: dict[str, set[str]] = defaultdict(set)
    for origin, title in owners.values():
        programmes[origin].add(title)
    origins = origins_of(batches, people.stored.values(), programmes, mode)
    papers = [paper for batch in batches for paper in batch.papers]
    own = [paper for paper in papers if is_given(paper.id)]
    library = Library(own + stored_papers(store, community) if len(own) < len(papers) else ())
    sources = []
    for batch, origin in zip(batches, origins, strict=True):
        settled = settle_talks(library.settle(batch), origin, owners)
        if origin == OWN_PAPERS:
            settled = spare_others(settled, people.everyone)
        owners |= {talk.id: (origin, talk.title) for talk in settled.talks}
        left_out = Counter(dict(batch.left_out))
        report = Report(batch.format, problems=list(batch.problems), left_out=left_out, columns=batch.columns)
        sources.append(Source(settled, origin, report))
    return sources


def _authors(batch: Batch) -> set[str]:
    return {ref_of(author) for paper in batch.papers for author in paper.authors}


def _with_ties(store: Transaction, community: int) -> set[int]:
    columns = (
        tables.authorships.c.person,
        tables.speakers.c.person,
        tables.bookmarks.c.person,
        *tables.connections.c,
    )
    people = tables.people.c
    tied = people.key.in_(union(*map(select, columns))) | people.edits.is_not(None)
    return set(store.scalars(select(people.key).where(people.community == community, tied)))


def _is_blank(someone: Someone) -> bool:
    return not any(record.card.entities or record.card.bio or record.card.title for record in someone.records)
