"""Picks talks from the programme."""

import numpy as np
from rapidfuzz import fuzz, process

from core.arrays import Vector, scaled
from core.corpus import TALK
from core.index import Index
from core.query import Query, Subject, Suggestion
from core.rank.people.asker import Asker
from core.rank.topics import Topic
from core.text import name_words


def rank_talks(index: Index, query: Query) -> tuple[Suggestion, ...]:
    """By topic if one is asked for, then by the asker's work and interests, then in programme order."""
    corpus, asker = index.corpus, Asker(index, query)
    keys = [
        key for key in corpus.talk_rows if key in index.talks and Subject("talk", key) not in query.dismissed
    ]
    works = np.array([corpus.talk_rows[key] for key in keys], np.intp)
    words = corpus.terms[works].sqrt().multiply(corpus.idf).tocsr()
    lengths = np.maximum(np.sqrt(words.power(2).sum(axis=1)), 1e-9)
    parts: dict[str, Vector] = {
        label: scaled(words[:, columns] @ weights / lengths) / 2
        for label, (columns, weights) in {"academic": asker.words, "interest": asker.interest_words}.items()
    }
    if query.filters.topic:
        parts["topic"] = scaled(Topic(index, query.filters.topic).works[works]) * 2
    own = set(index.works_of(query.person, TALK)) if not query.filters.topic else set()
    found = [
        Suggestion(
            Subject("talk", key), index.talks[key].title, {k: float(v[place]) for k, v in parts.items()}
        )
        for place, key in enumerate(keys)
        if key not in own and ("topic" not in parts or parts["topic"][place])
    ]
    return tuple(sorted(found, key=lambda suggestion: -suggestion.score)[: query.count])


def talks_titled(index: Index, typed: str) -> list[int]:
    """The talks whose title or track has all the typed words or, failing that, nearly is them."""
    wanted = [word for word in name_words(typed) if word not in {"the", "talk", "session", "on", "about"}]
    titles = {key: " ".join(name_words(talk.title)) for key, talk in index.talks.items()}
    if not wanted:
        return []
    if whole := [key for key, title in titles.items() if title == " ".join(name_words(typed))]:
        return whole
    holding = [
        key
        for key, talk in index.talks.items()
        if set(wanted) <= {*titles[key].split(), *name_words(talk.track)}
    ]
    near = process.extract(" ".join(wanted), titles, scorer=fuzz.token_sort_ratio, score_cutoff=85)
    return holding or [key for _, _, key in near]
