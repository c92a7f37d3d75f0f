"""Telegram's updates. A handler only queues work in the user's lane, so updates are taken in order."""

import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

from telegram import Bot, CallbackQuery, Document, Message, Update, User
from telegram.constants import ChatAction, ChatType, FileSizeLimit
from telegram.error import Conflict, TelegramError
from telegram.ext import CallbackQueryHandler, ContextTypes, MessageHandler, filters

from adapters.delivery import DOWNLOAD_PATIENCE, Background, Fault, Refused, Undeliverable, patiently
from adapters.gateway import Gateway
from adapters.telegram import api
from adapters.telegram.api import faults
from adapters.telegram.sender import TelegramSender
from adapters.telegram.webhook import TelegramWebhook
from bot.messages import Identity, Incoming, Pressed, Said, Uploaded
from core.errors import KithError
from core.records import Address

WANTED = (Update.MESSAGE, Update.CALLBACK_QUERY)
MENU = {
    "jobs": "Roles and employers that fit you",
    "meet": "People worth meeting",
    "profile": "What I know about you",
    "weights": "What counts for how much",
    "saved": "Your bookmarks, follows and introductions",
    "undo": "Take back the last change",
    "hide": "Stop appearing to others",
    "mute": "Stop messages you didn't ask for",
    "export": "Get everything held on you",
    "delete": "Erase everything held on you",
    "help": "What you can say",
}
NO_PICTURES = "I can't read photos. Send a CV as a PDF or Word file, or paste its text."
WORDS_ONLY = "I only understand text and documents. Send /help to see what you can say."

log = logging.getLogger(__name__)


class TelegramApp:
    def __init__(self, application: api.Bot, gateway: Gateway, background: Background, *, http: bool) -> None:
        self._application, self._gateway, self._background = application, gateway, background
        self._bot: Bot = application.bot
        self.sender = TelegramSender(self._bot, background, gateway.settings.telegram_letters_a_minute)
        name = re.escape(self._bot.username)
        self._own_name = re.compile(rf"(?:^(/\w+)|(?<!\w))@{name}\b(?(1)|[,:]? ?)", re.IGNORECASE)
        self.webhooks = {api.WEBHOOK_PATH: TelegramWebhook(application, gateway)} if http else {}
        # An edit would otherwise match too, and run its command a second time.
        new_messages = filters.UpdateType.MESSAGE & ~filters.StatusUpdate.ALL
        application.add_handler(MessageHandler(new_messages, self._on_message))
        application.add_handler(CallbackQueryHandler(self._on_press))

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        self._background.start("setting the command menu", self._set_menu())
        async with AsyncExitStack() as stack:
            if webhook := self.webhooks.get(api.WEBHOOK_PATH):
                await webhook.announce(WANTED)
            else:
                await stack.enter_async_context(self._polling())
            log.info("listening on Telegram as @%s", self._bot.username)
            yield

    @asynccontextmanager
    async def _polling(self) -> AsyncIterator[None]:
        """Starting to poll removes any webhook, and keeps the updates that were waiting for it."""
        application, updater = self._application, self._application.updater
        assert updater
        await application.start()
        try:
            await updater.start_polling(
                allowed_updates=WANTED, bootstrap_retries=-1, error_callback=_log_failed_poll
            )
            yield
        finally:
            if updater.running:
                with suppress(TelegramError):  # it raises what ended the polling: a revoked token
                    await updater.stop()
            await application.stop()

    async def _set_menu(self) -> None:
        with faults():
            await self._bot.set_my_commands(list(MENU.items()))

    async def _on_message(self, update: Update, _: ContextTypes.DEFAULT_TYPE) -> None:
        message = update.message
        if not message or not message.from_user or message.from_user.is_bot:
            return
        who, event_id = self._identity(message.from_user), self._event_id(update.update_id)
        words, named = self._own_name.subn(r"\1", message.text or message.caption or "")
        words = words.strip()
        work: Callable[[], Awaitable[None]]
        if message.document:
            fetch = partial(self._fetch, who, event_id, message.document, words)
            work = partial(self._gateway.answer_upload, self.sender, fetch)
        elif message.text is not None:
            work = partial(self._gateway.answer, self.sender, Incoming(who, event_id, Said(words or "help")))
        else:
            work = partial(_decline, NO_PICTURES if message.photo else WORDS_ONLY)
            event_id = self._event_id(message.media_group_id or update.update_id)  # one answer to an album
        if message.chat.type != ChatType.PRIVATE:
            if not (named or self._is_for_us(message, words)):
                return
            work = partial(self._aside, message, who, work)
        self._gateway.submit(self.sender, who.address, event_id, work)

    async def _on_press(self, update: Update, _: ContextTypes.DEFAULT_TYPE) -> None:
        if query := update.callback_query:
            self._background.start("stopping a button's spinner", _stop_spinner(query))
            who, event_id = self._identity(query.from_user), self._event_id(update.update_id)
            work = partial(
                self._gateway.answer, self.sender, Incoming(who, event_id, Pressed(query.data or ""))
            )
            self._gateway.submit(self.sender, who.address, event_id, work)

    def _is_for_us(self, message: Message, words: str) -> bool:
        """A bot that administers a group is sent all of its talk."""
        quoted = message.reply_to_message
        replies_to_us = bool(quoted and quoted.from_user and quoted.from_user.id == self._bot.id)
        command = re.match(r"/(\w+)(?![\w@])", words)
        return replies_to_us or bool(command and command[1] in (*MENU, "start"))

    async def _aside(self, message: Message, who: Identity, work: Callable[[], Awaitable[None]]) -> None:
        """Answer a group's question in private. A bot cannot start a chat, so first see that there is one."""

        async def knock() -> None:
            with faults():
                await self._bot.send_chat_action(int(who.address.user), ChatAction.TYPING)

        try:
            await patiently(knock, DOWNLOAD_PATIENCE, harmless=True)
        except Undeliverable:
            with faults():
                await message.reply_text(f"I answer in private. Open {self._bot.link} and ask me there.")
        else:
            await work()

    async def _fetch(self, who: Identity, event_id: str, document: Document, caption: str) -> Incoming:
        async def download() -> bytes:
            with faults():
                file = await document.get_file()
                self._gateway.check_size(file.file_size)  # the sender's own figure may be missing or false
                return bytes(await file.download_as_bytearray())

        self._gateway.check_size(document.file_size)
        try:
            data = await patiently(download, DOWNLOAD_PATIENCE, harmless=True)
        except Refused as fault:
            if "too big" in str(fault):
                most = FileSizeLimit.FILESIZE_DOWNLOAD / 1e6
                raise KithError(f"That file is too large: Telegram passes me up to {most:g} MB.") from fault
            raise KithError("Telegram wouldn't give me that file. Please send it again.") from fault
        return Incoming(who, event_id, Uploaded(document.file_name or "file", data, caption))

    def _identity(self, user: User) -> Identity:
        address = Address("telegram", self.sender.route.space, str(user.id))
        return Identity(address, user.full_name, handle=f"@{user.username}" if user.username else "")

    def _event_id(self, number: int | str) -> str:
        return f"telegram:{self._bot.id}:{number}"


async def _decline(reason: str) -> None:
    raise KithError(reason)


async def _stop_spinner(query: CallbackQuery) -> None:
    with suppress(Fault), faults():  # it is refused for an old press, which is answered all the same
        await query.answer()


def _log_failed_poll(error: TelegramError) -> None:
    if isinstance(error, Conflict):
        log.error("another program is reading this Telegram bot's messages: stop it, or use another bot")
    else:
        log.warning("polling Telegram failed (%s); trying again", type(error).__name__)
