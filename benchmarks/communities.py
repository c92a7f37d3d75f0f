"""The three communities that speed is measured on. `python -m benchmarks.communities` builds them afresh.

- demo: the built-in one.
- dev: conference/dev's attendees and papers, untouched. It has no careers, programme, bookmarks or
  connections, so those are added, and O*NET too: every intent then has work to do.
- tenfold: ten of those. The copies have new names and new rare words, and they write papers together.

A tenth of the attendees have a chat account. The communities are kept in the folder that KITH_BENCHMARKS
names, and are built again when the tables change.
"""

import csv
import gzip
import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import accumulate, cycle
from pathlib import Path
from random import Random
from tempfile import gettempdir

from adapters.demo import give_accounts, store_demo
from benchmarks.support import DATA, KITH, Run, deployment, environment_in, needs, timed
from core.demo import generate
from core.records import Kind
from core.shelf import CORPUS_FORMAT
from core.store import communities
from core.store.db import Database

FOLDER = Path(os.environ.get("KITH_BENCHMARKS", Path(gettempdir(), "kith-benchmarks")))
DEV, RESUMES, ONET = DATA / "conference/dev", DATA / "career/resumes/profiles.jsonl.gz", DATA / "career/onet"
COPIES = {"dev": 1, "tenfold": 10}
SIZES = ("demo", *COPIES)
FILES = (
    "attendees.csv",
    "papers.jsonl",
    "careers.jsonl",
    "schedule.json",
    "bookmarks.csv",
    "connections.csv",
)
GUEST_AUTHORS = 0.15  # the share of a copy's authorships that go to the next copy's people
RARE = 2  # a word used no more often is spelled anew in each copy
ACCOUNT_EVERY = 10  # attendees
BOOKMARKS_EACH, SLOTS_A_ROOM = 5, 18


def available() -> tuple[str, ...]:
    if absent := [path for path in (DEV, RESUMES, ONET) if not path.exists()]:
        print(f"Only the demo is measured, as {absent[0]} is absent.")
    return SIZES[:1] if absent else SIZES


def files_of(size: str) -> list[Path]:
    folder = FOLDER / size / "files"
    if not folder.exists():
        needs(DEV, RESUMES, ONET)
        draft = folder.with_name("draft")
        draft.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory would start from this process's
            apart.submit(_write_files, draft, COPIES[size]).result()
        draft.rename(folder)
    return [folder / name for name in FILES]


def stored(size: str) -> Path:
    """A folder with kith.db and its cache. Copy it before writing to it."""
    migrations = sorted(Path(__file__).parents[1].glob("core/store/migrations/versions/*.py"))
    tables = sha256(b"".join(path.read_bytes() for path in migrations)).hexdigest()
    folder, record = FOLDER / size / "stored", FOLDER / size / "stored" / "built.json"
    if not record.exists() or json.loads(record.read_text())["tables"] != tables:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        run = _store(size, environment_in(folder))
        record.write_text(json.dumps({"tables": tables, "import": run, "corpus": CORPUS_FORMAT}))
    if (built := json.loads(record.read_text())).get("corpus") != CORPUS_FORMAT:
        _index(environment_in(folder))
        record.write_text(json.dumps(built | {"corpus": CORPUS_FORMAT}))
    return folder


def import_of(size: str) -> Run:
    """As measured when the community was stored."""
    return Run(*json.loads((stored(size) / "built.json").read_text())["import"])


@contextmanager
def copy_of(size: str) -> Iterator[dict[str, str]]:
    """The environment of a Kith that holds this community, to be changed at will."""
    with deployment(stored(size)) as env:
        yield env


def _store(size: str, env: dict[str, str]) -> Run:
    if size == "demo":
        with closing(Database(env["KITH_DATABASE_URL"])) as database, database.write() as store:
            store_demo(store)
        run = _index(env)
    else:
        run = timed(KITH, "import", *files_of(size), env=env)
        timed(KITH, "import", ONET, env=env)
    with closing(Database(env["KITH_DATABASE_URL"])) as database, database.write() as store:
        give_accounts(store, communities.every(store)[0], ACCOUNT_EVERY)
    return run


def _index(env: dict[str, str]) -> Run:
    return timed(KITH, "chat", "--guest", "Indexer", env=env)


class Copy:
    """Conference/dev under other names. The first copy is the original."""

    def __init__(self, number: int, names: dict[str, str], rare: list[str]) -> None:
        self.mark = "x" + "abcdefghij"[number] if number else ""
        families = [name.split()[-1] for name in names.values()]
        Random(number).shuffle(families)
        mixed = (f"{name.split()[0]} {family}" for name, family in zip(names.values(), families, strict=True))
        self._names = dict(zip(names, mixed, strict=True)) if number else names
        self._words = {word: word + self.mark for word in rare}

    def person(self, id: str) -> dict[str, str]:
        return {"id": id + self.mark, "name": self._names[id]}

    def text(self, text: str) -> str:
        words = text.split(" ")
        return " ".join(map(self._words.get, words, words))


