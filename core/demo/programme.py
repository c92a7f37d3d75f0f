"""The invented conference: two days of talks, who bookmarked which, and who has connected with whom."""

from collections import defaultdict
from datetime import date, datetime, time
from itertools import chain, count, product
from random import Random

from core.demo.papers import Press
from core.demo.people import Cast, Member
from core.demo.vocabulary import YEAR, capital, data
from core.records import Slot, Talk

Pairs = tuple[tuple[str, str], ...]

_DAYS = (date(YEAR, 6, 15), date(YEAR, 6, 16))
_KEYNOTE_TIME = time(9)
_TIMES = tuple(
    map(time.fromisoformat, ("10:30", "11:00", "11:30", "13:30", "14:00", "14:30", "16:00", "16:30", "17:00"))
)
_SPEAKERS_A_GROUP = 2
_PRACTITIONERS_A_SPEAKER = 12


def schedule(cast: Cast, press: Press, random: Random) -> tuple[Talk, ...]:
    """The keynote, then talks on one topic after another in each room. Nobody speaks twice."""
    star = cast.groups[1][0]
    speakers = [(member, "practice_titles") for member in cast.practitioners[::_PRACTITIONERS_A_SPEAKER]]
    for group in cast.groups:
        present = [member for member in group if member.person.attending and member is not star]
        speakers += [
            (member, "titles") for member in random.sample(present, min(len(present), _SPEAKERS_A_GROUP))
        ]
    speakers.sort(key=lambda speaker: speaker[0].topics[0].name)

    keynote = data("phrases")["keynote"]
    opening = Slot(datetime.combine(_DAYS[0], _KEYNOTE_TIME), keynote["room"])
    talks = [Talk("keynote", keynote["title"], keynote["abstract"], "Keynote", (star.author,), (opening,))]
    starts = [datetime.combine(day, start) for day, start in product(_DAYS, _TIMES)]
    rooms = chain(data("phrases")["rooms"], (f"Room {number}" for number in count(1)))
    slots = (Slot(start, room) for room in rooms for start in starts)
    for number, (member, kind) in enumerate(speakers, 1):
        topic = member.topics[0]
        talks.append(
            Talk(
                f"talk-{number}",
                *press.write(topic, kind),
                capital(topic.name),
                (member.author,),
                (next(slots),),
            )
        )
    return tuple(talks)


def bookmark(attendees: list[Member], talks: tuple[Talk, ...], random: Random) -> Pairs:
    """People mark talks on their own topics, often the keynote, and one out of curiosity."""
    by_track: dict[str, list[Talk]] = defaultdict(list)
    for talk in talks:
        by_track[talk.track].append(talk)
    pairs = []
    for member in attendees:
        marked = [random.choice(talks), *talks[: random.randint(0, 1)]]
        for topic, most in zip(member.topics, (3, 2), strict=True):
            on_topic = by_track[capital(topic.name)]
            marked += random.sample(on_topic, min(len(on_topic), random.randint(most - 1, most)))
        pairs += [(member.person.id, talk.id) for talk in marked if member.author not in talk.speakers]
    return tuple(dict.fromkeys(pairs))


def connect(attendees: list[Member], random: Random) -> Pairs:
    """Everyone has met a colleague, and someone from a field that they follow."""
    colleagues: dict[str, list[str]] = defaultdict(list)
    field: dict[str, list[str]] = defaultdict(list)
    for member in attendees:
        colleagues[member.person.affiliation].append(member.person.id)
        field[member.topics[0].name].append(member.person.id)
    pairs = set()
    for member in attendees:
        own = member.person.id
        for circle in (colleagues[member.person.affiliation], field[random.choice(member.topics).name]):
            if circle and (other := random.choice(circle)) != own:
                pairs.add((min(own, other), max(own, other)))
    return tuple(sorted(pairs))
