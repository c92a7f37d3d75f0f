"""Commands about one person, role, paper or talk: named, or given by their place in the last list."""

import re
from dataclasses import replace
from typing import Literal

from bot.commands import About, Command, Disown, Identify, Introduce, Mark, Rate, Why
from bot.language.lexicon import frame, pattern
from bot.language.phrase import Phrase, Word
from bot.language.slots.numbers import first_number, rank

_VIEWS: tuple[Literal["mutual", "path", "papers", "words", "opener"], ...] = (
    "mutual",
    "path",
    "papers",
    "words",
    "opener",
)


_PARTICLES = {
    "van",
    "von",
    "de",
    "der",
    "den",
    "del",
    "da",
    "di",
    "du",
    "la",
    "le",
    "al",
    "el",
    "bin",
    "ten",
    "of",
}


def is_name(word: Word) -> bool:
    return word.is_novel or word.capital or word.is_term


def named(phrase: Phrase, label: str) -> Phrase:
    """The likeliest name: the run of words, foreign to the label's phrasings, with most signs of one."""

    def foreign(word: Word) -> bool:
        if word.is_term or (word.capital and not word.concept):
            return True
        if word.norm[0].isalpha() and not pattern("<glue>").fullmatch(word.norm):
            return word.norm not in frame(label)
        return False

    runs = list(phrase.runs(foreign))
    if not runs:
        return phrase[:0]
    best = max(runs, key=lambda run: (any(map(is_name, run.words)), any(w.capital for w in run.words)))
    if any(map(is_name, best.words)) and (marked := [w for w in best.words if w.capital]):
        last = max(marked[-1].end, *(word.end for word in best.words if is_name(word)))
        best = Phrase(best.source, tuple(word for word in best.words if word.end <= last))
    return best.trim(tail="<afterthought>")


def _is_someone(name: Phrase, before: Phrase) -> bool:
    """Whether it can name a person, a role or a company, which are what Kith lists."""
    kinds = {word.concept for word in name.words}
    if kinds & {"role", "organisation"} or name.has("<job_title>$"):
        return True
    if before.has("(?:my|our|your|an?)$") or all(
        w.concept in {"skill", "field"} and not w.capital for w in name.words
    ):
        return False
    if before.has("the$") or not all(is_name(w) or w.norm in _PARTICLES for w in name.words):
        return (
            "person" in kinds
            or all(word.capital for word in name.words[-2:])
            and len(name) > 1
            and not before.has("the$")
        )
    return True


def _pointed(phrase: Phrase, label: str, *, bare: bool = True) -> tuple[str | None, int | None] | None:
    """A target and a rank; None when the words point at an everyday thing, which Kith knows nothing of."""
    name = named(phrase, label)
    if place := rank(phrase):
        return None, place
    if name and _is_someone(name, phrase.upto(name)):
        return name.typed, None
    if name and phrase[len(phrase.upto(name)) + len(name) :].has("^(?:<roles>|<job>)"):
        return name.typed, None
    if phrase.has("<someone>") or (
        bare
        and not any(map(is_name, name.words))
        and not phrase.has("(?:the|an?|my) " + re.escape(name.line or "-"))
    ):
        return None, None
    return None


def why(phrase: Phrase) -> Command | None:
    view = next((view for view in _VIEWS if phrase.has(f"<view_{view}>")), None)
    pointed = _pointed(phrase, "why")
    return pointed and Why(*pointed, view=view)


def about(phrase: Phrase) -> Command | None:
    pointed = _pointed(phrase, "about", bare=phrase.has("^(?:tell me )?more|^details$"))
    return pointed and About(*pointed)


def introduce(phrase: Phrase) -> Command | None:
    note = phrase.after("<note_cue>")
    text = phrase.source[note.words[0].start :].strip(" \"'“”") if note else None
    pointed = _pointed(phrase.before("<note_cue>"), "introduce")
    return pointed and Introduce(*pointed, note=text)


def mark(intent: Literal["know", "follow", "block"], phrase: Phrase) -> Command | None:
    pointed = _pointed(phrase, intent, bare=len(phrase) < 3)
    if (
        pointed
        and intent == "block"
        and named(phrase, intent).words[-1:]
        and named(phrase, intent).words[-1].concept in {"role", "organisation"}
    ):
        return None if phrase.has("<unblock>") else Rate(*pointed, stars=1)  # only a person can be blocked
    return pointed and Mark(*pointed, intent=intent, remove=phrase.has(f"<un{intent}>"))


def _titled(phrase: Phrase, title: Phrase) -> tuple[str | None, int | None]:
    title = title.trim("<article>|,|my", ",")
    subject = title.find(
        "^(?:<talk>|paper|article|one) (?:on|about|called|titled|by) (?P<x>.+)",
        "^(?P<x>.+) (?:talk|session|paper|presentation)$",
    )
    if subject and not subject.has("^(?:<talk>|<place>|this|that|opening|closing|morning|afternoon)$"):
        title = subject.trim("<article>")
    if title.has("^<place>$|^<number>$") or not title:
        return None, rank(phrase)
    return None if title.has("^<something>$") else title.typed, None


def bookmark(phrase: Phrase) -> Command | None:
    title = phrase.find(
        "<bookmark_verb> (?P<x>.+?)(?: <bookmark_tail>.*)?$", "^(?P<x>.+?) (?:,|looks|sounds|is) .*"
    )
    if not title and not phrase.has("bookmark|unbookmark"):
        return None
    title = title.trim("(?:the |my |a )?bookmark(?: (?:for|on|from|of))?", "bookmark")
    return Mark(*_titled(phrase, title), intent="bookmark", remove=phrase.has("<unbookmark>"))


def disown(phrase: Phrase) -> Command | None:
    title = phrase.find(
        "^(?P<x>.+?) (?:is|was) (?:not|someone|somebody|by)", "(?:write|wrote|author|disown) (?P<x>.+)"
    )
    return Disown(
        *_titled(phrase, title.trim("(?:the )?(?:paper|article)(?: on| about| called)?(?= )", "paper"))
    )


def rate(phrase: Phrase) -> Command | None:
    score = phrase.find("<stars>", "(?:rate|give|score|gets|is) .*(?<!# )(?<!number )(?P<x><number>)$")
    given = first_number(score)
    if len(score) == 1 and given is not None and not phrase.has("<stars>|<number> .*<number>|<someone>"):
        given = given if rank(phrase.upto(score)) or named(phrase, "rate") else None
    if given is None:
        score = phrase[:0]
        given = len(phrase.spans("⭐")) or next(
            (n for n in (1, 2, 3, 5, 4) if phrase.has(f"<stars_{n}>")), None
        )
    elif score.has("10") and given <= 10 and len(score) > 1:
        given = max(1, round(given / 2))
    rest = replace(phrase, words=tuple(word for word in phrase.words if word not in score.words))
    pointed = _pointed(rest, "rate")
    return pointed and Rate(*pointed, stars=int(given) if given in {1, 2, 3, 4, 5} else None)


def identify(phrase: Phrase) -> Command | None:
    said = phrase.find(
        "<naming> (?P<x>.+)", "^(?P<x>.+?) (?:, )?(?:here|speaking|is my name|(?:that )?is me)"
    )
    name = said.trim("<naming>|,|actually|really|the").before("<name_end>")
    if not name or len(name) > 6 or not any(word.is_novel or word.capital for word in name.words):
        return None
    if all(word.is_term for word in name.words) or name.has(r"^an?|^\S{4,}(?:ing|ed|ous|ful)$"):
        return None
    return Identify(name.typed)
