"""The checks behind `kith doctor`. None of them sends a message or takes one from a running Kith."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from telegram import WebhookInfo

from adapters.delivery import Fault
from adapters.slack import api as slack_api
from adapters.telegram import api as telegram_api
from bot.admission import open_to
from config.settings import Settings
from core.errors import KithError
from core.records import Address, Community
from core.store import communities, outbox
from core.store.db import Database
from core.store.errors import Unavailable
from core.text import counted

Status = Literal["ok", "note", "fault"]
OVERDUE = timedelta(hours=1)  # a broadcast to thousands takes less


class Finding(NamedTuple):
    check: str
    status: Status
    detail: str


async def examine(settings: Settings, *, http: bool = False) -> list[Finding]:
    """`http` checks what `kith serve --http` needs."""
    findings = [*_organizers(settings), _cache(settings)]
    stored: list[Community] = []
    try:
        with closing(Database(settings.database_url)) as database:
            with database.read() as store:
                stored = communities.every(store)
            findings += _database(database, stored)
    except (KithError, Unavailable) as error:
        findings.append(Finding("database", "fault", f"{error} Its address is KITH_DATABASE_URL."))
    if slack_api.is_wanted(settings):
        findings += await _slack(settings, stored, http)
    if settings.telegram_bot_token:
        findings += await _telegram(settings, http)
    if not (slack_api.is_wanted(settings) or settings.telegram_bot_token):
        second = "SLACK_SIGNING_SECRET" if http else "SLACK_APP_TOKEN"
        advice = f"None is set. Set SLACK_BOT_TOKEN and {second}, or TELEGRAM_BOT_TOKEN, for `kith serve`."
        findings.append(Finding("tokens", "fault", advice))
    return findings


def _organizers(settings: Settings) -> Iterator[Finding]:
    for entry in settings.organizers:
        if not re.fullmatch(r"slack:[UW][A-Z0-9]+|telegram:\d+|terminal:.+", entry):
            advice = f'"{entry}" matches nobody. Use an id, as in "slack:U012ABC" or "telegram:12345".'
            yield Finding("organizers", "fault", advice)


def _cache(settings: Settings) -> Finding:
    folder = settings.cache_folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        advice = f"Cannot write to {folder}: {error.strerror}. Set KITH_CACHE_FOLDER to another folder."
        return Finding("cache", "fault", advice)
    return Finding("cache", "ok", str(folder))


def _database(database: Database, stored: Sequence[Community]) -> Iterator[Finding]:
    database.try_writing()
    now = datetime.now(UTC)
    with database.read() as store:
        yield Finding("database", "ok", f"{database.name} ({database.backend.describe(store)})")
        if late := outbox.overdue(store, now - OVERDUE, now):
            advice = f"{counted(late, 'message')} should have left over an hour ago. Is `kith serve` running?"
            yield Finding("outbox", "note", advice)
    if filled := [community.name for community in stored if community.revision]:
        yield Finding("communities", "ok", ", ".join(filled))
    else:
        yield Finding(
            "communities", "note", "Nobody can be suggested yet. Add people with `kith import FILE`."
        )


async def _slack(settings: Settings, stored: Sequence[Community], http: bool) -> list[Finding]:
    try:
        async with slack_api.connect(settings, http=http) as workspace:
            findings = [Finding("slack tokens", "ok", f"workspace {workspace.name} ({workspace.team})")]
    except KithError as error:
        return [Finding("slack tokens", "fault", str(error))]
    if workspace.missing_scopes:
        findings.append(Finding("slack scopes", "fault", workspace.scope_advice))
    else:
        findings.append(Finding("slack scopes", "ok", "none is missing"))
    if stored and not open_to(Address("slack", workspace.team, ""), list(stored)):
        advice = (
            "No community is bound to this workspace, so its members belong to none. "
            f"Run `kith community --community NAME --slack-team {workspace.team}`."
        )
        findings.append(Finding("slack members", "fault", advice))
    return findings


async def _telegram(settings: Settings, http: bool) -> list[Finding]:
    try:
        if http:
            telegram_api.webhook_secret(settings)
        async with telegram_api.connect(settings) as application:
            findings = [Finding("telegram token", "ok", application.bot.link)]
            with telegram_api.faults():
                webhook = await application.bot.get_webhook_info()
    except KithError as error:
        return [Finding("telegram token", "fault", str(error))]
    except Fault as fault:
        return [Finding("telegram", "fault", f"Telegram stopped answering ({fault}). Try again.")]
    if http:
        findings.append(Finding("telegram webhook", *_webhook(webhook, telegram_api.webhook_url(settings))))
    elif webhook.url:
        advice = (
            "This bot has a webhook, which `kith serve` removes. If another service relies on it, "
            "make a new bot for Kith with @BotFather."
        )
        findings.append(Finding("telegram webhook", "note", advice))
    return findings


def _webhook(current: WebhookInfo, wanted: str | None) -> tuple[Status, str]:
    if not (current.url or wanted):
        return "fault", "Telegram does not know where to send messages. Set KITH_PUBLIC_URL."
    if wanted and current.url != wanted:
        return "note", f"`kith serve --http` will set it to {wanted}."
    if current.last_error_message and current.pending_update_count:
        waiting = counted(current.pending_update_count, "message")
        return "fault", f"Telegram cannot deliver {waiting} to {current.url}: {current.last_error_message}"
    return "ok", current.url
