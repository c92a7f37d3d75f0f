"""Telegram over HTTP: each update is posted with the secret that Kith gave when it set the webhook."""

import hmac
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus

import orjson
from aiohttp import web
from telegram import Update

from adapters.delivery import Fault, Refused, patiently
from adapters.gateway import Gateway
from adapters.telegram import api
from adapters.webhooks import Rejected
from core.errors import KithError

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Seconds. Telegram holds back a chat's next update until this one is acknowledged, which keeps
# the chat in order across processes. It opens only 40 connections, so a slow reply must let go of its own.
ACK_PATIENCE = 10.0
SETTING_PATIENCE = 60  # Telegram takes one setWebhook a second, and processes start together

log = logging.getLogger(__name__)


class TelegramWebhook:
    def __init__(self, application: api.Bot, gateway: Gateway) -> None:
        self._application, self._gateway = application, gateway
        self._secret, self._url = api.webhook_secret(gateway.settings), api.webhook_url(gateway.settings)

    async def __call__(self, headers: Mapping[str, str], body: bytes) -> web.Response:
        given = headers.get(SECRET_HEADER, "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            raise Rejected(HTTPStatus.FORBIDDEN, "the secret token is missing or wrong")
        try:
            update = Update.de_json(orjson.loads(body), self._application.bot)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            raise Rejected(HTTPStatus.BAD_REQUEST, "the body is not a Telegram update") from None
        async with self._gateway.until_answered(ACK_PATIENCE):
            await self._application.process_update(update)
        return web.Response()

    async def announce(self, wanted: Sequence[str]) -> None:
        """Every process sets the same webhook and none removes it, so any may start or stop at any time."""
        try:
            await patiently(lambda: self._announce(wanted), SETTING_PATIENCE, harmless=True)
        except Refused as fault:
            reason = fault.__cause__ or fault
            raise KithError(f"Telegram refused the webhook ({reason}). Check KITH_PUBLIC_URL.") from None
        except Fault as fault:
            raise KithError(f"Telegram did not answer about the webhook ({fault}). Try again.") from None

    async def _announce(self, wanted: Sequence[str]) -> None:
        bot = self._application.bot
        with api.faults():
            if self._url:
                await bot.set_webhook(self._url, allowed_updates=wanted, secret_token=self._secret)
            elif not (await bot.get_webhook_info()).url:
                log.warning("Telegram has no webhook for this bot, so nothing arrives: set KITH_PUBLIC_URL")
