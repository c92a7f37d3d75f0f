"""What every command shares: its options, the database, and how results and problems are printed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

import click
import orjson

from core.errors import KithError
from core.store.errors import Unavailable

if TYPE_CHECKING:
    from config.settings import Settings
    from core.records import Community
    from core.store.db import Database, Transaction

Function = TypeVar("Function", bound=Callable[..., Any])
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")


class Kith(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KithError, Unavailable) as error:
            raise click.ClickException(printable(str(error))) from error


def shared_options(command: Function) -> Function:
    """`--community` and `--json`, which may stand before or after a command's name."""

    def inherit(context: click.Context, option: click.Parameter, value: Any) -> Any:
        return value or context.find_root().params.get(option.name or "", value)

    community = click.option("--community", metavar="NAME", callback=inherit, help="Default: the only one.")
    as_json = click.option(
        "--json", "as_json", is_flag=True, callback=inherit, help="One JSON object a line."
    )
    return community(as_json(command))


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from config.settings import Settings, settings_file

    try:
        return Settings()
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise KithError(
            f"A setting is wrong, in the environment or in {settings_file()}. {faults}"
        ) from error
    except (ValueError, OSError) as error:
        raise KithError(f"Cannot read the settings ({settings_file()}): {error}") from error


def open_database(settings: "Settings") -> "Database":
    """The database, closed again when the command ends."""
    from core.store.db import Database

    database = Database(settings.database_url)
    click.get_current_context().call_on_close(database.close)
    return database


@contextmanager
def host_writing(community: str | None) -> Iterator[tuple["Transaction", "Community"]]:
    from core.store import communities
    from core.store.statements import SHARED, one_at_a_time

    with open_database(read_settings()).write() as store:
        one_at_a_time(store, SHARED)
        yield store, communities.choose(store, community)


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


def _plain_data(value: object) -> object:
    """For what orjson does not know: named tuples and NumPy's numbers."""
    return (
        list(value) if isinstance(value, tuple) else float(value) if isinstance(value, Real) else str(value)
    )


def print_json(record: Mapping[str, Any]) -> None:
    click.echo(orjson.dumps(record, default=_plain_data))


def print_records(records: Sequence[Mapping[str, Any]], as_json: bool, if_none: str = "") -> None:
    if as_json:
        for record in records:
            print_json(record)
    elif records:
        words = {True: "yes", False: "no"}
        print_table(
            list(records[0]), ([words[v] if isinstance(v, bool) else v for v in r.values()] for r in records)
        )
    else:
        click.echo(if_none)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Padded by hand: rich.table takes half a minute over a conference's 47,000 authors.
    from rich.cells import cell_len

    lines = [[" ".join(printable(str(cell)).split()) for cell in row] for row in (headings, *rows)]
    widths = [min(max(cell_len(line[i]) for line in lines), 44) for i in range(len(headings))]
    padded = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
    click.secho(next(padded), bold=True)
    click.echo("".join(f"{line}\n" for line in padded), nl=False)
