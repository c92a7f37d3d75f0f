"""Stores what files say about people, and keeps each card equal to its records."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, delete, exists, select

from core.errors import KithError
from core.importing.matching import Matcher, Someone
from core.importing.records import Record, Trust, id_of, records_of
from core.importing.report import Report
from core.readers import names
from core.readers.batch import Batch, is_given
from core.readers.profiles import TEXT_FIELDS, overlay
from core.records import Community, Person
from core.store import communities, erasures
from core.store.changes import Changes
from core.store.db import Transaction
from core.store.tables.community import people, published
from core.store.tables.importing import previews, records

_CARD = (*TEXT_FIELDS, "entities")
_RECORD = ("origin", "ref", "trust", "card", "listed", "papers", "talks", "part", "person", "revision")
_STATE = ("card", "trust", "listed", "papers", "talks", "revision")
_TRUSTS = list(Trust)


class _Held(NamedTuple):
    """What a person's row has from their records."""

    id: str
    listed: bool
    card: Person

    def row(self) -> dict[str, Any]:
        return {"id": self.id, "listed": self.listed} | {name: getattr(self.card, name) for name in _CARD}


def load(store: Transaction, which: ColumnElement[bool]) -> list[Someone]:
    """The people who meet a condition, with their records. A card that no file made stands as its own."""
    alive = which & people.c.id.is_not(None) & published(people)
    heads = store.execute(
        select(people.c.key, people.c.id, people.c.self_listed).where(alive).order_by("key")
    )
    found = {key: Someone([], key, identifier, self_listed) for key, identifier, self_listed in heads}
    columns = (records.c[name] for name in (*_RECORD, "key"))
    for origin, ref, trust, *rest in store.execute(
        select(*columns).join(people).where(alive, published(records)).order_by(records.c.key)
    ):
        record = Record(origin, ref, _TRUSTS[trust], *rest)
        found[record.person].records.append(record)
    recorded = exists().where(records.c.person == people.c.key, published(records))
    for row in store.execute(select(people).where(alive, ~recorded)):
        card = Person("", **{name: getattr(row, name) for name in _CARD})
        own = Record("member", row.id, Trust.MEMBER, card, row.listed, part=row.id, person=row.key)
        found[row.key].records.append(own)
    return list(found.values())


def save(changes: Changes, community: int, someone: Someone, before: _Held | None = None) -> None:
    """Write a card, and the records without a key. What the owner set (edits, shown, self_listed) stays."""
    someone.id = id_of(someone.records, someone.id)
    row, old = _held(someone).row(), before.row() if before else {}
    if not someone.key:
        someone.key = changes.create(people, community=community, **row)
    else:
        changes.update(people, someone.key, **{n: v for n, v in row.items() if old.get(n) != v})
    for record in someone.records:
        record.person = someone.key
        if not record.key:
            changes.insert(records, **{name: getattr(record, name) for name in _RECORD})


def _held(someone: Someone) -> _Held:
    return _Held(someone.id, someone.listed, someone.card)


def forget(store: Transaction, community_key: int, person: int) -> None:
    """Call before erasing someone: every record of theirs must stay away, not only the one on the card."""
    community = communities.get(store, community_key)
    assert community is not None
    for someone in load(store, people.c.key == person):
        for record in someone.records:
            erasures.remember(store, community, replace(record.card, id=record.part))
            erasures.remember(store, community, Person(record.ref, names.key(record.card.name)))
            if record.card.email:
                erasures.remember(store, community, Person(_had_address(record), ""))
    store.execute(delete(previews).where(previews.c.community == community.key))  # they may be in one


def _had_address(record: Record) -> str:
    return f"had an address:{names.key(record.card.name)}"


