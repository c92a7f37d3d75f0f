"""Slack's events. A listener only queues work in the user's lane, so Slack can be acknowledged in time."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.response import BoltResponse

from adapters.delivery import Background, Fault, patiently, wait_then_cancel
from adapters.gateway import Gateway
from adapters.slack import incoming, render
from adapters.slack.api import Workspace, faults
from adapters.slack.manifest import WEBHOOK_PATH
from adapters.slack.members import Members
from adapters.slack.sender import SlackSender
from adapters.slack.webhook import SlackWebhook
from bot.messages import Identity, Incoming, Pressed, Said, Text
from core.errors import KithError
from core.logs import log_fault

Payload = dict[str, Any]
Turn = Callable[[Identity, str], Awaitable[None]]  # given who sent the event, and its id

PING_SECONDS = 5  # also how long a dead socket may go unnoticed
ESSENTIAL_SCOPES = {"chat:write", "users:read"}
FROM_PEOPLE = (None, "file_share", "thread_broadcast", "me_message")  # the subtypes of new messages
MENTIONS_LOOKED_UP = 5
HOME_PATIENCE = 5  # the user's messages wait behind it
IN_PRIVATE = "I'm answering in our direct messages."

log = logging.getLogger(__name__)


class SlackApp:
    def __init__(self, workspace: Workspace, gateway: Gateway, background: Background, *, http: bool) -> None:
        if workspace.missing_scopes & ESSENTIAL_SCOPES:
            raise KithError(workspace.scope_advice)
        if workspace.missing_scopes:
            log.warning(workspace.scope_advice)
        self._workspace, self._gateway, self._background = workspace, gateway, background
        self._members = Members(workspace)
        self.sender = SlackSender(workspace, background, gateway.settings.slack_letters_a_minute)
        self.webhooks = {WEBHOOK_PATH: SlackWebhook(self._bolt(), workspace.secret, gateway)} if http else {}

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        chores = [asyncio.create_task(self._members.keep_enrolled(self._gateway.enrol))]
        async with AsyncExitStack() as stack:
            stack.push_async_callback(wait_then_cancel, chores, 0)
            if not self.webhooks:
                socket = AsyncSocketModeHandler(
                    self._bolt(), self._workspace.secret, ping_interval=PING_SECONDS
                )
                stack.push_async_callback(socket.close_async)
                chores.append(asyncio.create_task(_forget_dead_urls(socket)))
                await socket.connect_async()
            log.info("listening on Slack, workspace %s", self._workspace.team)
            yield

    def _bolt(self) -> AsyncApp:
        workspace = self._workspace

        async def authorize() -> AuthorizeResult:
            # Bolt's default asks Slack at the first event, and later events then overtake that one.
            return AuthorizeResult(
                enterprise_id=workspace.enterprise,
                team_id=workspace.team,
                bot_token=workspace.client.token,
                bot_id=workspace.bot_id,
                bot_user_id=workspace.bot_user,
            )

        bolt_log = logging.getLogger("slack_bolt")
        bolt_log.setLevel(logging.ERROR)  # its warnings are hints for developers, and quote events
        app = AsyncApp(
            client=workspace.client,
            authorize=authorize,
            logger=bolt_log,
            process_before_response=True,  # events of every kind then reach their lanes in arrival order
            request_verification_enabled=False,  # a socket is authenticated, and `SlackWebhook` verifies
            raise_error_for_unhandled_request=True,
        )
        app.event("message")(self._on_message)
        app.event("app_mention")(self._on_mention)
        app.event("app_home_opened")(self._on_home_opened)
        app.command(re.compile(""))(self._on_command)  # a host may rename /kith
        app.action(re.compile("^kith-"))(self._on_press)
        app.error(_acknowledge_anyway)
        return app

    async def _on_message(self, body: Payload, event: Payload) -> None:
        if event.get("channel_type") == "im" and _is_from_person(event):
            self._take_message(event, body["event_id"], if_empty="")

    async def _on_mention(self, body: Payload, event: Payload) -> None:
        if _is_from_person(event) and "edited" not in event:
            self._take_message(event, body["event_id"], if_empty="help", in_channel=True)

    async def _on_command(self, ack: AsyncAck, command: Payload) -> None:
        turn = partial(self._answer_text, command.get("text", ""), "help")
        self._submit(command["user_id"], command["trigger_id"], turn)
        await ack(IN_PRIVATE)  # only the asker sees it, also where the bot is no member

    async def _on_press(self, ack: AsyncAck, body: Payload, action: Payload) -> None:
        pressed = Pressed(action.get("value", ""))
        if "view" in body:
            turn = partial(
                self._answer_on_home, pressed, action.get("block_id", "").startswith(render.SLIDER)
            )
        else:
            turn = partial(self._answer, pressed)
        self._submit(body["user"]["id"], body.get("trigger_id") or action["action_ts"], turn)
        await ack()

    async def _on_home_opened(self, body: Payload, event: Payload) -> None:
        if event.get("tab") == "home":
            self._submit(event["user"], body["event_id"], lambda who, _: self._publish_home(who))

    def _take_message(
        self, event: Payload, event_id: str, *, if_empty: str, in_channel: bool = False
    ) -> None:
        text, files = event.get("text") or "", event.get("files") or []
        if not files:
            turn: Turn = partial(self._answer_text, text, if_empty)
            self._submit(event["user"], event_id, partial(self._aside, event, turn) if in_channel else turn)
        for position, file in enumerate(files, 1):
            turn = partial(self._answer_file, file, text if position == len(files) else "")
            self._submit(event["user"], f"{event_id}.{position}", turn)

    def _submit(self, user: str, slack_id: str, turn: Turn) -> None:
        event_id = f"slack:{slack_id}"

        async def work() -> None:
            if (who := await self._members.identify(user)) is None:
                raise KithError("Sorry, I can only help the members of the workspace that runs me.")
            await turn(who, event_id)

        self._gateway.submit(self.sender, self._members.address(user), event_id, work)

    async def _answer(self, body: Said | Pressed, who: Identity, event_id: str) -> None:
        await self._gateway.answer(self.sender, Incoming(who, event_id, body))

    async def _answer_text(self, text: str, if_empty: str, who: Identity, event_id: str) -> None:
        await self._answer(Said(await self._as_typed(text) or if_empty), who, event_id)

    async def _answer_file(self, file: Payload, caption: str, who: Identity, event_id: str) -> None:
        async def fetch() -> Incoming:
            words = await self._as_typed(caption)
            return Incoming(
                who, event_id, await incoming.download(self._workspace, file, words, self._gateway.check_size)
            )

        await self._gateway.answer_upload(self.sender, fetch)

    async def _aside(self, event: Payload, turn: Turn, who: Identity, event_id: str) -> None:
        """Answer in private, and leave a pointer in the channel that only the asker sees."""

        async def point() -> None:
            with faults():
                await self._workspace.client.chat_postEphemeral(
                    channel=event["channel"],
                    user=event["user"],
                    thread_ts=event.get("thread_ts"),
                    text=IN_PRIVATE,
                )

        self._background.start("a pointer to the direct messages", point())
        await turn(who, event_id)

    async def _answer_on_home(self, pressed: Pressed, is_slider: bool, who: Identity, event_id: str) -> None:
        reply = await self._gateway.handle(Incoming(who, event_id, pressed))
        if reply is None:
            return
        if is_slider:  # the tab itself shows the new list, so a message would only be noise
            news = [Text(part.text, "note") for part in reply.parts if isinstance(part, Text)]
        else:
            await self._gateway.say(self.sender, who.address, reply)
            news = [Text("My answer is in the Messages tab.", "note")]
        await self._publish_home(who, news)

    async def _publish_home(self, who: Identity, news: Sequence[Text] = ()) -> None:
        view = render.home(await self._gateway.home(who), news)

        async def publish() -> None:
            with faults():
                await self._workspace.client.views_publish(user_id=who.address.user, view=view)

        try:
            await patiently(publish, HOME_PATIENCE, harmless=True)
        except Fault as fault:
            log.warning("the Home tab of %s was not updated: %r", who.address.user, fault)

    async def _as_typed(self, text: str) -> str:
        text = re.sub(rf"<@{self._workspace.bot_user}(?:\|[^<>]*)?>[,:]? ?", "", text)
        for user in incoming.MENTION.findall(text)[:MENTIONS_LOOKED_UP]:
            with suppress(Fault):
                await self._members.identify(user)
        return incoming.as_typed(text, self._members.name_of)


def _is_from_person(event: Payload) -> bool:
    is_bot = event.get("bot_id") or event.get("user") in (None, "USLACKBOT")
    return not is_bot and event.get("subtype") in FROM_PEOPLE


async def _acknowledge_anyway(error: Exception) -> BoltResponse:
    """Slack would send an unacknowledged event three more times, and in the end stop sending any."""
    if not isinstance(error, BoltUnhandledRequestError):
        log_fault(log, "a Slack event could not be read", error)
    return BoltResponse(status=200)


async def _forget_dead_urls(socket: AsyncSocketModeHandler) -> None:
    """A socket URL works once, yet after a failed attempt the client retries the same one for ever."""
    while True:
        await asyncio.sleep(PING_SECONDS / 2)
        if not await socket.client.is_connected():
            socket.client.wss_uri = None
