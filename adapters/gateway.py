"""Between the platforms' listeners and the engine: one lane for each user, and a few shared threads.

A listener only queues work, so it can acknowledge at once. A lane sends each reply before it takes the
next message, which keeps a user's answers in order and lets nobody's wait hold up anybody else.
"""

import asyncio
import logging
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import TypeVar

from adapters.delivery import Fault, Refused, Sender, wait_then_cancel
from bot.engine import Engine
from bot.messages import Identity, Incoming, Reply, Text
from config.settings import Settings
from core.errors import KithError
from core.logs import log_fault
from core.records import Address
from core.store.outbox import Route

Result = TypeVar("Result")
Work = Callable[[], Awaitable[None]]

THREADS = 4
READERS = 2  # files being fetched or read at once, which bounds memory and leaves threads for talk
MINUTE = 60
REMEMBERED_EVENTS = 20_000
SLOW_SEND = 1.0  # seconds
ENROLLED_AT_ONCE = 8
ENROLMENT_YIELDS = 2.0  # seconds at most, so that steady talk cannot stop it
APOLOGY = "Sorry, something went wrong on my side. Please try again."

log = logging.getLogger(__name__)
# The answers that the HTTP request in hand waits for. The libraries' dispatch stands between it and `submit`.
_awaited: ContextVar[list["asyncio.Future[None]"]] = ContextVar("awaited")


@dataclass(slots=True)
class Allowance:
    """When a user's latest messages were taken."""

    taken: deque[float] = field(default_factory=deque)
    warned_at: float = float("-inf")


