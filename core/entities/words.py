"""The words of a title, skill or name, in the form in which they are compared."""

import re
from functools import lru_cache

from core.entities import vocabulary
from core.text import plain

FILLER = frozenset({"a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to", "with"})
_WORD = re.compile(r"\w+(?:\+\+|#|\+(?!\w))?")
_DOT_NET = re.compile(r"\.net\b")
# Dots after initials and in "Ph.D.", and apostrophes, join what stands around them.
_JOINERS = re.compile(r"(?<=\b[a-z])\.|(?<=\bph)\.|['’ʼ]")
_SPACED = re.compile(r"(?<=\b[a-z]\.) (?=[a-z]\.)|(?<=\bc) (?=\+\+|#(?!\w))")  # "J. P. Morgan", "C ++"
_LONG_FORMS = {short: long.split() for long, *shorts in vocabulary.lines("abbreviations") for short in shorts}
_NOT_PLURALS = ("ss", "us", "is", "ics", "ops", "js")


def tokens(text: str) -> list[str]:
    """Lower-case words without accents. C, C++ and C# stay apart, and "Ph.D." is one word."""
    return _WORD.findall(_JOINERS.sub("", _DOT_NET.sub(" dotnet", _SPACED.sub("", plain(text)))))


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(_NOT_PLURALS):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def stem(word: str) -> str:
    """By its start, so that "accountant" meets "accounting". The mark keeps it apart from a whole word."""
    return f"~{word[:5]}"


@lru_cache(maxsize=100_000)
def words(text: str) -> tuple[str, ...]:
    """Tokens with short forms written out, in the singular, and without filler."""
    found, long = tokens(text), list[str]()
    place = 0
    while place < len(found):
        pair = _LONG_FORMS.get(" ".join(found[place : place + 2]))
        long += pair or _LONG_FORMS.get(found[place], [found[place]])
        place += 2 if pair else 1
    return tuple(singular(word) for word in long if word not in FILLER) or tuple(long)