def _write_files(folder: Path, times: int) -> None:
    random, papers = Random(0), _json_lines(DEV / "papers.jsonl.gz")
    with (DEV / "attendees.csv").open(encoding="utf-8") as file:
        listed = list(csv.DictReader(file))
    names = {each["id"]: each["name"] for each in [*(a for p in papers for a in p["authors"]), *listed]}
    uses = Counter(word for paper in papers for word in f"{paper['title']} {paper['abstract']}".split())
    rare = [word for word, count in uses.items() if count <= RARE and word.isalpha()]
    copies = [Copy(number, names, rare) for number in range(times)]
    small = {
        place for place, n in Counter(row["affiliation"] for row in listed).items() if n <= RARE and place
    }

    attendees, presented = [], []
    with (folder / "papers.jsonl").open("w", encoding="utf-8") as file:
        for copy, neighbour in zip(copies, copies[1:] + copies[:1], strict=True):
            for row in listed:
                place = row["affiliation"] + copy.mark * (row["affiliation"] in small)
                email = f"a{len(attendees)}@example.org"
                attendees.append(copy.person(row["id"]) | {"affiliation": place, "email": email})
            for paper in papers:
                authors = [
                    (neighbour if random.random() < GUEST_AUTHORS else copy).person(author["id"])
                    for author in paper["authors"]
                ]
                words = {part: copy.text(paper[part]) for part in ("title", "abstract")}
                print(
                    json.dumps(made := paper | words | {"id": paper["id"] + copy.mark, "authors": authors}),
                    file=file,
                )
                if paper["id"].startswith("2022.emnlp-main"):
                    presented.append(made)

    _write_table(folder / "attendees.csv", attendees[0], map(dict.values, attendees))
    (folder / "careers.jsonl").write_text("\n".join(map(json.dumps, _careers(attendees))))
    namesakes = Counter(copy.person(id)["name"].casefold() for copy in copies for id in names)
    speakers = {each["id"] for each in attendees if namesakes[each["name"].casefold()] == 1}
    (folder / "schedule.json").write_text(json.dumps(_schedule(presented, speakers)))
    ids, talks = [each["id"] for each in attendees], [f"talk-{paper['id']}" for paper in presented]
    appeal = list(accumulate(place**-0.5 for place in range(1, len(talks) + 1)))
    marked = (
        (id, talk) for id in ids for talk in random.choices(talks, cum_weights=appeal, k=BOOKMARKS_EACH)
    )
    _write_table(folder / "bookmarks.csv", ("person", "talk"), dict.fromkeys(marked))
    pairs = (tuple(sorted(random.sample(ids, 2))) for _ in 2 * ids)
    _write_table(folder / "connections.csv", ("a", "b"), dict.fromkeys(pairs))


def _careers(attendees):
    """JSON Resumes: the demo's invented careers and, for every third person, a real résumé's long tail."""
    invented = (person for person in generate(2 * len(attendees)).people if person.attending)
    real = cycle(_json_lines(RESUMES))
    for number, (attendee, person) in enumerate(zip(attendees, invented, strict=False)):
        held = {kind: [entity for entity in person.entities if entity.kind is kind] for kind in Kind}
        jobs = zip(held[Kind.ROLE], held[Kind.COMPANY], strict=True)
        studies = zip(held[Kind.DEGREE], held[Kind.SCHOOL], strict=False)
        resume = {
            "work": [{"position": r.text, "name": c.text, "startDate": str(r.year)} for r, c in jobs][::-1],
            "education": [
                {"studyType": degree.text, "institution": school.text} for degree, school in studies
            ],
            "skills": [skill.text for skill in held[Kind.SKILL]],
            "interests": person.interests,
        }
        if attendee["affiliation"]:
            resume["work"][0]["name"] = attendee["affiliation"]
        own = {"id": attendee["id"], "basics": {"name": attendee["name"]}}
        yield (next(real) if number % 3 == 2 else resume) | own


def _schedule(papers, speakers):
    """A frab programme. It gives only names, so a speaker is an author whose name nobody shares."""
    rooms = {}
    for number, paper in enumerate(papers):
        room, slot = divmod(number, SLOTS_A_ROOM)
        start = datetime(2027, 6, 15 + slot % 2, 9, tzinfo=UTC) + timedelta(minutes=30 * slot)
        persons = [{"name": author["name"]} for author in paper["authors"] if author["id"] in speakers][:1]
        event = {"id": f"talk-{paper['id']}", "date": start.isoformat(), "persons": persons}
        rooms.setdefault(f"Room {room + 1}", []).append(event | {k: paper[k] for k in ("title", "abstract")})
    return {"schedule": {"conference": {"days": [{"rooms": rooms}]}}}


def _json_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _write_table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


if __name__ == "__main__":
    for name in available():
        shutil.rmtree(FOLDER / name, ignore_errors=True)
        built = import_of(name)
        print(
            f"{FOLDER / name}: stored and indexed in {built.seconds:.1f} s, {built.megabytes:,.0f} MB",
            flush=True,
        )
        print(*re.findall(r"(?m)^\S+/(.* \d.*)", built.output), sep="\n", flush=True)
