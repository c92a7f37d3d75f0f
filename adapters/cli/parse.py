"""`kith parse`: how Kith understands each line, without acting on it."""

import json

import click

from adapters.cli.options import print_json, printable, shared_options


@click.command("parse")
@shared_options
def parse_lines(community: str | None, as_json: bool) -> None:
    """Show how each line of standard input is understood, without acting."""
    from bot.language.parse import parse

    for line in click.open_file("-", encoding="utf-8-sig", errors="replace"):
        text = line.rstrip("\r\n")
        record = parse(text).as_record()
        if as_json:
            print_json({"text": text, **record})
            continue
        requests = [
            f"{request['intent']} {json.dumps(request['slots'], ensure_ascii=False)}".removesuffix(" {}")
            for request in filter(None, (record, record.get("then")))
        ]
        click.echo(printable(f"{text}  →  {', then '.join(requests)}"))


COMMANDS = [parse_lines]
