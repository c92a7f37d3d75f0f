"""The host's commands about who is who: communities, invitations, organizers, claims and bans."""

import csv
from datetime import UTC, datetime
from typing import TYPE_CHECKING, TextIO
from zoneinfo import available_timezones

import click

from adapters.cli.options import (
    as_cell,
    host_writing,
    open_database,
    print_records,
    read_settings,
    shared_options,
)
from core.errors import KithError

if TYPE_CHECKING:
    from core.records import Account, Community
    from core.store.db import Transaction

WHO = "WHO is a person's id, name or email, or an account such as slack:U012ABC or telegram:12345."


@click.command("community")
@click.option("--create", is_flag=True, help="Make the community that --community names.")
@click.option("--timezone", metavar="ZONE", help='The venue\'s, for reading "9am": Europe/Berlin.')
@click.option("--series", metavar="VENUE", help="This conference's name among the venues of papers.")
@click.option("--slack-team", metavar="ID", help="The Slack workspace (T…) whose members belong to it.")
@click.option(
    "--open/--closed", "open_", default=None, help="Whether anyone on Telegram enters without a code."
)
@click.option("--opt-in/--opt-out", default=None, help='Whether only those who say "show me" are listed.')
@click.option("--new-code", is_flag=True, help="Replace the joining code, if it has spread too far.")
@shared_options
def community_command(
    create: bool,
    open_: bool | None,
    new_code: bool,
    community: str | None,
    as_json: bool,
    **options: str | None,
) -> None:
    """Show the communities, or change one's settings."""
    from core import codes
    from core.store import audit, communities

    if create and not community:
        raise click.UsageError("Name the new community with --community.")
    changes = {name: value for name, value in (options | {"open": open_}).items() if value is not None}
    if options["timezone"] is not None and options["timezone"] not in available_timezones():
        raise KithError(f"{options['timezone']} is not a time zone. Use a name such as Europe/Berlin.")
    with open_database(read_settings()).write() as store:
        named = changes or new_code or create or community
        place = communities.choose(store, community, create=create) if named else None
        if place and (changes or new_code):
            communities.configure(
                store, place.key, **changes, **({"join_code": codes.new_code()} if new_code else {})
            )
            detail = " ".join(
                [*(f"{name}={value}" for name, value in changes.items()), *["new code"] * new_code]
            )
            audit.record(store, place.key, datetime.now(UTC), None, "changed settings", detail=detail)
        shown = [each for each in communities.every(store) if place is None or each.key == place.key]
    fields = ("name", "timezone", "series", "slack_team", "open", "opt_in", "join_code")
    print_records(
        [{field: getattr(each, field) for field in fields} for each in shown], as_json, "No communities yet."
    )


