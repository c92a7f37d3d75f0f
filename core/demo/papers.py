"""Invented papers. Most stay within a group; the rest join it to a few lasting partners."""

from collections import defaultdict
from random import Random

from core.demo.people import Cast, Group, Member
from core.demo.vocabulary import SERIES, YEAR, Subject, Topic, data, topics
from core.records import Paper

_YEARS = 8
_PAPERS_A_MEMBER = 2
_WITH_PARTNERS = 0.45


class Press:
    """Writes titles and abstracts, and avoids repeating a title while the vocabulary lasts."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._titles: set[str] = set()

    def write(self, topic: Topic, kind: str = "titles") -> tuple[str, str]:
        for _ in range(5):
            subject = Subject(topic, self._random)
            title = subject.say(kind)
            if title not in self._titles:
                break
        self._titles.add(title)
        return title, subject.abstract()


def publish(cast: Cast, press: Press, random: Random) -> tuple[Paper, ...]:
    by_topic: dict[str, list[Group]] = defaultdict(list)
    for group in cast.groups:
        by_topic[group[0].topics[0].name].append(group)

    def group_on(topic: str) -> Group:
        return random.choice(by_topic[topic] or cast.groups)

    teams: list[tuple[int, Topic, list[Member]]] = []
    for group in cast.groups:
        topic = group[0].topics[0]
        partners = [group_on(name) for name in (topic.name, *topic.near)]
        for lead in group * _PAPERS_A_MEMBER:
            year = random.randint(max(lead.since, YEAR - _YEARS), YEAR - 1)
            team = [lead, *_some(group, year, random)]
            if random.random() < _WITH_PARTNERS:
                team += _some(random.choice(partners), year, random)
            teams.append((year, topic, team + group[: random.randint(0, 1)]))
    for year, name, partner in data("you")["papers"]:
        hosts = (by_topic[partner] or cast.groups)[0]
        teams.append((year, topics()[name], [cast.you, *_some(hosts, year, random)]))

    papers = []
    for number, (year, topic, team) in enumerate(sorted(teams, key=lambda team: team[0]), 1):
        venue = SERIES if random.random() < 0.4 else topic.venue
        authors = tuple(dict.fromkeys(member.author for member in team))
        papers.append(Paper(f"paper-{number}", *press.write(topic), year, venue, authors))
    return tuple(papers)


def _some(group: Group, year: int, random: Random) -> list[Member]:
    active = [member for member in group if member.since <= year]
    return random.sample(active, min(len(active), random.randint(1, 2)))
