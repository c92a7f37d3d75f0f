"""Small helpers for text: comparing it whatever its case and accents, and counting in words."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_APOSTROPHES = re.compile("['’ʼ`]")
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u2027·«»]+")


def plain(text: str) -> str:
    """Lower case without accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_UNDECOMPOSED)


def name_words(name: str) -> list[str]:
    """The words of a name, for matching: "Seán O'Brien-Li" gives sean, obrien, li."""
    return _SEPARATORS.sub(" ", _APOSTROPHES.sub("", plain(name))).split()


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
