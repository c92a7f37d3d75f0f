"""Times every intent through the terminal, Slack and Telegram, on the three `benchmarks.communities`.

A time runs from the message sent to the last piece of its reply, the picture included. Each interface gets a
new process and its own copy of the community, and first uses count. The platforms are stand-ins on the same
machine with their rate limits off, and one message is under way at a time.

It fails if an intent is not covered or not understood as meant, or if the p95 or the median over all
replies misses its target. Single intents and kinds of picture that miss it are named.
"""

import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from statistics import median

import click

from benchmarks import communities
from benchmarks.dialogue import Cast, Step, script
from benchmarks.interfaces import PLATFORMS, Timing, in_terminal, on_platform
from benchmarks.support import deployment, folder_of, percentile
from bot.commands import COMMAND_TYPES
from bot.engine import APOLOGY
from core.store.db import Database

P95_MS = {"demo": 100, "dev": 100, "tenfold": 250}
TIMES_PYPLOT = {"demo": 2, "dev": 2}  # at tenfold it is reported: pyplot's work does not grow with the data
SLOWEST_SHOWN = 5


def measure(size: str, platforms: list[str], rounds: int, *, once: bool) -> dict[str, list[Timing]]:
    def prepared(env: dict[str, str]) -> list[Step]:
        with closing(Database(env["KITH_DATABASE_URL"])) as database:
            return list(Cast(database).steps(rounds, once=once))

    with communities.copy_of(size) as original:
        steps = prepared(original)
        with deployment(folder_of(original)) as env, ProcessPoolExecutor(1, get_context("spawn")) as new:
            found = {"Terminal": new.submit(in_terminal, folder_of(env), steps).result()}
        # The terminal answers a broadcast with its preview, which the platforms send later.
        pictures = [len(each.charts) * (each.intent != "broadcast") for each in found["Terminal"]]
        for name in platforms:
            with deployment(folder_of(original)) as env:
                found[name] = list(on_platform(name, folder_of(env), steps, pictures))
    return found


def misunderstood(timings: list[Timing]) -> list[str]:
    return [
        f"{each.step.line!r} was read as {each.intent}, and answered {each.text[:160]!r}"
        for each in timings
        if each.intent != each.step.intent or each.step.expected not in each.text or APOLOGY in each.text
    ]


def report_times(size: str, name: str, timings: list[Timing], *, every_intent: bool) -> list[str]:
    by_kind = defaultdict(list)
    for each in timings:
        by_kind[each.step.kind].append(each.ms)
    slowest = sorted(((percentile(times, 0.95), kind) for kind, times in by_kind.items()), reverse=True)
    times, over = [each.ms for each in timings], sum(ms > P95_MS[size] for ms, _ in slowest)
    p95 = percentile(times, 0.95)
    print(
        f"{size}, {name}: {len(times)} replies, median {median(times):.0f} ms, p95 {p95:.0f} ms;",
        f"{len(slowest) - over} of {len(slowest)} kinds of message have a p95 within {P95_MS[size]} ms",
    )
    shown = slowest if every_intent else slowest[: max(SLOWEST_SHOWN, over)]
    print("  median / p95:", ", ".join(f"{k} {median(by_kind[k]):.0f} / {ms:.0f}" for ms, k in shown))
    return [f"the p95 is {p95:.0f} ms"] * (p95 > P95_MS[size])


def report_pictures(timings: list[Timing]) -> float:
    """How many times faster the median reply with a picture is than pyplot's median picture."""
    compared = [each for each in timings if each.charts]
    by_kind = defaultdict(list)
    for each in compared:
        by_kind[type(each.charts[0]).__name__].append(each)
    for kind, some in [*sorted(by_kind.items()), ("Every picture", compared)]:
        ours, theirs = median(each.ms for each in some), median(filter(None, (e.pyplot_ms for e in some)))
        print(
            f"  {kind} ({len(some)}): whole reply {ours:.0f} ms, pyplot {theirs:.0f} ms, {theirs / ours:.1f}x"
        )
    lists = by_kind["StackedBars"]
    reply, usual = median(each.ms for each in lists), median(filter(None, (each.usual_ms for each in lists)))
    print(f"  StackedBars, against barh with a legend: {reply:.0f} ms, {usual:.0f} ms, {usual / reply:.1f}x")
    return theirs / ours


@click.command()
@click.option("--size", "sizes", multiple=True, type=click.Choice(communities.SIZES))
@click.option("--platform", "platforms", multiple=True, type=click.Choice([*PLATFORMS, "none"]))
@click.option("--rounds", default=3, help="Askers, each of whom goes through the whole dialogue.")
@click.option("--every-intent", is_flag=True, help="Not only the slowest.")
@click.option("--slow", is_flag=True, help="Broadcast, import, merge and erase at tenfold too.")
def main(sizes, platforms, rounds, every_intent, slow):
    scripted = {kind.split()[0] for rows in script().values() for _, kind, _, _ in rows}
    if uncovered := sorted({*COMMAND_TYPES, "upload"} - scripted):
        sys.exit(f"data/dialogue.txt has no line for: {', '.join(uncovered)}")
    faults = []
    for size in sizes or communities.available():
        wanted = [name for name in PLATFORMS if name in (platforms or PLATFORMS)]
        if not (once := slow or size != "tenfold"):
            print("At tenfold, broadcasts, imports, merges and erasures are timed only with --slow.")
        for name, timings in measure(size, wanted, rounds, once=once).items():
            found = misunderstood(timings) + report_times(size, name, timings, every_intent=every_intent)
            if name == "Terminal" and (times := report_pictures(timings)) < TIMES_PYPLOT.get(size, 0):
                found.append(f"a reply is only {times:.1f} times faster than pyplot")
            faults += [f"{size}, {name}: {fault}" for fault in found]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
