"""Takes letters from the outbox to the platforms.

Only one letter is on its way at a time, so a kill between sending and marking repeats at most that one.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from adapters.delivery import Fault, RetryLater, Sender, Unconfirmed, Undeliverable
from adapters.gateway import Gateway
from bot.pruning import prune
from core.logs import log_fault
from core.store import outbox
from core.store.db import Database, Transaction
from core.store.errors import Unavailable
from core.store.outbox import Claim, Route, State

Result = TypeVar("Result")

POLL = 0.5  # seconds between looks at an empty outbox
GIVE_WAY = 2.0  # seconds between letters while a live reply is held up
LONGEST_REST = 60.0
PRUNE_EVERY = 600.0
PRUNING_PAUSE = 0.1  # between batches, so that turns get their go
SEND_TIMEOUT = outbox.LEASE.total_seconds() * 0.75  # over before another process may take the letter

log = logging.getLogger(__name__)


def _now() -> datetime:
    return datetime.now(UTC)


class Courier:
    def __init__(self, database: Database, gateway: Gateway, senders: Sequence[Sender]) -> None:
        self._database, self._gateway, self._senders = database, gateway, senders
        self._doubts: Counter[Route] = Counter()  # sends in a row that got no answer
        self._outages: dict[object, str] = {}  # why each kind of round last failed, which is logged once
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        """Deliver until stopped. Pruning and the engine's slow jobs, such as planning, run alongside."""
        await asyncio.gather(*map(self._keep, (self._deliver_round, self._work_round, self._prune_round)))

    def stop(self) -> None:
        """Let `run` end once the letter in hand is marked."""
        self._stopping.set()

    async def _keep(self, round_: Callable[[], Awaitable[float]]) -> None:
        """Repeat a round, each time after the seconds that it asks for."""
        while not self._stopping.is_set():
            try:
                wait = await round_()
                self._outages.pop(round_, None)
            except Unavailable as error:
                self._note(round_, error)
                wait = 4 * POLL
            except Exception as error:  # a claimed letter is due again after its lease
                log_fault(log, "a round of the courier failed", error)
                wait = 10 * POLL
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), wait)

    async def _prune_round(self) -> float:
        return PRUNING_PAUSE if await asyncio.to_thread(prune, self._database, _now()) else PRUNE_EVERY

    async def _work_round(self) -> float:
        return 0 if await asyncio.to_thread(self._gateway.engine.work) else POLL

    async def _deliver_round(self) -> float:
        return min([await self._serve(sender) for sender in self._senders])

    async def _serve(self, sender: Sender) -> float:
        """Deliver one letter if it is time, and give the seconds until this sender needs another look."""
        turn = await asyncio.to_thread(self._next_turn, sender.route)
        if turn is None or self._stopping.is_set():
            return POLL
        if self._deliver_round in self._outages:
            return 4 * POLL  # leases have lapsed, so first let other processes mark what they had sent
        if (wait := (turn - _now()).total_seconds()) > 0:
            return min(wait, POLL)
        gap = timedelta(seconds=sender.letter_gap(None))
        if held := await self._write(lambda store: outbox.claim(store, sender.route, _now(), gap)):
            await self._deliver(sender, held)
        return 0

    async def _deliver(self, sender: Sender, held: Claim) -> None:
        state, rest = await self._attempt(sender, held)
        if self._gateway.is_held_up(sender.route):
            rest = max(rest, GIVE_WAY)
        free_at = _now() + timedelta(seconds=rest)

        def record(store: Transaction) -> None:
            outbox.rest(store, sender.route, free_at)
            if state is State.WAITING:
                outbox.postpone(store, held, free_at)
            elif state is State.FAILED:
                outbox.back_off(store, held, _now())
            else:
                outbox.mark(store, held, state)

        await self._insist(record)
        log.info("letter %d (%s) attempt %d: %s", held.key, held.letter.kind, held.attempts, state)

    async def _attempt(self, sender: Sender, held: Claim) -> tuple[State, float]:
        """How the attempt ended, and the seconds for which the route should then rest."""
        started = _now()
        try:
            reply = await asyncio.to_thread(self._gateway.engine.compose, held.letter)
            if reply is None:
                return State.DROPPED, 0
            async with asyncio.timeout(SEND_TIMEOUT):
                await sender.send(held.address, reply, live=False)
        except RetryLater as fault:
            return State.WAITING, fault.seconds
        except Unavailable:
            return State.WAITING, POLL
        except Undeliverable:
            return State.UNDELIVERABLE, 0
        except (Unconfirmed, TimeoutError):
            # In an outage every letter would end this way, so each one in a row doubles the rest.
            self._doubts[sender.route] += 1
            return State.UNCONFIRMED, min(2 ** self._doubts[sender.route] / 4, LONGEST_REST)
        except Fault as fault:
            log.warning("letter %d: %r", held.key, fault)
            return State.FAILED, 0
        except Exception as error:
            log_fault(log, f"letter {held.key} failed", error)
            return State.FAILED, 0
        self._doubts[sender.route] = 0
        return State.SENT, sender.letter_gap(reply) - (_now() - started).total_seconds()

    def _next_turn(self, route: Route) -> datetime | None:
        with self._database.read() as store:
            return outbox.next_turn(store, route, _now())

    async def _write(self, change: Callable[[Transaction], Result]) -> Result:
        return await asyncio.to_thread(self._database.transact, change)

    async def _insist(self, record: Callable[[Transaction], None]) -> None:
        """Wait out an outage, and take no other letter meanwhile. One left unmarked would be sent again."""
        while True:
            try:
                return await self._write(record)
            except Unavailable as error:
                self._note(self._deliver_round, error)
            await asyncio.sleep(POLL)

    def _note(self, round_: object, outage: Unavailable) -> None:
        if self._outages.get(round_) != str(outage):
            log.warning("%s", outage)
        self._outages[round_] = str(outage)
