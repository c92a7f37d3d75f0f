"""The bot's one door. A turn is one short transaction, with everything slow done before or after it."""

import logging
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from time import perf_counter

from bot import admission, dialogue, letters, requests
from bot.commands import Answer, Ban, Broadcast, Command, Decide, Identify, Introduce, Link, Plain
from bot.conversation import Conversation, Recent, dump, load_recent
from bot.errands import Errands
from bot.handlers import broadcast, home
from bot.language import parse
from bot.messages import Button, Identity, Incoming, Reply
from bot.replies import say
from bot.requests import Request
from bot.times import moment
from bot.turn import Services, Turn, command_of
from config.settings import Settings
from core.errors import KithError
from core.logs import log_fault
from core.records import Letter
from core.store import accounts, communities, members, outbox
from core.store.db import Database, Transaction
from core.store.errors import Unavailable
from core.store.statements import SHARED, one_at_a_time

APOLOGY = "Sorry, something went wrong on my side, and nothing was changed. Please try again in a moment."
OUTAGE = "Sorry, I can't reach my records just now. Please send that again in a minute."
TIDY_EVERY = timedelta(seconds=10)
ENROL_BATCH = 50  # accounts a transaction, so that live turns get their go

log = logging.getLogger(__name__)


def _now() -> datetime:
    return datetime.now(UTC)


def apology_for(error: Unavailable) -> Reply:
    """The cause is for the host's log, as it names the server or the file."""
    log.warning("%s", error)
    return say(OUTAGE)


