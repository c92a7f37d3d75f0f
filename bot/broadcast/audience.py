"""Who takes part in a broadcast, with which weights, and why the others do not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from bot.conversation import Own, load_conversation
from bot.wording import listed, quoted
from core.entities.words import words
from core.errors import KithError
from core.index import Index
from core.query import Query
from core.rank.assign.matching import Demand
from core.rank.assign.plan import Plan, Rules, Seat, make_plan
from core.rank.people.room import card_query
from core.records import Edits, Person
from core.store import accounts, broadcasts
from core.store.broadcasts import Inbox, Summary, Terms
from core.store.db import Transaction

USUAL_COUNT, USUAL_GROUP_COUNT, HIGHEST_COUNT = 3, 1, 10
USUAL_CAP, HIGHEST_CAP = 10, 20
SAMPLES = 6  # more than a preview shows, as some may have hidden by then

# Why someone is left out or has a short list. None of these may tell of a block or of whom someone knows.
REASONS = {
    "no_account": "no chat account is linked",
    "banned": "banned",
    "bounced": "blocked the bot or left the workspace",
    "muted": "paused messages",
    "no_group": "in neither group",
    "too_few": "too few people are left who are new to them and work elsewhere",
    "full": "everyone they could meet already has a full list",
}


@dataclass(frozen=True)
class Audience:
    index: Index
    seats: Sequence[Seat]
    demand: Demand
    rules: Rules
    absent: Mapping[str, Sequence[int]]
    larger: str

    def plan(self, tick: Callable[[], None] = lambda: None) -> tuple[Plan, Summary]:
        plan = make_plan(self.index, self.seats, self.rules, self.demand, tick)
        unplaced = {reason: list(keys) for reason, keys in self.absent.items()}
        for key, options in plan.short.items():
            exhausted = options == len(plan.lists[key])
            unplaced.setdefault("too_few" if exhausted else "full", []).append(key)
        hidden = int((self.index.attending & ~self.index.visible).sum())
        placed = [key for key, others in plan.lists.items() if others]
        samples = placed[:: max(len(placed) // SAMPLES, 1)][:SAMPLES]
        return plan, Summary(plan.plain, plan.planned, unplaced, hidden, self.larger, samples)


def terms_for(
    index: Index,
    count: int | None,
    groups: Sequence[str] | None,
    cap: int | None = None,
    colleagues: bool = False,
) -> Terms:
    """The request, checked, with its groups spelled as the attendee list spells them."""
    if count is None:
        count = USUAL_GROUP_COUNT if groups else USUAL_COUNT
    if not 1 <= count <= HIGHEST_COUNT:
        raise KithError(f"A broadcast gives each person from 1 to {HIGHEST_COUNT} suggestions, not {count}.")
    if cap is not None and not groups:
        raise KithError("A cap limits the smaller of two groups, so name the groups too.")
    if cap is not None and not 1 <= cap <= HIGHEST_CAP:
        raise KithError(f"The cap must be from 1 to {HIGHEST_CAP}, not {cap}.")
    if not index.listed():
        raise KithError("Nobody is listed here yet. Import the attendee list first.")
    return Terms(count, cap or USUAL_CAP, _spelled(index, groups) if groups else (), colleagues)


def _groups_of(person: Person) -> dict[tuple[str, ...], str]:
    return {tuple(words(name)): name.strip() for name in re.split("[;,|]", person.group) if name.strip()}


def _spelled(index: Index, typed: Sequence[str]) -> tuple[str, ...]:
    existing = {form: name for person in index.listed() for form, name in _groups_of(person).items()}
    if not existing:
        raise KithError('Nobody has a group. Import the attendee list with a column called "group".')
    for name in typed:
        if tuple(words(name)) not in existing:
            there = listed(sorted(existing.values()), 12)
            raise KithError(f"There is no group called {quoted(name)}. The groups are {there}.")
    found = tuple(existing[tuple(words(name))] for name in typed)
    if len(found) != 2 or found[0] == found[1]:
        raise KithError('Name two different groups, as in "pair mentors with students".')
    return found


def obstacle(inboxes: Sequence[Inbox], when: datetime) -> str | None:
    """Why a person cannot be written to. A ban or a mute of one of their accounts holds for all."""
    if any(inbox.banned for inbox in inboxes):
        return "banned"
    if any(inbox.muted_until and inbox.muted_until > when for inbox in inboxes):
        return "muted"
    if not inboxes:
        return "no_account"
    return "bounced" if all(inbox.bounced for inbox in inboxes) else None


def gather(
    store: Transaction, index: Index, terms: Terms, when: datetime, *, everyone: bool = False
) -> Audience:
    """`everyone` adds those whom no message could reach, for badges or a mail merge."""
    community = index.community.key
    inboxes, blocks = broadcasts.inboxes(store, community), accounts.blocks_in(store, community)
    wanted = [tuple(words(name)) for name in terms.groups]
    seats, sides, absent = [], [], defaultdict(list)
    for person in index.listed():
        theirs = inboxes.get(person.key, [])
        side = next((side for side, form in enumerate(wanted) if form in _groups_of(person)), None)
        reason = "no_group" if wanted and side is None else obstacle(theirs, when)
        if reason and not (everyone and reason in ("no_account", "bounced")):
            absent[reason].append(person.key)
            continue
        query = card_query(index, person, blocks.get(person.key, frozenset()))
        seats.append(Seat(person, _steered(query, [load_conversation(i.dialogue).own for i in theirs])))
        sides.append(side)
    larger = int(Counter(sides)[1] > Counter(sides)[0])
    smaller = np.array([side != larger for side in sides], bool) if wanted else None
    rules = Rules(
        index, seats, broadcasts.spent_pairs(store, community), smaller, colleagues=terms.colleagues
    )
    demand = Demand(terms.count, smaller, terms.cap)
    return Audience(index, seats, demand, rules, absent, terms.groups[larger] if wanted else "")


def _steered(query: Query, owns: Sequence[Own]) -> Query:
    """With the weights of the account used last, and whom any account knows. A what-if is no fact."""
    if not owns:
        return query
    return replace(
        query,
        profile=owns[0].facts.apply(query.profile),
        steering=replace(owns[0].steering, what_if=Edits()),
        known=frozenset(key for own in owns for key in own.known),
        followed=owns[0].followed,
        dismissed=frozenset(subject for own in owns for subject in own.dismissed),
    )
