"""What sending means on any platform: how it can fail, how long to wait, and pictures that follow words."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from time import monotonic
from typing import Any, Protocol, TypeVar

from bot.messages import File, Picture, Reply
from charts.render import render
from core.logs import log_fault
from core.records import Address
from core.store.outbox import CHAT_GAP, Route

Result = TypeVar("Result")
Step = Callable[[], Awaitable[object]]

# Seconds. A platform's rate limit lasts a minute at most, and a crowd may need several to get through.
CHAT_PATIENCE = 600
PICTURE_PATIENCE = 70
LETTER_PATIENCE = 20
DOWNLOAD_PATIENCE = 20
REQUEST_TIMEOUT = 10
RECONNECT_WAIT = 2

RETRIES_AT_ONCE = 4

log = logging.getLogger(__name__)


class Fault(Exception):
    """A request to a platform went wrong. The message is the platform's code, which is safe to log."""


class RetryLater(Fault):
    """Nothing was sent: the platform is rate-limiting us, or cannot be reached."""

    def __init__(self, seconds: float, reason: str = "rate-limited") -> None:
        super().__init__(reason)
        self.seconds = seconds


class Undeliverable(Fault):
    """This recipient cannot be reached, and trying again will not help."""


class Unconfirmed(Fault):
    """The request left and no clear answer came. It probably arrived, so sending again would repeat it."""


class Refused(Fault):
    """The platform read the request and rejected it."""


class Sender(Protocol):
    route: Route

    async def send(self, address: Address, reply: Reply, *, live: bool) -> None:
        """Deliver a reply's words and files, or raise a `Fault`. Pictures may follow in the background.

        A live reply waits out rate limits. A letter raises `RetryLater`, but only while none of it has left.
        """

    def letter_gap(self, reply: Reply | None) -> float:
        """The seconds to leave after this letter or, given None, after any."""


async def patiently(
    request: Callable[[], Awaitable[Result]],
    seconds: float,
    *,
    harmless: bool = False,
    queue: asyncio.Semaphore | None = None,
) -> Result:
    """Repeat a request while that is safe, for up to `seconds`. A `harmless` one may arrive twice.

    Repeats that share a `queue` take turns, and one that fails again keeps its place for a moment.
    A crowd that is told to wait would otherwise come back all at once, again and again.
    """
    deadline, turn = monotonic() + seconds, None
    while True:
        async with turn or nullcontext():
            try:
                return await request()
            except (RetryLater, Unconfirmed) as fault:
                wait = fault.seconds if isinstance(fault, RetryLater) else RECONNECT_WAIT
                if monotonic() + wait > deadline or (isinstance(fault, Unconfirmed) and not harmless):
                    raise
            in_place = min(wait, 1) if turn else 0
            await asyncio.sleep(in_place)
        await asyncio.sleep(wait - in_place)
        turn = queue


async def in_order(steps: Sequence[Step], queue: asyncio.Semaphore, *, live: bool) -> None:
    """Send the messages of one reply, so that none is ever repeated."""
    doubt = None
    for position, step in enumerate(steps):
        if position and not live:
            await asyncio.sleep(CHAT_GAP.total_seconds())
        try:
            patience = CHAT_PATIENCE if live else LETTER_PATIENCE if position else 0
            await patiently(step, patience, queue=queue)
        except Unconfirmed as fault:
            doubt = fault
        except Fault as fault:
            if position:
                raise Unconfirmed(f"only the beginning was sent: {fault}") from fault
            raise
    if doubt:
        raise doubt


def pictures_of(reply: Reply) -> list[Picture]:
    return [part for part in reply.parts if isinstance(part, Picture)]


def files_of(reply: Reply) -> list[File]:
    return [part for part in reply.parts if isinstance(part, File)]


def file_refusal(file: File) -> str:
    return f"I couldn't send {file.name}: the file was refused. Ask an organizer to get it for you."


class Background:
    """Work that no reply waits for. Its failures are logged and end nothing else."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        # Charts are drawn under one lock, so more threads would only wait, and keep turns waiting.
        self._easel = ThreadPoolExecutor(1, "kith-draw")

    def draw(self, picture: Picture) -> "asyncio.Task[bytes | None]":
        """The PNG, or None if it could not be drawn or its turn did not come in time."""
        return asyncio.create_task(self._draw(picture))

    def start(self, what: str, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(_logged(what, work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def finish(self, seconds: float) -> None:
        await wait_then_cancel(list(self._tasks), seconds)
        self._easel.shutdown(wait=False, cancel_futures=True)

    async def _draw(self, picture: Picture) -> bytes | None:
        try:
            async with asyncio.timeout(PICTURE_PATIENCE):
                return await asyncio.wrap_future(self._easel.submit(render, picture.chart))
        except Exception as error:
            log_fault(log, f"{type(picture.chart).__name__} was not drawn", error)
            return None


async def wait_then_cancel(tasks: Sequence["asyncio.Task[None]"], seconds: float) -> int:
    """Give the tasks time to end, cancel the rest, and say how many those were."""
    if not tasks:
        return 0
    _, late = await asyncio.wait(tasks, timeout=seconds)
    for task in late:
        task.cancel()
    await asyncio.gather(*late, return_exceptions=True)
    return len(late)


async def _logged(what: str, work: Awaitable[object]) -> None:
    try:
        await work
    except Fault as fault:
        log.warning("%s failed: %r", what, fault)
    except Exception as error:
        log_fault(log, f"{what} failed", error)
