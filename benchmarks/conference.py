"""People to meet on a real conference: accuracy and speed, beside RelExplorer's reference reading."""

import csv
import json
import random
import sys
from collections import defaultdict
from statistics import median

from benchmarks.support import DATA, KITH, deployment, percentile, timed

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


def accuracy(env: dict[str, str]) -> None:
    everyone = (KITH, "recommend", "people", "--all", "--top", 50, "--json")
    print("| Ranker | recall@10 | far recall@10 | coverage | seconds |")
    for name, command in {
        "reference": (sys.executable, FOLDER / "reference.py", CASE),
        "--model paper": (*everyone, "--model", "paper"),
        "default": everyone,
        "default --unknown": (*everyone, "--unknown"),
    }.items():
        run = timed(*command, env=env)
        score = json.loads(timed(sys.executable, FOLDER / "score.py", CASE, stdin=run.output).output)
        figures = " | ".join(str(score[measure]) for measure in ("recall@10", "far_recall@10", "coverage"))
        print(f"| {name} | {figures} | {run.seconds:.1f} |")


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
    with deployment() as environment:
        start_up(environment)
        imported = timed(KITH, "import", CASE / "attendees.csv", CASE / "papers.jsonl.gz", env=environment)
        print(f"import with its index: {imported.seconds:.1f} s, {imported.megabytes:.0f} MB")
        replies(environment)
        accuracy(environment)
