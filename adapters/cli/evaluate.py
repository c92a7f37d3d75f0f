"""`kith evaluate`."""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adapters.cli.options import open_database, print_json, print_table, read_settings, shared_options
from core.errors import KithError

if TYPE_CHECKING:
    from core.evaluate.results import Sample, Table
    from core.index import Index
    from core.query import Rating
    from core.store.db import Database, Transaction

EVALUATIONS = ("people", "roles", "companies", "ratings")
Answers = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class Plan:
    cut: int | None
    future: Path | None
    excluded: Path | None
    hidden: Path | None
    weights: tuple[int, ...]
    sample: "Sample"


@click.command()
@click.argument("what", nargs=-1, type=click.Choice(EVALUATIONS))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="kith-evaluation",
    show_default=True,
    help="The folder for tables and plots.",
)
@click.option("--cut", type=int, metavar="YEAR", help="People: the last year that the rankers see.")
@click.option("--future", type=Answers, help="People: later co-authors (CSV: a,b), in place of a cut.")
@click.option("--excluded", type=Answers, help="With --future: pairs that count neither way (CSV: a,b).")
@click.option("--hidden", type=Answers, help="Careers: what the profiles lack (CSV: person,kind,value).")
@click.option(
    "--variety",
    "weights",
    type=click.IntRange(0, 100),
    multiple=True,
    default=(50, 100),
    help="A weight whose cost to show; repeat it for more. Default: 50 and 100. 0 shows none.",
)
@click.option("--sample", type=click.IntRange(min=1), help="People to test. Default: 5,000; for careers 500.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Of the sample and the intervals.")
@shared_options
def evaluate(
    what: tuple[str, ...],
    out: Path,
    cut: int | None,
    future: Path | None,
    excluded: Path | None,
    hidden: Path | None,
    weights: tuple[int, ...],
    sample: int | None,
    seed: int,
    community: str | None,
    as_json: bool,
) -> None:
    """Measure the rankers on the stored data, beside the papers' models.

    With no names, it runs whatever the data allows, or else what --cut or a file of answers is for.
    """
    if future and cut is not None:
        raise click.UsageError("Give either --cut or --future.")
    if excluded and not future:
        raise click.UsageError("--excluded goes with --future.")
    implied = ("people",) * bool(future or cut is not None), ("roles", "companies") * bool(hidden)
    for names, options in zip(implied, ("--cut and --future are", "--hidden is"), strict=True):
        if names and what and set(names).isdisjoint(what):
            raise click.UsageError(f"{options} for {' and '.join(names)}.")
    from core.catalog import Catalog
    from core.evaluate.results import Sample, TooLittleData
    from core.store import communities

    plan = Plan(cut, future, excluded, hidden, tuple(sorted(set(weights) - {0})), Sample(sample, seed))
    settings = read_settings()
    database = open_database(settings)
    with database.write() as store:
        place = communities.choose(store, community)
    index = Catalog(database, settings.cache_folder).index(place.key)

    files: list[Path] = []
    left_out: dict[str, str] = {}
    for name in dict.fromkeys(what or implied[0] + implied[1] or EVALUATIONS):
        if sys.stderr.isatty():
            click.secho(f"Evaluating {name}...", dim=True, err=True)
        try:
            tables = _run(name, database, index, plan)
        except TooLittleData as reason:
            left_out[name] = str(reason)
            continue
        for table in tables:
            _print(table, as_json)
            files += _save(table, out)
    reasons = [f"Left out {name}. {reason}" for name, reason in left_out.items()]
    if as_json:
        for name, why in left_out.items():
            print_json({"left_out": name, "reason": why})
        print_json({"files": files})
    elif files:
        click.echo("\n".join([*reasons * (not what), f"Wrote {len(files)} files to {out}."]))
    if reasons and (what or not files):
        raise KithError("\n".join(reasons))


def _run(name: str, database: "Database", index: "Index", plan: Plan) -> list["Table"]:
    """The store is closed again before the long work starts."""
    from core.career_sources import CareerSources
    from core.evaluate import answers, careers, people, ratings
    from core.store import works

    if name == "ratings":
        with database.read() as store:
            return ratings.evaluate(_ratings(store, index))
    if name == "people":
        with database.read() as store:
            written = list(works.every_work(store, index.community.key))
        if plan.future is None:
            return people.evaluate(people.cut_at(index, written, plan.cut), plan.weights, plan.sample)
        future = answers.read_pairs(plan.future, index)
        excluded = answers.read_pairs(plan.excluded, index) if plan.excluded else []
        return people.evaluate(people.answered(index, written, future, excluded), plan.weights, plan.sample)

    kind = next(kind for kind, plural in careers.PLURALS.items() if plural == name)
    with database.read() as store:
        sources = CareerSources().of(store, index, None, 0)
    if plan.hidden is None:
        return careers.evaluate(careers.leave_one_out(index, sources, kind, plan.sample), plan.weights)
    hidden = answers.read_hidden(plan.hidden, index)
    return careers.evaluate(careers.answered(index, sources, kind, hidden, plan.sample), plan.weights)


def _ratings(store: "Transaction", index: "Index") -> list[list["Rating"]]:
    """Each user's. One person's accounts are one user, and a rated person must be of this community."""
    from bot.conversation import load_conversation
    from core.store import accounts, members

    users: defaultdict[object, list[Rating]] = defaultdict(list)
    for member in members.of_community(store, index.community.key):
        if not member.banned and (found := accounts.find(store, member.account)):
            users[member.person or found[0].address] += [
                rating
                for rating in load_conversation(found[1]).own.ratings
                if rating.subject.kind != "person" or rating.subject.key in index.rows
            ]
    return list(users.values())


def _print(table: "Table", as_json: bool) -> None:
    if as_json:
        print_json({"table": table.name, "title": table.title, "note": table.note})
        for row in table.rows:
            print_json({"table": table.name, **row})
        return
    click.secho(table.title, bold=True, underline=True)
    click.echo(click.wrap_text(table.note, 100))
    headings = [column.replace("_recall@10", "").replace("_", " ") for column in table.rows[0]]
    print_table(headings, ([_cell(*each) for each in row.items()] for row in table.rows))
    click.echo()


def _cell(column: str, value: str | float | None) -> str:
    if not isinstance(value, float):
        return "-" if value is None else str(value)
    if column == "p" and value < 0.001:
        return "<0.001"
    return f"{value:+.3f}" if column in ("difference", "low", "high", "statistic") else f"{value:.3f}"


def _save(table: "Table", folder: Path) -> Iterator[Path]:
    from charts.evaluation import plots
    from charts.render import render

    with _writing(folder / f"{table.name}.csv") as path, path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(table.rows[0]), *(row.values() for row in table.rows)])
    yield path
    for name, chart in plots(table).items():
        with _writing(folder / f"{name}.png") as path:
            path.write_bytes(render(chart))
        yield path


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        raise KithError(f"Cannot write {path}: {error.strerror}. Name another folder with --out.") from error


COMMANDS = [evaluate]
