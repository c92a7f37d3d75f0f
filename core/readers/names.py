"""People's names as files spell them: with titles, letters, pronouns and initials."""

import re
from functools import lru_cache

from core.text import name_words

_TITLES = frozenset(["dr", "prof", "professor", "mr", "mrs", "ms", "mx", "miss", "herr", "frau", "ing"])
_LETTERS = r"ph\.? ?d|m\.?sc|b\.?sc|mba|m\.d|(?<=, )md|cpa|cfa|pmp|esq|cissp|(?<=, )rn"
_ASIDES = re.compile(
    rf"\([^()]*\)|\[[^\[\]]*\]|\b(?:she|he|they) ?/ ?(?:her|him|them|they)s?\b|\b(?:{_LETTERS})\b\.?",
    re.IGNORECASE,
)
_PICTOGRAPHS = re.compile("[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]\u200d?")
_COURTESY = re.compile(r"^(?:Mr|Mrs|Ms|Mx|Miss|Herr|Frau)\.? (?=\S+ \S)")
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii"])


def tidy(name: str) -> str:
    """ "Mrs Ada Quillon, PhD (she/her) 🚀" gives "Ada Quillon"."""
    bare = " ".join(_PICTOGRAPHS.sub("", _ASIDES.sub("", name)).split()).strip(" ,|-")
    return _COURTESY.sub("", bare) or name


def given_first(name: str) -> str:
    """ "Quillon, Ada" gives "Ada Quillon"."""
    family, comma, given = name.partition(",")
    if not comma or "," in given or _SUFFIXES.issuperset(name_words(given)):
        return name
    return f"{given.strip()} {family.strip()}"


@lru_cache(maxsize=65_536)
def words(name: str) -> tuple[str, ...]:
    """The words that identify someone, given name first."""
    found = name_words(given_first(tidy(name)))
    while len(found) > 2 and found[0] in _TITLES:
        del found[0]
    return tuple(sorted(found, key=_SUFFIXES.__contains__)) or (name,)


def spelling(name: str) -> str:
    return " ".join(words(name))


def key(name: str) -> str:
    """Equal for "Wang Wei" and "Wei Wang"."""
    return " ".join(sorted(words(name)))


def surname(name: str) -> str:
    return next((word for word in reversed(words(name)) if word not in _SUFFIXES), "")


def is_full(name: str) -> bool:
    """A handle, a lone given name or "J. Smith" is shared by too many to identify anyone."""
    found = words(name)
    unspaced_script = len(found[0]) > 1 and found[0][0] >= "\u2e80"
    return unspaced_script or sum(len(word) > 1 or not word.isascii() for word in found) > 1


def could_be_same(first: str, second: str) -> bool:
    """ "Jan Peters" could be "Jan R. Peters" or "J. Peters", but not "Jo Peters"."""
    short, long = sorted((words(first), words(second)), key=len)
    if sorted(short) == sorted(long):
        return True
    if len(short) < 2 or surname(first) != surname(second):
        return False
    return all(a.startswith(b) or b.startswith(a) for a, b in zip(short[:-1], long, strict=False))
