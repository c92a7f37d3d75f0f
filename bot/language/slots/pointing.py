"""Commands about one person, role or company: named, or given by their place in the last list."""

from typing import Literal

from bot.commands import About, Command, Identify, Introduce, Mark, Rate, Why
from bot.language.phrase import Phrase
from bot.language.slots.names import named, pointed
from bot.language.slots.numbers import first_number

_View = Literal["mutual", "papers", "words", "path", "opener"]
_VIEWS: tuple[_View, ...] = ("mutual", "papers", "words", "path", "opener")
_LONGEST_NAME = 6


def why(phrase: Phrase) -> Command | None:
    view = next((view for view in _VIEWS if phrase.has(f"<view_{view}>")), None)
    at = pointed(phrase, "why")
    if at == (None, None) and not view and not phrase.has("<about_a_suggestion>"):
        return None
    return at and Why(*at, view=view)


def about(phrase: Phrase) -> Command | None:
    at = pointed(phrase, "about", may_be_bare=phrase.has("^(?:tell me )?more$|^details$"))
    name = named(phrase, "about")
    if name and phrase.upto(name).has("what is$") and not phrase.past(name) and not name.has_term:
        return None  # "what is X" asks for a definition; of a person one asks who
    return at and About(*at)


def introduce(phrase: Phrase) -> Command | None:
    note = phrase.after("<note_cue>")
    text = phrase.source[note.words[0].start :].strip(" \"'“”") if note else None
    at = pointed(phrase.before("<note_cue>"), "introduce")
    return at and Introduce(*at, note=text)


def mark(intent: Literal["know", "follow", "block"], phrase: Phrase) -> Command | None:
    at = pointed(phrase, intent, may_be_bare=len(phrase) < 3 and intent != "know")
    remove = phrase.has(f"<un{intent}>")
    name = named(phrase, intent)
    if at and at[0] and all(word.concept in {"role", "organisation"} for word in name.words[-1:]):
        # Only a person can be marked. Not wanting to see a role again is the lowest rating.
        return Rate(*at, stars=1) if intent == "block" and not remove else None
    return at and Mark(*at, intent=intent, remove=remove)


def _stars(phrase: Phrase) -> tuple[float | None, Phrase]:
    """The stars given, and the words that gave them as a number."""
    score = phrase.find("<stars>", "(?<!# )(?<!number )(?P<x>[1-5]) (?:for|to|from me)")
    last = phrase.find("(?<!# )(?<!number )(?P<x><number>)$")
    if not score and last and pointed(phrase.upto(last), "rate", may_be_bare=False):
        score = last  # "give Noor a 4"; in "rate 4" the number is a place
    elif not score and last and phrase.has("^(?:rate|give) (?:it|that|this)"):
        score = last
    if (given := first_number(score)) is not None:
        return max(1, round(given / 2)) if score.has("(?:/|of) 10") else given, score
    in_words = (stars for stars in (2, 1, 3, 5, 4) if phrase.has(f"<stars_{stars}>"))
    return len(phrase.spans("⭐")) or next(in_words, None), score


def rate(phrase: Phrase) -> Command | None:
    stars, said = _stars(phrase)
    if stars not in range(1, 6) and not phrase.has("rate|rating|stars?"):
        return None
    at = pointed(phrase.minus(said), "rate")
    if at == (None, None) and not said and not phrase.has("<about_a_rating>"):
        return None
    return at and Rate(*at, stars=int(stars) if stars is not None and stars in range(1, 6) else None)


def identify(phrase: Phrase) -> Command | None:
    for where in (
        "<naming> (?P<x>.+)",
        "^(?P<x>.+?) <self_naming>",
        "(?:me|under|as|says) (?:, )?(?P<x>[^,]+)$",
    ):
        name = phrase.find(where).trim("<naming>|,|actually|really|the").before("<name_end>")
        if not 0 < len(name) <= _LONGEST_NAME or all(word.is_term for word in name.words):
            continue
        first = name.words[0]
        if first.concept == "person" or (
            first.is_name and (name.words[-1].concept == "person" or not name.has("^<not_a_name>"))
        ):
            return Identify(name.typed)
    return None
