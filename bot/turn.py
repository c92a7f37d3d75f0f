"""One user's turn: who they are, what they may see, and the state that the turn may change."""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from bot import actions, sharing
from bot.commands import Answer, Command
from bot.conversation import (
    UNDO_STEPS,
    Conversation,
    Own,
    Question,
    Recent,
    Shown,
    Step,
    View,
    dump,
    load_conversation,
    load_recent,
)
from bot.messages import MAX_ACTION_BYTES, Button
from config.settings import Settings
from core.career_sources import CareerSources
from core.catalog import Catalog
from core.entities.profile import profile_of
from core.errors import KithError
from core.index import Index, Listing
from core.query import Filters, Query, Subject
from core.rank.careers import Sources
from core.records import Account, Community, Entity, Member, Person
from core.store import accounts, communities, drafts, members, people
from core.store.db import Database, Transaction
from core.store.privacy import Erased

PAGE = 5
LONGEST_PAGE = 20
QUESTION_LIFE = timedelta(minutes=15)
NO_COMMUNITY = (
    "You are not in a community yet, so I have nobody to suggest. Send me the link or code from your "
    "organizer. For career advice you need none: tell me what you do, or send your CV."
)


@dataclass(frozen=True)
class Services:
    """What outlives a turn."""

    database: Database
    settings: Settings
    catalog: Catalog
    career_sources: CareerSources

    @classmethod
    def around(cls, database: Database, settings: Settings) -> "Services":
        return cls(database, settings, Catalog(database, settings.cache_folder), CareerSources())

    def clear_traces(self, erased: Erased) -> None:
        """What an erasure leaves outside the tables."""
        for community in erased.communities:
            self.catalog.forget(community)
        for account in erased.accounts:
            self.career_sources.forget(account)
        shutil.rmtree(self.settings.cache_folder / "terminal", ignore_errors=True)
        drafts.sweep(self.database)  # after the files, which an outage must not leave behind
        self.database.scrub()


