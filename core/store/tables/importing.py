"""Where imported things came from, and what must survive the next import."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from core.records import Person
from core.store.tables.columns import Moment, Typed, counter, flag, key, metadata, owner, words
from core.store.tables.community import draft

records = Table(
    "records",
    metadata,
    key(),
    owner("person", "people"),
    draft(),
    words("origin"),
    words("ref"),
    counter("trust"),
    Column("card", Typed(Person, None), nullable=False),
    flag("listed"),
    Column("papers", Typed(tuple[str, ...], ())),
    Column("talks", Typed(tuple[str, ...], ())),
    words("part"),
    counter("revision"),
    sqlite_autoincrement=True,
)

talk_origins = Table("talk_origins", metadata, owner("talk", "talks", primary=True), words("origin"))

# What a merge moved to `person`, so that a split can hand it back.
merges = Table(
    "merges",
    metadata,
    owner("person", "people"),
    Column("former", Integer, primary_key=True, autoincrement=False),
    Column("parts", Typed(tuple[str, ...], ())),
    Column("bookmarks", Typed(tuple[tuple[int, bool], ...], ())),  # a talk, and whether both had it
    Column("connections", Typed(tuple[tuple[int, bool], ...], ())),
)

disowned = Table(
    "disowned", metadata, owner("person", "people", primary=True), owner("paper", "papers", primary=True)
)

# The mapped records of a file that an organizer has yet to confirm.
previews = Table(
    "previews",
    metadata,
    key(),
    owner("account", "accounts"),
    owner("community", "communities"),
    Column("batch", LargeBinary, nullable=False),
    Column("expires_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)

# How far the download of each person's works has got. People who were asked for together share a cursor.
downloads = Table(
    "downloads",
    metadata,
    owner("person", "people", primary=True),
    words("orcid"),
    words("query"),
    Column("cursor", Text),  # NULL once the last page is stored
)
