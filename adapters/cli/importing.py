"""`kith import`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from adapters.cli.options import open_database, print_json, printable, read_settings, shared_options
from core.errors import KithError

if TYPE_CHECKING:
    from rich.progress import Progress

    from core.importing.lists import Mode
    from core.importing.report import Report
    from core.readers.batch import Batch
    from core.readers.options import Options


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Only report.")
@click.option("--column", "columns", metavar="FIELD=HEADER", multiple=True, help="Say what a column holds.")
@click.option("--all-accepted", is_flag=True, help="Every submission in an author list was accepted.")
@click.option("--replace", "mode", flag_value="replace", help="A list replaces the earlier one of its kind.")
@click.option("--add", "mode", flag_value="add", help="A list only adds to the earlier ones.")
@shared_options
def import_files(
    paths: Sequence[str],
    dry_run: bool,
    columns: Sequence[str],
    all_accepted: bool,
    mode: "Mode | None",
    community: str | None,
    as_json: bool,
) -> None:
    """Read attendee lists, programmes, papers and careers, recognising each by its content."""
    from core.readers.headers import parse_choices
    from core.readers.options import Options
    from core.store import communities
    from core.store.importing import store_batches

    settings = read_settings()
    options = Options(parse_choices(columns), all_accepted)
    with _progress() as progress:
        task = progress.add_task("Reading", total=len(paths) + 2)
        batches = [_read(path, options) for path in paths]
        database = open_database(settings)
        progress.update(task, description="Storing", completed=len(paths))
        with database.write() as store:
            chosen = communities.choose(store, community, create=True)
            reports = store_batches(store, chosen, batches, mode=mode or "auto")
            if dry_run:
                store.rollback()
        if not dry_run:
            progress.update(task, description="Building the index", advance=1)
            from core.catalog import Catalog

            Catalog(database, settings.cache_folder).index(chosen.key)
    for path, report in zip(paths, reports, strict=True):
        _print(path, report, as_json)


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def _read(path: str, options: "Options") -> "Batch":
    from core.readers.detect import read

    try:
        return read(Path(path).read_bytes(), options)
    except OSError as error:
        raise KithError(f"{path}: {error.strerror}. Nothing was imported.") from error
    except KithError as error:
        raise KithError(f"{path}: {error} Nothing was imported.") from error


def _print(path: str, report: "Report", as_json: bool) -> None:
    if as_json:
        print_json({"path": path, **asdict(report), "left_out": dict(report.left_out)})
    else:
        click.echo(
            printable("\n  ".join([f"{path} ({report.format}): {report.summary()}", *report.details(20)]))
        )


COMMANDS = [import_files]
