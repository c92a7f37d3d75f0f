"""Makes two people one, and one person the records that they were joined from."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, delete, insert, select, update

from core.errors import KithError
from core.importing.matching import Someone
from core.importing.records import Record
from core.importing.report import describe
from core.records import Community, Edits
from core.store import audit, communities
from core.store.changes import Changes
from core.store.db import Database, Transaction
from core.store.drafts import lock
from core.store.importing_people import load, save
from core.store.importing_ties import Directory
from core.store.people import remove
from core.store.tables import metadata
from core.store.tables.accounts import blocks, members
from core.store.tables.community import authorships, bookmarks, connections, papers, people, speakers, talks
from core.store.tables.importing import disowned, merges, records


def find(database: Database, community: int, targets: Sequence[str]) -> list[int]:
    """Each target's key. A name that two people share stands for both, if it is all that is given.

    This goes through everyone's records, so it comes before the transaction that merges or splits.
    """
    with database.read() as store:
        directory = Directory(load(store, people.c.community == community))
    found: list[Someone] = []
    for target in targets:
        candidates = directory.candidates(target)
        if not candidates:
            raise KithError(f"Nobody has the id or the whole name “{target}”.")
        both = len(candidates) == 2 and len(set(targets)) == 1
        if len(candidates) > 1 and not both:
            raise ambiguous(candidates)
        found += candidates
    return list(dict.fromkeys(someone.key for someone in found))


def _locked(store: Transaction, community: Community, keys: Sequence[int]) -> list[Someone]:
    lock(store, community.key)
    found = load(store, people.c.key.in_(keys))
    if len(found) < len(keys):
        raise KithError("Someone whom you named has just been merged or erased, so I changed nothing.")
    return sorted(found, key=lambda someone: keys.index(someone.key))


def _save(store: Transaction, community: int, changed: Sequence[Someone]) -> None:
    """Their records have changed hands, so all are written anew."""
    changes = Changes()
    for someone in changed:
        changes.delete(records, person=someone.key)
        for record in someone.records:
            record.key = 0
        save(changes, community, someone)
    changes.write(store, community)
    for someone in changed:
        someone.key = changes.real_keys.get(someone.key, someone.key)


def ambiguous(candidates: Sequence[Someone]) -> KithError:
    return KithError(f"Several people fit: {'; '.join(map(describe, candidates[:8]))}. Give ids instead.")


def merge(
    store: Transaction, community: Community, keys: Sequence[int], now: datetime, actor: int | None
) -> Someone:
    """The first keeps their card and id, unless only the second has a chat account."""
    pair = _locked(store, community, keys)
    if len(pair) != 2:
        raise KithError("A merge needs two different people, each by id or whole name.")
    linked = set(store.scalars(select(members.c.person).where(members.c.person.in_([p.key for p in pair]))))
    if len(linked) == 2:
        raise KithError("Each of the two is linked to a chat account. One of them must unlink first.")
    kept, gone = sorted(pair, key=lambda someone: someone.key not in linked)
    _keep_owner_choices(store, kept.key, gone.key)
    mine, theirs = _ties(store, kept.key), _ties(store, gone.key)
    moved = {name: tuple((each, each in mine[name]) for each in sorted(theirs[name])) for name in theirs}
    parts = tuple(dict.fromkeys([gone.id, *(record.part for record in gone.records)]))
    _connect(store, kept.key, theirs["connections"] - mine["connections"])
    for column in _references():
        _repoint(store, column, gone.key, kept.key)
    store.execute(insert(merges).values(person=kept.key, former=gone.key, parts=parts, **moved))
    remove(store, community.key, gone.key)
    kept.records += gone.records
    _save(store, community.key, [kept])
    communities.touch(store, community.key, new_edition=True)
    audit.record(store, community.key, now, actor, "merge", person=kept.key)
    return kept


def split(
    store: Transaction, community: Community, keys: Sequence[int], now: datetime, actor: int | None
) -> list[Someone]:
    """Takes back the merges or, where there are none, the joins by name. The account stays with its proof."""
    someone, *others = _locked(store, community, keys)
    if others:
        raise ambiguous([someone, *others])
    merged = store.execute(select(merges).where(merges.c.person == someone.key)).all()
    parts: dict[str, list[Record]] = defaultdict(list)
    heads = {
        part: row.parts[0] for row in sorted(merged, key=lambda row: len(row.parts)) for part in row.parts
    }
    for record in someone.records:
        parts[heads.get(record.part, "") if merged else record.part].append(record)
    if len(parts) < 2:
        raise KithError(f"{describe(someone)} was not merged or joined, so there is nothing to split.")

    def proven(part: str) -> bool:
        return any(record.card.email or record.card.slack_id for record in parts[part])

    someone.records = parts.pop("" if merged else max(parts, key=proven))
    if all(record.part != someone.id for record in someone.records):
        someone.id = ""  # it leaves with its record
    parted = [Someone(held, id=part) for part, held in parts.items()]
    _save(store, community.key, [someone, *parted])
    for other in parted:
        _hand_back(store, someone, other)
        for row in merged:
            if row.parts[0] == other.id:
                _hand_back_ties(store, someone.key, other.key, row)
            elif heads[row.parts[0]] == other.id:
                store.execute(update(merges).where(merges.c.former == row.former).values(person=other.key))
    store.execute(delete(merges).where(merges.c.person == someone.key))
    communities.touch(store, community.key, new_edition=True)
    audit.record(store, community.key, now, actor, "split", person=someone.key)
    return [someone, *parted]


def disown(store: Transaction, community: int, person: int, paper: int) -> None:
    store.execute(delete(authorships).where(authorships.c.paper == paper, authorships.c.person == person))
    store.execute(delete(disowned).where(disowned.c.paper == paper, disowned.c.person == person))
    store.execute(insert(disowned).values(person=person, paper=paper))
    communities.touch(store, community, new_edition=True)


def _references() -> list[Column[Any]]:
    """Whatever points at a person. Pairs that a merge could turn on themselves are left to cascade."""
    found = []
    for table in metadata.tables.values():
        columns = [key.parent for key in table.foreign_keys if key.references(people)]
        if table is not records and (len(columns) == 1 or not any(each.primary_key for each in columns)):
            found += columns
    return found


def _repoint(store: Transaction, column: Column[Any], old: int, new: int) -> None:
    table, twin = column.table, column.table.alias()
    moved = update(table).where(column == old).values({column.name: new})
    if column.primary_key:
        alike = (twin.c[each.name] == each for each in table.primary_key if each is not column)
        moved = moved.where(~select(twin).where(twin.c[column.name] == new, *alike).correlate(table).exists())
    store.execute(moved)


def _keep_owner_choices(store: Transaction, kept: int, gone: int) -> None:
    """Hidden wins: a merge must not show someone who hid."""
    mine, theirs = (store.execute(select(people).where(people.c.key == key)).one() for key in (kept, gone))
    shown = False if theirs.shown is False else mine.shown
    edits = Edits(mine.edits.added + theirs.edits.added, mine.edits.removed + theirs.edits.removed)
    store.execute(update(people).where(people.c.key == kept).values(shown=shown, edits=edits))


def _ties(store: Transaction, person: int) -> dict[str, set[int]]:
    first, second = connections.c.first, connections.c.second
    either = select(first).where(second == person).union(select(second).where(first == person))
    marked = select(bookmarks.c.talk).where(bookmarks.c.person == person, ~bookmarks.c.removed)
    return {"bookmarks": set(store.scalars(marked)), "connections": set(store.scalars(either))}


def _connect(store: Transaction, person: int, others: set[int]) -> None:
    alive = select(people.c.key).where(people.c.key.in_(others - {person}), people.c.id.is_not(None))
    if rows := [{"first": min(person, key), "second": max(person, key)} for key in store.scalars(alive)]:
        store.execute(insert(connections), rows)


def _hand_back(store: Transaction, keeper: Someone, other: Someone) -> None:
    """Works follow their records. Being hidden or blocked stays with both, as nobody knows who was meant."""
    for works, links, field in ((papers, authorships, "papers"), (talks, speakers, "talks")):
        theirs, ours = ({w for r in each.records for w in getattr(r, field)} for each in (other, keeper))
        held = select(links, works.c.id).join(works).where(links.c.person == keeper.key)
        for work, _, position, identifier in store.execute(held).all():
            if identifier in theirs:
                store.execute(insert(links).values((work, other.key, position)))
                if identifier not in ours:
                    store.execute(delete(links).where(links.c[0] == work, links.c.person == keeper.key))
    if store.scalar(select(people.c.shown).where(people.c.key == keeper.key)) is False:
        store.execute(update(people).where(people.c.key == other.key).values(shown=False))
    for account in store.scalars(select(blocks.c.account).where(blocks.c.person == keeper.key)).all():
        store.execute(insert(blocks).values(account=account, person=other.key))


def _hand_back_ties(store: Transaction, keeper: int, other: int, merge: Any) -> None:
    for talk, shared in merge.bookmarks:
        mark = (bookmarks.c.person == keeper) & (bookmarks.c.talk == talk)
        if store.scalar(select(talks.c.key).where(talks.c.key == talk)):
            store.execute(insert(bookmarks).values(person=other, talk=talk))
        if not shared:
            store.execute(delete(bookmarks).where(mark))
    _connect(store, other, {person for person, _ in merge.connections})
    for person, shared in merge.connections:
        if not shared:
            first, second = sorted((keeper, person))
            store.execute(
                delete(connections).where(connections.c.first == first, connections.c.second == second)
            )
