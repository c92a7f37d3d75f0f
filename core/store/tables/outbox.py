"""Unprompted messages, and the pace at which they may leave."""

from sqlalchemy import Column, Index, Integer, Table, Text, UniqueConstraint

from core.store.tables.columns import Moment, counter, flag, key, metadata, owner

letters = Table(
    "letters",
    metadata,
    key(),
    Column("kind", Text, nullable=False),
    owner("account", "accounts"),
    Column("about", Integer, nullable=False),
    Column("state", Text, nullable=False),
    flag("bulk"),  # one of a broadcast, which a single notice overtakes
    Column("due_at", Moment, nullable=False),  # while it is being sent: the end of the lease
    Column("expires_at", Moment),
    counter("attempts"),  # claims so far, which tells the current holder from an earlier one
    counter("failures"),
    UniqueConstraint("kind", "about", "account"),
    Index(None, "state", "bulk", "due_at"),
    sqlite_autoincrement=True,
)

# When each bot account may send its next letter. All processes share it.
pace = Table(
    "pace",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("space", Text, primary_key=True),
    Column("free_at", Moment, nullable=False),
)
