"""What both stand-ins share: a server in a thread, scripted faults, rate limits and users' inboxes."""

import asyncio
import math
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

PATIENCE = 20


class LoopThread:
    """An event loop that synchronous tests can hand coroutines to."""

    def __init__(self):
        self.loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run_until_closed, daemon=True)
        self._thread.start()

    def _run_until_closed(self):
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._closing.wait())

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(3 * PATIENCE)

    def close(self):
        self.loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()


def eventually(condition, seconds=PATIENCE):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


class Denied(Exception):
    """An error that a correct client can meet too."""

    def __init__(self, code, status=None, retry_after=None):
        super().__init__(code)
        self.code, self.status, self.retry_after = code, status, retry_after


class Breach(Denied):
    """An error that only a faulty client meets."""


def require(condition, code):
    if not condition:
        raise Breach(code)


def too_many(seconds):
    return Denied("ratelimited", 429, seconds)


@dataclass(frozen=True)
class NoAnswer:
    """The request takes effect, but the connection drops after this many seconds of silence."""

    seconds: float = 0


@dataclass
class Scripted:
    method: str
    fault: Denied | NoAnswer
    times: float
    when: Callable[[dict], bool]


@dataclass
class Shown:
    """A message as its reader sees it."""

    id: str
    text: str = ""
    buttons: dict[str, dict] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    pictures: list[bytes] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic)


class Standin:
    def __init__(self, *, limits=False):
        self.limits = limits
        self.calls = []  # (method, arguments)
        self.breaches = []
        self.throttled = []  # the methods that met a rate limit
        self.chats = defaultdict(list)
        self.numbers = count(1)
        self.outlet = None  # in HTTP mode: what is done with each `Post`. Its result is that of `say`
        self._script = []
        self._recent = defaultdict(deque)

    def __enter__(self):
        self.thread = LoopThread()
        self.thread.run(self._start())
        return self

    def __exit__(self, *_):
        self.thread.run(self._runner.cleanup())
        self.thread.close()

    async def _start(self):
        app = web.Application(client_max_size=60_000_000)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, shutdown_timeout=0.01, access_log=None, max_line_size=100_000)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def fail(self, method, fault, *, times=1, when=lambda arguments: True):
        self._script.append(Scripted(method, fault, times, when))

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    def spend(self, method, *limits):
        """Each limit is (what it counts, how many, in how many seconds)."""
        if not self.limits:
            return
        now = time.monotonic()
        for key, most, seconds in limits:
            recent = self._recent[key]
            while recent and recent[0] <= now - seconds:
                recent.popleft()
            if len(recent) >= most:
                self.throttled.append(method)
                raise too_many(math.ceil(recent[0] + seconds - now))
        for key, _, _ in limits:
            self._recent[key].append(now)

    async def respond(self, request, method, arguments, perform):
        self.calls.append((method, arguments))
        fault = self._next_fault(method, arguments)
        try:
            if isinstance(fault, Denied):
                raise fault
            result = await perform()
        except Denied as denial:
            if isinstance(denial, Breach):
                self.breaches.append(f"{method}: {denial.code}")
            return self.refusal(denial)
        if fault:
            await asyncio.sleep(fault.seconds)
            if request.transport:
                request.transport.abort()
        return result

    def _next_fault(self, method, arguments):
        for scripted in self._script:
            if scripted.method == method and scripted.times and scripted.when(arguments):
                scripted.times -= 1
                return scripted.fault
        return None


class User:
    """Someone at a chat client. `say`, `upload` and `tap` send and return; `ask` and `press` also wait."""

    def __init__(self, server, id, inbox):
        self.server, self.id, self.inbox = server, id, inbox
        self._read = 0

    def reply(self):
        """The next unread message."""
        eventually(lambda: len(self.inbox) > self._read)
        self._read += 1
        return self.inbox[self._read - 1]

    def ask(self, text):
        """The next message that has words. A picture that came after the last answer is passed over."""
        self.say(text)
        return self.words()

    def words(self):
        while not (shown := self.reply()).text:
            pass
        return shown

    def press(self, label):
        shown = next(shown for shown in reversed(self.inbox) if label in shown.buttons)
        self.tap(shown.buttons[label])
        return self.words()

    def pictures(self):
        return [picture for shown in self.inbox for picture in shown.pictures]

    def files(self):
        return {name: data for shown in self.inbox for name, data in shown.files.items()}
