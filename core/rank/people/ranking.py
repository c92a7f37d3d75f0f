"""Fuses the signals by the asker's sliders, filters, and takes the best."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from core.arrays import Mask, Rows, Vector, fitted, scaled, strongest
from core.graph import step
from core.index import Index
from core.query import SIGNALS, Query, Signal, Subject, Suggestion
from core.rank.people import signals as default
from core.rank.people.asker import Asker
from core.rank.people.variety import Lineup, Pick
from core.rank.topics import PASSING_MENTION, Topic
from core.records import Person

Model = Callable[[Asker, Mask], dict[Signal, Vector]]
TOPIC_SHARE = 0.7  # of Academic, when a topic is asked for: the rest is likeness to the asker
VARIED_DEPTH = 100  # someone further down than this is placed by their plain score


@dataclass(frozen=True)
class Ranking:
    asker: Asker
    topic: Topic | None
    shares: Mapping[Signal, float]  # the mix that was used
    missing: tuple[Signal, ...]  # the signals with no data, which are left out of it
    parts: Mapping[Signal, Vector]  # after the sliders, and before variety
    total: Vector
    signals: Mapping[Signal, Vector] = field(default_factory=dict)  # each from 0 to 1, before the sliders
    varied: bool = True

    @cached_property
    def suggestions(self) -> tuple[Suggestion, ...]:
        return self.top(self.asker.query.count)

    def top(self, count: int) -> tuple[Suggestion, ...]:
        return tuple(self.suggestion(pick) for pick in islice(self._picks(), count))

    def at(self, rows: Rows) -> tuple[Suggestion, ...]:
        """With their plain scores, as they stand in no list of this ranking's."""
        return tuple(self.suggestion(Pick(row)) for row in rows.tolist())

    def suggestion(self, pick: Pick) -> Suggestion:
        parts = [float(self.parts[s][pick.row]) if s in self.parts else 0.0 for s in SIGNALS]
        return suggestion_of(self.asker.index, pick, parts)

    def place(self, row: int) -> tuple[int, Pick] | None:
        """Someone's rank, however far down; None if they are not a candidate."""
        score = self.total[row]
        if score <= 0:
            return None
        ahead = self.total > score
        ahead[:row] |= self.total[:row] == score
        for place, pick in enumerate(islice(self._picks(), max(VARIED_DEPTH, self.asker.query.count)), 1):
            if pick.row == row:
                return place, pick
            ahead[pick.row] = True
        return int(ahead.sum()) + 1, Pick(row)

    def _picks(self) -> Iterable[Pick]:
        if self.varied:
            return Lineup(self.asker, self.total)
        return (Pick(row) for row in strongest(self.total, len(self.total)).tolist())


def suggestion(person: Person, parts: Sequence[float]) -> Suggestion:
    return Suggestion(Subject("person", person.key), person.name, dict(zip(SIGNALS, parts, strict=True)))


def suggestion_of(index: Index, pick: Pick, parts: Sequence[float]) -> Suggestion:
    """Variety takes the same share from every part, so they still add up to the score."""
    person = index.people[pick.row]
    assert person is not None  # the erased are no candidates
    return suggestion(person, [part * pick.kept for part in parts])


def rank(index: Index, query: Query, model: Model = default.signals) -> Ranking:
    asker = Asker(index, query)
    topic = Topic(index, query.filters.topic) if query.filters.topic else None
    candidates = candidates_for(asker, topic)
    scores = model(asker, candidates)
    if topic:
        depth = scaled(np.sqrt(topic.people) * candidates)
        scores["academic"] = scaled(TOPIC_SHARE * depth + (1 - TOPIC_SHARE) * scores["academic"])
    return _fused(asker, topic, scores, candidates, varied=model is default.signals)


def reranked(ranking: Ranking, query: Query) -> Ranking:
    """As `rank`. If the query differs only in how the signals are mixed, they are not worked out again."""
    index, old, new = ranking.asker.index, ranking.asker.query, query.steering
    mix = replace(old.steering, sliders=new.sliders, inverted=new.inverted, variety=new.variety)
    if not ranking.signals or replace(old, steering=mix, count=query.count) != query:
        return rank(index, query)
    asker = Asker(index, query)
    return _fused(asker, ranking.topic, ranking.signals, candidates_for(ranking.asker, ranking.topic))


def _fused(
    asker: Asker, topic: Topic | None, scores: Mapping[Signal, Vector], candidates: Mask, varied: bool = True
) -> Ranking:
    shares, missing, parts = mixed(asker, scores, candidates, slice(None))
    total = sum(parts.values(), np.zeros(len(candidates), np.float32))
    if topic or asker.query.filters.affiliation:
        total[candidates & (total == 0)] = 1e-30  # passing the filter is reason enough to be listed
    return Ranking(asker, topic, shares, missing, parts, total, scores, varied)


def mixed(
    asker: Asker, scores: Mapping[Signal, Vector], candidates: Mask, rows: Rows | slice
) -> tuple[dict[Signal, float], tuple[Signal, ...], dict[Signal, Vector]]:
    """Each signal's share by the asker's sliders, the signals with no data, and the parts for these rows."""
    steering = asker.query.steering
    missing = tuple(signal for signal in SIGNALS if not scores[signal].any())
    used = {signal: steering.sliders[signal] for signal in SIGNALS if signal not in missing}
    shares = {signal: slider / sum(used.values()) for signal, slider in used.items() if slider}
    parts = {}
    for signal, share in shares.items():
        values = (1 - scores[signal]) * candidates if signal in steering.inverted else scores[signal]
        parts[signal] = share * values
        if steering.person_weights:
            parts[signal] *= asker.weighed(np.ones(len(asker.index.people), np.float32))[rows]
    return shares, missing, parts


def best_connected(index: Index, query: Query) -> Ranking:
    """For someone of whom nothing is known: the attendees who work with the most other attendees."""
    asker, ties = Asker(index, query), index.corpus.ties
    present = (index.attending & asker.nameable)[: ties.shape[0]]
    reach = scaled(fitted(ties.sign() @ present, len(index.people)) * candidates_for(asker, None))
    return Ranking(asker, None, {"social": 1}, SIGNALS, {"social": reach}, reach)


def candidates_for(asker: Asker, topic: Topic | None) -> Mask:
    index, query = asker.index, asker.query
    candidates = index.attending & asker.nameable & ~asker.circle
    candidates[index.rows_of(key for kind, key in query.dismissed if kind == "person")] = False
    if query.filters.unknown:
        candidates &= step(index, asker.circle.astype(np.float32), private=False) == 0
    if query.filters.affiliation:
        there = np.zeros_like(candidates)
        there[index.rows_of(index.directory.working_at(query.filters.affiliation))] = True
        candidates &= there
    if topic:
        # One mention in one abstract is not "works on it", unless there is nobody better.
        devoted = candidates & (topic.people > PASSING_MENTION)
        candidates &= devoted if devoted.any() else topic.people > 0
    return candidates
