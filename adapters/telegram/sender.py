"""Sending on Telegram. Short words go as the picture's caption; otherwise they go first and it follows."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from telegram import Bot, LinkPreviewOptions, ReplyParameters
from telegram.constants import MessageLimit, ParseMode

from adapters import layout
from adapters.delivery import (
    PICTURE_PATIENCE,
    REQUEST_TIMEOUT,
    RETRIES_AT_ONCE,
    Background,
    Refused,
    RetryLater,
    Step,
    Unconfirmed,
    file_refusal,
    files_of,
    in_order,
    patiently,
    pictures_of,
)
from adapters.telegram import render
from adapters.telegram.api import faults
from bot.messages import File, Picture, Reply, Text
from core.records import Address
from core.store.outbox import CHAT_GAP, Route

# Seconds for which live words wait for their picture: to be drawn, and then to be taken by Telegram.
DRAWING_WAIT = 0.4
PHOTO_WAIT = 3
LETTER_PHOTO_WAIT = 15
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Chat:
    """Where one reply is going, and the pictures that have not gone yet."""

    id: int
    live: bool
    pictures: list[tuple[Picture, "asyncio.Task[bytes | None]"]]
    words: int | None = None  # the id of the last message sent


class TelegramSender:
    def __init__(self, bot: Bot, background: Background, letters_a_minute: int) -> None:
        self.route = Route("telegram", str(bot.id))
        self._bot, self._background, self._gap = bot, background, 60 / letters_a_minute
        self._picture_retries = asyncio.Semaphore(1)
        self._retries = asyncio.Semaphore(RETRIES_AT_ONCE)

    def letter_gap(self, reply: Reply | None) -> float:
        return self._gap

    async def send(self, address: Address, reply: Reply, *, live: bool) -> None:
        drawings = [(picture, self._background.draw(picture)) for picture in pictures_of(reply)]
        chat = Chat(int(address.user), live, drawings)
        messages = render.messages(reply)
        steps: list[Step] = [partial(self._say, chat, message) for message in messages]
        if drawings and len(messages) == 1 and messages[0].fits_caption:
            steps = [partial(self._say_with_picture, chat, messages[0])]
        steps += [partial(self._send_file, chat, file) for file in files_of(reply)]
        await in_order(steps, self._retries, live=live)
        if chat.pictures:
            self._background.start("a picture", self._follow(chat))

    async def _say(self, chat: Chat, message: render.Message) -> None:
        with faults():
            sent = await self._bot.send_message(
                chat.id,
                message.html,
                parse_mode=ParseMode.HTML,
                reply_markup=message.keyboard,
                link_preview_options=NO_PREVIEW,
            )
        chat.words = sent.message_id

    async def _say_with_picture(self, chat: Chat, message: render.Message) -> None:
        """One message if the picture is ready and accepted; else the words alone, at once."""
        if chat.pictures:
            _, drawing = chat.pictures[0]
            await asyncio.wait([drawing], timeout=DRAWING_WAIT if chat.live else REQUEST_TIMEOUT)
            if drawing.done() and (png := drawing.result()) and await self._caption(chat, message, png):
                return
        await self._say(chat, message)

    async def _caption(self, chat: Chat, message: render.Message, png: bytes) -> bool:
        """Whether the words went with the picture. Unless it was only put off, it is not tried again."""
        picture = chat.pictures.pop(0)
        wait = PHOTO_WAIT if chat.live else LETTER_PHOTO_WAIT
        try:
            with faults():
                await self._bot.send_photo(
                    chat.id,
                    png,
                    caption=message.html,
                    parse_mode=ParseMode.HTML,
                    reply_markup=message.keyboard,
                    read_timeout=wait,
                    write_timeout=wait,
                )
        except (Refused, RetryLater, Unconfirmed) as fault:
            # Someone who is waiting would rather read the words twice than never. A letter is not repeated.
            if not chat.live and not isinstance(fault, Refused):
                raise
            if isinstance(fault, RetryLater):
                chat.pictures.insert(0, picture)
            log.warning("a picture did not go with its words: %r", fault)
            return False
        return True

    async def _follow(self, chat: Chat) -> None:
        for picture, drawing in chat.pictures:
            if not chat.live:
                await asyncio.sleep(CHAT_GAP.total_seconds())
            if png := await drawing:
                send = partial(self._send_photo, chat, png, picture.alt)
                await patiently(send, PICTURE_PATIENCE, queue=self._picture_retries)

    async def _send_photo(self, chat: Chat, png: bytes, alt: str) -> None:
        # It quotes its words, since later answers may have overtaken it.
        words = ReplyParameters(chat.words, allow_sending_without_reply=True) if chat.words else None
        with faults():
            await self._bot.send_photo(
                chat.id,
                png,
                caption=layout.shorten(alt, MessageLimit.CAPTION_LENGTH),
                reply_parameters=words,
                disable_notification=True,
            )

    async def _send_file(self, chat: Chat, file: File) -> None:
        try:
            with faults():
                await self._bot.send_document(chat.id, file.data, filename=file.name)
        except Refused as fault:
            log.warning("a file was refused: %s", fault)
            await self._say(chat, render.messages(Reply((Text(file_refusal(file)),)))[0])
