"""Whether a sheet or a programme is the new edition of an earlier one, or another list beside it.

A new edition drops whoever it no longer names, so a wrong "yes" empties a conference: a short list of
speakers or a survey that some attendees answered must not pass for tomorrow's registration sheet.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Literal

from core.importing.records import Record, family_of, records_of
from core.readers import names
from core.readers.batch import Batch
from core.readers.profiles import TEXT_FIELDS
from core.records import Person

Mode = Literal["auto", "replace", "add"]
MIN_SHARE = 0.5  # of the earlier list that a new edition still names


def origins_of(
    batches: Sequence[Batch], stored: Iterable[Record], talks: Mapping[str, set[str]], mode: Mode
) -> list[str]:
    """An origin for each batch. `talks` holds the titles of each stored programme."""
    lists: dict[str, list[Record]] = defaultdict(list, {origin: [] for origin in talks})
    for record in stored:
        if record.origin != record.family:
            lists[record.origin] += [record] if record.listed else []
    origins = ["" if batch.roster else family_of(batch) for batch in batches]
    fits = [
        (fit, position, origin)
        for position, batch in enumerate(batches)
        for origin, records in lists.items()
        if batch.roster and origin.partition("#")[0] == family_of(batch)
        if (fit := _fit(batch, records, talks.get(origin, set()), mode))
    ]
    for _, position, origin in sorted(fits, key=lambda each: (-each[0], each[1:])):
        if not origins[position] and origin not in origins:
            origins[position] = origin
    for position, batch in enumerate(batches):
        fresh = (f"{family_of(batch)}#{number}" for number in count(1))
        origins[position] = origins[position] or next(o for o in fresh if o not in lists and o not in origins)
    return origins


def _fit(batch: Batch, earlier: Sequence[Record], earlier_talks: set[str], mode: Mode) -> float:
    """How alike the two lists are, up to 1; or 0 where the batch is not a new edition."""
    arriving = [record for record in records_of(batch).values() if record.listed]
    marks = {mark for record in arriving for mark in _marks(record)} | set(batch.cancelled)
    kept = sum(not marks.isdisjoint(_marks(record)) for record in earlier)
    kept += len(earlier_talks & {talk.title for talk in batch.talks})
    before, now = len(earlier) + len(earlier_talks), len(arriving) + len(batch.talks)
    fields = _filled(record.card for record in arriving) | {column.field for column in batch.columns}
    same_kind = bool(batch.talks) or fields >= _filled(record.card for record in earlier)
    needed = before if mode == "add" else before * MIN_SHARE
    if mode == "replace" or (same_kind and kept >= needed):
        return (kept + 1) / (max(before, now) + 1)
    return 0


def _marks(record: Record) -> set[str]:
    return {record.ref, record.card.email, names.key(record.card.name)} - {""}


def _filled(cards: Iterable[Person]) -> set[str]:
    filled: set[str] = set()
    for card in cards:
        filled.update(field for field in (*TEXT_FIELDS, "interests") if getattr(card, field))
    return filled
