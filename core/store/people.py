"""Reading people, and the changes that an owner makes to their own card."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Executable,
    bindparam,
    delete,
    exists,
    insert,
    or_,
    select,
    union_all,
    update,
)

from core.errors import KithError
from core.index import Listing
from core.records import SELF_MADE, Community, Edits, Person
from core.store import communities
from core.store.db import Transaction
from core.store.tables.community import bookmarks, connections, papers, people, published, talks
from core.store.tables.importing import disowned, records
from core.text import name_words

LARGE = 2_000  # people and papers
_FIELDS = ("id", "name", "affiliation", "title", "bio", "entities", "email", "orcid", "slack_id", "group")


class _Queries(NamedTuple):
    """For one way of choosing people. Built once, since building costs more than running them."""

    cards: Executable
    bookmarks: Executable
    connections: Executable

    @classmethod
    def where(cls, *conditions: ColumnElement[bool]) -> "_Queries":
        chosen = select(people.c.key).where(people.c.community == bindparam("community"), *conditions)
        cards = chosen.add_columns(*people.c[("edits", "listed", "self_listed", "shown", *_FIELDS)])
        return cls(
            cards.where(published(people)).order_by(people.c.key),
            select(*bookmarks.c["person", "talk"]).where(
                ~bookmarks.c.removed, bookmarks.c.person.in_(chosen)
            ),
            select(connections).where(or_(*(end.in_(chosen) for end in connections.c))),
        )


_ALL = _Queries.where()
_STAMPED = _Queries.where(people.c.revision > bindparam("value"))
_BY = {name: _Queries.where(people.c[name] == bindparam("value")) for name in ("key", "id", "email")}
_OWN_CARD = select(*people.c["edits", "self_listed", "shown"]).where(people.c.key == bindparam("key"))
_ID = select(people.c.id).where(people.c.key == bindparam("key"))


def _read(
    store: Transaction, community: Community, queries: _Queries, value: object = None
) -> dict[int, Listing | None]:
    """The listings without their ties, in key order; None for a tombstone."""
    found: dict[int, Listing | None] = {}
    rows = store.execute(queries.cards, {"community": community.key, "value": value})
    for row in rows.all():
        key, edits, listed, self_listed, shown, identifier, name, affiliation, title, bio, entities = row[:11]
        if not identifier:
            found[key] = None
            continue
        attending = listed or self_listed or not community.has_roster
        if not self_listed and identifier.startswith(SELF_MADE):
            attending = shown = False  # a card that was taken back stays, so that blocks against it do
        email, orcid, slack_id, group = row[11:]
        entities = edits.apply(entities) if edits else entities
        person = Person(
            identifier, name, affiliation, title, bio, entities, email, orcid, slack_id, group, attending, key
        )
        found[key] = Listing(person, shown)
    return found


def listings(
    store: Transaction, community: Community, *, since: int | None = None, key: int | None = None
) -> dict[int, Listing | None]:
    """Everyone, or those stamped after a revision, or one person."""
    queries, value = (_STAMPED, since) if since is not None else (_BY["key"], key) if key else (_ALL, None)
    found, chosen = _read(store, community, queries, value), {"community": community.key, "value": value}
    marked, linked = defaultdict(set), defaultdict(set)
    for person, talk in store.execute(queries.bookmarks, chosen):
        marked[person].add(talk)
    for first, second in store.execute(queries.connections, chosen):
        linked[first].add(second)
        linked[second].add(first)
    for person in marked.keys() | linked.keys():
        if listing := found.get(person):
            found[person] = listing._replace(
                bookmarks=frozenset(marked[person]), connections=frozenset(linked[person])
            )
    return found


def everyone(store: Transaction, community: Community) -> list[Person]:
    return [listing.person for listing in _read(store, community, _ALL).values() if listing]


def get(store: Transaction, community: Community, key: int) -> Person | None:
    listing = _read(store, community, _BY["key"], key).get(key)
    return listing.person if listing else None


def find(store: Transaction, community: Community, text: str) -> Person:
    """For the host: the person with this id, email or whole name."""
    for column, value in (("id", text), ("email", text.lower() or None)):
        found = [
            listing.person for listing in _read(store, community, _BY[column], value).values() if listing
        ]
        if found:
            break
    else:
        words = name_words(text)
        names = store.execute(select(people.c.key, people.c.name).where(people.c.community == community.key))
        keys = [key for key, name in names if words and name_words(name) == words]
        found = [person for key in sorted(keys) if (person := get(store, community, key))]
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
                select(people.c.key).where(
                    people.c.community == community, column == value, published(people)
                )
            ).all()
            if len(keys) == 1:
                return int(keys[0])
    return None


def any_in(store: Transaction, community: int) -> bool:
    return bool(store.scalar(select(exists().where(people.c.community == community, published(people)))))


def is_large(store: Transaction, community: int) -> bool:
    """Whether going through all its people and papers takes long enough to be felt."""
    both = union_all(*(select(each.c.key).where(each.c.community == community) for each in (people, papers)))
    return store.execute(both.limit(1).offset(LARGE)).first() is not None


def own_card(store: Transaction, key: int) -> tuple[Edits, bool, bool | None]:
    """The owner's edits, whether they asked for a card, and whether they asked to be shown."""
    edits, self_listed, shown = store.execute(_OWN_CARD, {"key": key}).one()
    return edits, self_listed, shown


def imported_as(store: Transaction, key: int) -> list[Person]:
    """What each imported file said about them."""
    cards = select(records.c.card).where(records.c.person == key, published(records))
    return list(store.scalars(cards.order_by(records.c.key)))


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
    return bool((store.scalar(_ID, {"key": key}) or "").startswith(SELF_MADE))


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