class Engine:
    def __init__(self, database: Database, settings: Settings, clock: Callable[[], datetime] = _now) -> None:
        self.services = Services.around(database, settings)
        self._database, self._clock = database, clock
        self._tidy_at = clock()

    def handle(self, incoming: Incoming) -> Reply | None:
        """None for an event that was handled before. It never raises."""
        started = perf_counter()
        try:
            reply = self._handle(incoming)
        except KithError as error:
            return say(str(error))
        except Unavailable as error:
            return apology_for(error)
        except Exception as error:
            log_fault(log, "a turn failed", error)
            return say(APOLOGY)
        intent = reply.understood.get("intent") if reply else "a repeat"
        log.info(
            "%s: %s in %.0f ms", incoming.sender.address.platform, intent, 1000 * (perf_counter() - started)
        )
        return reply

    def _handle(self, incoming: Incoming) -> Reply | None:
        sender, now = incoming.sender, self._clock()
        with self._database.read() as store:
            found = accounts.find(store, sender.address)
            places = (
                [found[0].community]
                if found
                else [c.key for c in admission.open_to(sender.address, communities.every(store))]
            )
            recent = load_recent(found[1]) if found else Recent()
            if found and (revision := found[0].contacts_revision):  # too slow to load under the lock
                self.services.career_sources.of(store, None, found[0].key, revision)
            decode = partial(command_of, store, found[0].key if found else 0)
            request = requests.understand(incoming.body, recent, now, self.services.settings, decode)
        for key in filter(None, places):
            self.services.catalog.index(key)

        errands = Errands()
        play = partial(self._play, incoming, request, now, errands)
        played = self._database.transact(play)
        while errands.run():
            played = self._database.transact(play)
        if played is None:
            return None
        turn, reply = played
        for task in turn.after_commit:
            try:
                task()
            except Exception as error:  # the turn is committed, so its reply stands
                log_fault(log, "tidying up after a turn failed", error)
        return reply

    def _play(
        self, incoming: Incoming, request: Request, now: datetime, errands: Errands, store: Transaction
    ) -> tuple[Turn, Reply] | None:
        """None for a repeat, and for a turn that has left an errand and is to be played again."""
        sender = incoming.sender
        if not errands.done and not accounts.is_new_event(store, sender.address, incoming.event_id, now):
            return None
        if _concerns_others(request.command) or _concerns_others(request.then):
            one_at_a_time(store, SHARED)  # before the account's lock, which its holder may need
        accounts.lock_persons(store, sender.address)
        turn = Turn.begin(self.services, store, now, admission.admit(store, sender).key)
        assert turn is not None  # the account is locked
        if request.received and not errands.done:
            # Contacts that were cached by a turn which then failed would pass for this upload's.
            self.services.career_sources.forget(turn.account.key)
        with errands.noted(), self._database.attempt(store):
            return turn, dialogue.respond(turn, request)
        return None

    def compose(self, letter: Letter) -> Reply | None:
        """None if the letter should no longer be sent."""
        with self._database.read() as store:
            composed = letters.compose(self.services, store, self._clock(), letter)
        if composed is None:
            return None
        self._database.transact(lambda store: letters.remember(store, *composed))
        return composed[1]

    def work(self) -> bool:
        """Do one slow job that waits, outside any turn. False if there is none."""
        now = self._clock()
        if now >= self._tidy_at:
            self._tidy_at = now + TIDY_EVERY
            self.services.catalog.tidy()
        return broadcast.plan_due(self.services, now)

    def home(self, identity: Identity) -> Reply:
        """A view that changes nothing in the dialogue: "#2" still means the list in the chat."""
        try:
            account = self._database.transact(lambda store: admission.admit(store, identity))
            with self._database.read() as store:
                turn = Turn.begin(self.services, store, self._clock(), account.key)
                return home.home(turn) if turn else say("Write to me to begin.")
        except Unavailable as error:
            return apology_for(error)

    def enrol(self, identities: Sequence[Identity]) -> int:
        """Link the members whom the platform vouches for, before they ever write. Others get no account."""
        with self._database.read() as store:
            existing = communities.every(store)
            due = [identity for identity in identities if admission.can_be_linked(store, identity, existing)]
        for start in range(0, len(due), ENROL_BATCH):
            self._database.transact(partial(_admit_all, due[start : start + ENROL_BATCH]))
        return len(due)

    def seat(
        self, identity: Identity, community: int, person: int | None = None, *, organizer: bool = False
    ) -> None:
        """Put an account in a community on the host's word, which needs no other proof."""
        with self._database.write() as store:
            account = admission.admit(store, identity)
            member = members.change(store, members.join(store, account.key, community), organizer=organizer)
            if person is not None:
                admission.link(store, member, person)
            accounts.change(store, account.key, community=community)

    def collect(self, identity: Identity) -> list[Reply]:
        """The due letters of an account that no courier can reach: the terminal's."""
        replies = []
        with self._database.write() as store:  # one transaction, so that an outage loses no letter
            found, now = accounts.find(store, identity.address, lock=True), self._clock()
            for letter in outbox.take_for(store, found[0].key, now) if found else []:
                if composed := letters.compose(self.services, store, now, letter):
                    letters.remember(store, *composed)
                    replies.append(composed[1])
        return replies

    def last_buttons(self, identity: Identity) -> list[Button]:
        with self._database.read() as store:
            found = accounts.find(store, identity.address)
        return load_recent(found[1]).offered if found else []

    def offer(self, identity: Identity, buttons: Sequence[Button]) -> None:
        """Let these buttons be typed, when the terminal has shown a letter below a reply."""
        with self._database.write() as store:
            if found := accounts.find(store, identity.address, lock=True):
                recent = load_recent(found[1]).offering(buttons)
                accounts.change(store, found[0].key, typed=dump(Conversation(), recent).typed)

    def warm_up(self) -> None:
        """Load all that a server's first messages would otherwise wait for."""
        moment("tomorrow", self._clock(), "UTC")
        with self._database.read() as store:
            keys = [community.key for community in communities.every(store)]
        self.warm_up_for(keys)

    def warm_up_for(self, keys: Sequence[int]) -> None:
        """For a chat in these communities. It leaves out the date parser, which few chats need."""
        parse.warm_up()
        with self._database.read() as store:
            self.services.career_sources.warm_up(store)
        for key in keys:
            self.services.catalog.index(key).warm_up()


def _concerns_others(command: Command | None) -> bool:
    """Whether it acts on what another user may be changing, which the account's lock does not cover."""
    shared = Answer | Ban | Broadcast | Decide | Identify | Introduce | Link
    return isinstance(command, shared) or command == Plain("undo")


def _admit_all(identities: Sequence[Identity], store: Transaction) -> None:
    one_at_a_time(store, "enrolment")  # two processes could take the same accounts in different orders
    for identity in identities:
        admission.admit(store, identity)
