"""Hidden roles and employers, by the real commands and the data's scorer: python -m benchmarks.careers

Half of the people are held out from choosing the default's settings: for roles those on odd lines of the
file, for companies those whose id has an odd hash. A second table gives what variety costs and gains.
"""

import csv
import gzip
import json
import sys
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.support import DATA, KITH, deployment, needs, timed
from core.catalog import Catalog
from core.query import Steering
from core.rank.careers import Sources
from core.rank.careers.outlook import KINDS, Outlook
from core.rank.people.room import card_query
from core.store import communities
from core.store.db import Database

CAREER = DATA / "career"
TASKS = {"resumes": "roles", "employers": "companies", "survey": "roles"}
MODELS = ("default", "O", "T", "OS", "TS")
WEIGHTS = {"resumes": ("variety",), "employers": ("variety", "small_companies")}


def halves(task: Path, folder: Path) -> list[Path]:
    """The hidden items of the people who chose the settings, and of the others."""
    with gzip.open(task / "train.jsonl.gz", "rt", encoding="utf-8") as file:
        half_of = {json.loads(line)["id"]: number % 2 for number, line in enumerate(file)}
    if TASKS[task.name] == "companies":
        half_of = {person: sha256(person.encode()).digest()[0] % 2 for person in half_of}
    with (task / "hidden.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    paths = [folder / "chosen-on.csv", folder / "held-out.csv"]
    for half, path in enumerate(paths):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *(row for row in rows if half_of[row[0]] == half)])
    return paths


def hits(hidden: Path, rankings: str) -> dict[str, str]:
    lines = timed(sys.executable, CAREER / "score.py", hidden, stdin=rankings).output.splitlines()
    return dict(line.split() for line in lines[1:])


def report(name: str, model: str, rankings: str, seconds: float, parts: list[Path]) -> None:
    lists = [json.loads(line)["items"] for line in rankings.splitlines()]
    whole, chosen, held_out = (hits(path, rankings) for path in (CAREER / name / "hidden.csv", *parts))
    cells = [
        *(whole[f"hit@{k}"] for k in (1, 5, 10, 20)),
        *(f"{chosen[key]} / {held_out[key]}" for key in ("hit@1", "hit@10")),
        len({item["name"] for items in lists for item in items}),
        f"{seconds * 1000 / len(lists):.1f}",
    ]
    print(f"| {name} | {model} | {' | '.join(map(str, cells))} |", flush=True)


def discounted(name: str, env: dict[str, str]) -> list[str]:
    """Popularity is LinkedVis's inverse of diversity: the share of all jobs that a top 20 accounts for."""
    with closing(Database(env["KITH_DATABASE_URL"])) as database:
        with database.read() as store:
            (community,) = communities.every(store)
        index = Catalog(database, Path(env["KITH_CACHE_FOLDER"])).index(community.key)
    with (CAREER / name / "hidden.csv").open(encoding="utf-8", newline="") as file:
        asking = {row["person"] for row in csv.DictReader(file)}
    kind, sources = KINDS[TASKS[name]], Sources(index.careers)
    targets = index.careers.targets[kind]
    queries = {person.id: card_query(index, person) for person in index.listed() if person.id in asking}
    rows = []
    for weight, value in [("neither", 0), *product(WEIGHTS[name], (25, 50, 100))]:
        steering = Steering(small_companies=value) if weight == "small_companies" else Steering(variety=value)
        lines, tops = [], []
        for person, query in queries.items():
            outlook = Outlook(sources, replace(query, steering=steering))
            tops.append(outlook.prospects().ranking(kind).keys[:20].tolist())
            items = [{"name": outlook.name(kind, key)} for key in tops[-1][:10]]
            lines.append(json.dumps({"person": person, "items": items}))
        share = mean(sum(len(targets.holders(key)) for key in top) for top in tops) / targets.held.counts.nnz
        hit = hits(CAREER / name / "hidden.csv", "\n".join(lines))["hit@10"]
        rows.append(f"| {name} | {weight} | {value} | {hit} | {share:.3f} | {len(set().union(*tops))} |")
    return rows


def main() -> None:
    needs(CAREER)
    discounts = []
    print("| data | model | hit@1 | hit@5 | hit@10 | hit@20 | @1 by half | @10 by half | items | ms each |")
    print("| --- " * 10 + "|")
    for name, kind in TASKS.items():
        with deployment() as env, TemporaryDirectory() as folder:
            parts = halves(CAREER / name, Path(folder))
            timed(KITH, "import", CAREER / name / "train.jsonl.gz", env=env)
            command = (KITH, "recommend", kind, "--all", "--top", 20, "--json")
            for model in MODELS[:1] if name == "survey" else MODELS:
                run = timed(*command, "--model", model, env=env)
                report(name, model, run.output, run.seconds, parts)
            if name in WEIGHTS:
                discounts += discounted(name, env)
            if name == "resumes":
                timed(KITH, "import", CAREER / "onet", env=env)
                run = timed(*command, env=env)
                report(name, "default, with O*NET", run.output, run.seconds, parts)
            if name != "survey":
                run = timed(sys.executable, CAREER / "reference.py", "rank", CAREER / name, "T")
                report(name, "the baseline's T", run.output, run.seconds, parts)
    print("\n| data | weight | value | hit@10 | popularity of a top 20 | items |")
    print("| --- " * 6 + "|", *discounts, sep="\n")


if __name__ == "__main__":
    main()
