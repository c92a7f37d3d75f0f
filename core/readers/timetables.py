"""A programme kept as a spreadsheet: a row for each talk, with its speakers and a time or a room."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zlib import crc32

from core.errors import KithError
from core.readers import limits, names, programmes, values
from core.readers.batch import Batch, local_id
from core.readers.cells import CELLS, is_empty
from core.readers.headers import spoken
from core.readers.sheets import Row, Table
from core.records import Person, Slot, Talk

MAX_DATES = 1_000  # each costs milliseconds to read
_CLOCK = re.compile(
    r"(?i)(?<![\d./:])(\d{1,2})(?:[:.h](\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b))(?![./]?\d|\.)(?: ?([ap])\.?m\b)?"
)
_IN_FIGURES = re.compile(r"(?<![\d-])(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d\d)\b")
_SPEAKER = re.compile(r"(?:\([^()]{0,200}\)|(?! and | with )[^,;&+/|\n])+")
_LONG_PAST = timedelta(days=90)  # such a day, written without a year, is next year's
_EARLIEST_HOUR = 7  # "2:30" is in the afternoon


def read(table: Table) -> Batch:
    appearances: list[programmes.Appearance] = []
    left_out: Counter[str] = Counter()
    days = _dates(_day_text(row) for row in table.rows)
    day, clock, undated = None, None, []
    for row in table.rows:
        # A merged cell, or a heading over a day's talks, holds for the rows below it.
        if days[written := _day_text(row)] or _starts_another_day(row, day):
            day, clock = days[written], clock if days[written] == day else None
        if _is_heading(row):
            continue
        if row.get("start"):
            clock = _clock(row.get("start"))
        speakers, title = _speakers(row), row.get("title")
        if reason := _why_no_talk(row, bool(speakers)):
            left_out[reason] += 1
            continue
        start = datetime.combine(day, clock) if day and clock else None
        if (stated := values.moment(row.get("start"))) and stated.tzinfo:
            start = stated
        undated += [row.line] * (start is None and bool(title))
        talk = Talk(
            id=row.get("id") or f"talk-{crc32(title.encode()):x}",
            title=title,
            abstract=values.without_markup(row.get("abstract", values.PROSE), values.PROSE),
            track=row.get("track"),
            slots=(Slot(start, row.get("room")),),
        )
        appearances.append((talk, speakers))
    batch = programmes.assemble(f"programme-{table.container}", appearances)
    untimed = (
        f"Talks stored without a time ({len(undated):,}), the first on line {min(undated, default=0)}. "
        "Give each a date, such as 4 May 2027, and a time, such as 14:30."
    )
    return replace(
        batch,
        left_out=(*batch.left_out, *left_out.items()),
        problems=(*table.notes, *[untimed] * bool(undated)),
        columns=table.columns(),
    )


def _why_no_talk(row: Row, has_speakers: bool) -> str:
    """A call for papers exports its refused and undecided proposals too, and those are confidential."""
    state = spoken(row.get("state"))
    if state and not re.search(CELLS["scheduled"], state):
        return "not accepted or not confirmed"
    if not any(row.get(field) for field in ("day", "start", "room")):
        return "without a time or a room"
    return "breaks" if not has_speakers and re.search(CELLS["break"], spoken(row.get("title"))) else ""


def _is_heading(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row.cells) == 1


def _starts_another_day(row: Row, day: date | None) -> bool:
    """ "Day 2" and a new sheet give no date, but end the one before."""
    if not _is_heading(row):
        return bool(row.get("day"))
    named = re.search(r"\bday \d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", spoken("".join(row.cells)))
    return not row.line or bool(named and day and named[0] != f"{day:%A}".lower())


def _day_text(row: Row) -> str:
    text = values.text("".join(row.cells)) if _is_heading(row) else row.get("day") or row.get("start")
    if moment := values.moment(text):
        return moment.date().isoformat()
    return re.sub(r"(?i)\bday \d+\b", "", _CLOCK.sub("", text)).strip(" ,:–—-()")[:60]


def _dates(texts: Iterable[str]) -> dict[str, date | None]:
    distinct = set(texts)
    limits.check(len(distinct), MAX_DATES, "different dates and headings")
    figures = {text: found for text in distinct if (found := _IN_FIGURES.search(text))}
    day_first = any(found[2] == "." or int(found[1]) > 12 for found in figures.values())
    unclear = [found[0] for found in figures.values() if int(found[1]) != int(found[3])]
    if unclear and not day_first and all(int(found[3]) <= 12 for found in figures.values()):
        raise KithError(
            f"The date {min(unclear)} could be day first or month first. "
            "Name the month, as in 4 May 2027, or save the sheet as XLSX."
        )
    return {text: _date(figures[text][0] if text in figures else text, day_first) for text in distinct}


def _date(text: str, day_first: bool) -> date | None:
    if moment := values.moment(text):
        return moment.date()
    if not (_IN_FIGURES.search(text) or (re.search(r"\d", text) and re.search(r"[^\W\d]{3}", text))):
        return None
    import dateparser

    settings = {
        "DATE_ORDER": "DMY" if day_first else "MDY",
        "REQUIRE_PARTS": ["day", "month"],
        "PARSERS": ["absolute-time"],
    }
    found: datetime | None = dateparser.parse(text, languages=["en", "de", "fr", "es"], settings=settings)
    has_year = re.search(r"\d{4}", text) or _IN_FIGURES.search(text)
    if found and not has_year and date.today() - found.date() > _LONG_PAST:  # noqa: DTZ011
        found = dateparser.parse(f"{found:%d %B} {found.year + 1}", languages=["en"])
    return found.date() if found else None


def _clock(text: str) -> time | None:
    """The start of "9:00–9:45" or "2–3pm"."""
    if moment := values.moment(text):
        return moment.time() if ":" in text else None
    found = _CLOCK.search(re.sub(r"^(\d{1,2})(?= ?(?:[–—-]|to) ?\d[\d:.]* ?(?:[ap]m)?$|$)", r"\1:00", text))
    if not found:
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
    end = re.search(r"(?i)(?:[–—-]|to) ?(\d{1,2})(?:[:.]\d\d)? ?p\.?m", text)
    if half:
        hour = hour % 12 + 12 * (half == "p")
    elif (end and hour <= int(end[1]) % 12) or (hour < _EARLIEST_HOUR and not found[1].startswith("0")):
        hour += 12
    return time(hour, minute) if hour < 24 and minute < 60 else None


def _speakers(row: Row) -> list[Person]:
    """ "Ada Quill (Acme), Bo Lind & Cy Roe" holds three; "Quill, Ada" and "Ada Quill, CTO, Acme" hold one."""
    cell = "".join(cell for _, cell in row.all("speakers"))[: values.PROSE]
    if re.fullmatch(r"\s*[^\s,]+, ?[^\s,]+\s*", cell):
        cell = names.given_first(cell)
    people = []
    for found in _SPEAKER.finditer(cell):
        piece = re.sub(r"^(?:and|with) ", "", values.text(found[0]))
        name = names.tidy(re.split(r" [–—@-] | at ", piece)[0])
        nobody = re.search(CELLS["placeholder"], spoken(name)) or re.search(CELLS["no_speaker"], spoken(name))
        describes = cell[: found.start()].endswith(",") and not names.is_full(name)
        if not (is_empty(name) or nobody or describes):
            people.append(Person(local_id(names.spelling(name)), name))
    if len(people) != 1:
        return people
    email, bio = values.email(row.get("email")), row.get("bio", values.PROSE)
    return [replace(people[0], affiliation=row.get("affiliation"), email=email, bio=bio)]
