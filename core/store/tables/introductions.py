"""Requests to be introduced, and what came of them."""

from sqlalchemy import Boolean, Column, Table

from core.store.tables.columns import Moment, flag, key, metadata, owner, words

introductions = Table(
    "introductions",
    metadata,
    key(),
    owner("community", "communities"),
    owner("asker", "accounts"),
    owner("sender", "people", nullable=True),  # the asker's card, if they have one
    owner("recipient", "people"),
    owner("answerer", "accounts", nullable=True),
    words("note"),
    Column("at", Moment, nullable=False),
    Column("accepted", Boolean),  # NULL while unanswered
    flag("withdrawn"),  # apart from the answer, so that withdrawing does not erase a refusal
    flag("reminded"),
    Column("met", Boolean),
    sqlite_autoincrement=True,
)