@click.command()
@click.argument("who", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Every attendee with no linked account. The default.")
@click.option(
    "--csv", "sheet", type=click.File("w", "utf-8-sig", atomic=True), help="Write a mail merge here."
)
@click.option("--telegram-bot", metavar="USERNAME", help="Adds a link that opens this bot with the code.")
@shared_options
def invite(
    who: tuple[str, ...],
    everyone: bool,
    sheet: TextIO | None,
    telegram_bot: str | None,
    community: str | None,
    as_json: bool,
) -> None:
    """Make one-time codes that prove who someone is. Asking again gives the same unused codes."""
    from core.store import audit, members, people

    if who and everyone:
        raise click.UsageError("Name people or give --all, not both.")
    with host_writing(community) as (store, place):
        linked = {member.person for member in members.of_community(store, place.key)}
        invited = [people.find(store, place, text) for text in who] or [
            person
            for person in people.everyone(store, place)
            if person.attending and person.key not in linked
        ]
        codes = members.invite(store, place.key, (person.key for person in invited))
        audit.record(store, place.key, datetime.now(UTC), None, "made invitations", detail=str(len(codes)))
    records = [{"id": p.id, "name": p.name, "email": p.email, "code": codes[p.key]} for p in invited]
    for record in records if telegram_bot else ():
        record["link"] = f"https://t.me/{(telegram_bot or '').lstrip('@')}?start={record['code']}"
    if sheet and records:
        csv.writer(sheet, lineterminator="\n").writerows(
            [records[0], *(map(as_cell, r.values()) for r in records)]
        )
        click.echo(
            f"Wrote {len(records)} invitations. Each code is as good as a password until it is used.",
            err=True,
        )
    if as_json or not (sheet and records):
        print_records(records, as_json, "Nobody is left to invite.")


@click.command("accounts")
@shared_options
def list_accounts(community: str | None, as_json: bool) -> None:
    """List the chat accounts in a community, and whom each is linked to."""
    from core.store import accounts, members, people

    with host_writing(community) as (store, place):
        places = {member.account: member for member in members.of_community(store, place.key)}
        ids = {person.key: person.id for person in people.everyone(store, place)}
        records = [
            {
                "account": account.label,
                "name": account.name,
                "person": ids.get(places[account.key].person or 0, ""),
                "organizer": places[account.key].organizer,
                "banned": places[account.key].banned,
            }
            for account in accounts.in_community(store, place.key)
        ]
    print_records(records, as_json, "Nobody has written to Kith here yet.")


@click.command(help=f"Make someone an organizer. {WHO}")
@click.argument("who")
@click.option("--remove", is_flag=True, help="Take the role away.")
@shared_options
def organizer(who: str, remove: bool, community: str | None, as_json: bool) -> None:
    from core.store import audit, members

    with host_writing(community) as (store, place):
        found = accounts_of(store, place, who)
        for account in found:
            members.change(store, members.join(store, account.key, place.key), organizer=not remove)
            act = "removed an organizer" if remove else "named an organizer"
            audit.record(store, place.key, datetime.now(UTC), None, act, account=account.key)
    print_records([{"account": a.label, "name": a.name, "organizer": not remove} for a in found], as_json)


@click.command(help=f"Close the community to someone. {WHO}")
@click.argument("who")
@click.option("--remove", is_flag=True, help="Lift the ban.")
@shared_options
def ban(who: str, remove: bool, community: str | None, as_json: bool) -> None:
    from bot.admission import set_ban

    with host_writing(community) as (store, place):
        found = accounts_of(store, place, who)
        for account in found:
            set_ban(store, place, account.key, None, datetime.now(UTC), banned=not remove)
    print_records([{"account": a.label, "name": a.name, "banned": not remove} for a in found], as_json)


@click.command(help=f"Cut the link between an account and a person. {WHO}")
@click.argument("who")
@shared_options
def unlink(who: str, community: str | None, as_json: bool) -> None:
    from bot import admission
    from core.store import audit, members

    with host_writing(community) as (store, place):
        found = accounts_of(store, place, who)
        for account in found:
            admission.unlink(store, members.join(store, account.key, place.key))
            audit.record(store, place.key, datetime.now(UTC), None, "unlinked", account=account.key)
    print_records(
        [{"account": account.label, "name": account.name, "linked": False} for account in found], as_json
    )


@click.command()
@click.option("--approve", metavar="NUMBER", type=int, help="Link this claim's account to its person.")
@click.option("--reject", metavar="NUMBER", type=int)
@shared_options
def claims(approve: int | None, reject: int | None, community: str | None, as_json: bool) -> None:
    """List the claims ("I am Jane Doe") that wait, or settle one."""
    from bot.admission import settle
    from core.store import accounts, members, people

    with host_writing(community) as (store, place):
        for key, approved in ((approve, True), (reject, False)):
            if key is not None:
                claim = next(
                    (each for each in members.open_claims(store, place.key) if each.key == key), None
                )
                if claim is None:
                    raise KithError(f"No claim number {key} is waiting. See them with: kith claims")
                settle(store, claim, None, datetime.now(UTC), approved=approved)
        records = [
            {
                "claim": claim.key,
                "account": account.label,
                "name": account.name,
                "claims": person.name,
                "id": person.id,
            }
            for claim in members.open_claims(store, place.key)
            if (account := accounts.get(store, claim.account))
            and (person := people.get(store, place, claim.person))
        ]
    print_records(records, as_json, "No claim is waiting.")


@click.command("audit")
@click.option("--last", type=click.IntRange(1, 10**6), default=100, show_default=True, help="How many acts.")
@shared_options
def audit_log(last: int, community: str | None, as_json: bool) -> None:
    """Show what organizers and the host did, newest first."""
    from core.store import audit

    with host_writing(community) as (store, place):
        entries = audit.latest(store, place.key, last)
    records = [entry._asdict() | {"at": entry.at.isoformat(timespec="seconds")} for entry in entries]
    print_records(records, as_json, "Nothing is logged yet.")


def is_account(who: str) -> bool:
    return who.startswith(("slack:", "telegram:", "terminal:"))


def accounts_of(store: "Transaction", place: "Community", who: str) -> list["Account"]:
    from core.store import accounts, members, people

    if is_account(who):
        if found := accounts.labelled(store, who):
            return found
        raise KithError(f"{who} has not written to Kith yet. See who has with: kith accounts")
    person = people.find(store, place, who)
    linked = (accounts.get(store, member.account) for member in members.of_person(store, person.key))
    if found := [account for account in linked if account]:
        return found
    raise KithError(f"{person.name} has no linked account yet. Give them a code: kith invite {person.id}")


COMMANDS = [community_command, invite, list_accounts, organizer, ban, unlink, claims, audit_log]
