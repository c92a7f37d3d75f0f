"""Stores imported bookmarks and connections, which name people and talks from other files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from sqlalchemy import Table, select

from core.errors import KithError
from core.importing.matching import Someone
from core.importing.report import Report
from core.readers import names
from core.records import Community, Paper, Talk
from core.store import erasures
from core.store.changes import Changes
from core.store.db import Transaction
from core.store.importing_works import Programmed, Source
from core.store.tables.community import bookmarks, connections, papers, people, published, talks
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
    store: Transaction,
    changes: Changes,
    community: Community,
    sources: Sequence[Source],
    everyone: Sequence[Someone],
    programme: dict[str, Programmed],
    arriving: Mapping[str, Paper | Talk],
) -> None:
    """`arriving` holds the papers of the same import."""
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
        talk_keys = _find_talks(
            store, changes, community.key, {talk for _, talk in marks}, programme, arriving, report
        )
        marked = {(person, talk_keys[talk]) for person, talk in marks if talk in talk_keys}
        pairs = ((keys[a], keys[b]) for a, b in batch.connections if a in keys and b in keys)
        connected = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
        report.bookmarks, report.connections = len(marked), len(connected)
        report.changed |= _add_pairs(store, changes, community.key, bookmarks, marked)
        report.changed |= _add_pairs(store, changes, community.key, connections, connected)


def _find_talks(
    store: Transaction,
    changes: Changes,
    community: int,
    wanted: set[str],
    programme: dict[str, Programmed],
    arriving: Mapping[str, Paper | Talk],
    report: Report,
) -> dict[str, int]:
    """By id or title. A bookmarked paper becomes a talk; with no programme at all, so does any id."""
    if not wanted:
        return {}
    titled = {talk.title.casefold(): identifier for identifier, talk in programme.items()}
    ids = {text: text if text in programme else titled.get(text.casefold(), text) for text in wanted}
    missing = set(ids.values()) - programme.keys()
    new = {} if any(talk.origin for talk in programme.values()) else {each: (each, "") for each in missing}
    if missing:
        texts = select(*papers.c["id", "title", "abstract"]).where(
            papers.c.community == community, published(papers)
        )
        new |= {row.id: (row.title, row.abstract) for row in store.execute(texts) if row.id in missing}
        new |= {each: (arriving[each].title, arriving[each].abstract) for each in missing & arriving.keys()}
    _note_unknown(report, sorted(missing - new.keys()), "talk", "talks")
    for identifier, (title, abstract) in sorted(new.items()):
        key = changes.create(
            talks, community=community, id=identifier, title=title, abstract=abstract, track="", slots=()
        )
        programme[identifier] = Programmed(key, "", title)
    return {text: programme[identifier].key for text, identifier in ids.items() if identifier in programme}


def _note_unknown(report: Report, unknown: Sequence[str], one: str, many: str) -> None:
    if unknown:
        report.problems.append(
            f"Skipped the rows of {counted(len(unknown), one, many)} that Kith does not know, or cannot "
            f"tell apart: {', '.join(unknown[:5])}{', …' if unknown[5:] else ''}."
        )


def _add_pairs(
    store: Transaction, changes: Changes, community: int, table: Table, pairs: Iterable[tuple[int, int]]
) -> bool:
    first, second = table.c[0], table.c[1]
    held = select(first, second).join(people, people.c.key == first).where(people.c.community == community)
    new = sorted(set(pairs) - {(a, b) for a, b in store.execute(held)})
    changes.insert_many(table, new)
    return bool(new)
