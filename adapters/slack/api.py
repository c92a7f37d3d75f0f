"""Signing in to Slack, and what its errors mean."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus

import aiohttp
from pydantic import SecretStr
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.delivery import (
    RECONNECT_WAIT,
    REQUEST_TIMEOUT,
    Fault,
    Refused,
    RetryLater,
    Unconfirmed,
    Undeliverable,
)
from adapters.slack.manifest import SCOPES
from config.settings import Settings
from core.errors import KithError

GONE = {"channel_not_found", "is_archived", "user_disabled", "user_not_found", "user_not_visible"}
BUSY = {"ratelimited", "rate_limited", "message_limit_exceeded", "service_unavailable"}
PERHAPS_DONE = {"fatal_error", "internal_error", "request_timeout"}
TOKENS = {
    "SLACK_BOT_TOKEN": ("xoxb-", "the Bot User OAuth Token from the app's OAuth & Permissions page"),
    "SLACK_APP_TOKEN": ("xapp-", "an App-Level Token with connections:write from its Basic Information page"),
}


@dataclass(frozen=True, slots=True)
class Workspace:
    """A checked connection, and what Slack said about it."""

    client: AsyncWebClient
    session: aiohttp.ClientSession
    secret: str = field(repr=False)  # the app token or, over HTTP, the signing secret
    name: str
    team: str
    enterprise: str | None
    bot_id: str
    bot_user: str
    missing_scopes: frozenset[str]

    @property
    def scope_advice(self) -> str:
        return (
            f"The Slack app lacks {', '.join(sorted(self.missing_scopes))}. Paste the output of "
            "`kith slack-manifest` into its App Manifest page, then reinstall it to the workspace."
        )


def is_wanted(settings: Settings) -> bool:
    return bool(settings.slack_bot_token or settings.slack_app_token)


@asynccontextmanager
async def connect(settings: Settings, *, http: bool = False) -> AsyncIterator[Workspace]:
    """Raises a `KithError` that names the token at fault."""
    bot_token = _token("SLACK_BOT_TOKEN", settings.slack_bot_token)
    secret = _signing_secret(settings) if http else _token("SLACK_APP_TOKEN", settings.slack_app_token)
    # The connect timeout is the shorter one, so that a request that never left is known to be safe to repeat.
    timeout = aiohttp.ClientTimeout(connect=REQUEST_TIMEOUT / 2, sock_read=REQUEST_TIMEOUT, total=120)
    async with aiohttp.ClientSession(timeout=timeout) as session:
        # The client's own retries resend after a dropped connection, which posts a message twice.
        client = AsyncWebClient(bot_token, settings.slack_api_url, session=session, retry_handlers=[])
        with _blaming("SLACK_BOT_TOKEN", client):
            auth = await client.auth_test()
        if not http:
            with _blaming("SLACK_APP_TOKEN", client):
                await client.apps_connections_open(app_token=secret)
        granted = auth.headers.get("x-oauth-scopes")
        yield Workspace(
            client,
            session,
            secret,
            name=auth.get("team", ""),
            team=auth["team_id"],
            enterprise=auth.get("enterprise_id"),
            bot_id=auth.get("bot_id", ""),
            bot_user=auth["user_id"],
            missing_scopes=SCOPES - {scope.strip() for scope in granted.split(",")}
            if granted
            else frozenset(),
        )


@contextmanager
def faults() -> Iterator[None]:
    """Turn whatever a request to Slack raises into a `Fault`."""
    try:
        yield
    except SlackApiError as error:
        raise _meaning(error.response) from error
    except SlackRequestError as error:
        raise Refused("upload failed") from error
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        raise RetryLater(RECONNECT_WAIT, "no connection") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Unconfirmed(type(error).__name__) from error


def _meaning(response: object) -> Fault:
    if not isinstance(response, AsyncSlackResponse):
        return Unconfirmed("unreadable answer")
    status = response.status_code
    code = str(response.data.get("error", status) if isinstance(response.data, dict) else status)
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE) or code in BUSY:
        return RetryLater(float(response.headers.get("Retry-After", RECONNECT_WAIT)), code)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or code in PERHAPS_DONE:
        return Unconfirmed(code)
    return Undeliverable(code) if code in GONE else Refused(code)


def _token(variable: str, secret: SecretStr | None) -> str:
    prefix, source = TOKENS[variable]
    if secret is None:
        raise KithError(f"{variable} is not set, and Slack needs it. Use {source}.")
    token = secret.get_secret_value().strip()
    if not (token.startswith(prefix) and token.isascii() and token.isprintable()):
        raise KithError(f"{variable} is not the right kind of token. Use {source}: it starts with {prefix}")
    return token


def _signing_secret(settings: Settings) -> str:
    secret = settings.slack_signing_secret.get_secret_value().strip() if settings.slack_signing_secret else ""
    if not (secret.isascii() and secret.isalnum()):
        fault = "is not a signing secret" if secret else "is not set, and Slack over HTTP needs it"
        raise KithError(
            f"SLACK_SIGNING_SECRET {fault}. Use the Signing Secret from the app's Basic Information page."
        )
    return secret


@contextmanager
def _blaming(variable: str, client: AsyncWebClient) -> Iterator[None]:
    try:
        with faults():
            yield
    except Refused as fault:
        raise KithError(f"Slack rejected {variable} ({fault}). Use {TOKENS[variable][1]}.") from None
    except Fault as fault:
        raise KithError(
            f"Cannot reach Slack at {client.base_url} ({fault}). Check the network and KITH_SLACK_API_URL."
        ) from None
