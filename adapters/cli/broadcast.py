"""`kith broadcast` and `kith stats`."""

import csv
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from adapters.cli.options import (
    Function,
    as_cell,
    open_database,
    print_json,
    print_table,
    printable,
    read_settings,
    shared_options,
)
from core.errors import KithError

if TYPE_CHECKING:
    from bot.messages import Part
    from bot.turn import Turn
    from core.store.broadcasts import Round

LONGEST_LIST = 25  # lines of names
NewFile = click.Path(dir_okay=False, writable=True, path_type=Path)


class Host:
    """The host's hold on one community."""

    def __init__(self, community: str | None) -> None:
        from bot.turn import Services
        from core.store import communities

        settings = read_settings()
        self.services, self.now = Services.around(open_database(settings), settings), datetime.now(UTC)
        with self.services.database.write() as store:
            self.community = communities.choose(store, community)

    @contextmanager
    def turn(self, *, writing: bool = False) -> Iterator["Turn"]:
        from bot.broadcast.views import host_turn

        database = self.services.database
        with database.write() if writing else database.read() as store:
            yield host_turn(self.services, store, self.now, self.community)


def _terms_options(command: Function) -> Function:
    for option in (
        click.option("--colleagues", is_flag=True, help="Let people of one employer be paired."),
        click.option(
            "--cap", type=int, metavar="N", help="The most for one of the smaller group. Default: 10."
        ),
        click.option("--groups", nargs=2, metavar="A B", help="Pair across these two groups."),
        click.option("--count", type=int, metavar="N", help="People for each. Default: 3, or 1 with groups."),
    ):
        command = option(command)
    return command


@click.group()
def broadcast() -> None:
    """Give everyone a few people to meet: mutually, and with nobody swamped or left out."""


@broadcast.command("plan")
@_terms_options
@click.option("--everyone", is_flag=True, help="Include people with no chat account.")
@click.option("--csv", "sheet", type=NewFile, metavar="FILE", help="Write the plan, with reasons.")
@shared_options
def plan_only(everyone: bool, sheet: Path | None, community: str | None, as_json: bool, **asked: Any) -> None:
    """Compute the assignment. Nothing is stored or sent."""
    from bot.broadcast import audience, views
    from bot.broadcast.sheet import rows

    _check_folder(sheet)
    host = Host(community)
    with host.turn() as turn:
        terms = audience.terms_for(turn.index, **asked)
        room = audience.gather(turn.store, turn.index, terms, host.now, everyone=everyone)
        with _progress("Ranking", len(room.seats)) as tick:
            plan, summary = room.plan(tick)
        if sheet:
            text = StringIO()
            with _progress("Wording", len(room.seats)) as tick:
                csv.writer(text).writerows(map(as_cell, row) for row in rows(turn, room, plan, tick))
            _write(sheet, text.getvalue().encode("utf-8-sig"))  # the mark tells Excel that it is UTF-8
        people = {seat.person.key: seat.person for seat in room.seats}
        if as_json:
            for key, others in plan.lists.items():
                items = [
                    {
                        "id": people[o.subject.key].id,
                        "name": o.name,
                        "score": o.score,
                        "parts": o.contributions,
                    }
                    for o in others
                ]
                print_json({"person": people[key].id, "items": items})
        elif people and not sheet:
            lines = ((people[key].name, "; ".join(o.name for o in its)) for key, its in plan.lists.items())
            print_table(("person", "meets"), lines)
        _say(views.headline(terms, summary), *views.unplaced(turn, summary), err=as_json)
        if "no_account" in summary.unplaced:
            _say("To include people with no chat account, add --everyone.", err=as_json)


@broadcast.command()
@_terms_options
@click.option("--when", metavar="TIME", help='At the venue, as in "tomorrow at 9". Default: on confirming.')
@click.option("--picture", type=NewFile, metavar="FILE", help="Write the Exposure picture, as PNG.")
@shared_options
def preview(
    when: str | None, picture: Path | None, community: str | None, as_json: bool, **asked: Any
) -> None:
    """Draft a broadcast and show it. Nothing is sent before `kith broadcast send`."""
    from bot.broadcast import audience, rounds, views
    from bot.times import moment

    _check_folder(picture)
    host = Host(community)
    start = moment(when, host.now, host.community.timezone) if when else host.now
    terms = audience.terms_for(host.services.catalog.index(host.community.key), **asked)
    with host.turn(writing=True) as turn:
        plan = rounds.take(turn.store, rounds.draft(turn, None, terms, start), host.now)
    rounds.compute(host.services, plan, host.now)
    with host.turn() as turn:
        plan = _chosen(turn, plan.key)
        _show(turn, plan, as_json)
    if picture and plan.summary.planned:
        from charts.render import render

        _write(picture, render(views.exposure(plan.terms, plan.summary).chart))
    if plan.can_be_confirmed:
        _say(f"Nothing is sent until you run: kith broadcast send {plan.key}", err=as_json)


