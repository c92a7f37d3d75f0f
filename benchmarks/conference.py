"""People to meet on a real conference: accuracy and speed, beside RelExplorer's reference reading."""

import csv
import json
import random
import sys
from collections import defaultdict
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from statistics import fmean, median

from benchmarks.support import DATA, KITH, deployment, needs, percentile, timed
from core.catalog import Catalog
from core.evaluate import people
from core.evaluate.answers import read_pairs
from core.evaluate.metrics import interval
from core.store import communities, works
from core.store.db import Database

FOLDER = DATA / "conference"
CASE = FOLDER / "dev"
ASKERS = 12
DIALOGUE = [
    "who should I meet",
    "weight social higher",
    "why #2",
    "/press Mutuals",
    "/press Words",
    "/press Papers",
    "who could introduce me, and what do I say?",
    "more",
    "who is #7",
    "people I don't know",
    "why #1",
    "who works on machine translation",
    "anyone from Google",
    "I know #1",
    "I'm interested in fairness",
    "which companies suit me",
    "undo",
]


def stored_trial(env: dict[str, str]) -> people.Trial:
    with closing(Database(env["KITH_DATABASE_URL"])) as database:
        with database.write() as store:
            community = communities.choose(store, None).key
            written = list(works.every_work(store, community))
        index = Catalog(database, Path(env["KITH_CACHE_FOLDER"])).index(community)
    pairs = (read_pairs(CASE / name, index) for name in ("future.csv", "excluded.csv"))
    return people.answered(index, written, *pairs)


def is_held_out(person: str) -> bool:
    """The likeness of circles was chosen on the other half."""
    return sha256(person.encode()).digest()[0] % 2 == 1


def accuracy(env: dict[str, str]) -> None:
    everyone = (KITH, "recommend", "people", "--all", "--top", 50, "--json")
    commands = {
        "reference": (sys.executable, FOLDER / "reference.py", CASE),
        "--model paper": (*everyone, "--model", "paper"),
        "default": everyone,
        "default --unknown": (*everyone, "--unknown"),
    }
    runs = {name: timed(*command, env=env) for name, command in commands.items()}
    trial = stored_trial(env)
    keys = {person.id: person.key for person in trial.attendees}
    held_out = {key for person, key in keys.items() if is_held_out(person)}
    print("| Ranker | recall@10 | chosen on | held out (95%) | far recall@10 | coverage | seconds |")
    for name, run in runs.items():
        lists = {
            (asker := keys[line["person"]]): trial.top(asker, (keys[item["id"]] for item in line["items"]))
            for line in map(json.loads, run.output.splitlines())
        }
        found, recalls = trial.measures(lists), trial.recalls(lists)
        chosen, others = (
            [r for p, r in recalls.items() if (p in held_out) == half] for half in (False, True)
        )
        low, high = interval(others, seed=0)
        print(
            f"| {name} | {found['recall@10']:.4f} | {fmean(chosen):.4f} "
            f"| {fmean(others):.4f} ({low:.3f} to {high:.3f}) "
            f"| {found['far_recall@10']:.4f} | {found['coverage']:.1%} | {run.seconds:.1f} |"
        )
    print(
        f"the default is {runs['reference'].seconds / runs['default'].seconds:.1f}x as fast as the reference"
    )


def replies(env: dict[str, str]) -> None:
    with (CASE / "attendees.csv").open(encoding="utf-8") as file:
        askers = random.Random(1).sample([row["id"] for row in csv.DictReader(file)], ASKERS)
    first = [
        timed(KITH, "chat", "--as", asker, "--json", env=env, stdin=DIALOGUE[0]).seconds
        for asker in askers[:5]
    ]
    print(f"a new process, to its first reply and exit: median {median(first):.2f} s")
    times, peak = defaultdict(list), 0.0
    for asker in askers:
        run = timed(KITH, "chat", "--as", asker, "--json", env=env, stdin="\n".join(DIALOGUE))
        peak = max(peak, run.megabytes)
        for line, turn in zip(DIALOGUE, map(json.loads, run.output.splitlines()), strict=True):
            times[line].append(turn["ms"])
    for line, found in times.items():
        print(f"  {median(found):5.0f} ms median, {max(found):5.0f} at most: {line}")
    later = [ms for line in DIALOGUE[1:] for ms in times[line]]
    print(f"{len(later)} later replies: median {median(later):.0f} ms, p95 {percentile(later, 0.95):.0f} ms")
    print(f"peak memory: {peak:.0f} MB")


def start_up(env: dict[str, str]) -> None:
    print(f"kith --help: {median(timed(KITH, '--help', env=env).seconds for _ in range(5)):.2f} s")
    for run in ("first", "second"):
        seconds = timed(KITH, "demo", env=env, stdin=DIALOGUE[0]).seconds
        print(f"kith demo, {run} run, to its first reply and exit: {seconds:.2f} s")


if __name__ == "__main__":
    needs(CASE)
    with deployment() as environment:
        start_up(environment)
        imported = timed(KITH, "import", CASE / "attendees.csv", CASE / "papers.jsonl.gz", env=environment)
        print(f"import with its index: {imported.seconds:.1f} s, {imported.megabytes:.0f} MB")
        replies(environment)
        accuracy(environment)
