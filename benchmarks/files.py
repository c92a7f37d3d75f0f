"""How long files take: a conference's import, a large sheet, and an upload up to the first list."""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import DATA, KITH, deployment, timed
from tests.support.files import linkedin

TITLES = ["Data Analyst", "Software Engineer", "Product Manager", "Recruiter", "Designer", "Data Scientist"]


def invented_names(count: int) -> list[tuple[str, str]]:
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choice("bdfklmnrstv") + chance.choice("aeiou") for _ in range(3)).title()

    return [(word(), word()) for _ in range(count)]


def imports(folder: Path) -> None:
    conference = [DATA / "conference/dev/attendees.csv", DATA / "conference/dev/papers.jsonl.gz"]
    cases = {"conference/dev": conference}
    for size in (3_000, 30_000):
        rows = (
            f"{first},{last},{first}.{last}@example.org,Lab {first}\n" for first, last in invented_names(size)
        )
        (sheet := folder / f"{size}.csv").write_text("First Name,Last Name,Email,Company\n" + "".join(rows))
        cases[f"a sheet of {size:,}"] = [sheet]
    for name, paths in cases.items():
        with deployment() as env:
            for step, options in (("without index", ["--dry-run"]), ("with index", []), ("repeated", [])):
                run = timed(KITH, "import", *paths, *options, env=env)
                print(f"{name}, {step}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


def uploads(folder: Path) -> None:
    connections = [
        (first, last, f"{last[:4]} Systems", TITLES[number % len(TITLES)])
        for number, (first, last) in enumerate(invented_names(5_000))
    ]
    (archive := folder / "linkedin.zip").write_bytes(linkedin(connections))
    files = {
        "a two-page PDF CV": DATA / "files/samples/cv_two_column.pdf",
        "a DOCX CV": DATA / "files/cases/09_cv_table_textbox.docx",
        "an archive of 5,000 connections": archive,
    }
    with deployment() as env:
        timed(KITH, "import", DATA / "career/onet", env=env)
        for name, path in files.items():
            run = timed(KITH, "chat", "--guest", name, "--json", env=env, stdin=f"/upload {path}\n")
            turn = json.loads(run.output)
            print(f"{name}, a new process's first upload: {turn['ms']:.0f} ms to {len(turn['items'])} items")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        uploads(Path(scratch))
        imports(Path(scratch))
