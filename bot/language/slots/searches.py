"""Requests for a list: people, jobs, talks, and what a goal needs."""

from bot.commands import About, Command, Jobs, Meet, PathTo, Talks
from bot.language.phrase import Phrase
from bot.language.slots.names import named
from bot.language.slots.numbers import count, rank


def _following(phrase: Phrase, slot: str, cue: str = "cue") -> Phrase:
    """The first words of substance between one of the slot's cues and its end."""
    for _, start in phrase.spans(f"<{slot}_{cue}>"):
        rest = phrase[start:].trim("<article>|<topic_lead>")
        pieces = rest.split(f"<{slot}_end>")
        if pieces and not rest.upto(pieces[0]):
            words = pieces[0].trim(tail=f"<afterthought>|<{slot}_tail>|<glue>")
            if words and not words.has("^<no_topic>$|^<topic_holder> <topic_cue>"):
                return words
    return phrase[:0]


def _topic(phrase: Phrase, label: str) -> str | None:
    if label == "meet" and (hiring := phrase.find("(?:is|are|anyone)(?: here)? (?P<x>hiring|recruiting)$")):
        return hiring.typed
    if cued := _following(phrase, "topic"):
        return cued.typed
    found = named(phrase, label)
    if not found or found.has("^<no_topic>$|^<quality>$") or phrase.past(found).has("^me"):
        return None  # the last is a remark: "professors scare me"
    is_clear = found.has_term or (found.has_name and len(phrase) - len(found) < 3)
    return found.typed if is_clear or phrase.past(found).has("^(?:<people>|<talk>)") else None


def meet(phrase: Phrase) -> Command | None:
    place = _following(phrase, "affiliation")
    if not place.has_name or place.words[0].concept in {"field", "skill"}:
        place = next(phrase.runs(lambda word: word.concept == "organisation"), phrase[:0])
    rest = phrase.minus(place)
    return Meet(_topic(rest, "meet"), place.typed or None, count(rest), phrase.has("<unknown>"))


def jobs(phrase: Phrase) -> Command | None:
    if like := phrase.find("(?:like|similar to) (?P<x>(?:# |number )?<number>|the <ordinal> one)$"):
        return About(rank=rank(like))  # a role's description names its relatives
    asked = phrase.without("(?:not|instead of|rather than) (?:<companies>|<roles>)")
    companies, roles = asked.has("<companies>|<where_to_work>"), asked.has("<roles>")
    return Jobs(None if companies == roles else "companies" if companies else "roles", count(phrase))


def talks(phrase: Phrase) -> Command | None:
    return Talks(_topic(phrase.without("<weekday>|today|tomorrow|tonight|now"), "talks"))


def path_to(phrase: Phrase) -> Command | None:
    if listed := phrase.find(
        "(?:need for|take to get|reach|get to|into|become) (?:the )?(?P<x><listed_goal>)$"
    ):
        return PathTo(listed.typed)
    goal = _following(phrase, "goal") or _following(phrase, "goal", "hint") or named(phrase, "path_to")
    goal = goal.trim("<goal_lead>|at|as|in")
    is_employer = all(word.is_name for word in goal.words) and phrase.has("into|join|hired|want|expect")
    is_work = goal.has_term or is_employer or goal.has("<job_title>") or phrase.has("<career_talk>")
    return PathTo(goal.typed) if is_work and 0 < len(goal) < len(phrase) else None