class Gateway:
    def __init__(self, engine: Engine, settings: Settings, clock: Callable[[], float] = monotonic) -> None:
        self.engine, self.settings, self._clock = engine, settings, clock
        self._pool = ThreadPoolExecutor(THREADS, "kith-turn")
        self._turns, self._idle = 0, asyncio.Event()
        self._idle.set()
        self._readers = asyncio.Semaphore(READERS)
        self._lanes: dict[Address, deque[tuple[str, Work]]] = {}
        self._runners: dict[Address, asyncio.Task[None]] = {}
        self._allowances: OrderedDict[Address, Allowance] = OrderedDict()
        self._sending_since: dict[Address, float] = {}
        # The engine remembers events across restarts. This spares a second download or a second refusal.
        self._seen: OrderedDict[str, None] = OrderedDict()
        self._unanswered: dict[str, asyncio.Future[None]] = {}

    def submit(self, sender: Sender, address: Address, event_id: str, work: Work) -> None:
        """Queue `work` in the user's lane, without waiting. A `KithError` from it is said to the user."""
        if self._is_new(event_id) and (admitted := self._admit(address, work)):
            self._unanswered[event_id] = asyncio.get_running_loop().create_future()
            self._lanes.setdefault(address, deque()).append((event_id, admitted))
            if address not in self._runners:
                self._runners[address] = asyncio.create_task(self._run_lane(sender, address))
        if answer := self._unanswered.get(event_id):
            _awaited.get([]).append(answer)

    @asynccontextmanager
    async def until_answered(self, seconds: float) -> AsyncIterator[None]:
        """Wait, for `seconds` at most, until what the block submits has been answered.

        A platform sends an unacknowledged event again, so one that is acknowledged only now survives a crash.
        """
        answers: list[asyncio.Future[None]] = []
        token = _awaited.set(answers)
        try:
            yield
        finally:
            _awaited.reset(token)
        if answers:
            await asyncio.wait(answers, timeout=seconds)

    async def handle(self, incoming: Incoming) -> Reply | None:
        return await self._turn(partial(self.engine.handle, incoming))

    async def home(self, identity: Identity) -> Reply:
        return await self._turn(partial(self.engine.home, identity))

    async def enrol(self, identities: Sequence[Identity]) -> int:
        """Link members a few at a time, in the gaps between turns: a conference takes many seconds."""
        linked = 0
        for start in range(0, len(identities), ENROLLED_AT_ONCE):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), ENROLMENT_YIELDS)
            linked += await asyncio.to_thread(self.engine.enrol, identities[start : start + ENROLLED_AT_ONCE])
        return linked

    async def answer(self, sender: Sender, incoming: Incoming) -> None:
        await self.say(sender, incoming.sender.address, await self.handle(incoming))

    async def answer_upload(self, sender: Sender, fetch: Callable[[], Awaitable[Incoming]]) -> None:
        async with self._readers:
            incoming = await fetch()
            address, reply = incoming.sender.address, await self.handle(incoming)
        del incoming  # the file's bytes need not wait for the reply to leave
        await self.say(sender, address, reply)

    async def say(self, sender: Sender, address: Address, reply: Reply | None) -> None:
        if reply is None:
            return
        self._sending_since[address] = self._clock()
        try:
            await sender.send(address, reply, live=True)
        except Fault as fault:
            log.warning("reply to %s:%s: %r", address.platform, address.user, fault)
            if isinstance(fault, Refused):
                with suppress(Fault):
                    await sender.send(address, Reply((Text(APOLOGY),)), live=True)
        finally:
            del self._sending_since[address]

    def check_size(self, size: int | None) -> None:
        if (size or 0) > (limit := self.settings.max_upload_bytes):
            raise KithError(
                f"That file is too large for me: I take up to {limit / 1e6:g} MB. Please send a smaller one."
            )

    def is_held_up(self, route: Route) -> bool:
        """Whether a live reply is waiting for this platform, so that letters should stand back."""
        slow = self._clock() - SLOW_SEND
        return any(since < slow and address[:2] == route for address, since in self._sending_since.items())

    async def drain(self, seconds: float) -> None:
        """Answer what was already taken. Call it after the listeners have stopped."""
        if unfinished := await wait_then_cancel(list(self._runners.values()), seconds):
            log.warning("stopped with %d users still waiting", unfinished)
        await asyncio.to_thread(self._pool.shutdown, cancel_futures=True)

    async def _turn(self, call: Callable[[], Result]) -> Result:
        self._turns += 1
        self._idle.clear()
        try:
            return await asyncio.wrap_future(self._pool.submit(call))
        finally:
            self._turns -= 1
            if not self._turns:
                self._idle.set()

    def _is_new(self, event_id: str) -> bool:
        if event_id in self._seen or event_id in self._unanswered:
            return False
        self._seen[event_id] = None
        if len(self._seen) > REMEMBERED_EVENTS:
            self._seen.popitem(last=False)
        return True

    def _admit(self, address: Address, work: Work) -> Work | None:
        """The work itself; past the limit a refusal; and nothing for a minute after that refusal."""
        now, limit = self._clock(), self.settings.max_messages_a_minute
        allowance = self._allowances.pop(address, None) or Allowance()
        self._forget_idle(now)
        self._allowances[address] = allowance
        while allowance.taken and allowance.taken[0] <= now - MINUTE:
            allowance.taken.popleft()
        waiting = len(self._lanes.get(address, ()))
        if len(allowance.taken) < limit and waiting < limit:
            allowance.taken.append(now)
            return work
        if allowance.warned_at > now - MINUTE or waiting > limit:
            return None
        allowance.warned_at = now
        return partial(_refuse_flood, limit)

    def _forget_idle(self, now: float) -> None:
        while self._allowances:
            oldest = next(iter(self._allowances.values()))
            if max([oldest.warned_at, *oldest.taken]) > now - MINUTE:
                return
            self._allowances.popitem(last=False)

    async def _run_lane(self, sender: Sender, address: Address) -> None:
        lane = self._lanes[address]
        try:
            while lane:
                event_id, work = lane.popleft()
                started = self._clock()
                try:
                    await self.say(sender, address, await _trouble_with(event_id, work))
                except Exception as error:
                    log_fault(log, f"event {event_id} could not be answered", error)
                self._unanswered.pop(event_id).set_result(None)
                log.info("event %s user %s %.0f ms", event_id, address.user, (self._clock() - started) * 1000)
        finally:
            del self._lanes[address], self._runners[address]


async def _trouble_with(event_id: str, work: Work) -> Reply | None:
    """Do the work, and give what to tell the user if it failed."""
    try:
        await work()
    except KithError as error:
        return Reply((Text(str(error)),))
    except Fault as fault:
        log.warning("event %s: %r", event_id, fault)
    except Exception as error:
        log_fault(log, f"event {event_id} failed", error)
    else:
        return None
    return Reply((Text(APOLOGY),))


async def _refuse_flood(limit: int) -> None:
    raise KithError(
        f"That's more than I can keep up with: I take {limit} messages a minute, and am skipping the rest. "
        "Please wait a minute, then send again what I missed."
    )
