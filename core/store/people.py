"""Reading people, and the changes that an owner makes to their own card."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, delete, func, insert, or_, select, update

from core.errors import KithError
from core.index import Listing
from core.records import SELF_MADE, Community, Edits, Person
from core.store import communities
from core.store.db import Transaction
from core.store.tables.community import bookmarks, connections, papers, people, talks
from core.store.tables.importing import disowned, records
from core.text import name_words

_FIELDS = ("id", "name", "affiliation", "title", "bio", "entities", "email", "orcid", "slack_id", "group")


def _read(store: Transaction, community: Community, *where: ColumnElement[bool]) -> dict[int, Listing | None]:
    """The listings without their ties, in key order; None for a tombstone."""
    extra = (people.c.key, people.c.edits, people.c.listed, people.c.self_listed, people.c.shown)
    query = select(*extra, *people.c[_FIELDS]).where(people.c.community == community.key, *where)
    found: dict[int, Listing | None] = {}
    for key, edits, listed, self_listed, shown, *values in store.execute(query.order_by(people.c.key)):
        card = dict(zip(_FIELDS, values, strict=True))
        if edits:
            card["entities"] = edits.apply(card["entities"])
        attending = listed or self_listed or not community.has_roster
        if not self_listed and (card["id"] or "").startswith(SELF_MADE):
            attending = shown = False  # a card that was taken back stays, so that blocks against it do
        found[key] = Listing(Person(**card, attending=attending, key=key), shown) if card["id"] else None
    return found


def listings(
    store: Transaction, community: Community, *, since: int | None = None, key: int | None = None
) -> dict[int, Listing | None]:
    """Everyone, or those stamped after a revision, or one person."""
    where = [people.c.revision > since] if since is not None else [people.c.key == key] if key else []
    found = _read(store, community, *where)
    chosen = select(people.c.key).where(people.c.community == community.key, *where)
    marked, linked = defaultdict(set), defaultdict(set)
    kept = select(bookmarks.c.person, bookmarks.c.talk).where(~bookmarks.c.removed)
    for person, talk in store.execute(kept.where(bookmarks.c.person.in_(chosen))):
        marked[person].add(talk)
    ends = or_(connections.c.first.in_(chosen), connections.c.second.in_(chosen))
    for first, second in store.execute(select(connections).where(ends)):
        linked[first].add(second)
        linked[second].add(first)
    for person in marked.keys() | linked.keys():
        if listing := found.get(person):
            found[person] = listing._replace(
                bookmarks=frozenset(marked[person]), connections=frozenset(linked[person])
            )
    return found


def everyone(store: Transaction, community: Community) -> list[Person]:
    return [listing.person for listing in _read(store, community).values() if listing]


def get(store: Transaction, community: Community, key: int) -> Person | None:
    listing = _read(store, community, people.c.key == key).get(key)
    return listing.person if listing else None


def find(store: Transaction, community: Community, text: str) -> Person:
    """For the host: the person with this id, email or whole name."""
    for match in (people.c.id == text, people.c.email == (text.lower() or None)):
        found = [listing.person for listing in _read(store, community, match).values() if listing]
        if found:
            break
    else:
        words = name_words(text)
        names = store.execute(select(people.c.key, people.c.name).where(people.c.community == community.key))
        keys = [key for key, name in names if words and name_words(name) == words]
        found = [
            listing.person for listing in _read(store, community, people.c.key.in_(keys)).values() if listing
        ]
    if not found:
        raise KithError(f'Nobody in {community.name} has the id or name "{text}". See them with: kith people')
    if len(found) > 1:
        ids = ", ".join(
            person.id + (f" ({person.affiliation})" if person.affiliation else "") for person in found
        )
        raise KithError(f'"{text}" fits {len(found)} people. Give one id: {ids}')
    return found[0]


def vouched_for(store: Transaction, community: int, slack_id: str, email: str) -> int | None:
    """The one person with this Slack id or email. Two tickets on one buyer's address prove nothing."""
    for column, value in ((people.c.slack_id, slack_id), (people.c.email, email.lower())):
        if value:
            keys = store.scalars(
                select(people.c.key).where(people.c.community == community, column == value)
            ).all()
            if len(keys) == 1:
                return int(keys[0])
    return None


def size(store: Transaction, community: int) -> int:
    """How many people and papers an index would hold."""
    counts = (select(func.count()).where(table.c.community == community) for table in (people, papers))
    return sum(store.execute(query).scalar_one() for query in counts)


def own_card(store: Transaction, key: int) -> tuple[Edits, bool, bool | None]:
    """The owner's edits, whether they asked for a card, and whether they asked to be shown."""
    query = select(people.c.edits, people.c.self_listed, people.c.shown).where(people.c.key == key)
    edits, self_listed, shown = store.execute(query).one()
    return edits, self_listed, shown


def imported_as(store: Transaction, key: int) -> list[Person]:
    """What each imported file said about them."""
    return list(store.scalars(select(records.c.card).where(records.c.person == key).order_by(records.c.key)))


def disowned_by(store: Transaction, key: int) -> list[int]:
    return list(store.scalars(select(disowned.c.paper).where(disowned.c.person == key)))


def add_card(store: Transaction, community: int, name: str, affiliation: str) -> int:
    """A card for a member whom no file names."""
    row = {
        "community": community,
        "id": SELF_MADE + secrets.token_hex(5),
        "name": name,
        "affiliation": affiliation,
    }
    key: int = store.execute(insert(people).values(row).returning(people.c.key)).scalar_one()
    change(store, community, key, self_listed=True)
    return key


def is_self_made(store: Transaction, key: int | None) -> bool:
    return bool(store.scalar(select(people.c.id.startswith(SELF_MADE)).where(people.c.key == key)))


def remove(store: Transaction, community: int, key: int) -> None:
    """Everything of theirs cascades away; an empty, stamped row tells running processes."""
    revision = communities.touch(store, community)
    store.execute(delete(people).where(people.c.key == key))
    store.execute(insert(people).values(key=key, community=community, revision=revision))


def change(store: Transaction, community: int, key: int, **values: Any) -> None:
    communities.touch(store, community, [key])
    store.execute(update(people).where(people.c.key == key).values(values))


def set_bookmarks(
    store: Transaction, community: int, person: int, added: Iterable[int], removed: Iterable[int]
) -> None:
    wanted = dict.fromkeys(added, False) | dict.fromkeys(removed, True)
    existing = store.scalars(
        select(talks.c.key).where(talks.c.community == community, talks.c.key.in_(wanted))
    )
    if rows := [{"person": person, "talk": talk, "removed": wanted[talk]} for talk in existing]:
        communities.touch(store, community, [person])
        store.execute(delete(bookmarks).where(bookmarks.c.person == person, bookmarks.c.talk.in_(wanted)))
        store.execute(insert(bookmarks), rows)
