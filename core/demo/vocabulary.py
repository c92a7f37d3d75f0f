"""The words that the fictional community is made of, and sentences built from them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

YEAR = 2027  # of the conference; careers and papers lead up to it
SERIES = "FABLE"


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    companies: list[str]
    venue: str
    near: list[str]
    tracks: list[str]
    areas: list[str]
    methods: list[str]
    problems: list[str]
    settings: list[str]
    measures: list[str]
    openings: list[str]


@dataclass(frozen=True, slots=True)
class Track:
    share: int
    roles: list[str]
    core: list[str]
    skills: list[str]
    companies: list[str]


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads(files("core.demo").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def topics() -> dict[str, Topic]:
    return {topic["name"]: Topic(**topic) for topic in data("topics")["topics"]}


@cache
def tracks() -> dict[str, Track]:
    return {name: Track(**track) for name, track in data("careers")["tracks"].items()}


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


class Subject:
    """What one paper, talk or bio is about, so that its sentences agree with each other."""

    def __init__(self, topic: Topic, random: Random) -> None:
        self._topic, self._random = topic, random
        method, other_method = random.sample(topic.methods, 2)
        problem, other_problem = random.sample(topic.problems, 2)
        self._words = {
            "topic": topic.name,
            "method": method,
            "Method": capital(method),
            "other_method": other_method,
            "problem": problem,
            "Problem": capital(problem),
            "other_problem": other_problem,
            "setting": random.choice(topic.settings),
            "measure": random.choice(topic.measures),
            "percent": random.randint(4, 30),
        }

    def say(self, kind: str) -> str:
        frame: str = self._random.choice(data("phrases")[kind])
        return frame.format_map(self._words)

    def abstract(self) -> str:
        opening = [self._random.choice(self._topic.openings)] if self._random.random() < 0.6 else []
        return " ".join([*opening, self.say("approaches"), self.say("results")])
