"""Who is chatting, what they may do, and what is theirs alone."""

import secrets

from sqlalchemy import Column, ForeignKey, Integer, Table, Text, UniqueConstraint

from core.store.tables.columns import Moment, counter, flag, key, metadata, owner, words

accounts = Table(
    "accounts",
    metadata,
    key(),
    Column("platform", Text, nullable=False),
    Column("space", Text, nullable=False),
    Column("user", Text, nullable=False),
    words("name"),
    words("handle"),
    Column("community", Integer, ForeignKey("communities.key", ondelete="SET NULL")),  # the one in use
    flag("greeted"),
    Column("muted_until", Moment),
    Column("active_at", Moment),
    Column("pruned_at", Moment),  # when the undo history of an idle account was last dropped
    Column("token", Text, nullable=False, default=lambda: secrets.token_hex(8)),  # the same in every backup
    counter("contacts_revision"),  # moves when the account's LinkedIn connections do
    words("conversation"),  # versioned JSON: the owner's own words, and other people by key
    words("typed"),  # JSON of the last command and buttons, which may spell a name: an erasure clears it
    UniqueConstraint("platform", "space", "user"),
    sqlite_autoincrement=True,
)

# The tokens of erased accounts. Being random, they say nothing to anyone who has no backup.
departures = Table("departures", metadata, Column("token", Text, primary_key=True))

members = Table(
    "members",
    metadata,
    owner("account", "accounts", primary=True),
    owner("community", "communities", primary=True),
    Column("person", Integer, ForeignKey("people.key", ondelete="SET NULL"), index=True),
    flag("organizer"),
    flag("banned"),
    flag("unlinked"),  # on purpose, so the platform's email must not link it again
    flag("hidden"),  # "hide me" said before there was a card to hide
)

claims = Table(
    "claims",
    metadata,
    key(),
    owner("account", "accounts"),
    owner("community", "communities"),
    owner("person", "people"),
    UniqueConstraint("account", "community"),
    sqlite_autoincrement=True,
)

invitations = Table(
    "invitations", metadata, Column("code", Text, primary_key=True), owner("person", "people")
)

blocks = Table(
    "blocks", metadata, owner("account", "accounts", primary=True), owner("person", "people", primary=True)
)

contacts = Table(
    "contacts",
    metadata,
    key(),
    owner("account", "accounts"),
    words("name"),
    words("company"),
    words("title"),
    sqlite_autoincrement=True,
)

# The commands of buttons that do not fit in a button's data.
actions = Table(
    "actions",
    metadata,
    owner("account", "accounts", primary=True),
    Column("token", Text, primary_key=True),
    words("command"),
    Column("at", Moment, nullable=False, index=True),
)

# Hashes of the events that were handled. They name nobody, so a redelivery after a deletion still acts once.
events = Table(
    "events",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("at", Moment, nullable=False, index=True),
)

audit = Table(
    "audit",
    metadata,
    key(),
    owner("community", "communities"),
    Column("at", Moment, nullable=False),
    Column("actor", Integer),  # an account's key; NULL is the host
    words("act"),
    Column("account", Integer),
    Column("person", Integer),
    words("detail"),  # counts and settings, never a name
    sqlite_autoincrement=True,
)
