"""The standard form of a typed word: contractions, chat spellings, numbers and typos."""

import re
from collections import Counter
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.language.lexicon import command_words, given_names, is_common, lists, phrasings, table
from core.text import plain

_BREAK = re.compile(r"[,;.!?()\[\]…—–\n\r-]+")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_DOUBLED = re.compile(r"([a-z])\1+")


@cache
def _rewrites() -> dict[str, str]:
    return {typed: standard for standard, forms in lists("spellings").items() for typed in forms}


@cache
def _term_words() -> frozenset[str]:
    return frozenset(re.findall(r"\w+", plain(" ".join(table("terms").values()))))


@cache
def _candidates() -> list[str]:
    """Commonest first, which settles a tie."""
    counts = Counter(re.findall("[a-z]+", " ".join(" ".join(lines) for lines in phrasings().values())))
    long_terms = {word for word in _term_words() if len(word) > 4}
    spelled_out = {word for word in _rewrites() if len(word) > 4 and word.isalpha()}
    return sorted(command_words() | long_terms | spelled_out, key=lambda word: (-counts[word], word))


def _is_slip(typed: str, word: str, edits: float) -> bool:
    """Short words are one letter from many names (Noor, nor), so only the likeliest slips count there."""
    if sorted(typed) == sorted(word) or _DOUBLED.sub(r"\1", typed) == word:
        return edits == 1
    if typed[0] != word[0]:
        return False
    if edits > 1:
        return len(typed) >= 8
    return len(typed) >= 6 or (len(word) > len(typed) >= 4 and typed[-1] == word[-1])


def _corrected(word: str, *, boldly: bool) -> str:
    if (
        len(word) < 3
        or not word.isalpha()
        or word in _term_words()
        or word in given_names()
        or is_common(word)
    ):
        return word
    if is_common(single := _DOUBLED.sub(r"\1", word)) and len(single) > 3:
        return single
    near = process.extract(word, _candidates(), scorer=OSA.distance, score_cutoff=2, limit=8)
    return next(
        (known for known, edits, _ in near if (boldly and edits == 1) or _is_slip(word, known, edits)), word
    )


def standard(typed: str, *, is_name: bool, boldly: bool) -> list[str]:
    """No word for decoration, "," for any pause, and two words for "don't"."""
    word = plain(typed)
    if _BREAK.fullmatch(word):
        return [","]
    if word[:1] == "." and word[1:].isdecimal():
        return [f"0{word}"]
    if _STRETCHED.search(word):
        twice = _STRETCHED.sub(r"\1\1", word)
        word = twice if is_common(twice) else _STRETCHED.sub(r"\1", word)
    bare = word.replace("'", "").replace("-", "")
    if rewritten := _rewrites().get(word) or (None if is_name else _rewrites().get(bare)):
        return rewritten.split()
    if not any(map(str.isalnum, word)):
        return [word] if word in {"#", "/", "+"} else []
    if word.endswith("'s"):
        return [bare if bare in _term_words() else word[:-2]]
    if "-" in word:
        parts = [_rewrites().get(part, part) for part in word.split("-") if part]
        if bare in command_words():
            return [bare]
        return " ".join(parts).split() if all(is_common(p) or p.isdecimal() for p in parts) else [word]
    return [word] if is_name else _rewrites().get(fixed := _corrected(word, boldly=boldly), fixed).split()
