"""Invented careers. Skills and roles come from the same track, which is why one predicts the other."""

from dataclasses import dataclass
from random import Random

from core.demo.vocabulary import YEAR, Topic, Track, data, topics, tracks
from core.records import Entity, Kind

_ACADEMIC_ROLES = ("PhD Student", "Postdoctoral Researcher", "Assistant Professor", "Professor")
TOP_LEVEL = len(_ACADEMIC_ROLES) - 1


@dataclass(frozen=True, slots=True)
class Post:
    """Where someone works now. `level` runs from 0 for a beginner to TOP_LEVEL."""

    employer: str
    track: Track
    level: int
    academic: bool = False

    @property
    def roles(self) -> list[str]:
        """The ladder so far."""
        return list(_ACADEMIC_ROLES if self.academic else self.track.roles)[: self.level + 1]


def career(post: Post, topic: Topic, publishes: bool, random: Random) -> tuple[Entity, ...]:
    jobs = _jobs(post, random)
    if post.academic:
        degrees = 3 if post.level else 2
    else:
        degrees = random.choices((1, 2, 3), (0, 2, 3) if publishes else (5, 5, 1))[0]
    graduated = jobs[0][2]
    if post.academic and post.level:  # the doctorate ends when the postdoc begins
        graduated = jobs[-post.level][2]
    entities = []
    for role, employer, year in jobs:
        if role == _ACADEMIC_ROLES[0] and post.level:
            continue  # once it is over, a CV lists it as a degree
        entities += [Entity(Kind.ROLE, role, year), Entity(Kind.COMPANY, employer, year)]
    alma_mater = next((employer for role, employer, _ in jobs if role == _ACADEMIC_ROLES[0]), None)
    for level, years in reversed(
        list(zip(("bachelor", "master", "doctor"), (3, 2, 4), strict=True))[:degrees]
    ):
        school = alma_mater if level == "doctor" and alma_mater else university(random)
        entities += [
            Entity(Kind.DEGREE, random.choice(data("careers")["degrees"][level]), graduated),
            Entity(Kind.SCHOOL, school, graduated),
        ]
        graduated = min(graduated - years, jobs[0][2])
    entities.append(Entity(Kind.AREA, random.choice(topic.areas)))
    return (*entities, *(Entity(Kind.SKILL, skill) for skill in _skills(post.track, topic, random)))


def university(random: Random) -> str:
    return str(random.choice(data("names")["universities"]))


def _jobs(post: Post, random: Random) -> list[tuple[str, str, int]]:
    """Role, employer and first year, oldest first."""
    year, employer = YEAR, post.employer
    jobs = []
    for role in reversed(post.roles):
        year -= 4 if role == _ACADEMIC_ROLES[0] and post.level else random.randint(2, 4)
        jobs.append((role, employer, year))
        employer = university(random) if post.academic else random.choice(post.track.companies)
    if post.academic and random.random() < 0.35:  # a spell in industry before the doctorate
        jobs.append((random.choice(post.track.roles[:2]), random.choice(post.track.companies), year - 2))
    return jobs[::-1]


def _skills(track: Track, topic: Topic, random: Random) -> list[str]:
    skills = [skill for skill in track.core if random.random() < 0.9]
    skills += random.sample(track.skills, random.randint(2, 3))
    if random.random() < 0.4:  # picked up from a neighbouring field
        neighbour = tracks()[topics()[random.choice(topic.near)].tracks[0]]
        skills.append(random.choice(neighbour.core))
    return list(dict.fromkeys(skills))
