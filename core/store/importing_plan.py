"""Works out what an import would change. It only reads."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select, union

from core.errors import KithError
from core.importing.duplicates import Library, settle_talks
from core.importing.lists import Mode, origins_of
from core.importing.matching import Someone, doubtful
from core.importing.own_papers import NOT_NAMED, spare_others, without_strangers_papers
from core.importing.records import OWN_PAPERS, ref_of
from core.importing.report import Doubt, Report, describe
from core.readers.batch import Batch, is_given
from core.records import Community
from core.store.changes import Changes
from core.store.db import Transaction
from core.store.importing_people import PeopleImport
from core.store.importing_ties import write_ties
from core.store.importing_works import Source, stored_papers, talk_owners, write_papers, write_talks
from core.store.tables import community as tables


class Plan(NamedTuple):
    changes: Changes
    reports: list[Report]


def plan(store: Transaction, community: Community, batches: Sequence[Batch], mode: Mode) -> Plan:
    if any(batch.private for batch in batches):
        raise KithError("A LinkedIn archive is one user's private data. Say whose with --for PERSON.")
    if any(not person.name for batch in batches for person in batch.people):
        raise KithError("The CV does not say whose it is. Say so with --for PERSON.")
    order = sorted(range(len(batches)), key=lambda position: _fingerprint(batches[position]))
    changes = Changes()
    reports = _plan(store, changes, community, [batches[position] for position in order], mode)
    return Plan(changes, [reports[order.index(position)] for position in range(len(batches))])


def _fingerprint(batch: Batch) -> tuple[object, ...]:
    return batch.format, repr(batch.people), [work.id for work in batch.papers + batch.talks]


def _plan(
    store: Transaction, changes: Changes, community: Community, batches: Sequence[Batch], mode: Mode
) -> list[Report]:
    people = PeopleImport(store, community)
    sources = _sources(store, community.key, batches, people, mode)
    places = [people.take(*source) for source in sources]
    people.write(changes)
    whole = {paper.id for batch in batches for paper in batch.papers if is_given(paper.id)}
    texts = write_papers(store, changes, community.key, sources, people.holder, whole)
    programme = write_talks(store, changes, community.key, sources, people.holder)
    write_ties(store, changes, community, sources, people.everyone, programme, texts)

    doubts = doubtful(people.everyone)
    active = _with_ties(store, changes, community.key) if any(batch.roster for batch in batches) else set()
    for batch, (settled, origin, report), named in zip(batches, sources, places, strict=True):
        found = dict.fromkeys(people.holder[place] for place in named)
        # Authors of papers that were already stored are not taken in again, but the file still holds them.
        report.people = len(found)
        if not all(is_given(paper.id) for paper in batch.papers):
            held = _authors(Library(()).settle(batch))
            report.people += len(held - _authors(settled) - {ref for _, ref in named})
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
        left_out = Counter(dict(batch.left_out))
        if origin == OWN_PAPERS:
            batch, left_out[NOT_NAMED] = without_strangers_papers(batch, library, people.everyone)
        settled = settle_talks(library.settle(batch), origin, owners)
        if origin == OWN_PAPERS:
            settled = spare_others(settled, people.everyone)
        owners |= {talk.id: (origin, talk.title) for talk in settled.talks}
        report = Report(batch.format, problems=list(batch.problems), left_out=left_out, columns=batch.columns)
        sources.append(Source(settled, origin, report))
    return sources


def _authors(batch: Batch) -> set[str]:
    return {ref_of(author) for paper in batch.papers for author in paper.authors}


def _with_ties(store: Transaction, changes: Changes, community: int) -> set[int]:
    columns = (
        tables.authorships.c.person,
        tables.speakers.c.person,
        tables.bookmarks.c.person,
        *tables.connections.c,
    )
    people = tables.people.c
    tied = people.key.in_(union(*map(select, columns))) | people.edits.is_not(None)
    stored = store.scalars(select(people.key).where(people.community == community, tied))
    return set(stored).union(*map(changes.inserted, columns))


def _is_blank(someone: Someone) -> bool:
    return not any(record.card.entities or record.card.bio or record.card.title for record in someone.records)
