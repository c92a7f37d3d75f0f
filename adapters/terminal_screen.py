"""Shows a reply on a terminal, with its picture where the terminal can draw one."""

import os
import sys
from base64 import b64encode
from pathlib import Path

import click

from adapters.cli.options import printable
from adapters.terminal import Exchange, line_of
from bot.messages import Card, File, Picture, Text

PICTURE_COLUMNS = 48
KITTY_CHUNK = 4096  # the most that its graphics protocol takes in one escape code


def show(exchange: Exchange) -> None:
    paths = iter(exchange.paths)
    for part in exchange.reply.parts:
        match part:
            case Text():
                click.secho(printable(part.text), bold=part.style == "heading", dim=part.style == "note")
            case Card():
                click.echo(f"  {printable(line_of(part))}")
            case Picture():
                path = next(paths)
                click.echo(_inline(path), nl=False, color=True)
                click.secho(f"[picture] {path}", dim=True)
            case File():
                click.secho(f"[file] {next(paths)}", dim=True)
    if buttons := exchange.reply.buttons:
        click.secho(" ".join(f"({printable(button.label)})" for button in buttons), fg="cyan")
    click.echo()


def _inline(path: Path) -> str:
    """The picture as escape codes, for kitty, Ghostty, iTerm2 and WezTerm; tmux would swallow them."""
    if not sys.stdout.isatty() or "TMUX" in os.environ:
        return ""
    program, data = os.environ.get("TERM_PROGRAM", ""), b64encode(path.read_bytes()).decode()
    if program in ("iTerm.app", "WezTerm"):
        return f"\x1b]1337;File=inline=1;width={PICTURE_COLUMNS}:{data}\a\n"
    if program != "ghostty" and os.environ.get("TERM") != "xterm-kitty":
        return ""
    codes = []
    for start in range(0, len(data), KITTY_CHUNK):
        opening = f"a=T,f=100,q=2,c={PICTURE_COLUMNS}," if start == 0 else ""
        more = int(start + KITTY_CHUNK < len(data))
        codes.append(f"\x1b_G{opening}m={more};{data[start : start + KITTY_CHUNK]}\x1b\\")
    return "".join(codes) + "\n"
