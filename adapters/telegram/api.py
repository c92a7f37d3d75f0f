"""Signing in to Telegram, and what its errors mean."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from typing import Any

import httpx
from telegram import error as errors
from telegram.ext import Application, ApplicationBuilder

from adapters.delivery import (
    RECONNECT_WAIT,
    REQUEST_TIMEOUT,
    Fault,
    Refused,
    RetryLater,
    Unconfirmed,
    Undeliverable,
)
from adapters.webhooks import public_url
from config.settings import Settings
from core.errors import KithError

Bot = Application[Any, Any, Any, Any, Any, Any]
NEVER_LEFT = (httpx.PoolTimeout, httpx.ConnectTimeout, httpx.ConnectError)
WHERE = "Send /token to @BotFather and copy the whole token, which looks like 123456:ABC-DEF."
WEBHOOK_PATH = "/telegram"


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bot]:
    """Raises a `KithError` if the token is wrong, without quoting it as the library does."""
    token = settings.telegram_bot_token.get_secret_value().strip() if settings.telegram_bot_token else ""
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise KithError(f"TELEGRAM_BOT_TOKEN is not a bot token. {WHERE}")
    root = settings.telegram_api_url.rstrip("/")
    builder = ApplicationBuilder().token(token).base_url(f"{root}/bot").base_file_url(f"{root}/file/bot")
    application = builder.read_timeout(REQUEST_TIMEOUT).job_queue(None).build()
    try:
        try:
            with faults():
                await application.initialize()
        except Refused:
            raise KithError(f"Telegram rejected TELEGRAM_BOT_TOKEN. {WHERE}") from None
        except Fault as fault:
            raise KithError(
                f"Cannot reach Telegram at {root} ({fault}). Check the network and KITH_TELEGRAM_API_URL."
            ) from None
        yield application
    finally:
        await application.shutdown()
        await application.bot.shutdown()  # the line above skips it after a failed start


def webhook_secret(settings: Settings) -> str:
    """Telegram would take a single character, but whoever guesses the secret can write as any user."""
    given = settings.telegram_webhook_secret
    secret = given.get_secret_value().strip() if given else ""
    if not re.fullmatch(r"[\w-]{16,256}", secret, re.ASCII):
        fault = "cannot be used" if secret else "is not set, and Telegram's webhook needs it"
        raise KithError(
            f"TELEGRAM_WEBHOOK_SECRET {fault}. Make up 16 to 256 letters, digits, _ or -, "
            "as `openssl rand -hex 32` does, and give every process the same."
        )
    return secret


def webhook_url(settings: Settings) -> str | None:
    return public_url(settings, WEBHOOK_PATH)


@contextmanager
def faults() -> Iterator[None]:
    """Turn whatever a request to Telegram raises into a `Fault`."""
    try:
        yield
    except errors.RetryAfter as error:
        wait = error.retry_after  # a number for now, a timedelta in a coming version
        raise RetryLater(wait.total_seconds() if isinstance(wait, timedelta) else wait) from error
    except errors.Forbidden as error:
        raise Undeliverable("blocked, deactivated or never started") from error
    except errors.BadRequest as error:  # a kind of NetworkError, so it comes first
        reason = error.message.split(":")[0].lower()  # what follows a colon may quote the message
        raise (Undeliverable if reason == "chat not found" else Refused)(reason) from error
    except errors.InvalidToken:
        raise Refused("unauthorized") from None
    except errors.TelegramError as error:
        if isinstance(error.__cause__, NEVER_LEFT):
            raise RetryLater(RECONNECT_WAIT, "no connection") from error
        raise Unconfirmed(type(error).__name__) from error
