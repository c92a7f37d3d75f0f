"""Runs every platform that has tokens, and the outbox, on one event loop."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from adapters import memory
from adapters.courier import Courier
from adapters.delivery import Background, wait_then_cancel
from adapters.gateway import Gateway
from adapters.slack import api as slack_api
from adapters.slack.app import SlackApp
from adapters.telegram import api as telegram_api
from adapters.telegram.app import TelegramApp
from adapters.webhooks import Endpoint, Webhooks
from bot.engine import Engine
from charts import render
from config.settings import Settings
from core.errors import KithError
from core.store.db import Database

# Seconds. Together they stay under the 30 that supervisors commonly allow before they kill.
DRAIN_REPLIES = 15
DRAIN_LETTER = 10
DRAIN_PICTURES = 3

TOKENS = "SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or TELEGRAM_BOT_TOKEN"
HTTP_SECRETS = "SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET, or TELEGRAM_BOT_TOKEN and TELEGRAM_WEBHOOK_SECRET"

log = logging.getLogger(__name__)


async def serve(settings: Settings, database: Database, endpoint: Endpoint | None = None) -> None:
    """Serve until SIGTERM or Ctrl-C, then answer what was already taken."""
    memory.share_one_heap()
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with AsyncExitStack() as stack:
        running = serving(settings, database, Engine(database, settings), endpoint)
        starting = asyncio.create_task(stack.enter_async_context(running))
        stopped = asyncio.create_task(stop.wait())
        await asyncio.wait([starting, stopped], return_when=asyncio.FIRST_COMPLETED)
        if starting.cancel():  # a start can wait for ever for a platform
            await asyncio.wait([starting])
            return
        starting.result()
        # A turn gives up the interpreter at every query, and by default a busy thread then keeps it for 5 ms.
        sys.setswitchinterval(0.001)
        stack.callback(asyncio.create_task(memory.keep_releasing()).cancel)
        log.info("Kith is ready")
        await stopped
        log.info("stopping: finishing the replies under way")


@asynccontextmanager
async def serving(
    settings: Settings, database: Database, engine: Engine, endpoint: Endpoint | None = None
) -> AsyncIterator[None]:
    """Start-up in order. The stack undoes it backwards: intake stops first, and connections close last.

    With an endpoint the platforms post to Kith. Without one, Kith connects to them.
    """
    gateway, background, http = Gateway(engine, settings), Background(), endpoint is not None
    async with AsyncExitStack() as stack:
        apps: list[SlackApp | TelegramApp] = []
        if slack_api.is_wanted(settings):
            workspace = await stack.enter_async_context(slack_api.connect(settings, http=http))
            apps.append(SlackApp(workspace, gateway, background, http=http))
        if settings.telegram_bot_token:
            application = await stack.enter_async_context(telegram_api.connect(settings))
            apps.append(TelegramApp(application, gateway, background, http=http))
        if not apps:
            raise KithError(f"There is nothing to serve. Set {HTTP_SECRETS if http else TOKENS}.")
        webhooks = Webhooks(
            {path: app.webhooks[path] for app in apps for path in app.webhooks},
            database.is_answering,
        )
        if endpoint:
            await stack.enter_async_context(webhooks.bound(endpoint))
        await asyncio.to_thread(engine.warm_up)
        await asyncio.to_thread(render.warm_up)

        stack.push_async_callback(background.finish, DRAIN_PICTURES)
        courier = Courier(database, gateway, [app.sender for app in apps])
        delivering = asyncio.create_task(courier.run())
        stack.push_async_callback(wait_then_cancel, [delivering], DRAIN_LETTER)
        stack.push_async_callback(gateway.drain, DRAIN_REPLIES)
        stack.callback(courier.stop)
        stack.callback(webhooks.shut)
        webhooks.open(delivering)
        for app in apps:
            await stack.enter_async_context(app.listening())
        yield
