"""The topics in a free-text answer: "I'm mostly into dbt, but also bouldering!" names two."""

import re
from functools import lru_cache

from core.readers import values
from core.readers.cells import is_empty
from core.readers.headers import VOCABULARY, spoken

_WORDING = {name: re.compile(pattern, re.I | re.X) for name, pattern in VOCABULARY["interests"].items()}
_BREAK = re.compile(r";|\n|(?<=\w{3}[.!?]) (?=[A-Z])| / | (?=but )")


def topics(answer: str) -> list[str]:
    found = []
    for part in _BREAK.split(answer[: values.PROSE]):
        # Where semicolons part the answers, a comma is part of one.
        for item in [values.text(part)] if ";" in answer else values.items(part):
            if _WORDING["refusal"].match(item):
                break  # "not crypto, NFTs or ads"
            found.append(_topic(item))
    return list(filter(None, found))


def states_interest(sentence: str) -> bool:
    return bool(_WORDING["lead"].match(values.text(sentence)))


@lru_cache(maxsize=4096)
def _topic(item: str) -> str:
    bare = _WORDING["lead"].sub("", _WORDING["link"].sub("", item))
    bare = _WORDING["tail"].sub("", bare.rstrip(" .!?…")).strip()
    return "" if is_empty(bare) or _WORDING["vague"].fullmatch(spoken(bare)) else bare
