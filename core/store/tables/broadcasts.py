"""Broadcasts, and whom each one pairs."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from core.store.tables.columns import Moment, Typed, counter, key, metadata, owner, words

broadcasts = Table(
    "broadcasts",
    metadata,
    key(),
    owner("community", "communities"),
    Column("organizer", Integer, ForeignKey("accounts.key", ondelete="SET NULL")),  # NULL is the host
    Column("stage", Text, nullable=False, index=True),
    words("terms"),  # JSON
    words("summary"),  # JSON, which names people by key only
    Column("asked_at", Moment, nullable=False),
    Column("send_at", Moment),  # NULL in a draft that is to leave as soon as it is confirmed
    Column("expires_at", Moment),  # while planning: the end of the lease; later: when letters are too late
    counter("attempts"),  # at planning, which tells the lease's holder from an earlier one
    Column("pruned", Typed(dict[str, int], None)),  # how many of its pruned letters ended in each state
    sqlite_autoincrement=True,
)

# Each pair twice, once from either side.
pairs = Table(
    "pairs",
    metadata,
    owner("broadcast", "broadcasts", primary=True),
    owner("person", "people", primary=True),
    owner("other", "people", primary=True),
    counter("place"),
    Column("fate", Text),  # the state of the person's letter, once that is pruned
)
