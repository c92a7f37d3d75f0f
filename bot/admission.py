"""Lets accounts into communities and links them to people. Every kind of proof ends in `link`."""

from dataclasses import replace
from datetime import datetime

from bot.conversation import Recent, dump, load_conversation
from bot.messages import Identity
from core.records import Account, Address, Claim, Community, Entity, Letter, Member
from core.store import accounts, audit, communities, erasures, introductions, members, outbox, people, works
from core.store.db import Transaction


def open_to(address: Address, existing: list[Community]) -> list[Community]:
    """The communities that need no code: a Slack workspace's own, or those that the host has opened."""
    if address.platform == "slack":
        only = len(existing) == 1
        return [c for c in existing if c.slack_team == address.space or (only and not c.slack_team)]
    return [community for community in existing if community.open and address.platform == "telegram"]


def vouched_person(store: Transaction, identity: Identity, community: Community) -> int | None:
    slack_id = identity.address.user if identity.address.platform == "slack" else ""
    return people.vouched_for(store, community.key, slack_id, identity.email)


def is_proved(store: Transaction, member: Member) -> bool:
    """Linked to an imported record, as opposed to none or a card of its own making."""
    return member.person is not None and not people.is_self_made(store, member.person)


def can_be_linked(store: Transaction, identity: Identity, existing: list[Community]) -> bool:
    """Whether `admit` would link this user to a person whom they are not linked to yet."""
    found = accounts.find(store, identity.address)
    places = {member.community: member for member in members.of_account(store, found[0].key)} if found else {}
    return any(
        vouched_person(store, identity, community)
        for community in open_to(identity.address, existing)
        if community.key not in places or _awaits_proof(store, places[community.key])
    )


def _awaits_proof(store: Transaction, member: Member) -> bool:
    return not (member.unlinked or member.banned or is_proved(store, member))


def admit(store: Transaction, identity: Identity) -> Account:
    """Find or make the account, lock it, and bring its memberships up to what the platform vouches for."""
    found = accounts.find(store, identity.address, lock=True)
    account = found[0] if found else accounts.create(store, identity.address, identity.name, identity.handle)
    places = {member.community: member for member in members.of_account(store, account.key)}
    for community in open_to(identity.address, communities.every(store)):
        member = places.get(community.key) or join(store, account, community)
        if _awaits_proof(store, member):
            person = vouched_person(store, identity, community)
            member = link(store, member, person) if person else member
        places[community.key] = member

    usable = sorted((m for m in places.values() if not m.banned), key=lambda member: member.person is None)
    current = account.community
    if usable and current not in {member.community for member in usable}:
        current = usable[0].community
    fresh = replace(account, name=identity.name or account.name, handle=identity.handle, community=current)
    if fresh != account:
        accounts.change(store, account.key, name=fresh.name, handle=fresh.handle, community=current)
    if current != account.community:
        start_afresh(store, account.key)
    return fresh


def join(store: Transaction, account: Account, community: Community) -> Member:
    member = members.join(store, account.key, community.key)
    if erasures.holds_ban(store, community, account.address):
        return members.change(store, member, banned=True)
    return member


def link(store: Transaction, member: Member, person: int) -> Member:
    """What the account did as a guest, hiding and bookmarks, now holds for the person."""
    if member.person == person:
        return member
    if member.person is not None:
        member = unlink(store, member)
    members.drop_claim(store, member)
    if member.hidden:
        people.change(store, member.community, person, shown=False)
    if found := accounts.find(store, member.account):
        people.set_bookmarks(store, member.community, person, load_conversation(found[1]).own.bookmarks, ())
    start_afresh(store, member.account)
    return members.change(store, member, person=person, unlinked=False)


def unlink(store: Transaction, member: Member) -> Member:
    """The account keeps nothing of the person's. A card of its own making turns private again."""
    members.drop_claim(store, member)
    if member.person is not None:
        if people.is_self_made(store, member.person):
            start_afresh(store, member.account, regained=people.own_card(store, member.person)[0].added)
            people.remove(store, member.community, member.person)
        else:
            introductions.detach(store, member.community, member.account)
            start_afresh(store, member.account, works.talk_keys(store, member.community))
    return members.change(store, member, person=None, unlinked=True)


def start_afresh(
    store: Transaction,
    account: int,
    lost_bookmarks: frozenset[int] = frozenset(),
    regained: tuple[Entity, ...] = (),
) -> None:
    """Forget the last list and the steps to undo, which spoke of another person or community."""
    if found := accounts.find(store, account, lock=True):
        old = load_conversation(found[1])
        facts = replace(old.own.facts, added=old.own.facts.apply(regained))
        own = replace(old.own, facts=facts, bookmarks=old.own.bookmarks - lost_bookmarks)
        fresh = replace(old, own=own, shown=None, focus=None, undo=())
        accounts.change(store, account, **dump(fresh, Recent())._asdict())


def settle(store: Transaction, claim: Claim, actor: int | None, now: datetime, *, approved: bool) -> None:
    member = members.join(store, claim.account, claim.community)
    if approved:
        link(store, member, claim.person)
    else:
        members.drop_claim(store, member)
    act = "approved a claim" if approved else "rejected a claim"
    audit.record(store, claim.community, now, actor, act, account=claim.account, person=claim.person)
    outbox.post(
        store, Letter("claim_approved" if approved else "claim_rejected", claim.account, claim.key), now
    )


def set_ban(
    store: Transaction, community: Community, account: int, actor: int | None, now: datetime, *, banned: bool
) -> None:
    accounts.find(store, account, lock=True)  # or a "show me" under way could undo the hiding
    member = members.change(store, members.join(store, account, community.key), banned=banned)
    members.drop_claim(store, member)
    if banned and member.person:
        people.change(
            store, community.key, member.person, shown=False
        )  # they could no longer hide themselves
    audit.record(store, community.key, now, actor, "banned" if banned else "unbanned", account=account)


def is_muted(account: Account, now: datetime) -> bool:
    return account.muted_until is not None and account.muted_until > now
