"""Turns data/dialogue.txt into the messages of particular people in a stored community."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from string import Formatter

from core.demo.vocabulary import topics, tracks
from core.records import Community, Person
from core.store import communities, members, people, works
from core.store.db import Database
from core.text import name_words
from tests.support.files import linkedin, pdf

RESEARCH = (
    "machine translation, question answering, summarization, dialogue systems, named entity recognition, "
    "sentiment analysis, knowledge graphs, language models, speech recognition, dependency parsing, "
    "information retrieval, interpretability, relation extraction, commonsense reasoning, text generation"
)
CONNECTIONS = 500


@dataclass(frozen=True)
class Speaker:
    name: str
    person: int | None = None  # whom their account is linked to at first
    organizer: bool = False


@dataclass(frozen=True)
class Step:
    speaker: Speaker
    kind: str  # the intent, and perhaps a word that tells its uses apart
    line: str
    expected: str  # words of the reply
    file: bytes = b""

    @property
    def intent(self) -> str:
        return self.kind.split()[0]


def script() -> dict[str, list[list[str]]]:
    sections: dict[str, list[list[str]]] = {}
    for line in Path(__file__).with_name("data").joinpath("dialogue.txt").read_text().splitlines():
        if line.startswith("["):
            rows = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            rows.append([*line.split(" | "), ""][:4])
    return sections


class Cast:
    """Draws people and things to speak of. Nobody is drawn twice, and a full name fits only one person."""

    def __init__(self, database: Database) -> None:
        self._database, self._random = database, Random(0)
        with database.read() as store:
            self.community: Community = communities.every(store)[0]
            everyone = people.everyone(store, self.community)
            linked = {member.person for member in members.of_community(store, self.community.key)}
            self._talks = sorted(talk.title for talk in works.programme(store, self.community.key).values())
        uses = Counter(word for person in everyone for word in set(name_words(person.name)))
        namesakes = Counter(frozenset(name_words(person.name)) for person in everyone)
        self._attendees = [person for person in everyone if person.attending]
        self._unused = [
            person
            for person in self._attendees
            if person.key not in linked
            and len(words := name_words(person.name)) == len(person.name.split()) == 2
            and namesakes[frozenset(words)] == 1
            and min(uses[word] for word in words) < 30  # or a longer name may hold both words
        ]
        self._random.shuffle(self._unused)
        self._topics = list(topics()) if self.community.series else RESEARCH.split(", ")

    def steps(self, rounds: int, *, once: bool = True) -> Iterator[Step]:
        sections, organizer = script(), Speaker("Olga Organizer", organizer=True)
        for number, section in enumerate(["every round"] * rounds + ["once"] * once):
            asker, friend, claimed, invited, twin = (self._unused.pop() for _ in range(5))
            with self._database.write() as store:
                code = members.invite(store, self.community.key, [invited.key])[invited.key]
            speakers = {
                "asker": Speaker(asker.name, asker.key),
                "friend": Speaker(friend.name, friend.key),
                "guest": Speaker(f"Guest {number}"),
                "organizer": organizer,
            }
            fixed = {"friend": friend.name, "claimed": claimed.name, "code": code, "twin": twin.name}
            for who, kind, line, expected in sections[section]:
                blanks = [blank for _, blank, _, _ in Formatter().parse(line) if blank]
                words = {blank: fixed.get(blank) or self._fill(blank) for blank in blanks}
                fixed["kept"] = words.get("skill", fixed.get("kept", ""))
                file = self._file(line.split()[1], asker) if line.startswith("/upload") else b""
                yield Step(speakers[who], kind, line.format_map(words), expected, file)

    def _fill(self, blank: str) -> str:
        choice = self._random.choice
        track = choice(list(tracks().values()))
        return {
            "name": lambda: self._unused.pop().name,
            "surname": lambda: choice(self._attendees).name.split()[-1],
            "misspelt": lambda: _misspelt(choice(self._unused).name),
            "topic": lambda: choice(self._topics),
            "misspelt_topic": lambda: _misspelt(choice(self._topics)),
            "place": lambda: choice([p for p in self._attendees if p.affiliation]).affiliation.split(",")[0],
            "talk": lambda: f'"{choice(self._talks)}"',
            "number": lambda: str(self._random.randrange(10, 100)),
            "skill": lambda: choice(track.skills),
            "role": lambda: choice(track.roles),
            "company": lambda: choice(track.companies),
        }[blank]()

    def _file(self, name: str, asker: Person) -> bytes:
        fill = self._fill
        cv = ["Experience", f"{fill('role')}, {fill('company')}, 2021 - 2025", "Skills"]
        cv.append(", ".join(fill("skill") for _ in range(6)))
        if name == "linkedin.zip":
            known = ((f"First{n}", f"Last{n}", fill("company"), fill("role")) for n in range(CONNECTIONS))
            return linkedin(known)
        late = "".join(f"Late Comer{n},{fill('company')},late{n}@example.org\n" for n in range(20))
        return {
            "cv.txt": "\n".join(cv).encode(),
            "cv.pdf": pdf(cv),
            "mine.bib": f"@article{{a, title={{Sparse Graphs at Scale}}, author={{{asker.name}}}}}".encode(),
            "late.csv": f"name,affiliation,email\n{late}".encode(),
        }[name]


def _misspelt(text: str) -> str:
    return text[:-3] + text[-2] + text[-3] + text[-1]
