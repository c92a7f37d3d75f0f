"""The host's answers to a request by email: export, erase, and purging a community."""

from datetime import UTC, datetime

import click

from adapters.cli.members import WHO, accounts_of, is_account
from adapters.cli.options import open_database, print_json, print_records, read_settings, shared_options


@click.command("export", help=f"Print everything held on someone, as JSON. {WHO}")
@click.argument("who")
@shared_options
def export_command(who: str, community: str | None, as_json: bool) -> None:
    from bot import export
    from bot.turn import Services
    from core.store import audit, communities, members, people

    settings = read_settings()
    services = Services.around(open_database(settings), settings)
    with services.database.write() as store:
        place = communities.choose(store, community)
    with services.database.read() as store:
        person = None if is_account(who) else people.find(store, place, who)
        keys = (
            [member.account for member in members.of_person(store, person.key)]
            if person
            else [account.key for account in accounts_of(store, place, who)]
        )
    with services.database.write() as store:
        audit.record(
            store, place.key, datetime.now(UTC), None, "exported", person=person.key if person else None
        )
    with services.database.read() as store:
        held = {
            "card": export.of_person(store, place, person.key) if person else None,
            "accounts": [export.of_account(services, store, key) for key in keys],
        }
    if as_json:
        print_json(held)
    else:
        click.echo(export.as_json(held))


@click.command(help=f"Erase someone for good; a later import does not bring them back. {WHO}")
@click.argument("who")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@shared_options
def erase(who: str, yes: bool, community: str | None, as_json: bool) -> None:
    from bot.turn import Services
    from core.store import audit, communities, people, privacy

    settings = read_settings()
    services = Services.around(open_database(settings), settings)
    with services.database.write() as store:
        place = communities.choose(store, community)
    with services.database.read() as store:
        person = None if is_account(who) else people.find(store, place, who)
        found = [] if person else accounts_of(store, place, who)
    name = f"{person.name} ({person.id})" if person else found[0].name
    if not yes:
        click.confirm(f"Erase {name} and their chat data? This cannot be undone.", abort=True, err=True)
    with services.database.write() as store:
        erased = (
            [privacy.erase_person(store, place, person)]
            if person
            else [privacy.erase_user(store, a.key) for a in found]
        )
        audit.record(store, place.key, datetime.now(UTC), None, "erased someone")
    for each in erased:
        services.clear_traces(each)
    print_records([{"erased": name}], as_json)


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@shared_options
def purge(yes: bool, community: str | None, as_json: bool) -> None:
    """Erase a whole community: people, papers, talks, members and log."""
    from bot.turn import Services
    from core.store import communities, drafts, privacy

    settings = read_settings()
    services = Services.around(open_database(settings), settings)
    drafts.sweep(services.database)  # finishes a purge that was killed
    with services.database.write() as store:
        place = communities.choose(store, community)
    if not yes:
        click.confirm(f"Erase all of {place.name}? This cannot be undone.", abort=True, err=True)
    with services.database.write() as store:
        erased = privacy.purge(store, place)
    services.clear_traces(erased)
    print_records([{"purged": place.name}], as_json)


COMMANDS = [export_command, erase, purge]
