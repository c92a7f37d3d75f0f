"""`kith resolve`: what Kith takes a title, skill, degree or company to be."""

import sys
from typing import TYPE_CHECKING, Any

import click

from adapters.cli.options import open_database, print_json, print_table, read_settings, shared_options

if TYPE_CHECKING:
    from core.onet.reference import Onet

MATCHES = 5


@click.command("resolve")
@click.argument("kind", type=click.Choice(["role", "skill", "degree", "company"]))
@shared_options
def resolve_lines(kind: str, community: str | None, as_json: bool) -> None:
    """Resolve each line of standard input. With O*NET stored, roles get O*NET-SOC codes."""
    reference = _stored_onet() if kind == "role" else None
    rows = []
    for line in sys.stdin:
        text = line.strip()
        matches = _matches(kind, text, reference) if text else []
        if as_json:
            print_json({"text": text, "matches": matches})
        elif text:
            best = matches[0] if matches else {"code": "", "label": "(no match)", "score": 0}
            rows.append((text, best["label"], best["code"], f"{best['score']:.2f}"))
    if not as_json:
        print_table(("Text", "Resolves to", "Code", "Score"), rows)


def _stored_onet() -> "Onet | None":
    from core.store import onet

    with open_database(read_settings()).read() as store:
        reference = onet.load(store)
    if reference is None:
        click.echo("Titles are only tidied. For occupation codes, first run: kith import onet", err=True)
    return reference


def _matches(kind: str, text: str, reference: "Onet | None") -> list[dict[str, Any]]:
    from core.entities.resolve import resolve
    from core.records import Kind

    if reference is None:
        resolved = resolve(Kind(kind), text)
        return [{"code": resolved.key, "label": resolved.label, "score": 1.0}]
    found = [(reference.occupations[place], score) for place, score in reference.matches(text, MATCHES)]
    return [{"code": o.code, "label": o.title, "score": round(min(score, 1), 3)} for o, score in found]


COMMANDS = [resolve_lines]
