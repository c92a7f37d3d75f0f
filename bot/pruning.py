"""Keeps the database from growing without bound, a small transaction at a time and outside any turn."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from bot.conversation import Recent, dump, load_conversation
from core.store import pruning
from core.store.accounts import State
from core.store.db import Database


def _without_undo(conversation: str) -> str:
    return dump(replace(load_conversation(State(conversation, "")), undo=()), Recent()).conversation


_STEPS = (
    pruning.old_events,
    pruning.old_actions,
    pruning.old_previews,
    pruning.old_letters,
    pruning.old_notes,
    partial(pruning.idle_dialogues, trim=_without_undo),
)


def prune(database: Database, now: datetime) -> int:
    """One batch of each kind. Gives the number of rows, which is 0 once nothing is left to prune."""
    if pruned := sum(database.transact(partial(step, now=now)) for step in _STEPS):
        return pruned
    database.scrub()
    return 0
