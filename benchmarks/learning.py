"""Simulated attendees with hidden weights rate ten people in chat, and accept whatever Kith offers."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.support import DATA
from bot import actions
from core.arrays import strongest
from core.query import DEFAULT_SLIDERS, SIGNALS
from core.rank.people.ranking import rank
from core.rank.people.room import card_query
from core.records import Entity, Kind
from tests.support.kith import Kith

CASE = DATA / "conference" / "dev"
USERS, RATINGS = 80, 10
NOISE = 0.5  # stars
TOPICS = ("speech", "machine translation", "fairness", "reasoning", "summarization", "dialogue", "morphology")


def comparing(liking, usual, rng):
    """Three stars for the mean of their first twenty, and 1.2 more for each standard deviation above it."""
    return 3 + 1.2 * (liking - usual.mean()) / usual.std()


def absolute(liking, usual, rng):
    """Five stars for their best possible match, and one for no match at all. Most get three or four."""
    return 1 + 4 * liking


def at_random(liking, usual, rng):
    return rng.uniform(0.5, 5.5)


def simulate(kith, index, person, rng, stars_for, tuning, content):
    """The distance from the hidden mix before and after, and whether anything was offered."""
    user, topic = kith.user(person.id), str(rng.choice(TOPICS))
    user.say(f"I'm interested in {topic}")
    ranking = rank(index, replace(card_query(index, person), profile=(Entity(Kind.INTEREST, topic),)))
    if ranking.missing:
        return None
    start = np.array([DEFAULT_SLIDERS[signal] for signal in SIGNALS]) / 100
    hidden = start if content else rng.dirichlet(np.ones(3))
    liking = hidden @ np.array([ranking.signals[signal] for signal in SIGNALS])
    liking /= liking.max()
    usual, rated, offered = liking[strongest(ranking.total, 20)], set(), False
    rows = {each.id: index.rows[each.key] for each in index.listed()}
    for _ in range(RATINGS):
        if tuning:
            offer = user.last if "5 ★" in user.last.labels else user.say("tune my weights")
            row = index.rows[actions.decode(offer.action("5 ★")).subject.key]
        else:
            ids = user.say(f"show me {len(rated) + 1} people").ids
            place, row = next((n, rows[each]) for n, each in enumerate(ids, 1) if rows[each] not in rated)
        rated.add(row)
        stars = int(np.clip(round(stars_for(liking[row], usual, rng) + rng.normal(0, NOISE)), 1, 5))
        if "Yes, change it" in user.say(str(stars) if tuning else f"{stars} stars for #{place}").labels:
            offered = bool(user.say("yes"))
    lines = user.say("my weights").text.splitlines()[1:4]
    sliders = np.array([int(line.split()[1].rstrip(":")) for line in lines])
    return np.linalg.norm(start - hidden), np.linalg.norm(sliders / sliders.sum() - hidden), offered


def main():
    rng = np.random.default_rng(7)
    with TemporaryDirectory() as folder, Kith(Path(folder)) as kith:
        kith.run("import", CASE / "attendees.csv", CASE / "papers.jsonl.gz")
        index = kith.engine.services.catalog.index(1)
        people = iter(rng.permutation(np.array(index.listed(), object)))
        print("| Users | Rate | Distance before | After | Closed (95% interval) | Were offered weights |")
        for name, stars_for, content, ways in (
            ("Comparing", comparing, False, (False, True)),
            ("Absolute", absolute, False, (False, True)),
            ("Absolute, and content with the defaults", absolute, True, (False,)),
            ("At random", at_random, True, (False,)),
        ):
            for tuning in ways:
                found = []
                while len(found) < USERS:
                    found += filter(
                        None, [simulate(kith, index, next(people), rng, stars_for, tuning, content)]
                    )
                before, after, offered = np.array(found).T
                closed = ""
                if not content:
                    samples = rng.integers(USERS, size=(2000, USERS))
                    low, high = np.quantile(
                        1 - after[samples].sum(1) / before[samples].sum(1), (0.025, 0.975)
                    )
                    closed = f"{1 - after.sum() / before.sum():.0%} ({low:.0%} to {high:.0%})"
                way = "whom Kith picks" if tuning else "their own list"
                distances = f"{before.mean():.2f} | {after.mean():.2f}"
                print(f"| {name} | {way} | {distances} | {closed} | {offered.mean():.0%} |", flush=True)


if __name__ == "__main__":
    main()