@broadcast.command()
@click.argument("number", type=click.IntRange(1, 2**31))
@shared_options
def send(number: int, community: str | None, as_json: bool) -> None:
    """Confirm a previewed broadcast. `kith serve` delivers it."""
    from bot.broadcast import rounds

    host = Host(community)
    with host.turn(writing=True) as turn:
        plan = rounds.confirm(turn, None, _chosen(turn, number, lock=True))
    with host.turn() as turn:
        _show(turn, plan, as_json)
    _say("`kith serve` must be running to deliver it.", err=as_json)


@broadcast.command()
@click.argument("number", type=click.IntRange(1, 2**31))
@shared_options
def cancel(number: int, community: str | None, as_json: bool) -> None:
    """Drop a draft, or stop the messages that have not left yet."""
    from bot.broadcast import rounds

    host = Host(community)
    with host.turn(writing=True) as turn:
        plan = rounds.cancel(turn, None, _chosen(turn, number, lock=True))
    with host.turn() as turn:
        _show(turn, plan, as_json)


@broadcast.command()
@click.argument("number", type=click.IntRange(1, 2**31), required=False)
@shared_options
def status(number: int | None, community: str | None, as_json: bool) -> None:
    """Show a broadcast, or all of them, with what became of the messages."""
    from core.store import broadcasts

    with Host(community).turn() as turn:
        plans = [_chosen(turn, number)] if number else broadcasts.of_community(turn.store, turn.here.key)
        for plan in plans:
            _show(turn, plan, as_json)
    if not plans:
        _say("There is no broadcast yet. Start with: kith broadcast preview", err=as_json)


@click.command()
@shared_options
def stats(community: str | None, as_json: bool) -> None:
    """Show totals: users, broadcasts, introductions and meetings."""
    from bot.broadcast import views

    with Host(community).turn() as turn:
        if as_json:
            print_json(views.totals(turn))
        else:
            _say(*views.stats(turn).parts)


def _chosen(turn: "Turn", number: int, *, lock: bool = False) -> "Round":
    from core.store import broadcasts

    plan = broadcasts.get(turn.store, number, lock=lock)
    if plan is None or plan.community != turn.here.key:
        raise KithError(f"{turn.here.name} has no broadcast {number}. See them with: kith broadcast status")
    return plan


def _show(turn: "Turn", plan: "Round", as_json: bool) -> None:
    from bot.broadcast import views

    if as_json:
        print_json(views.record(turn, plan))
    else:
        _say(*views.status(turn, plan).parts)


def _say(*parts: "str | Part", err: bool = False) -> None:
    from bot.messages import Card, Picture, Text

    for part in parts:
        if isinstance(part, Card):
            text = f"{part.rank}. {', '.join(filter(None, [part.title, part.subtitle]))} — {part.detail}"
        elif isinstance(part, Text | Picture):
            text = part.text if isinstance(part, Text) else part.alt
        elif isinstance(part, str):
            text = part
        elif len(lines := part.data.decode().splitlines()) <= LONGEST_LIST:
            text = "\n".join(lines)
        else:  # it would push the preview off the screen
            continue
        click.secho(printable(text), err=err, bold=isinstance(part, Text) and part.style == "heading")


@contextmanager
def _progress(label: str, length: int) -> Iterator[Callable[[], None]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=length, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda: bar.update(1)


def _check_folder(path: Path | None) -> None:
    if path and not path.parent.is_dir():
        raise KithError(f"Cannot write {path}: there is no folder {path.parent}.")


def _write(path: Path, data: bytes) -> None:
    try:
        with click.open_file(path, "wb", atomic=True) as file:
            file.write(data)
    except OSError as error:
        raise KithError(f"Cannot write {path}: {error.strerror}.") from error


COMMANDS = [broadcast, stats]
