"""What variety among the people to meet costs in accuracy, and what it buys."""

import json
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.support import DATA, timed
from core.arrays import cells, strongest
from core.query import Steering
from core.rank.colleagues import are_colleagues
from core.rank.people.room import Room, card_query
from tests.support.kith import Kith

CASE = DATA / "conference" / "dev"


def report(name, index, lists):
    """`lists` holds each attendee's top ten, by id."""
    lines = (
        json.dumps({"person": who, "items": [{"id": p.id} for p in found]}) for who, found in lists.items()
    )
    scorer = timed(sys.executable, CASE.parent / "score.py", CASE, stdin="\n".join(lines))
    fives = [found[:5] for found in lists.values() if len(found) >= 5]
    pairs = [list(combinations(five, 2)) for five in fives]
    colleagues = np.array([[are_colleagues(a.affiliation, b.affiliation) for a, b in ten] for ten in pairs])
    ties, rows = index.corpus.ties, index.rows
    coauthors = np.array([[rows[b.key] in cells(ties, rows[a.key])[0] for a, b in ten] for ten in pairs])
    print(
        f"| {name} | {json.loads(scorer.output)['recall@10']:.3f} | {colleagues.all(axis=1).sum()} "
        f"| {colleagues.mean():.1%} | {coauthors.mean():.1%} |"
    )


def main():
    with TemporaryDirectory() as folder, Kith(Path(folder)) as kith:
        kith.run("import", CASE / "attendees.csv", CASE / "papers.jsonl.gz")
        index = kith.engine.services.catalog.index(1)
    room, askers = Room(index), index.listed()
    queries = [replace(card_query(index, asker), count=10) for asker in askers]
    print("| Variety | recall@10 | Top fives from one lab | Pairs in them who are colleagues | Co-authors |")
    plain = (room.rows[strongest(parts.sum(axis=0), 10)] for parts in room.parts(queries))
    report(
        "By score alone",
        index,
        {a.id: [index.people[r] for r in rows] for a, rows in zip(askers, plain, strict=True)},
    )
    for variety in (0, 20, 60, 100):
        lists = room.suggestions([replace(query, steering=Steering(variety=variety)) for query in queries])
        people = ([index.person(each.subject.key) for each in found] for found in lists)
        report(variety, index, {asker.id: found for asker, found in zip(askers, people, strict=True)})


if __name__ == "__main__":
    main()
