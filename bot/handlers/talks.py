"""The programme."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice
from zoneinfo import ZoneInfo

from bot.commands import Mark, Meet, Plain, Talks
from bot.handlers.about import speakers_of
from bot.messages import Card, Reply
from bot.reasons import start_at_venue, when_and_where
from bot.replies import item, note, say
from bot.turn import PAGE, Turn
from bot.wording import clipped, listed
from core.query import Filters, Subject
from core.rank.talks import rank_talks
from core.rank.topics import Topic
from core.records import Kind, Slot

NOW = timedelta(hours=1)  # "now" means about to start, or started half as long ago
_DAY = re.compile(r"\b(?:now|today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b")


def talks(turn: Turn, command: Talks, earlier: tuple[Subject, ...] = ()) -> Reply:
    people = turn.button("People instead", Meet(topic=command.topic))
    if not turn.index.talks:
        return say("No programme has been imported here yet.", buttons=[people])
    if not earlier and (day := _DAY.search(turn.said.lower())):
        command = replace(command, day=day[0])
    ranked = rank_talks(turn.index, turn.query(filters=Filters(command.topic or "")))
    is_on = cache(partial(_is_on, turn, command.day))  # a programme has many talks and few starting times
    fitting = (
        s
        for s in ranked
        if s.subject not in earlier
        and (command.day is None or any(is_on(slot.start) for slot in turn.index.talks[s.subject.key].slots))
    )
    unseen = list(islice(fitting, PAGE + 1))
    found, on = unseen[:PAGE], f" on {clipped(command.topic, 60)}" if command.topic else ""
    on += f" ({command.day})" * bool(command.day)
    if not found:
        text = f"That is every talk{on}." if earlier else f"I found no talk{on}."
        days = _days(turn) if command.day and not earlier else ""
        return say(text, days, buttons=[turn.button("All talks", Talks()), people])
    turn.show("talks", (*earlier, *(suggestion.subject for suggestion in found)), command)
    stated = [entity.text for entity in turn.query().imagined if entity.kind is Kind.INTEREST]
    interests = {text: Topic(turn.index, text).works for text in stated[:8]}
    unrelated = next((n for n, each in enumerate(found, len(earlier) + 1) if not each.score), None)
    rest = f"From {unrelated} on, nothing ties them to you." if found[0].score and unrelated else ""
    cards, buttons = [], []
    for place, suggestion in enumerate(found, len(earlier) + 1):
        key = suggestion.subject.key
        saved = key in turn.own.bookmarks
        where = when_and_where(turn.index.talks[key], turn.here.timezone)
        fits = [text for text, works in interests.items() if works[turn.index.corpus.talk_rows[key]]]
        detail = " — ".join(filter(None, [where, f"mentions {clipped(listed(fits[:2]), 80)}" * bool(fits)]))
        cards.append(Card(clipped(suggestion.name, 110), place, speakers_of(turn, key), "★" * saved, detail))
        if not saved:
            buttons.append(
                turn.button(f"Bookmark {place}", Mark(subject=suggestion.subject, intent="bookmark"))
            )
    return say(
        f"Talks{on or ' closest to your work and interests' * bool(found[0].score)}:",
        *cards,
        note(rest),
        buttons=buttons + [turn.button("More", Plain("more"))] * (len(unseen) > PAGE),
        items=[item(suggestion, turn.index.talks[suggestion.subject.key].id) for suggestion in found],
    )


def _days(turn: Turn) -> str:
    slots = (slot for talk in turn.index.talks.values() for slot in talk.slots)
    days = sorted({start.date() for slot in slots if (start := start_at_venue(slot, turn.here.timezone))})
    named = listed([f"{day:%a} {day.day} {day:%b}" for day in days], 5)
    return f"The programme runs on {named}." if days else "The programme that I have gives no times."


def _is_on(turn: Turn, day: str | None, when: datetime | None) -> bool:
    start = start_at_venue(Slot(when), turn.here.timezone)
    if start is None:
        return False
    now = turn.now.astimezone(start.tzinfo or ZoneInfo(turn.here.timezone))
    ahead = start.replace(tzinfo=now.tzinfo) - now
    days = {f"{start:%A}".lower(), {0: "today", 1: "tomorrow"}.get((start.date() - now.date()).days)}
    return day in days or (day == "now" and -NOW / 2 <= ahead <= NOW)
