"""Requests for a list: people, jobs, talks, and what a goal needs."""

from bot.commands import Command, Jobs, Meet, PathTo, Talks
from bot.language.phrase import Phrase
from bot.language.slots.numbers import count
from bot.language.slots.pointing import is_name, named


def _following(phrase: Phrase, cue: str, end: str) -> Phrase:
    """The words after the first cue that is followed by something of substance."""
    for _, start in phrase.spans(cue):
        found = phrase[start:].trim("<article>|<topic_lead>").split(end)[:1]
        if found and not phrase[start:].has(f"^(?:<article> )?(?:{end})"):
            words = found[0].trim(tail="<afterthought>|<topic_tail>")
            if words and not words.has("^<no_topic>$"):
                return words
    return phrase[:0]


def _topic(phrase: Phrase, label: str) -> str | None:
    found = _following(phrase, "<topic_cue>", "<topic_end>")
    if not found:
        found = named(phrase, label)
        described = found and phrase[len(phrase.upto(found)) + len(found) :].has("^(?:<people>|<talk>)")
        named_here = any(word.is_term for word in found.words) or (
            len(phrase) - len(found) < 3 and any(map(is_name, found.words))
        )
        if not (described or named_here) or found.has("^<no_topic>$|^<quality>$"):
            return None
    return found.typed


def meet(phrase: Phrase) -> Command | None:
    unknown = phrase.has("<unknown>")
    place = _following(phrase, "<affiliation_cue>", "<affiliation_end>")
    if not any(map(is_name, place.words)) or place.words[0].concept in {"field", "skill"}:
        place = next(phrase.runs(lambda word: word.concept == "organisation"), phrase[:0])
    rest = Phrase(phrase.source, tuple(word for word in phrase.words if word not in place.words))
    return Meet(_topic(rest, "meet"), place.typed or None, count(rest), unknown)


def jobs(phrase: Phrase) -> Command | None:
    asked = phrase.without("(?:not|instead of|rather than) (?:<companies>|<roles>)")
    companies, roles = asked.has("<companies>|<where_to_work>"), asked.has("<roles>")
    return Jobs(None if companies == roles else "companies" if companies else "roles", count(phrase))


def talks(phrase: Phrase) -> Command | None:
    return Talks(_topic(phrase, "talks"))


def path_to(phrase: Phrase) -> Command | None:
    goal = phrase[:0]
    for cue in ("<goal_cue>", "<weak_goal_cue>"):
        goal = goal or _following(phrase, cue, "<goal_end>").trim("<goal_lead>", "<roles>|<job>")
    goal = goal or named(phrase, "path_to")
    is_work = (
        any(word.is_term for word in goal.words) or goal.has("<job_title>") or phrase.has("<career_talk>")
    )
    return PathTo(goal.typed) if goal and is_work else None
