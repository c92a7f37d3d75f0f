"""How import, start-up, replies and memory grow, on generated communities of 3,000 and 30,000 people."""

import json
import sys
from statistics import median

from adapters.demo import store_demo
from benchmarks.conference import DIALOGUE
from benchmarks.support import KITH, deployment, percentile, timed
from core.store.db import Database

SIZES = (3_000, 30_000)
LINES = [*DIALOGUE, "which roles suit me", "what if I learned C++", "why #1", "what's on about fairness"] * 3


def store(url: str, size: int) -> None:
    with Database(url).write() as transaction:
        print(store_demo(transaction, size)[1])


def measure(size: int) -> None:
    with deployment() as env:
        stored = timed(sys.executable, "-m", "benchmarks.scale", env["KITH_DATABASE_URL"], size, env=env)
        you = stored.output.strip()
        indexed = timed(KITH, "recommend", "people", "--for", you, env=env)
        first = timed(KITH, "chat", "--as", you, "--json", env=env, stdin=LINES[0])
        chat = timed(KITH, "chat", "--as", you, "--json", env=env, stdin="\n".join(LINES))
    times = [json.loads(line)["ms"] for line in chat.output.splitlines()]
    seconds = " | ".join(f"{run.seconds:.1f}" for run in (stored, indexed, first))
    peak = max(run.megabytes for run in (stored, indexed, chat))
    print(f"| {size:,} | {seconds} | {median(times):.0f} | {percentile(times, 0.95):.0f} | {peak:.0f} |")


if __name__ == "__main__":
    if sys.argv[1:]:
        store(sys.argv[1], int(sys.argv[2]))
    else:
        print("| People | generate and store, s | index, s | first reply, s | reply, ms | p95, ms | MB |")
        for people in SIZES:
            measure(people)
