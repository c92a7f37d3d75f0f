"""Who is in the workspace. The list is kept in memory, since a crowd would exhaust single look-ups."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any

from adapters.delivery import CHAT_PATIENCE, Fault, patiently
from adapters.slack.api import Workspace, faults
from bot.messages import Identity
from core.logs import log_fault
from core.records import Address
from core.store.errors import Unavailable

PAGE = 200
REFRESH_SECONDS = 15 * 60
LOOKUP_PATIENCE = 90

log = logging.getLogger(__name__)


class Members:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[str, Identity] = {}

    def address(self, user: str) -> Address:
        return Address("slack", self._workspace.team, user)

    async def identify(self, user: str) -> Identity | None:
        """None for a bot, a deactivated user, or a visitor from another organization."""
        if user not in self._known:
            self._learn(await patiently(partial(self._look_up, user), LOOKUP_PATIENCE, harmless=True))
        return self._known.get(user)

    def name_of(self, user: str) -> str | None:
        return self._known[user].name if user in self._known else None

    async def keep_enrolled(self, enrol: Callable[[Sequence[Identity]], Awaitable[int]]) -> None:
        """Link members who never wrote, now and as people join or are imported."""
        while True:
            try:
                log.info("read Slack's member list: %d linked", await enrol(await self._list()))
            except Fault as fault:
                log.warning("Slack's member list could not be read: %r", fault)
            except Unavailable as error:
                log.warning("Slack's members could not be enrolled: %s", error)
            except Exception as error:
                log_fault(log, "Slack's members could not be enrolled", error)
            await asyncio.sleep(REFRESH_SECONDS)

    async def _list(self) -> list[Identity]:
        members: list[Identity] = []
        cursor = None
        while True:
            users, cursor = await patiently(partial(self._page, cursor), CHAT_PATIENCE, harmless=True)
            members += filter(None, map(self._learn, users))
            if not cursor:
                return members

    async def _page(self, cursor: str | None) -> tuple[list[dict[str, Any]], str | None]:
        with faults():
            page = await self._workspace.client.users_list(
                limit=PAGE, cursor=cursor, team_id=self._workspace.team
            )
        return page["members"], (page.get("response_metadata") or {}).get("next_cursor")

    async def _look_up(self, user: str) -> dict[str, Any]:
        with faults():
            return {**(await self._workspace.client.users_info(user=user))["user"], "id": user}

    def _learn(self, user: Mapping[str, Any]) -> Identity | None:
        if not self._is_member(user):
            self._known.pop(user["id"], None)
            return None
        profile = user.get("profile") or {}
        handle = profile.get("display_name") or profile.get("real_name") or user.get("name", "")
        identity = self._known[user["id"]] = Identity(
            self.address(user["id"]),
            name=profile.get("real_name") or user.get("real_name") or handle,
            email=(profile.get("email") or "") if user.get("is_email_confirmed", True) else "",
            handle=handle and f"@{handle}",
        )
        return identity

    def _is_member(self, user: Mapping[str, Any]) -> bool:
        if user["id"] == "USLACKBOT" or any(map(user.get, ("deleted", "is_bot", "is_stranger"))):
            return False
        team = self._workspace.team
        # In an Enterprise Grid, a member's home team may be another of the organization's workspaces.
        return user.get("team_id", team) == team or team in (user.get("enterprise_user") or {}).get(
            "teams", ()
        )
