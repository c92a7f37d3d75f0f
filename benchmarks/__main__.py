"""Reruns the benchmarks: `python -m benchmarks` for all of them, or name a few.

Each runs in a process of its own, with its defaults. One whose data is absent is skipped.
"""

import subprocess
import sys
from time import perf_counter

import click

from benchmarks.support import DATA, SKIPPED

DEV, ONET = "conference/dev", "career/onet"
# In the order in which they run, with the data under KITH_DATA that each cannot do without.
BENCHMARKS = {
    "replies": (),
    "commands": (),
    "pictures": (),
    "conference": (DEV,),
    "learning": (DEV,),
    "variety": (DEV,),
    "careers": ("career",),
    "titles": ("career",),
    "language": ("language",),
    "files": (DEV, ONET, "files"),
    "stalls": (DEV, ONET),
    "broadcast": (DEV,),
    "load": (DEV,),
    "delivery": (),
    "processes": (),
    "soak": (DEV, ONET),
}


def run(name: str) -> str:
    if absent := [folder for folder in BENCHMARKS[name] if not (DATA / folder).exists()]:
        return f"skipped: KITH_DATA has no {absent[0]}"
    started = perf_counter()
    status = subprocess.run([sys.executable, "-u", "-m", f"benchmarks.{name}"], check=False).returncode
    if status == SKIPPED:
        return "skipped, as it says above"
    return f"{'FAILED' if status else 'done'} in {perf_counter() - started:.0f} s"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option(
    "--without", multiple=True, type=click.Choice(list(BENCHMARKS)), help="Such as soak, the longest."
)
def main(names, without):
    outcomes = {}
    for name in names or BENCHMARKS:
        if name not in without:
            print(f"\n## {name}", flush=True)
            outcomes[name] = run(name)
    print("\n## Summary", *(f"{name}: {outcome}" for name, outcome in outcomes.items()), sep="\n")
    sys.exit(any(outcome.startswith("FAILED") for outcome in outcomes.values()))


if __name__ == "__main__":
    main()
