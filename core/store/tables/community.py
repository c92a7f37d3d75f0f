"""What a community's members share: people, papers, talks and the ties between them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    select,
)

from core.records import Edits, Entity, Slot
from core.store.tables.columns import Moment, Typed, counter, flag, key, metadata, owner, words

communities = Table(
    "communities",
    metadata,
    key(),
    Column("name", Text, nullable=False, unique=True),
    words("secret"),
    Column("join_code", Text, nullable=False, unique=True),
    counter("revision"),
    counter("edition"),
    flag("has_roster"),
    flag("opt_in"),
    flag("open"),
    Column("timezone", Text, nullable=False, default="UTC"),
    words("series"),
    words("slack_team"),
    sqlite_autoincrement=True,
)

# An import that is still being written. A row whose `draft` is the key of one of these does not exist yet.
drafts = Table(
    "drafts",
    metadata,
    # Random, as a sequence may start again in a restored copy, and published rows keep the number.
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    owner("community", "communities"),
    Column("seen_at", Moment),  # when its process last gave a sign of life; NULL once it is abandoned
)


def draft() -> Column[int]:
    return Column("draft", BigInteger, nullable=False, server_default="0")


def published(table: Table) -> ColumnElement[bool]:
    """Whatever finds people, papers or records other than by their keys must ask for this."""
    return table.c.draft.not_in(select(drafts.c.key))


people = Table(
    "people",
    metadata,
    key(),
    owner("community", "communities"),
    draft(),
    Column("id", Text),  # NULL in a tombstone, which tells running processes of an erasure
    words("name"),
    words("affiliation"),
    words("title"),
    words("bio"),
    Column("entities", Typed(tuple[Entity, ...], ())),
    Column("edits", Typed(Edits, Edits())),  # what the owner put on the card or took off it
    words("email"),  # in lower case
    words("orcid"),
    words("slack_id"),
    words("group"),
    flag("listed"),  # named by an attendee list or a programme
    flag("self_listed"),  # a member whom no list names, and who asked to have a card
    Column("shown", Boolean),  # the owner's "hide me" or "show me"; NULL follows the community's opt_in
    counter("revision"),
    UniqueConstraint("community", "id"),
    Index(None, "community", "revision"),
    Index(None, "community", "email"),
    Index(None, "community", "slack_id"),
    sqlite_autoincrement=True,
)

papers = Table(
    "papers",
    metadata,
    key(),
    owner("community", "communities"),
    draft(),
    Column("id", Text, nullable=False),
    words("title"),
    words("abstract"),
    Column("year", Integer),
    words("venue"),
    UniqueConstraint("community", "id"),
    sqlite_autoincrement=True,
)

authorships = Table(
    "authorships",
    metadata,
    owner("paper", "papers", primary=True),
    owner("person", "people", primary=True),
    counter("position"),
)

talks = Table(
    "talks",
    metadata,
    key(),
    owner("community", "communities"),
    Column("id", Text, nullable=False),
    words("title"),
    words("abstract"),
    words("track"),
    Column("slots", Typed(tuple[Slot, ...], ())),
    UniqueConstraint("community", "id"),
    sqlite_autoincrement=True,
)

speakers = Table(
    "speakers",
    metadata,
    owner("talk", "talks", primary=True),
    owner("person", "people", primary=True),
    counter("position"),
)

bookmarks = Table(
    "bookmarks",
    metadata,
    owner("person", "people", primary=True),
    owner("talk", "talks", primary=True),
    flag("removed"),  # kept, so that the next import does not bring it back
)

# Imported, or made by an accepted introduction. Each pair once, the lower key first.
connections = Table(
    "connections", metadata, owner("first", "people", primary=True), owner("second", "people", primary=True)
)

erasures = Table(
    "erasures",
    metadata,
    owner("community", "communities", primary=True),
    Column("digest", Text, primary_key=True),
)
