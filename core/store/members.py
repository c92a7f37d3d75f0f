"""Who belongs to which community, and the proofs that link an account to a person."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import delete, insert, select, update

from core.codes import new_code
from core.records import Claim, Member
from core.store.db import Transaction
from core.store.statements import insert_new, rows_with
from core.store.tables.accounts import claims, invitations, members
from core.store.tables.community import people


def _members(store: Transaction, **values: int) -> list[Member]:
    return [Member(**row) for row in rows_with(store, members, **values)]


def of_account(store: Transaction, account: int) -> list[Member]:
    return _members(store, account=account)


def of_person(store: Transaction, person: int) -> list[Member]:
    return _members(store, person=person)


def of_community(store: Transaction, community: int) -> list[Member]:
    return _members(store, community=community)


def organizers(store: Transaction, community: int) -> list[Member]:
    return _members(store, community=community, organizer=True, banned=False)


def join(store: Transaction, account: int, community: int) -> Member:
    """The account's membership, made if it has none."""
    if found := _members(store, account=account, community=community):
        return found[0]
    store.execute(insert_new(store, members), {"account": account, "community": community})
    return Member(account, community)


def change(store: Transaction, member: Member, **values: Any) -> Member:
    which = (members.c.account == member.account) & (members.c.community == member.community)
    return Member(
        **store.execute(update(members).where(which).values(values).returning(members)).mappings().one()
    )


def _claims(store: Transaction, **values: int) -> list[Claim]:
    return [Claim(**row) for row in rows_with(store, claims, **values)]


def open_claims(store: Transaction, community: int) -> list[Claim]:
    return _claims(store, community=community)


def claim(store: Transaction, key: int) -> Claim | None:
    return next(iter(_claims(store, key=key)), None)


def claim_of(store: Transaction, member: Member) -> Claim | None:
    return next(iter(_claims(store, account=member.account, community=member.community)), None)


def file_claim(store: Transaction, member: Member, person: int) -> Claim:
    drop_claim(store, member)
    row = {"account": member.account, "community": member.community, "person": person}
    return Claim(**store.execute(insert(claims).values(row).returning(claims)).mappings().one())


def drop_claim(store: Transaction, member: Member) -> None:
    store.execute(
        delete(claims).where(claims.c.account == member.account, claims.c.community == member.community)
    )


def invite(store: Transaction, community: int, persons: Iterable[int]) -> dict[int, str]:
    """Each person's unused code. Asking again gives the same one, so a mail already sent stays good."""
    held = (
        select(invitations.c.person, invitations.c.code).join(people).where(people.c.community == community)
    )
    codes: dict[int, str] = dict(store.execute(held).all())
    wanted = {person: codes.get(person) or new_code() for person in persons}
    if rows := [{"person": person, "code": code} for person, code in wanted.items() if person not in codes]:
        store.execute(insert(invitations), rows)
    return wanted


def invited(store: Transaction, code: str) -> tuple[int, int] | None:
    """The community and person of an unused code."""
    query = select(people.c.community, people.c.key).join(invitations).where(invitations.c.code == code)
    return store.execute(query.with_for_update(of=invitations)).first()


def spend_invitation(store: Transaction, person: int) -> None:
    store.execute(delete(invitations).where(invitations.c.person == person))
