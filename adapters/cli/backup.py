"""`kith backup` and `kith restore`."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adapters.cli.options import open_database, print_json, printable, read_settings, shared_options
from core.errors import KithError
from core.text import counted

if TYPE_CHECKING:
    from core.store.backups import Manifest
    from core.store.restoring import Restored

File = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command()
@click.argument("file", type=File)
@click.option("--overwrite", is_flag=True, help="Replace an earlier backup of that name.")
@shared_options
def backup(file: Path, overwrite: bool, community: str | None, as_json: bool) -> None:
    """Save the whole database to FILE. Kith may be running."""
    from core.store import backups

    _refuse_part(community)
    database = open_database(read_settings())
    manifest = backups.save(database, file, datetime.now(UTC), overwrite=overwrite)
    if as_json:
        print_json(_record(file, manifest))
    else:
        size = f"{file.stat().st_size / 1e6:.1f} MB"
        click.echo(
            printable(f"Saved {database.name} to {file} ({size}). It holds private data, unencrypted.")
        )


@click.command()
@click.argument("file", type=File)
@click.option("--replace", is_flag=True, help="Discard what the database holds now.")
@click.option(
    "--moving",
    is_flag=True,
    help="Kith has not run since the backup, so messages that wait may still be sent.",
)
@shared_options
def restore(file: Path, replace: bool, moving: bool, community: str | None, as_json: bool) -> None:
    """Fill the database from a backup, made on SQLite or PostgreSQL. Stop Kith first."""
    from bot.admission import unlink
    from core.catalog import Catalog
    from core.store import backups, communities, restoring

    _refuse_part(community)
    manifest, settings = backups.verify(file), read_settings()
    database = open_database(settings)
    with database.read() as store:
        replaced = communities.every(store)
    restored = restoring.restore(
        database, file, manifest, datetime.now(UTC), unlink, replace=replace, moving=moving
    )
    for each in replaced:
        Catalog(database, settings.cache_folder).forget(each)
    if as_json:
        print_json(_record(file, manifest) | asdict(restored))
    else:
        taken = f"{manifest.taken_at:%Y-%m-%d %H:%M} UTC"
        click.echo(printable(f"Restored {database.name} to {taken}."))
        for line in _consequences(restored, moving):
            click.echo(line)


def _refuse_part(community: str | None) -> None:
    if community:
        raise KithError("A backup holds every community. Leave out --community.")


def _record(file: Path, manifest: "Manifest") -> dict[str, Any]:
    rows = sum(table.rows for table in manifest.tables.values())
    return {"file": file, "taken_at": manifest.taken_at, "rows": rows}


def _consequences(restored: "Restored", moving: bool) -> Iterator[str]:
    if restored.wishes_known:
        yield (
            f"Carried over {counted(restored.erased_again, 'erasure')} made since, "
            "and every hide, block, mute, ban, unlink and refusal."
        )
    elif not moving:
        yield (
            "This database has no record of the time since. Whoever erased or hid themselves after the "
            "backup is back: tell your users, or repeat it with `kith erase`."
        )
    if restored.cancelled_letters or restored.cancelled_broadcasts:
        yield (
            f"Cancelled {counted(restored.cancelled_letters, 'waiting message')} and "
            f"{counted(restored.cancelled_broadcasts, 'unfinished broadcast')}, which may have left since."
        )


COMMANDS = [backup, restore]
