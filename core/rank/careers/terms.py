"""What profiles are compared by: each model's way of turning an entity into terms."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from core.entities.resolve import resolve
from core.entities.words import stem
from core.records import Entity, Kind

Terms = Mapping[str, float]
Describe = Callable[[Entity], Terms]

WHOLE = "="  # marks the term that stands for a whole entity, as against one of its words
ROLE_WEIGHT = 2
INFERRED_WEIGHT = 0.5
_WORD = re.compile(r"[\w+#]+")


def typed_words(entity: Entity) -> Terms:
    """LinkedVis's O and T: words as they were written."""
    return total({word: 1} for word in _WORD.findall(entity.text.casefold()))


def whole_entity(entity: Entity) -> Terms:
    """LinkedVis's OS and TS: resolved entities."""
    return {WHOLE + resolve(entity.kind, entity.text).name: 1}


@lru_cache(maxsize=100_000)
def everything(entity: Entity) -> Terms:
    """The default: the entity, its words and their stems. Whole titles alone are too rare to compare."""
    if entity.inferred:
        return dict.fromkeys(whole_entity(entity), INFERRED_WEIGHT)
    words = resolve(entity.kind, entity.text).name.split()
    return dict.fromkeys(
        [*whole_entity(entity), *words, *map(stem, words)], ROLE_WEIGHT if entity.kind is Kind.ROLE else 1
    )


def total(parts: Iterable[Terms]) -> dict[str, float]:
    summed: defaultdict[str, float] = defaultdict(float)
    for part in parts:
        for term, count in part.items():
            summed[term] += count
    return summed