class PeopleImport:
    """Takes in the people of several files, then matches and writes them together."""

    def __init__(self, store: Transaction, community: Community) -> None:
        self.community = community
        self.everyone = load(store, people.c.community == community.key)
        self.stored = {(r.origin, r.ref): r for someone in self.everyone for r in someone.records}
        self.holder: dict[tuple[str, str], Someone] = {}
        self.joined: set[Record] = set()
        self._erased = erasures.held(store, community)
        self._refs = {record.ref for record in self.stored.values()}
        self._named: dict[tuple[str, str], Record] = {}
        self._reports: dict[tuple[str, str], Report] = {}
        self._editions: dict[str, Report] = {}
        self._cancelled: dict[tuple[str, str], Report] = {}

    def take(self, batch: Batch, origin: str, report: Report) -> list[tuple[str, str]]:
        """Gives the places, in `holder`, of the people whom the file names."""
        places = []
        arriving = records_of(batch, origin)
        if batch.roster:
            self._refuse_reused_ids(arriving.values())
            self._editions[origin] = report
            self._cancelled |= {(origin.partition("#")[0], ref): report for ref in batch.cancelled}
        for ref, record in arriving.items():
            if self._erased and ref not in self._refs and self._is_erased(record):
                report.left_out["erased at their own request"] += 1
                continue
            place = (origin, ref)
            if earlier := self._named.get(place):
                _continue(record, earlier)
            self._named[place], self._reports[place] = record, report
            places.append(place)
        report.people = len(places)
        return places

    def write(self, changes: Changes) -> None:
        before = {someone: _held(someone) for someone in self.everyone}
        arriving, touched = self._update_stored()
        leaving = self._leaving()
        matcher = Matcher(self.everyone, leaving, lambda each: self._was_erased("id", each))
        matcher.place(arriving)
        self.everyone, self.joined = matcher.everyone, set(matcher.joined)
        for record in leaving:
            record.listed = False
        causes = touched | leaving | {record: self._reports[record.origin, record.ref] for record in arriving}
        changed = [someone for someone in self.everyone if any(r in causes for r in someone.records)]
        for someone in changed:
            reports = [causes[record] for record in someone.records if record in causes]
            for report in {id(report): report for report in reports}.values():
                report.changed = True
                if someone in before and before[someone].listed and not someone.listed:
                    report.dropped.append(someone.card.name)
                elif not someone.key:
                    report.added += report is reports[0]
                else:
                    report.updated += 1
            for record in _drop_superseded(someone, leaving):
                changes.delete(records, key=record.key)
            for record in someone.records:
                if record.key and record in causes:
                    changes.update(records, record.key, **{name: getattr(record, name) for name in _STATE})
            save(changes, self.community.key, someone, before.get(someone))
        self.holder = {(r.origin, r.ref): someone for someone in self.everyone for r in someone.records}

    def _update_stored(self) -> tuple[list[Record], dict[Record, Report]]:
        """Gives the records that are new, and the stored ones that changed."""
        arriving, touched = [], {}
        for place, record in self._named.items():
            record.revision = self.community.revision
            record.listed &= (record.family, record.ref) not in self._cancelled
            old = self.stored.get(place)
            if old is None:
                arriving.append(record)
                continue
            if record.origin not in self._editions:
                _continue(record, old)
            if record.card != old.card:
                old.revision = record.revision
            state = (record.card, record.trust, record.listed, record.papers, record.talks)
            if state != (old.card, old.trust, old.listed, old.papers, old.talks):
                old.card, old.trust, old.listed, old.papers, old.talks = state
                touched[old] = self._reports[place]
        return arriving, touched

    def _leaving(self) -> dict[Record, Report]:
        return {
            record: report
            for place, record in self.stored.items()
            if record.listed and place not in self._named
            if (
                report := self._editions.get(record.origin)
                or self._cancelled.get((record.family, record.ref))
            )
        }

    def _was_erased(self, field: str, value: str) -> bool:
        return bool(self._erased and value) and erasures.digest(self.community, field, value) in self._erased

    def _is_erased(self, record: Record) -> bool:
        card = record.card
        proofs = {"id": record.ref, "email": card.email, "orcid": card.orcid, "slack_id": card.slack_id}
        if any(self._was_erased(field, value) for field, value in proofs.items()):
            return True
        # A namesake gets in only with an id, or an address, that tells the two apart.
        if is_given(record.ref) or (card.email and self._was_erased("id", _had_address(record))):
            return False
        return self._was_erased("name", card.name) or self._was_erased("name", names.key(card.name))

    def _refuse_reused_ids(self, arriving: Iterable[Record]) -> None:
        """Two sheets that each number their rows from 1 would otherwise swap people's cards and accounts."""
        known = {r.ref: r.card for r in self.stored.values() if r.trust is Trust.LIST}
        known |= {r.ref: r.card for r in self._named.values() if r.trust is Trust.LIST}
        pairs = [(r, known[r.ref]) for r in arriving if is_given(r.ref) and r.ref in known]
        strangers = [
            (record, old)
            for record, old in pairs
            if not (old.email and old.email == record.card.email)
            and set(names.words(old.name)).isdisjoint(names.words(record.card.name))
        ]
        if len(strangers) > max(1, len(pairs) / 2):
            record, old = strangers[0]
            raise KithError(
                f"This list's ids already belong to other people: {record.ref} is {old.name}, not "
                f"{record.card.name}. If they are only row numbers, remove that column or ignore it "
                "(--column id=)."
            )


def _continue(record: Record, earlier: Record) -> None:
    """Files of works add to each other, and a mere mention takes nothing from a profile."""
    if record.trust is Trust.MENTION and record.card != earlier.card:
        cards = [record.card, earlier.card]
        record.card = overlay(cards if earlier.trust is Trust.MENTION else cards[::-1])
    record.trust = min(record.trust, earlier.trust)
    if record.papers != earlier.papers:
        record.papers = tuple(sorted({*record.papers, *earlier.papers}))
    if record.talks != earlier.talks:
        record.talks = tuple(sorted({*record.talks, *earlier.talks}))


def _drop_superseded(someone: Someone, leaving: Mapping[Record, Report]) -> list[Record]:
    """A row whose name or address was corrected takes the old row's place, and its id."""
    dropped = []
    for old in [record for record in someone.records if record in leaving]:
        for new in someone.records:
            if new.origin == old.origin and not new.person and not is_given(old.ref):
                new.part = new.part if is_given(new.ref) else old.part
                someone.records.remove(old)
                dropped.append(old)
                break
    return dropped
