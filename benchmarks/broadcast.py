"""The assignment: its quality and speed on the large conference, against HiGHS, and at 30,000 people.

Scores for the bounds come from `rank`, one asker at a time, and not from the code that plans.
"""

import csv
import json
import random
from pathlib import Path
from time import process_time

import click
import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from benchmarks.support import DATA, KITH, deployment, timed
from core.catalog import Catalog
from core.rank.assign.matching import Demand, match
from core.rank.assign.plan import Rules, Seat
from core.rank.people.ranking import rank
from core.rank.people.room import card_query
from core.store.db import Database

CASE = DATA / "conference" / "dev"
PLAN = (KITH, "broadcast", "plan", "--everyone", "--count", 3)


def shortlists(worth, size=100):
    """The pairs in which one is among the other's best."""
    chosen = np.zeros(worth.shape, bool)
    np.put_along_axis(chosen, np.argpartition(-worth, size)[:, :size], True, axis=1)
    return (chosen | chosen.T) & (worth > 0)


def highs(worth, chosen, count):
    """The linear programme over the chosen pairs: its value, each person's price, and its CPU seconds."""
    first, second = np.nonzero(np.triu(chosen))
    cells = (np.concatenate([first, second]), np.tile(np.arange(len(first)), 2))
    loads = sparse.csr_array((np.ones(2 * len(first)), cells), shape=(len(worth), len(first)))
    started = process_time()
    result = linprog(
        -worth[first, second], loads, np.full(len(worth), count), bounds=(0, 1), options={"presolve": False}
    )
    return -result.fun, -result.ineqlin.marginals, process_time() - started


def bound(worth, count):
    """By duality no plan beats this, on any pairs, even with one person's extra."""
    chosen = shortlists(worth, 40)
    for _ in range(3):  # each round takes in the pairs that are worth more than their prices
        _, prices, _ = highs(worth, chosen, count)
        surplus = np.triu(np.maximum(worth - prices - prices[:, None], 0), 1)
        chosen |= surplus > 0
    return count * prices.sum() + surplus.sum() + prices.max()


def conference():
    with deployment() as env:
        timed(KITH, "import", CASE / "attendees.csv", CASE / "papers.jsonl.gz", env=env)
        run = timed(*PLAN, "--json", env=env)
        sheet = timed(*PLAN, "--csv", Path(env["KITH_CACHE_FOLDER"]) / "plan.csv", env=env)
        index = Catalog(Database(env["KITH_DATABASE_URL"]), Path(env["KITH_CACHE_FOLDER"])).index(1)
    seats = [Seat(person, card_query(index, person)) for person in index.listed()]
    rules, places = Rules(index, seats), {seat.person.id: place for place, seat in enumerate(seats)}
    scores = np.array([rank(index, seat.query).total[rules.rows] for seat in seats], float)
    allowed = np.array([rules.allowed(place) for place in range(len(seats))])

    listed = np.zeros_like(allowed)
    for line in map(json.loads, run.output.splitlines()):
        listed[places[line["person"]], [places[item["id"]] for item in line["items"]]] = True
    total, worth = scores[listed].sum(), scores + scores.T
    print(f"{len(seats):,} attendees, 3 each: {run.seconds:.1f} s and {run.megabytes:.0f} MB", end="")
    print(f"; with --csv {sheet.seconds:.1f} s")
    print(f"  mutual: {listed.T[listed].mean():.2%}; pairs that break a rule: {(listed & ~allowed).sum()}")
    print(f"  people in 0, 1, 2… lists: {np.bincount(listed.sum(axis=0)).tolist()}")
    print(f"  summed score: {total / bound(worth * allowed, 3):.2%} of the bound")
    places_of_work = np.array([seat.person.affiliation.casefold() or seat.person.id for seat in seats])
    loose = worth * (places_of_work != places_of_work[:, None])
    print(f"  {total / bound(loose, 3):.2%} of it if only identical affiliations counted as colleagues")
    return scores * allowed, allowed


def against_highs(scores, allowed):
    some = np.ix_(*[np.random.default_rng(0).choice(len(scores), 1000, replace=False)] * 2)
    scores, allowed = scores[some], allowed[some]
    worth = scores + scores.T
    chosen = shortlists(worth)
    value, _, theirs = highs(worth, chosen, 6)
    wishes, started = sparse.csr_array(scores * chosen), process_time()
    pairs = match(wishes, lambda person: allowed[person], Demand(6))
    ours = process_time() - started
    print(f"1,000 people, 6 each, 100 candidates: {ours:.2f} s of CPU, HiGHS {theirs:.2f} s", end="")
    print(f" ({theirs / ours:.1f} times); {worth[tuple(pairs.T)].sum() / value:.2%} of its value")
    print(f"  people in 0, 1, 2… lists: {np.bincount(np.bincount(pairs.ravel())).tolist()}")


def crowd(size):
    """The conference's authors, attending or not, as one room."""
    with deployment() as env:
        timed(KITH, "import", CASE / "attendees.csv", CASE / "papers.jsonl.gz", env=env)
        everyone = list(map(json.loads, timed(KITH, "people", "--json", env=env).output.splitlines()))
        employers = [person["affiliation"] for person in everyone if person["attending"]]
        chance, roster = random.Random(0), Path(env["KITH_CACHE_FOLDER"]) / "crowd.csv"
        others = chance.sample(
            [person for person in everyone if not person["attending"]], size - len(employers)
        )
        with roster.open("w", encoding="utf-8", newline="") as file:
            rows = [(p["id"], p["name"], p["affiliation"]) for p in everyone if p["attending"]]
            rows += [(p["id"], p["name"], chance.choice(employers)) for p in others]
            csv.writer(file).writerows([("id", "name", "affiliation"), *rows])
        timed(KITH, "import", roster, env=env)
        run = timed(*PLAN, "--json", env=env)
    sizes = np.bincount([len(json.loads(line)["items"]) for line in run.output.splitlines()])
    print(f"{sizes.sum():,} attendees, 3 each: {run.seconds:.0f} s and {run.megabytes:.0f} MB")
    print(f"  people in 0, 1, 2… lists: {sizes.tolist()}")


@click.command()
@click.option("--only", type=click.Choice(["conference", "crowd"]))
def main(only):
    # The crowd goes first: a child's peak memory starts from that of its parent.
    if only != "conference":
        crowd(30_000)
    if only != "crowd":
        against_highs(*conference())


if __name__ == "__main__":
    main()
