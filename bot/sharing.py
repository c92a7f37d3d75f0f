"""Keeps the parts of `Own` that others depend on in step with their tables, so undo has no special cases."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.conversation import Own
from core.corpus import PAPER
from core.records import Edits, Kind
from core.store import accounts, communities, members, people, works

if TYPE_CHECKING:
    from bot.turn import Turn


def read(turn: "Turn") -> Own:
    """The tables win: an import, the host or the user's other account may have changed them."""
    blocked = accounts.blocked_by(turn.store, turn.own_accounts)
    own = replace(turn.own, muted_until=turn.account.muted_until, blocked=blocked)
    if turn.mine is None:
        hidden = turn.member is not None and turn.member.hidden
        return replace(own, card=Edits(), carded=False, shown=False if hidden else None)
    card, carded, shown = people.own_card(turn.store, turn.mine.person.key)
    elsewhere = own.bookmarks - turn.mine.bookmarks
    if elsewhere:
        elsewhere -= works.talk_keys(turn.store, turn.here.key)
    return replace(own, bookmarks=elsewhere | turn.mine.bookmarks, card=card, carded=carded, shown=shown)


def write(turn: "Turn", saved: Own) -> None:
    own, store, member = turn.own, turn.store, turn.member
    for account in turn.own_accounts:
        if own.blocked != saved.blocked:
            accounts.set_blocks(store, account, own.blocked - saved.blocked, saved.blocked - own.blocked)
        if own.muted_until != saved.muted_until:
            accounts.change(store, account, muted_until=own.muted_until)
    if member is None:
        return
    if own.shown != saved.shown:
        member = turn.member = members.change(store, member, hidden=own.shown is False)
    key = member.person
    if key is None:
        if not own.carded:
            return
        employers = [entity.text for entity in own.card.added if entity.kind is Kind.COMPANY]
        key = people.add_card(store, member.community, turn.account.name, employers[0] if employers else "")
        turn.member, saved = members.change(store, member, person=key), Own()
    if own.bookmarks != saved.bookmarks:
        added, removed = own.bookmarks - saved.bookmarks, saved.bookmarks - own.bookmarks
        people.set_bookmarks(store, member.community, key, added, removed)
    if (own.card, own.carded, own.shown) != (saved.card, saved.carded, saved.shown):
        people.change(store, member.community, key, edits=own.card, self_listed=own.carded, shown=own.shown)
    if own.carded and not saved.carded and turn.index.works_of(key, PAPER):
        communities.touch(store, member.community, new_edition=True)  # only attendees' words are indexed
