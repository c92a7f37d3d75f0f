"""Stores imported bookmarks and connections, which name people and talks from other files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from sqlalchemy import Table, insert, select

from core.errors import KithError
from core.importing.matching import Someone
from core.importing.report import Report
from core.readers import names
from core.records import Community
from core.store import erasures
from core.store.db import Transaction
from core.store.importing_people import insert_rows
from core.store.importing_works import Source, talk_owners
from core.store.tables.community import bookmarks, connections, papers, people, talks
from core.text import counted


class Directory:
    """Finds people by id or former id, or else by an address or a name that only one of them has."""

    def __init__(self, everyone: Sequence[Someone]) -> None:
        self._everyone = everyone
        self._by_id = {record.part: someone for someone in everyone for record in someone.records}
        self._by_id |= {someone.id: someone for someone in everyone}

    @cached_property
    def _by_mark(self) -> dict[str, set[Someone]]:
        marked: dict[str, set[Someone]] = defaultdict(set)
        for someone in self._everyone:
            for record in someone.records:
                marked[record.card.email].add(someone)
                marked[names.key(record.card.name)].add(someone)
        return marked

    def candidates(self, text: str) -> list[Someone]:
        if text in self._by_id:
            return [self._by_id[text]]
        found = self._by_mark.get(text.lower() if "@" in text else names.key(text), ()) if text else ()
        return sorted(found, key=lambda someone: (not someone.listed, someone.key))

    def key(self, text: str) -> int | None:
        found = self.candidates(text)
        return found[0].key if len(found) == 1 else None


def write_ties(
    store: Transaction, community: Community, sources: Sequence[Source], everyone: Sequence[Someone]
) -> None:
    sources = [source for source in sources if source.batch.bookmarks or source.batch.connections]
    if not sources:
        return
    directory, erased = Directory(everyone), erasures.held(store, community)
    for batch, _, report in sources:
        named = {person for person, _ in batch.bookmarks} | {
            each for pair in batch.connections for each in pair
        }
        keys = {text: key for text in named if (key := directory.key(text))}
        strangers = sorted(
            text
            for text in named - keys.keys()
            if erased.isdisjoint(erasures.digest(community, field, text) for field in ("id", "email", "name"))
        )
        if strangers and not keys:
            raise KithError(
                f"None of the people in the bookmarks or connections is known ({strangers[0]}, for one). "
                "Import the people first, or in the same command."
            )
        _note_unknown(report, strangers, "person", "people")
        marks = [(keys[person], talk) for person, talk in batch.bookmarks if person in keys]
        talk_keys = _find_talks(store, community.key, {talk for _, talk in marks}, report)
        marked = {(person, talk_keys[talk]) for person, talk in marks if talk in talk_keys}
        pairs = ((keys[a], keys[b]) for a, b in batch.connections if a in keys and b in keys)
        connected = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
        report.bookmarks, report.connections = len(marked), len(connected)
        report.changed |= _add_pairs(store, community.key, bookmarks, marked)
        report.changed |= _add_pairs(store, community.key, connections, connected)


def _find_talks(store: Transaction, community: int, wanted: set[str], report: Report) -> dict[str, int]:
    """By id or title. A bookmarked paper becomes a talk; with no programme at all, so does any id."""
    if not wanted:
        return {}
    owners = talk_owners(store, community)
    titled = {title.casefold(): identifier for identifier, (_, title) in owners.items()}
    ids = {text: text if text in owners else titled.get(text.casefold(), text) for text in wanted}
    missing = set(ids.values()) - owners.keys()
    texts = select(papers.c.id, papers.c.title, papers.c.abstract).where(papers.c.community == community)
    new = {row.id: row._asdict() for row in store.execute(texts) if row.id in missing} if missing else {}
    if not any(origin for origin, _ in owners.values()):
        new = {each: {"id": each, "title": each, "abstract": ""} for each in missing} | new
    _note_unknown(report, sorted(missing - new.keys()), "talk", "talks")
    keys = insert_rows(store, talks, community, [new[each] for each in sorted(new)])
    return {text: keys[identifier] for text, identifier in ids.items() if identifier in keys}


def _note_unknown(report: Report, unknown: Sequence[str], one: str, many: str) -> None:
    if unknown:
        report.problems.append(
            f"Skipped the rows of {counted(len(unknown), one, many)} that Kith does not know, or cannot "
            f"tell apart: {', '.join(unknown[:5])}{', …' if unknown[5:] else ''}."
        )


def _add_pairs(store: Transaction, community: int, table: Table, pairs: Iterable[tuple[int, int]]) -> bool:
    first, second = table.c[0], table.c[1]
    held = select(first, second).join(people, people.c.key == first).where(people.c.community == community)
    new = sorted(set(pairs) - {(a, b) for a, b in store.execute(held)})
    if new:
        store.execute(insert(table), [{first.name: a, second.name: b} for a, b in new])
    return bool(new)
