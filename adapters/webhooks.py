"""The HTTP server of `kith serve --http`: what every request must pass, and the health endpoint.

Each platform brings a handler that checks its own proof of origin. TLS is left to a proxy in front.
"""

import asyncio
import errno
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from time import monotonic
from typing import NamedTuple

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from config.settings import Settings
from core.errors import KithError

Handler = Callable[[Mapping[str, str], bytes], Awaitable[web.Response]]  # given the headers and the body

HEALTH_PATH = "/health"
# Files come as links. Slack's longest message, sent twice over as escaped JSON, is half of this.
MAX_BODY_BYTES = 2_000_000
# Seconds.
BODY_PATIENCE = 5
PROBE_PATIENCE = 2
KEEP_ALIVE = 130  # longer than proxies keep an idle connection, so none is closed as it is being reused
REFUSALS_LOGGED_EVERY = 60

log = logging.getLogger(__name__)
# Whoever can reach the port could otherwise fill the log with traces by sending broken HTTP.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class Endpoint(NamedTuple):
    host: str
    port: int


class Rejected(Exception):
    """A request that is not acted on. The reason is logged and sent back, so it quotes nothing."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def public_url(settings: Settings, path: str) -> str | None:
    return f"{str(settings.public_url).rstrip('/')}{path}" if settings.public_url else None


class Webhooks:
    def __init__(self, handlers: Mapping[str, Handler], database_answers: Callable[[], bool]) -> None:
        self._handlers, self._database_answers = handlers, database_answers
        self._shut_for: str | None = "starting"
        self._courier: asyncio.Task[None] | None = None
        self._probe: asyncio.Task[bool] | None = None
        self._logged_at: dict[str, float] = {}

    @asynccontextmanager
    async def bound(self, endpoint: Endpoint) -> AsyncIterator[None]:
        """Hold the port. Every request gets 503 before `open` and after `shut`, so that it is sent again."""
        app = web.Application(client_max_size=MAX_BODY_BYTES)
        app.add_routes(
            [web.get(HEALTH_PATH, self._health), *(web.post(p, self._take) for p in self._handlers)]
        )
        runner = web.AppRunner(
            app,
            logger=log,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=KEEP_ALIVE,
            shutdown_timeout=0.5,
        )
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, *endpoint).start()
            except (OSError, UnicodeError) as error:
                raise KithError(
                    f"Cannot listen on {endpoint.host}:{endpoint.port}: {_cause(error)}"
                ) from error
            log.info("listening for HTTP on %s:%d", *runner.addresses[0][:2])
            yield
        finally:
            await runner.cleanup()

    def open(self, courier: "asyncio.Task[None]") -> None:
        self._shut_for, self._courier = None, courier

    def shut(self) -> None:
        self._shut_for = "stopping"

    async def _take(self, request: web.Request) -> web.Response:
        try:
            body = await _read(request)
            if self._shut_for:  # asked after reading, so that nothing is queued once the lanes are draining
                raise Rejected(HTTPStatus.SERVICE_UNAVAILABLE, self._shut_for)
            return await self._handlers[request.path](request.headers, body)
        except Rejected as rejection:
            self._note(f"{request.path}: {rejection}")
            response = web.Response(status=rejection.status, text=f"{rejection}\n")
            response.force_close()
            return response

    def _note(self, refusal: str) -> None:
        if monotonic() - self._logged_at.get(refusal, float("-inf")) > REFUSALS_LOGGED_EVERY:
            self._logged_at[refusal] = monotonic()
            log.warning("refused a request to %s", refusal)

    async def _health(self, _: web.Request) -> web.Response:
        ailment = self._shut_for or await self._ailment()
        status = HTTPStatus.SERVICE_UNAVAILABLE if ailment else HTTPStatus.OK
        return web.Response(status=status, text=f"{ailment or 'ok'}\n")

    async def _ailment(self) -> str | None:
        if self._courier and self._courier.done():
            return "courier"
        # Callers share one probe, so that neither a crowd nor a hanging database uses up the threads.
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(asyncio.to_thread(self._database_answers))
        with suppress(TimeoutError):
            if await asyncio.wait_for(asyncio.shield(self._probe), PROBE_PATIENCE):
                return None
        return "database"


async def _read(request: web.Request) -> bytes:
    if request.headers.get(hdrs.CONTENT_ENCODING, "identity").lower() != "identity":
        raise Rejected(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "the body is compressed")  # neither platform does
    try:
        if (request.content_length or 0) <= MAX_BODY_BYTES:
            with suppress(web.HTTPRequestEntityTooLarge):  # a chunked body states no length
                return await asyncio.wait_for(request.read(), BODY_PATIENCE)
    except TimeoutError:
        raise Rejected(HTTPStatus.REQUEST_TIMEOUT, "the body took too long") from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise Rejected(HTTPStatus.BAD_REQUEST, "the body is broken") from None
    raise Rejected(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body is over {MAX_BODY_BYTES:,} bytes")


def _cause(error: OSError | UnicodeError) -> str:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return "another program is using that port. Stop it, or choose another with --port."
    if number == errno.EACCES:
        return f"{os.strerror(number).lower()}. Choose a --port above 1023."
    return "that is no address of this machine. Check --host."
