"""Invented people: research groups that publish, and practitioners who do not."""

from dataclasses import dataclass, replace
from itertools import count, cycle
from random import Random
from string import ascii_uppercase

from core.demo.careers import TOP_LEVEL, Post, career, university
from core.demo.vocabulary import YEAR, Subject, Topic, data, topics, tracks
from core.records import Author, Entity, Kind, Person
from core.text import name_words

_GROUP_LEVELS = (TOP_LEVEL, 2, 1, 1, 1, 0, 0, 0)  # the head comes first
_PRACTITIONERS = 0.3
_ABSENT_RESEARCHERS = 0.17


@dataclass(frozen=True, slots=True)
class Member:
    person: Person
    topics: tuple[Topic, ...]  # the main one first
    since: int  # the first year in which they could have published

    @property
    def author(self) -> Author:
        return Author(self.person.id, self.person.name)


Group = list[Member]


class Cast:
    """Everyone in the community. The groups take the topics in turn."""

    def __init__(self, size: int, random: Random) -> None:
        self._random = random
        self._taken: set[str] = set()
        self.you = self._you()
        researchers = size - round(size * _PRACTITIONERS) - 1
        starts = range(0, researchers, len(_GROUP_LEVELS))
        self.groups = [
            self._group(topic, researchers - start) for start, topic in zip(starts, cycle(topics().values()))
        ]
        self.practitioners = [self._practitioner() for _ in range(size - researchers - 1)]
        self._add_namesake()

    @property
    def members(self) -> list[Member]:
        return [self.you, *(member for group in self.groups for member in group), *self.practitioners]

    def _you(self) -> Member:
        you = data("you")
        entities = tuple(Entity(Kind(kind), *rest) for kind, *rest in you["entities"])
        person = self._person(you["name"], you["affiliation"], you["title"], you["bio"], entities)
        return Member(person, tuple(topics()[name] for name in you["topics"]), you["since"])

    def _group(self, topic: Topic, most: int) -> Group:
        random = self._random
        track = tracks()[topic.tracks[0]]
        academic = random.random() < 0.5
        employer = university(random) if academic else random.choice(topic.companies)
        group: Group = []
        for level in _GROUP_LEVELS[:most]:
            own_track = tracks()[random.choice(topic.tracks)] if academic else track
            member = self._member(Post(employer, own_track, level, academic), topic, publishes=True)
            if group and random.random() < _ABSENT_RESEARCHERS:  # known only from the papers
                person = member.person
                member = replace(member, person=Person(person.id, person.name, person.affiliation))
            group.append(member)
        return group

    def _practitioner(self) -> Member:
        random = self._random
        [name] = random.choices(list(tracks()), [track.share for track in tracks().values()])
        topic = random.choice([topic for topic in topics().values() if name in topic.tracks])
        post = Post(random.choice(topic.companies), tracks()[name], random.choice((0, 1, 1, 2, 2, 3)))
        return self._member(post, topic, publishes=False)

    def _member(self, post: Post, topic: Topic, publishes: bool) -> Member:
        random = self._random
        second = topics()[random.choice(topic.near)]
        interests = [topic.name, random.choice(topic.problems), second.name][: random.randint(2, 3)]
        history = career(post, topic, publishes, random)
        entities = (*history, *(Entity(Kind.INTEREST, interest) for interest in interests))
        bio = Subject(topic, random).say("researcher_bios" if publishes else "practitioner_bios")
        person = self._person(self._name(), post.employer, post.roles[-1], bio, entities)
        return Member(person, (topic, second), history[0].year or YEAR)

    def _person(self, name: str, employer: str, title: str, bio: str, entities: tuple[Entity, ...]) -> Person:
        words = name_words(name)
        self._taken.add("-".join(words))
        email = f"{'.'.join(words)}@example.org"
        return Person("-".join(words), name, employer, title, bio, entities, email, attending=True)

    def _name(self) -> str:
        """A name that nobody has yet. Middle initials appear once the plain ones run short."""
        random = self._random
        attempts = count()
        while True:
            tradition = random.choice(data("names")["traditions"])
            initials = [f"{letter}." for letter in random.choices(ascii_uppercase, k=next(attempts) // 4)]
            name = " ".join(
                [random.choice(tradition["given"]), *initials, random.choice(tradition["family"])]
            )
            if "-".join(name_words(name)) not in self._taken:
                return name

    def _add_namesake(self) -> None:
        """Every real conference has two people of one name, and Kith has to ask which is meant."""
        original, member = self.groups[-1][0].person, self.practitioners[-1]
        email = original.email.replace("@", "2@")
        person = replace(member.person, id=f"{original.id}-2", name=original.name, email=email)
        self.practitioners[-1] = replace(member, person=person)
