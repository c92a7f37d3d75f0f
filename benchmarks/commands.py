"""Times every `kith` command as a whole process, on the three `benchmarks.communities`.

The commands run in order on one copy of each community, so that each finds something to do. Those that take
a minute or more at tenfold run there only with --slow. It fails if a command is not covered or a target is
missed.
"""

import json
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from resource import RUSAGE_SELF, getrusage
from statistics import median
from subprocess import PIPE, Popen
from time import perf_counter

import click

from adapters.cli import main as kith
from benchmarks import communities
from benchmarks.support import KITH, Run, deployment, folder_of, timed
from tests.standins.hosting import environment, kith_process
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram

HELP_SECONDS, DEMO_SECONDS, MOST_GROWTH, MOST_MEGABYTES = 0.3, 3, 12, 4_000
TRIES = 5  # of each start-up, whose median counts
INDEX = "the index, built afresh"

# "<" gives standard input, and "slow:" marks those left out at tenfold.
COMMANDS = """\
parse < who works on fairness that I don't know yet
resolve role < senior data scientist
slack-manifest
doctor
community
people --json
accounts --json
chat --as {one} < who should I meet
recommend people --for {one}
recommend roles --for {one}
slow: recommend companies --for {one}
slow: recommend people --all --top 50 --json
slow: evaluate people roles --sample 100 --variety 0 --out {folder}/evaluation
slow: broadcast plan --everyone --json
slow: broadcast preview
slow: broadcast send 1
slow: broadcast status
slow: broadcast cancel 1
stats
invite --all --json
organizer {one}
claims
ban {one}
audit
export {one}
unlink {one}
slow: backup {folder}/backup
slow: restore {folder}/backup --replace
slow: import {folder}/late.csv
slow: merge {other} late
slow: split {other}
slow: erase {one} --yes
slow: purge --yes
"""


def every_command(group: click.Group) -> Iterator[str]:
    for name, command in group.commands.items():
        inner = every_command(command) if isinstance(command, click.Group) else [""]
        yield from (f"{name} {each}".strip() for each in inner)


def until_first_line(*command: str, env: dict[str, str]) -> float:
    started = perf_counter()
    with Popen([KITH, *command], env=env, stdin=PIPE, stdout=PIPE, text=True) as process:
        with closing(process.stdin):
            print("who should I meet", file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
        seconds = perf_counter() - started
    assert reply["items"]
    assert reply["images"]
    return seconds


def start_ups() -> list[str]:
    first, again, helps = [], [], []
    for _ in range(TRIES):
        with deployment() as env:
            helps.append(timed(KITH, "--help", env=env).seconds)
            first.append(until_first_line("demo", "--json", env=env))
            again.append(until_first_line("demo", "--json", env=env))
    helped, shown = median(helps), median(first)
    print(f"kith --help: {helped:.2f} s")
    print(f"kith demo to its first reply with its picture: {shown:.2f} s; run again, {median(again):.2f} s")
    return ["kith --help is too slow"] * (helped > HELP_SECONDS) + ["kith demo is too slow"] * (
        shown > DEMO_SECONDS
    )


def until_ready(env: dict[str, str]) -> float:
    started = perf_counter()
    with kith_process(env, "serve") as process:
        if not any("Kith is ready" in line for line in process.stderr):
            sys.exit("kith serve did not start")
        return perf_counter() - started


def measure(size: str, *, slow: bool) -> dict[str, Run]:
    with communities.copy_of(size) as env, Slack() as slack, Telegram() as telegram:
        folder = folder_of(env)
        env |= environment(folder, slack, telegram)
        linked = timed(KITH, "accounts", "--json", env=env).output.splitlines()
        one, other = (json.loads(line)["person"] for line in linked[1:3])
        (folder / "late.csv").write_text("id,name,affiliation\nlate,Late Comer,Tardy Labs\n")
        shutil.rmtree(env["KITH_CACHE_FOLDER"])
        runs = {INDEX: timed(KITH, "recommend", "people", "--for", one, env=env)}
        runs["serve, until it is ready"] = Run("", until_ready(env), 0)
        for line in COMMANDS.splitlines():
            if slow or size != "tenfold" or not line.startswith("slow: "):
                command, _, given = line.removeprefix("slow: ").partition(" < ")
                words = [word.format(one=one, other=other, folder=folder) for word in shlex.split(command)]
                runs[command] = timed(KITH, *words, env=env, stdin=given)._replace(output="")
    return runs


def growth(runs: dict[str, dict[str, Run]]) -> list[str]:
    chat = next(command for command in runs["dev"] if command.startswith("chat"))
    pairs = {
        "import with its index, when it was stored": [
            communities.import_of(size) for size in communities.COPIES
        ],
        INDEX: [runs[size][INDEX] for size in communities.COPIES],
        "a chat, to its first reply": [runs[size][chat] for size in communities.COPIES],
    }
    faults = []
    for name, (dev, tenfold) in pairs.items():
        time, memory = tenfold.seconds / dev.seconds, tenfold.megabytes / dev.megabytes
        print(
            f"From dev to tenfold, {name}: {dev.seconds:.1f} to {tenfold.seconds:.1f} s ({time:.1f}x),",
            end=" ",
        )
        print(f"{dev.megabytes:,.0f} to {tenfold.megabytes:,.0f} MB ({memory:.1f}x)")
        faults += [f"{name} grows more than {MOST_GROWTH} times"] * (max(time, memory) > MOST_GROWTH)
    everything = {**runs["tenfold"], "import": communities.import_of("tenfold")}
    return faults + [
        f"{name} takes {run.megabytes:,.0f} MB"
        for name, run in everything.items()
        if run.megabytes > MOST_MEGABYTES
    ]


def cell(run: Run | None) -> str:
    """A child's peak memory starts from this process's, so a smaller one cannot be told."""
    if run is None:
        return "--slow"
    known = run.megabytes > getrusage(RUSAGE_SELF).ru_maxrss / 1024
    return f"{run.seconds:.2f} s" + f", {run.megabytes:,.0f} MB" * known


@click.command()
@click.option("--size", "sizes", multiple=True, type=click.Choice(communities.SIZES))
@click.option("--slow", is_flag=True, help="Run the long jobs at tenfold too.")
def main(sizes, slow):
    lines = [line.removeprefix("slow: ") + " " for line in [*COMMANDS.splitlines(), "serve", "demo"]]
    if uncovered := [c for c in every_command(kith) if not any(line.startswith(f"{c} ") for line in lines)]:
        sys.exit(f"COMMANDS has no line for: {', '.join(uncovered)}")
    faults = start_ups()
    runs = {size: measure(size, slow=slow) for size in sizes or communities.available()}
    print("| Command |", " | ".join(runs), "|")
    for command in dict.fromkeys(command for some in runs.values() for command in some):
        print(f"| {command} |", " | ".join(cell(some.get(command)) for some in runs.values()), "|")
    if runs.keys() >= communities.COPIES.keys():
        faults += growth(runs)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
