"""A plan as a table, one row a person, for badges or a mail merge."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bot.broadcast.audience import Audience
from bot.broadcast.suggestions import public, reasons
from bot.reasons import speaking
from bot.turn import Turn
from core.query import SIGNALS, Query, Suggestion
from core.rank.assign.plan import Plan
from core.rank.people.asker import Asker
from core.rank.people.ranking import Ranking, rank
from core.rank.people.room import card_query

COLUMNS = ("id", "name", "affiliation", "reason", "speaking")  # for each partner


def rows(turn: Turn, audience: Audience, plan: Plan, tick: Callable[[], None]) -> Iterator[list[str]]:
    """Nothing private shows, not even in the order of the partners."""
    index, most = turn.index, len(plan.planned) - 1
    yield ["id", "name", "affiliation", *(f"{name}_{n}" for n in range(1, most + 1) for name in COLUMNS)]
    for seat in audience.seats:
        person, scored = seat.person, plan.lists[seat.person.key]
        query = public(card_query(index, person))
        ranking = _known_already(turn, query, scored) if query == seat.query else rank(index, query)
        others = [other for each in scored if (other := index.person(each.subject.key))]
        others.sort(key=lambda other: (-ranking.total[index.rows[other.key]], other.key))
        row = [person.id, person.name, person.affiliation]
        for other, why in zip(others, reasons(turn, ranking, others), strict=True):
            row += [other.id, other.name, other.affiliation, why, speaking(turn, other.key) or ""]
        yield row + [""] * len(COLUMNS) * (most - len(others))
        tick()


def _known_already(turn: Turn, query: Query, scored: Sequence[Suggestion]) -> Ranking:
    """The plan's own scores, where they rest on nothing private."""
    parts = np.zeros((len(SIGNALS), len(turn.index.people)), np.float32)
    for each in scored:
        parts[:, turn.index.rows[each.subject.key]] = [each.contributions[signal] for signal in SIGNALS]
    return Ranking(
        Asker(turn.index, query), None, {}, (), dict(zip(SIGNALS, parts, strict=True)), parts.sum(axis=0)
    )
