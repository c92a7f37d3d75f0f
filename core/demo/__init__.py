"""A fictional conference and its people, generated from a seed."""

from dataclasses import dataclass
from random import Random

from core.demo.papers import Press, publish
from core.demo.people import Cast
from core.demo.programme import Pairs, bookmark, connect, schedule
from core.demo.vocabulary import SERIES
from core.errors import KithError
from core.records import Paper, Person, Talk

SMALLEST = 20


@dataclass(frozen=True, slots=True)
class DemoCommunity:
    people: tuple[Person, ...]  # attendees, and co-authors who stayed at home
    papers: tuple[Paper, ...]
    talks: tuple[Talk, ...]
    bookmarks: Pairs  # person id, talk id
    connections: Pairs  # two attendees' ids, each pair once
    you: str  # the id of the person whom the demo's user plays
    series: str  # the conference's name among the venues of papers


def generate(size: int = 300, seed: int = 2) -> DemoCommunity:
    """A community of `size` people. The same arguments always give the same one."""
    if size < SMALLEST:
        raise KithError(f"A demo community needs at least {SMALLEST} people, not {size}.")
    random = Random(seed)
    cast, press = Cast(size, random), Press(random)
    attendees = [member for member in cast.members if member.person.attending]
    talks = schedule(cast, press, random)
    return DemoCommunity(
        people=tuple(member.person for member in cast.members),
        papers=publish(cast, press, random),
        talks=talks,
        bookmarks=bookmark(attendees, talks, random),
        connections=connect(attendees, random),
        you=cast.you.person.id,
        series=SERIES,
    )
