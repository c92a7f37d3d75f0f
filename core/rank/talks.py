"""Picks talks from the programme."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import fuzz, process

from core.arrays import Vector, scaled, spread
from core.corpus import TALK
from core.index import Index
from core.query import Query, Subject, Suggestion
from core.rank.people.asker import Asker
from core.rank.topics import Topic
from core.text import name_words


def rank_talks(index: Index, query: Query) -> Iterator[Suggestion]:
    """By topic if one is asked for, then by the asker's work and interests, then in programme order."""
    programme, asker = index.programme, Asker(index, query)
    left_out = {key for kind, key in query.dismissed if kind == "talk"}
    open_to_them = ~np.isin(programme.keys, list(left_out))
    parts: dict[str, Vector] = {
        label: scaled(spread(programme.mentions, *words) * open_to_them) / 2
        for label, words in {"academic": asker.words, "interest": asker.interest_words}.items()
    }
    if query.filters.topic:
        parts["topic"] = scaled(Topic(index, query.filters.topic).works[programme.works] * open_to_them) * 2
        open_to_them &= parts["topic"] > 0
    else:
        open_to_them &= ~np.isin(programme.keys, index.works_of(query.person, TALK))
    order = np.argsort(-np.sum(list(parts.values()), axis=0, dtype=np.float64), kind="stable")
    for place in order[open_to_them[order]].tolist():
        key, shares = programme.keys[place], {label: float(part[place]) for label, part in parts.items()}
        yield Suggestion(Subject("talk", key), index.talks[key].title, shares)


def talks_titled(index: Index, typed: str) -> list[int]:
    """The talks whose title or track has all the typed words or, failing that, nearly is them."""
    wanted = [word for word in name_words(typed) if word not in {"the", "talk", "session", "on", "about"}]
    if not wanted:
        return []
    titles, whole_title, words = index.programme.titles, " ".join(name_words(typed)), set(wanted)
    if whole := [key for key, title in titles.items() if title == whole_title]:
        return whole
    if holding := [key for key, heading in index.programme.headings.items() if words <= heading]:
        return holding
    near = process.extract(" ".join(wanted), titles, scorer=fuzz.token_sort_ratio, score_cutoff=85)
    return [key for _, _, key in near]
