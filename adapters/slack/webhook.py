"""Slack over HTTP: events, presses and the slash command all come signed to one path."""

from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.signature import SignatureVerifier

from adapters.gateway import Gateway
from adapters.webhooks import Rejected

# Slack allows 3 seconds, of which the network and the proxy need some.
ACK_PATIENCE = 2.0


class SlackWebhook:
    def __init__(self, bolt: AsyncApp, signing_secret: str, gateway: Gateway) -> None:
        self._bolt, self._gateway = bolt, gateway
        # Bolt's verifier, called here because Bolt's middleware runs only after the body has been parsed.
        self._verifier = SignatureVerifier(signing_secret)

    async def __call__(self, headers: Mapping[str, str], body: bytes) -> web.Response:
        if not self._is_signed(headers, body):
            raise Rejected(HTTPStatus.UNAUTHORIZED, "the signature is missing, wrong or over 5 minutes old")
        try:
            request = AsyncBoltRequest(body=body.decode(), headers=dict(headers))
            is_slacks = bool(request.body.keys() & {"type", "command", "ssl_check"})
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            is_slacks = False
        if not is_slacks:
            raise Rejected(HTTPStatus.BAD_REQUEST, "the body is not a Slack request")
        async with self._gateway.until_answered(ACK_PATIENCE):
            response = await self._bolt.async_dispatch(request)
        return await to_aiohttp_response(response)

    def _is_signed(self, headers: Mapping[str, str], body: bytes) -> bool:
        with suppress(OverflowError):  # a timestamp too long for a float
            return self._verifier.is_valid_request(body, headers)
        return False
