"""People to meet on a real conference: accuracy and speed, beside RelExplorer's reference reading."""

import json
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from benchmarks.support import DATA, KITH, deployment, needs, timed
from core.catalog import Catalog
from core.evaluate import people
from core.evaluate.answers import read_pairs
from core.evaluate.metrics import interval
from core.store import communities, works
from core.store.db import Database

FOLDER = DATA / "conference"
CASE = FOLDER / "dev"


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


if __name__ == "__main__":
    needs(CASE)
    with deployment() as environment:
        imported = timed(KITH, "import", CASE / "attendees.csv", CASE / "papers.jsonl.gz", env=environment)
        print(f"import with its index: {imported.seconds:.1f} s, {imported.megabytes:.0f} MB")
        accuracy(environment)
