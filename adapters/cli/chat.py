"""`kith chat` and `kith demo`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from adapters.cli.options import open_database, print_json, printable, read_settings, shared_options

if TYPE_CHECKING:
    from adapters.terminal import Terminal

DEMO_OPENING = """\
Everyone here is fictional. You are {name}, at {community}. Try:
  who should I meet
  weight social higher
  why #2
  what if I learned C++
"""
KEYS = "Type a button's label to press it, /upload PATH to send a file, and quit to leave.\n"


@click.command()
@click.option("--as", "person", metavar="PERSON", help="Chat as this person (id or name), as if verified.")
@click.option("--guest", metavar="NAME", help="Chat as a newcomer with this name.")
@click.option("--organizer", is_flag=True, help="Chat with an organizer's rights.")
@shared_options
def chat(
    person: str | None, guest: str | None, organizer: bool, community: str | None, as_json: bool
) -> None:
    """Chat in the terminal, a message a line."""
    guest = guest and guest.strip()
    if person and guest:
        raise click.UsageError("Give --as or --guest, not both.")
    if not (person or guest or organizer):
        raise click.UsageError("Say who is chatting: --as PERSON, or --guest NAME.")
    from adapters.terminal import Terminal
    from bot.engine import Engine
    from bot.pruning import prune
    from core.store import communities, people

    settings = read_settings()
    database = open_database(settings)
    with database.write() as store:
        place = communities.choose(store, community)
        who = people.find(store, place, person) if person else guest or "Organizer"
    prune(database, datetime.now(UTC))  # a deployment that is never served has no background loop
    terminal = Terminal(Engine(database, settings), place, who, organizer=organizer)
    _converse(
        terminal, f'You are {terminal.identity.name} in {place.title}. Say "help" for ideas.\n', as_json
    )


@click.command()
@click.option("--guest", metavar="NAME", help="Arrive as a newcomer instead.")
@click.option("--organizer", is_flag=True, help="Try an organizer's commands too.")
@click.option("--fresh", is_flag=True, help="Forget earlier demo chats.")
@shared_options
def demo(guest: str | None, organizer: bool, fresh: bool, community: str | None, as_json: bool) -> None:
    """Try Kith on a fictional conference. Needs no download and no token."""
    from adapters.demo import open_demo

    terminal, place = open_demo(read_settings(), guest, organizer=organizer, fresh=fresh)
    _converse(terminal, DEMO_OPENING.format(name=terminal.identity.name, community=place.name), as_json)


def _converse(terminal: "Terminal", opening: str, as_json: bool) -> None:
    from adapters.terminal_screen import show

    if not as_json:
        click.echo(printable(opening) + KEYS)
    terminal.warm_up()
    gc.freeze()  # the index is long-lived, and scanning it would stall a reply now and then
    for line in _lines(as_json):
        exchange = terminal.send(line)
        if as_json:
            print_json(exchange.as_record())
        else:
            show(exchange)


def _lines(as_json: bool) -> Iterator[str]:
    if as_json or not sys.stdin.isatty():
        for line in click.open_file("-", encoding="utf-8", errors="replace"):
            if not as_json:
                click.secho(f"you> {printable(line).rstrip()}", bold=True)
            yield line.rstrip("\r\n")
        return
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` a history)
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("you> ")).strip().lower() not in ("quit", "exit", "/quit"):
            if line.strip():
                yield line


COMMANDS = [chat, demo]
