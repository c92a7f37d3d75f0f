"""How long other users wait for a reply while something heavy happens in a running bot.

Six attendees of conference/dev chat with the engine, in a process set up as `kith serve` sets up its own.
Each case lasts until the bot has its new index. The times leave out drawing and sending.
"""

import argparse
import csv
import gc
import gzip
import json
import random
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter, sleep

from adapters.terminal import Terminal
from benchmarks.files import archive_of, sheet_of
from benchmarks.support import DATA, KITH, deployment, needs, percentile, timed
from bot.engine import APOLOGY, Engine
from bot.messages import Identity, Incoming, Said, Text, Uploaded
from config.settings import Settings
from core.store import communities, people
from core.store.db import Database
from tests.support.postgres import Postgres

DEV = DATA / "conference/dev"
TALKERS = 6
PAUSE = 0.5  # seconds between one user's messages, on average
LINES = ("who should I meet", "why #1", "more", "who works on parsing", "tell me about #2", "show my weights")


class Bot:
    def __init__(self, env: dict[str, str]) -> None:
        self.env = env
        self.database = Database(env["KITH_DATABASE_URL"])
        self.engine = Engine(self.database, Settings(cache_folder=Path(env["KITH_CACHE_FOLDER"])))

    def kith(self, *arguments: object, community: str = "dev") -> None:
        timed(KITH, *arguments, "--community", community, env=self.env)

    def seat(self, person: str, *, organizer: bool = False) -> Identity:
        with self.database.read() as store:
            place = communities.choose(store, "dev")
            who = people.find(store, place, person)
        return Terminal(self.engine, place, who, organizer=organizer).identity

    def send(self, sender: Identity, body: str | Path, expected: str = "") -> None:
        message = Said(body) if isinstance(body, str) else Uploaded(body.name, body.read_bytes())
        reply = self.engine.handle(Incoming(sender, secrets.token_hex(8), message))
        text = " ".join(part.text for part in reply.parts if isinstance(part, Text))
        assert text != APOLOGY and expected in text, text

    def waits_during(self, talkers: list[Identity], happening: Callable[[], object]) -> list[float]:
        waits, over = [], Event()

        def talk(seed: int) -> None:
            chance = random.Random(seed)
            for line in cycle(LINES):
                if over.wait(chance.uniform(0, 2 * PAUSE)):
                    return
                started = perf_counter()
                self.send(talkers[seed], line)
                waits.append(1000 * (perf_counter() - started))

        with ThreadPoolExecutor(len(talkers)) as pool:
            talking = [pool.submit(talk, seed) for seed in range(len(talkers))]
            try:
                happening()
                with self.database.read() as store:
                    key = communities.choose(store, "dev").key
                self.engine.services.catalog.current(key)
                sleep(2 * PAUSE)
            finally:
                over.set()
        for each in talking:
            each.result()
        return waits


def cases(
    bot: Bot, folder: Path, prolific: list[dict[str, str]]
) -> Iterator[tuple[str, Callable[[], object]]]:
    organizer, author, leaver = (bot.seat(prolific[n]["id"], organizer=n == 0) for n in range(3))
    conference, papers = DEV / "attendees.csv", DEV / "papers.jsonl.gz"
    sheets = {size: sheet_of(size, folder) for size in (3_000, 30_000)}
    moved = folder / "moved.csv"
    moved.write_text(sheets[30_000].read_text().replace(",Lab ", ",Institute "))
    own = folder / "own.bib"
    entry = "@article{k%d, title={Parsing, part %d}, author={%s and Co Author}}\n"
    own.write_text("".join(entry % (n, n, prolific[1]["name"]) for n in range(200)))
    archive = archive_of(5_000, folder)

    def chat(sender: Identity, *steps: tuple[str | Path, str]) -> Callable[[], object]:
        return lambda: [bot.send(sender, body, expected) for body, expected in steps]

    def confirmed(path: Path) -> Callable[[], object]:
        return chat(organizer, (path, "Shall I import it?"), ("yes", "Imported"))

    pair = prolific[4]["id"], prolific[5]["id"]
    yield "Quiet", lambda: sleep(10)
    yield (
        "`kith import --dry-run`, 39,000 papers",
        lambda: bot.kith("import", papers, "--dry-run", community="b"),
    )
    yield "`kith import`, another conference", lambda: bot.kith("import", conference, papers, community="b")
    yield "`kith purge` of it", lambda: bot.kith("purge", "--yes", community="b")
    yield "`kith import`, O*NET", lambda: bot.kith("import", DATA / "career/onet")
    yield "An attendee's own .bib, 200 entries", chat(author, (own, "Your card now has"))
    yield "A LinkedIn archive, 5,000 connections", chat(author, (archive, "5,000 connections"))
    yield "`delete me`, a prolific author", chat(leaver, ("delete my data", "Erase"), ("yes", "is erased"))
    yield "`kith erase`, another", lambda: bot.kith("erase", prolific[3]["id"], "--yes")
    yield (
        "Merge and split in chat",
        chat(organizer, (f"merge {pair[0]} and {pair[1]}", "one person"), (f"split {pair[0]}", "separate")),
    )
    yield "`kith import`, a sheet of 3,000", lambda: bot.kith("import", sheets[3_000])
    yield "`kith import`, a sheet of 30,000", lambda: bot.kith("import", sheets[30_000])
    yield "In chat, a sheet that changes all 30,000", confirmed(moved)
    more = folder / "more.jsonl.gz"
    with gzip.open(papers, "rt") as lines:
        renamed = (json.dumps(paper | {"id": f"b-{paper['id']}"}) for paper in map(json.loads, lines))
        more.write_bytes(gzip.compress("\n".join(renamed).encode(), 1))
    yield "In chat, 39,000 more papers", confirmed(more)


def by_papers() -> list[dict[str, str]]:
    """The attendees, the most prolific first."""
    with gzip.open(DEV / "papers.jsonl.gz", "rt") as lines:
        written = Counter(author["id"] for line in lines for author in json.loads(line)["authors"])
    with (DEV / "attendees.csv").open(encoding="utf-8") as sheet:
        return sorted(csv.DictReader(sheet), key=lambda row: -written[row["id"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL")
    parser.add_argument("only", nargs="*", help="run only the cases whose names hold one of these words")
    options = parser.parse_args()
    needs(DEV, DATA / "career/onet")
    with ExitStack() as stack:
        env, folder = stack.enter_context(deployment()), Path(stack.enter_context(TemporaryDirectory()))
        if options.postgres:
            env["KITH_DATABASE_URL"] = stack.enter_context(Postgres(durable=True)).create()
        bot, attendees = Bot(env), by_papers()
        bot.kith("import", DEV / "attendees.csv", DEV / "papers.jsonl.gz")
        talkers = [bot.seat(row["id"]) for row in attendees[100 : 100 + TALKERS]]
        bot.engine.warm_up()
        for line in LINES:
            bot.send(talkers[0], line)
        sys.setswitchinterval(0.001)
        gc.freeze()
        print("| Meanwhile | Lasts, s | Replies | Median, ms | p95, ms | Slowest, ms |")
        for name, happening in cases(bot, folder, attendees):
            if not options.only or any(word in name for word in options.only):
                started = perf_counter()
                waits = bot.waits_during(talkers, happening)
                figures = (
                    perf_counter() - started,
                    len(waits),
                    median(waits),
                    percentile(waits, 0.95),
                    max(waits),
                )
                print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
