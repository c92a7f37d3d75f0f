"""`kith people` and `kith recommend`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import click

from adapters.cli.options import (
    host_writing,
    open_database,
    print_json,
    print_records,
    print_table,
    read_settings,
    shared_options,
)

if TYPE_CHECKING:
    from core.index import Index
    from core.query import Query, Suggestion
    from core.records import Person
    from core.store.db import Transaction

What = Literal["people", "roles", "companies"]
MODELS = {"people": ("default", "paper"), "careers": ("default", "O", "T", "OS", "TS")}


@click.command("people")
@shared_options
def list_people(community: str | None, as_json: bool) -> None:
    """List everyone stored, attending or not."""
    from core.store import people

    with host_writing(community) as (store, place):
        everyone = people.everyone(store, place)
    records = [
        {"id": p.id, "name": p.name, "affiliation": p.affiliation, "attending": p.attending} for p in everyone
    ]
    print_records(records, as_json, "Nobody is stored yet. Start with: kith import FILE")


@click.command()
@click.argument("what", type=click.Choice(["people", "roles", "companies"]))
@click.option("--for", "person", metavar="ID", help="One person, by id or name.")
@click.option("--all", "everyone", is_flag=True, help="Every attendee.")
@click.option("--top", type=click.IntRange(min=1), default=10, show_default=True, help="Items a list.")
@click.option("--unknown", is_flag=True, help="Only people with no co-author in common.")
@click.option("--model", default="default", help="People: default, paper. Careers: default, O, T, OS, TS.")
@shared_options
def recommend(
    what: What,
    person: str | None,
    everyone: bool,
    top: int,
    unknown: bool,
    model: str,
    community: str | None,
    as_json: bool,
) -> None:
    """Rank people, roles or companies from cards and published work, with the default weights."""
    models = MODELS["people" if what == "people" else "careers"]
    chosen = next((name for name in models if name.casefold() == model.casefold()), None)
    if chosen is None:
        raise click.UsageError(f"The models for {what} are {', '.join(models)}; {model} is not one.")
    if bool(person) == everyone:
        raise click.UsageError("Give either --for ID or --all.")
    if unknown and what != "people":
        raise click.UsageError("--unknown applies to people only.")
    from core.catalog import Catalog
    from core.query import Filters
    from core.rank.people.room import card_query
    from core.store import accounts, communities, people

    settings = read_settings()
    database = open_database(settings)
    with database.write() as store:
        place = communities.choose(store, community)
    index = Catalog(database, settings.cache_folder).index(place.key)
    with database.read() as store:
        askers = [people.find(store, place, person)] if person else index.listed()
        blocks = accounts.blocks_in(store, place.key)
        queries = [
            replace(
                card_query(index, asker, blocks.get(asker.key, frozenset())),
                count=top,
                filters=Filters(unknown=unknown),
            )
            for asker in askers
        ]
        for asker, found in zip(askers, _lists(store, index, queries, what, chosen), strict=True):
            _print(index, asker, found, as_json)


def _lists(
    store: "Transaction", index: "Index", queries: Sequence["Query"], what: What, model: str
) -> Iterable[Sequence["Suggestion"]]:
    if what != "people":
        from core.career_sources import CareerSources
        from core.rank.careers import recommend as careers

        sources = CareerSources().of(store, index, None, 0)
        return (careers(sources, query, what, model) for query in queries)
    if model == "paper":
        from core.rank.people.relexplorer import RelExplorer
        from core.store import works

        paper = RelExplorer(index, works.every_work(store, index.community.key))
        return paper.suggestions(queries)
    from core.rank.people.ranking import rank
    from core.rank.people.room import Room

    return (
        Room(index).suggestions(queries)
        if len(queries) > 1
        else (rank(index, q).suggestions for q in queries)
    )


def _print(index: "Index", asker: "Person", found: Sequence["Suggestion"], as_json: bool) -> None:
    from bot.replies import item

    others = [index.person(each.subject.key) if each.subject.kind == "person" else None for each in found]
    items = [item(each, other.id if other else None) for each, other in zip(found, others, strict=True)]
    if as_json:
        records = [{"id": i.id, "name": i.name, "score": i.score, "parts": i.parts} for i in items]
        print_json({"person": asker.id, "items": records})
        return
    rows = ((place, i.name, f"{i.score:.3f}", _largest(i.parts)) for place, i in enumerate(items, 1))
    print_table(("", f"For {asker.name}", "score", "from"), rows)
    click.echo("" if items else "Nothing to suggest: too little is known about them.\n")


def _largest(parts: Mapping[str, float]) -> str:
    labels = sorted(parts, key=lambda label: -parts[label])[:3]
    return ", ".join(f"{label} {parts[label]:.2f}" for label in labels if parts[label])


COMMANDS = [list_people, recommend]
