"""Words and two-word phrases. C++, C# and R survive, plurals do not, and no phrase spans a stop word."""

import re
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

from core.text import plain

_STOP_WORDS = frozenset((files("core.words") / "stop_words.txt").read_text("utf-8").split())
_TOKEN = re.compile(r"\w[\w+#]*|[.,;:!?()\n]")
_PLURAL = re.compile(r"(?<=\w\w[^siu])s$|(?<=ss)es$")
_NOT_PLURAL = frozenset({"bias", "news", "series", "alias", "atlas", "canvas", "bayes"})


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(plain(text))


@lru_cache(maxsize=50_000)
def stem(token: str) -> str:
    """The form under which a token is counted; empty for one that only ends a phrase."""
    if token in _STOP_WORDS or not token[0].isalnum() or token.isdigit():
        return ""
    if token[-1] != "s" or token in _NOT_PLURAL:
        return token
    if token.removesuffix("es") in _NOT_PLURAL:
        return token.removesuffix("es")
    return token[:-3] + "y" if token.endswith("ies") and len(token) > 4 else _PLURAL.sub("", token)


def terms(text: str) -> list[str]:
    stems = [stem(token) for token in tokens(text)]
    return [word for word in stems if word] + [f"{a} {b}" for a, b in pairwise(stems) if a and b]
