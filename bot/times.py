"""Reads "Monday", "tomorrow at 9" or "for two days" as a moment at the venue, and writes one back."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.errors import KithError

_DAY_PARTS = {
    "morning": 9,
    "noon": 12,
    "midday": 12,
    "lunch": 12,
    "afternoon": 14,
    "evening": 18,
    "tonight": 20,
}
_CLOCK = re.compile(
    r"\b(?:at )?(?P<hour>\d{1,2})(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?"
    r"|\b(?:at )?(?P<hour24>\d{1,2}):(?P<minute24>\d\d)\b"
    r"|\bat (?P<bare>\d{1,2})(?:\.(?P<bare_minute>\d\d))?\b(?: o'?clock)?"
)
_DAY_PART = re.compile(rf"\b(?:in the |at |this |after )?({'|'.join(_DAY_PARTS)})(?:time)?\b")
_DURATION = re.compile(r"^(?:for |in )?(?:the next )?(\w+ (?:minute|min|hour|day|week|month|year)s?)$")
_FILLER = re.compile(r"^(?:until|till?) |\b(?:on|the|this|coming)\b|\bnext(?= \w+day\b)")
_AMBIGUOUS_DATE = re.compile(r"(?<![\d/.-])(0?[1-9]|1[0-2])[/.-](?!\1\b)(0?[1-9]|1[0-2])\b")


def moment(text: str, now: datetime, timezone: str, usual_hour: int = 9) -> datetime:
    """A future moment. A day with no time of day means `usual_hour`."""
    local = now.astimezone(ZoneInfo(timezone))
    typed = " ".join(text.lower().split())
    if typed in ("now", "right now", "immediately", "asap", "right away"):
        return local
    if length := _DURATION.match(typed):
        return _future(text, _day(f"in {length[1]}", local), local)
    clock, rest = _clock(typed)
    rest = " ".join(_FILLER.sub(" ", rest).split()).strip(" ,")
    if _AMBIGUOUS_DATE.search(rest):
        raise KithError(f'"{text}" could be day first or month first. Name the month, as in "3 May".')
    day = _day(rest, local) if rest else local if clock else None
    when = day and datetime.combine(day.date(), clock or time(usual_hour), local.tzinfo)
    if when and not rest and when <= local and "tonight" not in typed and "this" not in typed:
        when += timedelta(days=1)
    return _future(text, when, local)


def spoken(when: datetime, timezone: str) -> str:
    local = when.astimezone(ZoneInfo(timezone))
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} ({timezone})"


def _future(text: str, when: datetime | None, local: datetime) -> datetime:
    if when is None:
        raise KithError(f'I can\'t read "{text}" as a time. Try "Monday", "tomorrow at 9" or "3 May 14:00".')
    if when <= local:
        raise KithError(f'"{text}" has passed: it is now {spoken(local, str(local.tzinfo))}.')
    return when


def _clock(typed: str) -> tuple[time | None, str]:
    """The time of day, and the words that are left. dateparser alone reads "at 9" as September."""
    part, found = _DAY_PART.search(typed), _CLOCK.search(typed)
    rest = _DAY_PART.sub(" ", _CLOCK.sub(" ", typed))
    if found is None:
        return time(_DAY_PARTS[part[1]]) if part else None, rest
    hour = int(found["hour"] or found["hour24"] or found["bare"])
    minute = int(found["minute"] or found["minute24"] or found["bare_minute"] or 0)
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    elif hour < 12 and (_DAY_PARTS[part[1]] > 12 if part else 0 < hour < 7 and found["bare"]):
        hour += 12  # at a conference, "at 3" is in the afternoon
    if hour > 23 or minute > 59:
        raise KithError(f'"{found[0]}" is not a time of day.')
    return time(hour, minute), rest


def _day(words: str, local: datetime) -> datetime | None:
    import dateparser  # 0.3 s to import, and few messages need it

    settings = {"PREFER_DATES_FROM": "future", "RELATIVE_BASE": local.replace(tzinfo=None)}
    found: datetime | None = dateparser.parse(words[:60], languages=["en"], settings=settings)
    return found and found.replace(tzinfo=local.tzinfo)
