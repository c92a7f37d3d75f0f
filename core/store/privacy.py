"""Erasure: of a person, an account or a whole community."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import delete, exists, func, select, update

from core.records import Community, Person
from core.store import accounts as account_store
from core.store import communities, drafts, erasures, importing_people
from core.store import members as member_store
from core.store import people as people_store
from core.store.changes import Changes
from core.store.db import Transaction
from core.store.tables import metadata
from core.store.tables.accounts import accounts, actions, invitations, members
from core.store.tables.community import authorships, papers, people, speakers, talks
from core.text import name_words, plain


class Erased(NamedTuple):
    """Where traces may be left outside the tables."""

    communities: list[Community]
    accounts: list[int]


def erase_user(store: Transaction, account: int) -> Erased:
    """An account, and every person whom it has proved to be."""
    erased = Erased([], [account])
    for member in member_store.of_account(store, account):
        community = communities.get(store, member.community)
        if community and member.person and (person := people_store.get(store, community, member.person)):
            erased.accounts.extend(erase_person(store, community, person).accounts)
            erased.communities.append(community)
    _erase_account(store, account)
    return erased


def erase_person(store: Transaction, community: Community, person: Person) -> Erased:
    """With their accounts, unless those live on in another community. Co-authors keep joint papers."""
    communities.touch(store, community.key, new_edition=True)
    drafts.abandon(store, community.key)
    gone = []
    for member in member_store.of_person(store, person.key):
        if len(member_store.of_account(store, member.account)) == 1:
            _erase_account(store, member.account)
            gone.append(member.account)
        else:
            _leave(store, member.account, community)
    for works, links in ((papers, authorships), (talks, speakers)):
        theirs = select(links.c[0]).where(links.c.person == person.key)
        alone = (
            select(links.c[0]).where(links.c[0].in_(theirs)).group_by(links.c[0]).having(func.count() == 1)
        )
        store.execute(delete(works).where(works.c.key.in_(alone)))
    if not people_store.is_self_made(store, person.key):
        erasures.remember(store, community, person)
    importing_people.forget(store, community.key, person.key)
    people_store.remove(store, community.key, person.key)
    _forget_typed(store, community.key, person)
    return Erased([community], gone)


def _erase_account(store: Transaction, key: int) -> None:
    for member in member_store.of_account(store, key):
        if community := communities.get(store, member.community):
            _leave(store, key, community)
    account_store.remove(store, key)


def purge(store: Transaction, community: Community) -> Erased:
    """Accounts go too, unless they have another community or, on Telegram, a career of their own.

    The people, papers and talks, which are many, are only hidden here: `drafts.sweep` deletes them.
    """
    drafts.condemn(store, community.key)
    inside = select(members.c.account).where(members.c.community == community.key)
    elsewhere = exists().where(members.c.account == accounts.c.key, members.c.community != community.key)
    store.execute(
        delete(accounts).where(accounts.c.key.in_(inside), ~elsewhere, accounts.c.platform != "telegram")
    )
    store.execute(update(accounts).where(accounts.c.key.in_(inside)).values(typed=""))
    store.execute(delete(actions).where(actions.c.account.in_(inside)))
    store.execute(update(accounts).where(accounts.c.community == community.key).values(community=None))
    invited = exists().where(people.c.key == invitations.c.person, people.c.community == community.key)
    store.execute(delete(invitations).where(invited))
    for table in metadata.sorted_tables:
        if "community" in table.c and table.name not in ("accounts", "drafts", "people", "papers", "talks"):
            store.execute(delete(table).where(table.c.community == community.key))
    return Erased([community], [])


def _leave(store: Transaction, key: int, community: Community) -> None:
    which = (members.c.account == key) & (members.c.community == community.key)
    if store.scalar(select(members.c.banned).where(which)) and (account := account_store.get(store, key)):
        erasures.remember_ban(store, community, account.address)
    member_store.drop_claim(store, member_store.join(store, key, community.key))
    store.execute(delete(members).where(which))


def _forget_typed(store: Transaction, community: int, person: Person) -> None:
    """Others' last command and buttons may spell the name. They lose a follow-up's context, nothing more."""
    words = {word for word in name_words(f"{person.name} {person.id}") if len(word) > 1}

    @cache
    def spells(text: str) -> bool:
        bare = plain(text).replace("'", "").replace("`", "")
        likely = not bare.isascii() or any(word in bare for word in words)  # spares most the slow test
        return likely and not words.isdisjoint(name_words(text))

    changes = Changes()
    for key, typed in store.execute(select(accounts.c.key, accounts.c.typed).where(accounts.c.typed != "")):
        if spells(typed):
            changes.update(accounts, key, typed="")
    for account, token, command in store.execute(select(*actions.c["account", "token", "command"])):
        if spells(command):
            changes.delete(actions, account=account, token=token)
    changes.write(store, community)
