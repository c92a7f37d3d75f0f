"""How long files take: a conference's import, a large sheet, and an upload up to the first list."""

import argparse
import json
import os
import random
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.communities import COPIES, files_of
from benchmarks.support import DATA, KITH, deployment, needs, timed
from tests.support.files import linkedin

DEV = [DATA / "conference/dev/attendees.csv", DATA / "conference/dev/papers.jsonl.gz"]
INDEX = """
from config.settings import Settings
from core.catalog import Catalog
from core.store.db import Database
Catalog(Database(Settings().database_url), Settings().cache_folder).index(1)
"""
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


def growth(_: Path) -> None:
    print("| Size | Import with index, s (CPU) | MB | Index alone, s (CPU) | MB |")
    for size in COPIES:
        with ProcessPoolExecutor(1) as pool:  # or the files' making would count in every child's peak
            paths = pool.submit(files_of, size).result()
        with deployment() as env:
            whole = with_cpu(KITH, "import", *paths, env=env)
            shutil.rmtree(env["KITH_CACHE_FOLDER"])
            print(f"| {size} | {whole} | {with_cpu(sys.executable, '-c', INDEX, env=env)} |", flush=True)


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
    needs(*DEV)
    with TemporaryDirectory() as scratch:
        for measure in [growth] if parser.parse_args().tenfold else [uploads, imports]:
            measure(Path(scratch))
