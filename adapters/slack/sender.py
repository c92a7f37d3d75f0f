"""Sending on Slack. The words go first, and the picture is edited into that message when Slack has it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from adapters import layout
from adapters.delivery import (
    PICTURE_PATIENCE,
    RECONNECT_WAIT,
    RETRIES_AT_ONCE,
    Background,
    Refused,
    RetryLater,
    Step,
    Unconfirmed,
    Undeliverable,
    file_refusal,
    files_of,
    in_order,
    patiently,
    pictures_of,
)
from adapters.slack import render
from adapters.slack.api import Workspace, faults
from bot.messages import File, Picture, Reply, Text
from core.records import Address
from core.store.outbox import Route

# Slack refuses an image block until it has processed the file, and has no signal for that moment.
READY_WAITS = (0, 0.3, 0.5, 0.7, 1, 1.5, 2)
TITLE = 200
UNDER_WAY = 6  # requests of one kind, which is also how many can run into the same 429
# Uploads, edits and opening a chat each allow far fewer calls a minute than posting does.
HEAVY_LETTER = 4

log = logging.getLogger(__name__)


class Quota:
    """A method's rate limit. After a 429, requests stay at home until it is over."""

    def __init__(self) -> None:
        self._free_at = 0.0
        self._under_way = asyncio.Semaphore(UNDER_WAY)

    def check(self) -> None:
        if (wait := self._free_at - monotonic()) > 0:
            raise RetryLater(wait)

    @asynccontextmanager
    async def spending(self) -> AsyncIterator[None]:
        async with self._under_way:
            self.check()
            try:
                with faults():
                    yield
            except RetryLater as fault:
                self._free_at = monotonic() + fault.seconds
                raise


@dataclass(slots=True)
class Chat:
    """Where one reply is going, and what is known once its words have arrived."""

    user: str
    channel: str = ""  # posting takes a user's id in its place, but sharing a file does not
    last: tuple[str, render.Message] | None = None  # with its timestamp
    images: list[render.Block] = field(default_factory=list)


class SlackSender:
    def __init__(self, workspace: Workspace, background: Background, letters_a_minute: int) -> None:
        self.route = Route("slack", workspace.team)
        self._client, self._background, self._gap = workspace.client, background, 60 / letters_a_minute
        self._retries = asyncio.Semaphore(RETRIES_AT_ONCE)
        self._uploads, self._edits = Quota(), Quota()

    def letter_gap(self, reply: Reply | None) -> float:
        heavy = reply and (reply.together_with or pictures_of(reply) or files_of(reply))
        return self._gap * (HEAVY_LETTER if heavy else 1)

    async def send(self, address: Address, reply: Reply, *, live: bool) -> None:
        chat = Chat(address.user)
        if (other := reply.together_with) and other[:2] == self.route:
            await in_order([partial(self._open_group, chat, other.user)], self._retries, live=live)
        steps: list[Step] = [partial(self._post, chat, message) for message in render.messages(reply)]
        steps += [partial(self._share_file, chat, file) for file in files_of(reply)]
        await in_order(steps, self._retries, live=live)
        if pictures := pictures_of(reply):
            self._background.start("a picture", self._illustrate(chat, pictures))

    async def _open_group(self, chat: Chat, other: str) -> None:
        with suppress(Refused, Undeliverable):  # then it is said to the recipient alone
            chat.channel = await self._open(chat.user, other)

    async def _open(self, *users: str) -> str:
        try:
            with faults():
                return str((await self._client.conversations_open(users=",".join(users)))["channel"]["id"])
        except Unconfirmed as fault:  # no message has left yet, and opening twice does no harm
            raise RetryLater(RECONNECT_WAIT, str(fault)) from fault

    async def _post(self, chat: Chat, message: render.Message) -> None:
        with faults():
            posted = await self._client.chat_postMessage(
                channel=chat.channel or chat.user,
                text=message.text,
                blocks=message.blocks(),
                mrkdwn=False,
                unfurl_links=False,
                unfurl_media=False,
            )
        chat.channel, chat.last = posted["channel"], (posted["ts"], message)

    async def _share_file(self, chat: Chat, file: File) -> None:
        chat.channel = chat.channel or await self._open(chat.user)
        try:
            await self._upload(file, file.name, chat.channel)
        except Refused as fault:
            log.warning("a file was refused: %s", fault)
            await self._post(chat, render.messages(Reply((Text(file_refusal(file)),)))[0])

    async def _upload(self, file: File, title: str, channel: str | None = None) -> str:
        # No alt_txt: uploads that carry it have been seen to succeed and never appear.
        async with self._uploads.spending():
            done = await self._client.files_upload_v2(
                filename=file.name, file=file.data, title=layout.shorten(title, TITLE), channel=channel
            )
        return str(done["files"][0]["id"])

    async def _illustrate(self, chat: Chat, pictures: Sequence[Picture]) -> None:
        for picture in pictures:
            if png := await self._background.draw(picture):
                place = partial(self._place, chat, File("kith.png", png), picture.alt)
                await patiently(place, PICTURE_PATIENCE)

    async def _place(self, chat: Chat, png: File, alt: str) -> None:
        """Inside the message if Slack allows; else under it, which needs no edit."""
        if chat.last and len(chat.images) < render.ROOM_FOR_PICTURES:
            with suppress(Refused, RetryLater):
                self._edits.check()
                image = render.image(await self._upload(png, alt), alt)
                await self._edit_in(chat.channel, *chat.last, [*chat.images, image])
                chat.images.append(image)
                return
        await self._upload(png, alt, chat.channel or await self._open(chat.user))

    async def _edit_in(
        self, channel: str, ts: str, message: render.Message, images: list[render.Block]
    ) -> None:
        for wait in READY_WAITS:
            await asyncio.sleep(wait)
            # Looking has twice the allowance of editing, so an edit is only spent on a file that seems ready.
            with faults():
                info = await self._client.files_info(file=images[-1]["slack_file"]["id"])
            if not info["file"].get("mimetype"):
                continue
            try:
                async with self._edits.spending():
                    await self._client.chat_update(
                        channel=channel, ts=ts, text=message.text, blocks=message.blocks(images), parse="none"
                    )
                return
            except Refused as fault:
                if str(fault) != "invalid_blocks":
                    raise
        raise Refused("the file never became ready")
