"""`kith people` and `kith recommend`."""

from collections.abc import Callable, Sequence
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
    from bot.replies import item
    from core.catalog import Catalog
    from core.entities.profile import profile_of
    from core.query import Filters, Query
    from core.store import accounts, communities, people

    settings = read_settings()
    database = open_database(settings)
    with database.write() as store:
        place = communities.choose(store, community)
    index = Catalog(database, settings.cache_folder).index(place.key)
    with database.read() as store:
        askers = [people.find(store, place, person)] if person else index.listed()
        rank, blocks = _ranker(store, index, what, chosen), accounts.blocks_in(store, place.key)
        for asker in askers:
            row = index.rows[asker.key]
            query = Query(
                person=asker.key,
                profile=profile_of(asker),
                filters=Filters(unknown=unknown),
                count=top,
                bookmarks=frozenset(index.bookmarks.row(row)),
                connections=frozenset(index.keys[list(index.connections.row(row))].tolist()),
                unseen=index.hidden | blocks[asker.key] if asker.key in blocks else index.hidden,
            )
            found = [(s, index.person(s.subject.key) if what == "people" else None) for s in rank(query)]
            items = [item(suggestion, other.id if other else None) for suggestion, other in found]
            if as_json:
                records = [{"id": i.id, "name": i.name, "score": i.score, "parts": i.parts} for i in items]
                print_json({"person": asker.id, "items": records})
            else:
                rows = (
                    (n, i.name, f"{i.score:.3f}", _largest(dict(i.parts))) for n, i in enumerate(items, 1)
                )
                print_table(("", f"For {asker.name}", "score", "from"), rows)
                click.echo("" if items else "Nothing to suggest: too little is known about them.\n")


def _largest(parts: dict[str, float]) -> str:
    labels = sorted(parts, key=lambda label: -parts[label])[:3]
    return ", ".join(f"{label} {parts[label]:.2f}" for label in labels if parts[label])


def _ranker(
    store: "Transaction", index: "Index", what: What, model: str
) -> Callable[["Query"], Sequence["Suggestion"]]:
    if what != "people":
        from core.career_sources import CareerSources
        from core.rank.careers import recommend as careers

        sources = CareerSources().of(store, index, None, 0)
        return lambda query: careers(sources, query, what, model)
    from core.rank.people.ranking import rank

    if model == "default":
        return lambda query: rank(index, query).suggestions
    from core.rank.people.relexplorer import RelExplorer
    from core.store import works

    paper = RelExplorer(index, works.every_work(store, index.community.key))
    return lambda query: paper.rank(query).suggestions


COMMANDS = [list_people, recommend]
