"""`kith import`, and `kith merge` and `kith split`, which put its matches right."""

import gc
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from adapters.cli.options import open_database, print_json, printable, read_settings, shared_options

if TYPE_CHECKING:
    from core.importing.lists import Mode
    from core.importing.matching import Someone

NAMES_SHOWN = 12


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Only report.")
@click.option("--column", "columns", metavar="FIELD=HEADER", multiple=True, help="Say what a column holds.")
@click.option("--all-accepted", is_flag=True, help="Every submission in an author list was accepted.")
@click.option("--replace", "mode", flag_value="replace", help="A list replaces the earlier one of its kind.")
@click.option("--add", "mode", flag_value="add", help="A list only adds to the earlier ones.")
@click.option("--for", "owner", metavar="PERSON", help="Whose private CV or LinkedIn archive this is.")
@shared_options
def import_files(
    paths: Sequence[str],
    dry_run: bool,
    columns: Sequence[str],
    all_accepted: bool,
    mode: "Mode | None",
    owner: str | None,
    community: str | None,
    as_json: bool,
) -> None:
    """Read attendee lists, programmes, papers and careers, recognising each by its content.

    `kith import onet` downloads O*NET. `kith import openalex` fetches the works of attendees with an ORCID.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from adapters.importing import Importer
    from core.readers.headers import parse_choices
    from core.readers.options import Options

    if "openalex" in paths and len(paths) > 1:
        raise click.UsageError("Import the files first, then run `kith import openalex` on its own.")
    settings, console = read_settings(), Console(stderr=True)
    options = Options(parse_choices(columns), all_accepted)
    bar = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    gc.disable()  # an import makes millions of objects and no cycles; scanning them doubles its time
    click.get_current_context().call_on_close(gc.enable)
    with Progress(*bar, console=console, transient=True, disable=not console.is_terminal) as progress:
        database = open_database(settings)
        importer = Importer(settings, database, progress, community, options, mode or "auto", owner, dry_run)
        reports = [importer.openalex()] if "openalex" in paths else importer.files(paths)
    for path, report in zip(paths, reports, strict=True):
        if as_json:
            fields = {"left_out": dict(report.left_out), "doubtful": [d._asdict() for d in report.doubtful]}
            print_json({"path": path, **asdict(report), **fields})
        else:
            lines = [f"{path} ({report.format}): {report.summary()}", *report.details(NAMES_SHOWN)]
            click.echo(printable("\n  ".join(lines)))
    if dry_run and not as_json:
        click.echo("This was a dry run: nothing was stored.")


@click.command()
@click.argument("first")
@click.argument("second", required=False)
@shared_options
def merge(first: str, second: str | None, community: str | None, as_json: bool) -> None:
    """Make two people one, each given by id or name. A name that just two people share is enough."""
    from core.store import communities, merges

    database = open_database(read_settings())
    with database.write() as store:
        place = communities.choose(store, community)
    keys = merges.find(database, place.key, [first, second or first])
    with database.write() as store:
        kept = merges.merge(store, place, keys, datetime.now(UTC), None)
    _print_people("Now one person", [kept], as_json)


@click.command()
@click.argument("person")
@shared_options
def split(person: str, community: str | None, as_json: bool) -> None:
    """Take back a merge, or an import's join by name."""
    from core.store import communities, merges

    database = open_database(read_settings())
    with database.write() as store:
        place = communities.choose(store, community)
    keys = merges.find(database, place.key, [person])
    with database.write() as store:
        parted = merges.split(store, place, keys, datetime.now(UTC), None)
    _print_people("Separate again", parted, as_json)


def _print_people(lead: str, found: "Sequence[Someone]", as_json: bool) -> None:
    from core.importing.report import describe

    if as_json:
        for someone in found:
            print_json({"id": someone.id, "name": someone.card.name})
    else:
        click.echo(printable(f"{lead}: {'; '.join(map(describe, found))}."))


COMMANDS = [import_files, merge, split]
