"""Hidden roles and employers, by the real commands and the data's scorer: python -m benchmarks.careers

The default's settings were chosen on the people on even lines of each file; the odd lines are held out.
"""

import csv
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import DATA, KITH, deployment, timed

CAREER = DATA / "career"
TASKS = {"resumes": "roles", "employers": "companies", "survey": "roles"}
MODELS = ("default", "O", "T", "OS", "TS")


def halves(task: Path, folder: Path) -> list[Path]:
    """The hidden items of the people who chose the settings, and of the others."""
    with gzip.open(task / "train.jsonl.gz", "rt", encoding="utf-8") as file:
        half_of = {json.loads(line)["id"]: number % 2 for number, line in enumerate(file)}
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


def main() -> None:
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
            if name == "resumes":
                timed(KITH, "import", CAREER / "onet", env=env)
                run = timed(*command, env=env)
                report(name, "default, with O*NET", run.output, run.seconds, parts)
            if name != "survey":
                run = timed(sys.executable, CAREER / "reference.py", "rank", CAREER / name, "T")
                report(name, "the baseline's T", run.output, run.seconds, parts)


if __name__ == "__main__":
    main()
