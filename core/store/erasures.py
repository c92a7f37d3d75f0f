"""Keyed hashes of erased people, so that a later import does not bring them back."""

import hmac

from sqlalchemy import select

from core.records import Address, Community, Person
from core.store.db import Transaction
from core.store.statements import insert_new
from core.store.tables.community import erasures
from core.text import name_words


def digest(community: Community, field: str, value: str) -> str:
    """`field` is id, email, orcid, slack_id or name."""
    spelled = " ".join(sorted(name_words(value))) if field == "name" else value.casefold()
    return hmac.digest(community.secret.encode(), f"{field}:{spelled}".encode(), "sha256").hex()


def remember(store: Transaction, community: Community, person: Person) -> None:
    fields = {field: getattr(person, field) for field in ("id", "email", "orcid", "slack_id", "name")}
    _add(store, community, {digest(community, field, value) for field, value in fields.items() if value})


def remember_ban(store: Transaction, community: Community, address: Address) -> None:
    """So that deleting an account is no way out of a ban."""
    _add(store, community, {_ban(community, address)})


def holds_ban(store: Transaction, community: Community, address: Address) -> bool:
    return _ban(community, address) in held(store, community)


def _ban(community: Community, address: Address) -> str:
    return digest(community, "ban", "/".join(address))


def _add(store: Transaction, community: Community, digests: set[str]) -> None:
    if digests:
        store.execute(
            insert_new(store, erasures), [{"community": community.key, "digest": each} for each in digests]
        )


def held(store: Transaction, community: Community) -> set[str]:
    return set(store.scalars(select(erasures.c.digest).where(erasures.c.community == community.key)))