@dataclass
class Turn:
    services: Services
    store: Transaction
    now: datetime
    account: Account
    conversation: Conversation
    recent: Recent
    said: str = ""  # the message as typed; empty for a button or a file
    member: Member | None = None  # of the community in use
    community: Community | None = None
    mine: Listing | None = None  # the person whom this account has proved to be
    own_accounts: tuple[int, ...] = ()  # this one, and any other that has proved to be the same person
    claimed: int | None = None  # the person whom it merely says it is
    before: Own = field(default_factory=Own)  # as it was before the command in hand
    after_commit: list[Callable[[], None]] = field(default_factory=list)
    _saved: Own = field(default_factory=Own)
    _blocked: frozenset[int] = frozenset()
    _banned: bool = False
    _index: Index | None = None
    _kept: dict[str, str] = field(default_factory=dict)

    @classmethod
    def begin(
        cls, services: Services, store: Transaction, now: datetime, key: int, community: int | None = None
    ) -> "Turn | None":
        """In the account's current community, unless another of its own is given."""
        found = accounts.find(store, key)
        if found is None:
            return None
        account, state = found
        turn = cls(services, store, now, account, load_conversation(state), _recent(state, now))
        turn._read_membership(community or account.community)
        turn.before = turn.own
        return turn

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One request. After an expected problem the store and the turn are as they were before it."""
        earlier = vars(self) | {"after_commit": list(self.after_commit), "_kept": dict(self._kept)}
        try:
            with self.services.database.attempt(self.store):
                yield
        except KithError:
            vars(self).update(earlier)
            self.services.career_sources.forget(self.account.key)
            raise

    def restart(self) -> None:
        """Take everything from the store again, after linking or moving the account."""
        if found := accounts.find(self.store, self.account.key):
            self.conversation, self.recent = load_conversation(found[1]), _recent(found[1], self.now)
            self.reload()
            self.before = self.own

    def reload(self) -> None:
        """Read the account again, keeping the dialogue."""
        self.account = accounts.get(self.store, self.account.key) or self.account
        self._read_membership(self.account.community)

    def _read_membership(self, key: int | None) -> None:
        places = members.of_account(self.store, self.account.key)
        self.member = next((m for m in places if m.community == key and not m.banned), None)
        self._banned = any(member.banned for member in places)
        self.community = self.mine = self.claimed = self._index = None
        self._blocked, self.own_accounts = frozenset(), (self.account.key,)
        if self.member and (community := communities.get(self.store, self.member.community)):
            self.community = community
            if person := self.member.person:
                self.mine = people.listings(self.store, community, key=person).get(person)
                self.own_accounts = tuple(each.account for each in members.of_person(self.store, person))
                self._blocked = accounts.blocks_in(self.store, community.key, person).get(person, frozenset())
            if claim := members.claim_of(self.store, self.member):
                self.claimed = claim.person
        self._saved = sharing.read(self)
        self.conversation = replace(self.conversation, own=self._saved)

    def save(self) -> None:
        sharing.write(self, self._saved)
        self._saved = self.own
        state = dump(self.conversation, self.recent)._asdict()
        accounts.change(self.store, self.account.key, active_at=self.now, **state)
        if self._kept:
            accounts.keep_actions(self.store, self.account.key, self._kept, self.now)

    @property
    def own(self) -> Own:
        return self.conversation.own

    @property
    def is_organizer(self) -> bool:
        named = self.account.label in self.services.settings.organizers
        return self.member is not None and (self.member.organizer or named)

    @property
    def here(self) -> Community:
        """The community in use; having none ends the turn with advice."""
        if self.community is None:
            raise KithError(
                "An organizer has closed this community to you." if self._banned else NO_COMMUNITY
            )
        return self.community

    @property
    def index(self) -> Index:
        if self._index is None:
            self._index = self.services.catalog.index(self.here.key)
        return self._index

    @property
    def sources(self) -> Sources:
        index = self.index if self.community else None
        return self.services.career_sources.of(
            self.store, index, self.account.key, self.account.contacts_revision
        )

    @property
    def me(self) -> Person | None:
        """Whose published work the user ranks from: proved or merely claimed."""
        claimed = self.person(self.claimed) if self.claimed else None
        return claimed or (self.mine.person if self.mine else None)

    @property
    def profile(self) -> tuple[Entity, ...]:
        """The card with the user's private edits."""
        return self.own.facts.apply(profile_of(self.me) if self.me else ())

    def unseen(self, own: Own | None = None) -> frozenset[int]:
        hidden = self.index.hidden if self.community else frozenset()
        blocked = (self._blocked - self._saved.blocked) | (own or self.own).blocked
        return hidden | blocked if blocked else hidden

    def person(self, key: int) -> Person | None:
        """The one way to a person's name. Hidden, blocked, erased and absent all give None."""
        if self.mine and key == self.mine.person.key:
            return self.mine.person
        if self.community is None or key in self.own.blocked or key in self._blocked - self._saved.blocked:
            return None
        return None if key in self.index.hidden else self.index.person(key)

    def query(self, count: int = PAGE, filters: Filters | None = None, own: Own | None = None) -> Query:
        """Pass `own=turn.before` to rank as things stood before a change."""
        own, me = own or self.own, self.me
        own_card = [Subject("person", self.mine.person.key)] if self.mine else []
        return Query(
            person=me.key if me else None,
            profile=own.facts.apply(profile_of(me) if me else ()),
            steering=own.steering,
            filters=filters or Filters(),
            count=count,
            bookmarks=own.bookmarks,
            connections=self.mine.connections if self.mine else frozenset(),
            known=own.known,
            followed=own.followed,
            unseen=self.unseen(own),
            dismissed=own.dismissed.union(own_card),
        )

    def change(self, label: str, **values: Any) -> bool:
        """Set fields of `Own` as one step that can be undone. False if they had those values already."""
        after = replace(self.own, **values)
        if after == self.own:
            return False
        steps = (*self.conversation.undo, Step.between(label, self.own, after))[-UNDO_STEPS:]
        self.conversation = replace(self.conversation, own=after, undo=steps)
        return True

    def show(self, view: View, subjects: Iterable[Subject], listing: Command | None = None) -> None:
        """Remember the whole list so far, for "#2", and the command that made it, for "more"."""
        self.conversation = replace(self.conversation, shown=Shown(view, tuple(subjects)), focus=None)
        self.recent = replace(self.recent, listing=actions.encode(listing) if listing else "")

    @property
    def listing(self) -> Command | None:
        return actions.decode(self.recent.listing)

    def focus_on(self, subject: Subject) -> None:
        self.conversation = replace(self.conversation, focus=subject)

    def first_time(self, notice: str) -> bool:
        told = self.conversation.told
        self.conversation = replace(self.conversation, told=told | {notice})
        return notice not in told

    def button(self, label: str, command: Command, row: int = 0) -> Button:
        action = actions.encode(command)
        if len(action.encode()) > MAX_ACTION_BYTES:
            self._kept[actions.token(action)] = action
            action = actions.token(action)
        return Button(label, action, row)

    def command_of(self, action: str) -> Command | None:
        return command_of(self.store, self.account.key, action)

    def ask(self, kind: str, yes: str = "Yes", no: str = "No", about: int = 0) -> tuple[Button, Button]:
        """Put a question, which `bot.dispatch` answers by its kind, and give its two buttons."""
        question = Question(kind, secrets.token_hex(4), self.now + QUESTION_LIFE, about)
        self.recent = replace(self.recent, question=question)
        return self.button(yes, Answer("yes", question.token)), self.button(no, Answer("no", question.token))


def _recent(state: accounts.State, now: datetime) -> Recent:
    recent = load_recent(state)
    return replace(recent, question=None) if recent.question and recent.question.expires_at < now else recent


def page_size(asked: int | None) -> int:
    return min(max(asked or PAGE, 1), LONGEST_PAGE)


def command_of(store: Transaction, account: int, action: str) -> Command | None:
    """What a button means; None if it has expired, or was never this account's."""
    kept = action.startswith(actions.KEPT)
    return actions.decode(accounts.kept_action(store, account, action) or "" if kept else action)
