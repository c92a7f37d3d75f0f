"""How long files take: a conference's import, a large sheet, and an upload up to the first list."""

import argparse
import csv
import gzip
import json
import os
import random
import shutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.support import DATA, KITH, deployment, timed
from tests.support.files import linkedin

DEV = [DATA / "conference/dev/attendees.csv", DATA / "conference/dev/papers.jsonl.gz"]
TITLES = ["Data Analyst", "Software Engineer", "Product Manager", "Recruiter", "Designer", "Data Scientist"]


def invented_names(count: int) -> list[tuple[str, str]]:
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choice("bdfklmnrstv") + chance.choice("aeiou") for _ in range(3)).title()

    return [(word(), word()) for _ in range(count)]


def sheet_of(size: int, folder: Path) -> Path:
    rows = (
        f"{first},{last},{first}.{last}@example.org,Lab {first}\n" for first, last in invented_names(size)
    )
    (sheet := folder / f"{size}.csv").write_text("First Name,Last Name,Email,Company\n" + "".join(rows))
    return sheet


def archive_of(size: int, folder: Path) -> Path:
    connections = [
        (first, last, f"{last[:4]} Systems", TITLES[number % len(TITLES)])
        for number, (first, last) in enumerate(invented_names(size))
    ]
    (archive := folder / "linkedin.zip").write_bytes(linkedin(connections))
    return archive


def conferences(copies: int, folder: Path) -> list[Path]:
    """conference/dev several times over. Each copy has its own people and ids, and its own rare words."""
    with gzip.open(DEV[1], "rt") as lines:
        papers = [json.loads(line) for line in lines]
    with DEV[0].open(encoding="utf-8") as sheet:
        attendees = list(csv.DictReader(sheet))
    used = Counter(word for paper in papers for word in paper["abstract"].split())

    def person(row: dict[str, str], mark: str) -> dict[str, str]:
        return row | {"id": row["id"] + mark, "name": row["name"] + mark}

    def text(words: str, mark: str) -> str:
        return " ".join(word + mark if used[word] < 3 and word.isalpha() else word for word in words.split())

    paths = [folder / f"attendees-{copies}.csv", folder / f"papers-{copies}.jsonl.gz"]
    with (
        paths[0].open("w", encoding="utf-8", newline="") as sheet,
        gzip.open(paths[1], "wt", 1, "utf-8") as lines,
    ):
        rows = csv.DictWriter(sheet, attendees[0])
        rows.writeheader()
        for mark in ["", *ascii_lowercase][:copies]:
            rows.writerows(person(row, mark) for row in attendees)
            for paper in papers:
                copy = {field: text(paper[field], mark) for field in ("title", "abstract")}
                copy |= {"id": paper["id"] + mark, "authors": [person(a, mark) for a in paper["authors"]]}
                print(json.dumps(paper | copy, ensure_ascii=False), file=lines)
    return paths


def growth(folder: Path) -> None:
    print("| Size | Import with index, s (CPU) | MB | Index alone, s (CPU) | MB | Loaded index, MB |")
    for copies in (1, 10):
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from its parent's
            paths = pool.submit(conferences, copies, folder).result()
        with DEV[0].open(encoding="utf-8") as sheet:
            ask = (KITH, "recommend", "people", "--for", next(csv.DictReader(sheet))["id"])
        with deployment() as env:
            whole = with_cpu(KITH, "import", *paths, env=env)
            loaded = timed(*ask, env=env)
            shutil.rmtree(env["KITH_CACHE_FOLDER"])
            print(
                f"| {copies}x | {whole} | {with_cpu(*ask, env=env)} | {loaded.megabytes:,.0f} |", flush=True
            )


def with_cpu(*command: object, env: dict[str, str]) -> str:
    before = sum(os.times()[2:4])
    run = timed(*command, env=env)
    return f"{run.seconds:.1f} ({sum(os.times()[2:4]) - before:.1f}) | {run.megabytes:,.0f}"


def imports(folder: Path) -> None:
    cases = {"conference/dev": DEV} | {f"a sheet of {n:,}": [sheet_of(n, folder)] for n in (3_000, 30_000)}
    for name, paths in cases.items():
        with deployment() as env:
            for step, options in (("dry run", ["--dry-run"]), ("with index", []), ("repeated", [])):
                run = timed(KITH, "import", *paths, *options, env=env)
                print(f"{name}, {step}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


def uploads(folder: Path) -> None:
    files = {
        "a two-page PDF CV": DATA / "files/samples/cv_two_column.pdf",
        "a DOCX CV": DATA / "files/cases/09_cv_table_textbox.docx",
        "an archive of 5,000 connections": archive_of(5_000, folder),
    }
    with deployment() as env:
        timed(KITH, "import", DATA / "career/onet", env=env)
        for name, path in files.items():
            run = timed(KITH, "chat", "--guest", name, "--json", env=env, stdin=f"/upload {path}\n")
            turn = json.loads(run.output)
            print(f"{name}, a new process's first upload: {turn['ms']:.0f} ms to {len(turn['items'])} items")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tenfold", action="store_true", help="instead, compare with ten times the conference"
    )
    with TemporaryDirectory() as scratch:
        for measure in [growth] if parser.parse_args().tenfold else [uploads, imports]:
            measure(Path(scratch))
