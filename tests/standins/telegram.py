"""Telegram's Bot API and file server."""

import asyncio
import html
import io
import json
import re
import time
from contextlib import suppress

from aiohttp import web
from PIL import Image

from core.records import Address
from tests.standins.proxy import Post
from tests.standins.server import Breach, Denied, Shown, Standin, User, require, too_many

TOKEN = "424242:standin-token_of_thirty_five_chars"
WEBHOOK_SECRET = "standin-webhook_secret"
BOT = {"id": 424242, "is_bot": True, "first_name": "Kith", "username": "kith_standin_bot"}
GROUP = {"id": -1001, "type": "supergroup", "title": "Everyone"}
TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "code", "pre", "blockquote"}
EXTRAS = "parse_mode reply_markup reply_parameters disable_notification"
METHODS = {  # required, optional
    "answerCallbackQuery": ("callback_query_id", "text"),
    "deleteWebhook": ("", "drop_pending_updates"),
    "getFile": ("file_id", ""),
    "getMe": ("", ""),
    "getUpdates": ("", "offset limit timeout allowed_updates"),
    "getWebhookInfo": ("", ""),
    "sendChatAction": ("chat_id action", ""),
    "sendDocument": ("chat_id document", f"caption {EXTRAS}"),
    "sendMessage": ("chat_id text", f"link_preview_options {EXTRAS}"),
    "sendPhoto": ("chat_id photo", f"caption {EXTRAS}"),
    "setMyCommands": ("commands", ""),
    "setWebhook": ("url", "allowed_updates secret_token"),
}


def read_html(text):
    """The characters that show."""
    unclosed = []
    tags = re.findall(r"<(/?)([^<>]*)(>?)", text)
    for closing, name, end in tags:
        require(end and name in TAGS, "can't parse entities: Unsupported start tag")
        if closing:
            require(unclosed and unclosed.pop() == name, "can't parse entities: Unmatched end tag")
        else:
            unclosed.append(name)
    require(not unclosed, "can't parse entities: Can't find end tag")
    require(len(tags) <= 200, "formatting stops after 100 entities")
    bare = re.sub(r"<[^>]*>", "", text)
    return re.sub(r"&(?:lt|gt|amp|quot|#\d+|#x[\da-f]+);", lambda entity: html.unescape(entity[0]), bare)


class Telegram(Standin):
    def __init__(self, **options):
        super().__init__(**options)
        self.started, self.blocked = set(), set()
        self.menu = []
        self.webhook, self.webhook_secret, self.webhook_error = "", "", ""
        self._webhook_set_at = float("-inf")
        self.spinning = set()
        self.files, self.downloads = {}, []
        self._updates, self._repeats = [], []
        self._news = asyncio.Event()

    @property
    def environment(self):
        return {
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "TELEGRAM_WEBHOOK_SECRET": WEBHOOK_SECRET,
            "KITH_TELEGRAM_API_URL": self.url,
        }

    def routes(self):
        return [web.post("/bot{token}/{method}", self._api), web.get("/file/bot{token}/{id}", self._download)]

    def join(self, name, username=None):
        id = 2**50 + next(self.numbers)
        user = TelegramUser(self, id, self.chats[id])
        user.profile = {"id": id, "is_bot": False, "first_name": name, "username": username}
        return user

    def is_listening(self):
        return bool(self.called("getUpdates"))

    def push(self, update_id=None, **content):
        """Queue an update, and give its id. An id given here is delivered again, as after a crash."""
        if self.outlet:
            body = json.dumps({"update_id": update_id or next(self.numbers), **content}).encode()
            path = "/" + self.webhook.rpartition("/")[2]
            headers = {
                "Content-Type": "application/json",
                "X-Telegram-Bot-Api-Secret-Token": self.webhook_secret,
            }
            return self.outlet(Post(path, body, headers.copy))

        async def queue():
            update = {"update_id": update_id or next(self.numbers), **content}
            (self._repeats if update_id else self._updates).append(update)
            self._news.set()
            return update["update_id"]

        return self.thread.run(queue())

    def refusal(self, denial):
        status = denial.status or 400
        kind = {400: "Bad Request: ", 403: "Forbidden: ", 409: "Conflict: "}.get(status, "")
        answer = {"ok": False, "error_code": status, "description": kind + denial.code}
        waiting = {"parameters": {"retry_after": denial.retry_after}} if denial.retry_after else {}
        return web.json_response(answer | waiting, status=status)

    async def _api(self, request):
        name = request.match_info["method"]
        arguments = {
            key: value if isinstance(value, str) else (value.filename, value.file.read())
            for key, value in (await request.post()).items()
        }

        async def perform():
            if request.match_info["token"] != TOKEN:
                raise Denied("Unauthorized", 401)
            if name not in METHODS:
                raise Breach("Not Found", 404)
            required, optional = (set(names.split()) for names in METHODS[name])
            require(required <= arguments.keys() <= required | optional, "wrong arguments")
            return web.json_response({"ok": True, "result": await getattr(self, name)(**arguments)})

        return await self.respond(request, name, arguments, perform)

    async def _download(self, request):
        if request.match_info["token"] != TOKEN:
            raise web.HTTPNotFound
        self.downloads.append(request.match_info["id"])
        return web.Response(body=self.files[request.match_info["id"]])

    async def getMe(self):
        return BOT

    async def getWebhookInfo(self):
        trouble = {"last_error_message": self.webhook_error, "last_error_date": int(time.time())}
        waiting = (
            {"pending_update_count": 3, **trouble} if self.webhook_error else {"pending_update_count": 0}
        )
        return {"url": self.webhook, "has_custom_certificate": False, **waiting}

    async def setWebhook(self, url, allowed_updates=None, secret_token=""):
        if time.monotonic() < self._webhook_set_at + 1:
            raise too_many(1)
        self._webhook_set_at = time.monotonic()
        require(
            re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret_token), "secret token contains unallowed characters"
        )
        if not url.startswith("https://"):
            raise Denied("bad webhook: An HTTPS URL must be provided for webhook")
        self.webhook, self.webhook_secret = url, secret_token
        return True

    async def deleteWebhook(self, drop_pending_updates="false"):
        self.webhook = ""
        if json.loads(drop_pending_updates):
            self._updates.clear()
        return True

    async def setMyCommands(self, commands):
        for entry in (menu := json.loads(commands)):
            require(re.fullmatch(r"[a-z0-9_]{1,32}", entry["command"]), "BOT_COMMAND_INVALID")
            require(1 <= len(entry["description"]) <= 256, "command description is invalid")
        self.menu = [entry["command"] for entry in menu]
        return True

    async def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=None):  # noqa: ASYNC109
        if self.webhook:
            raise Denied("can't use getUpdates method while webhook is active", 409)
        self._updates = [update for update in self._updates if update["update_id"] >= int(offset)]
        self._updates[:0], self._repeats = self._repeats, []
        if not self._updates and float(timeout):
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), float(timeout))
        return self._updates[: int(limit)]

    async def getFile(self, file_id):
        if (size := len(self.files[file_id])) > 20_000_000:
            raise Denied("file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": size, "file_path": file_id}

    async def answerCallbackQuery(self, callback_query_id, text=""):
        require(callback_query_id in self.spinning and len(text) <= 200, "query ID is invalid")
        self.spinning.remove(callback_query_id)
        return True

    async def sendChatAction(self, chat_id, action):
        self._reach(int(chat_id))
        return True

    async def sendMessage(self, chat_id, text, link_preview_options=None, **extras):
        require(text.strip(), "message text is empty")
        return self._show("sendMessage", chat_id, text, 4096, {}, **extras)

    async def sendPhoto(self, chat_id, photo, caption="", **extras):
        short, long = sorted(Image.open(io.BytesIO(photo[1])).size)
        require(
            len(photo[1]) <= 10e6 and short + long <= 10_000 and long <= 20 * short,
            "PHOTO_INVALID_DIMENSIONS",
        )
        return self._show("sendPhoto", chat_id, caption, 1024, {"pictures": [photo[1]]}, **extras)

    async def sendDocument(self, chat_id, document, caption="", **extras):
        require(0 < len(document[1]) <= 50e6, "file must be non-empty and at most 50 MB")
        return self._show("sendDocument", chat_id, caption, 1024, {"files": dict([document])}, **extras)

    def _reach(self, chat):
        if chat in self.blocked:
            raise Denied("bot was blocked by the user", 403)
        if chat not in self.started and chat != GROUP["id"]:
            raise Denied("bot can't initiate conversation with a user", 403)

    def _show(self, method, chat_id, text, limit, content, parse_mode=None, reply_markup=None, **extras):
        self._reach(chat := int(chat_id))
        self.spend(method, ("all", 30, 1), (chat, 3, 3))  # one a second in a chat, with a short burst
        require(parse_mode in (None, "HTML"), "unsupported parse_mode")
        text = read_html(text) if parse_mode else text
        require(len(text) <= limit, "message is too long")
        rows = json.loads(reply_markup)["inline_keyboard"] if reply_markup else []
        buttons = [button for row in rows for button in row]
        require(len(buttons) <= 100 and all(1 <= len(row) <= 8 for row in rows), "reply markup is too long")
        for button in buttons:
            require(
                button["text"] and 1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID"
            )
        if content.get("pictures") and "reply_parameters" in extras:
            text = ""  # the caption of a picture that follows its words is no answer of its own
        labels = [[button["text"] for button in row] for row in rows]
        shown = Shown(
            str(next(self.numbers)), text, {each["text"]: each for each in buttons}, labels, **content
        )
        self.chats[chat].append(shown)
        return {"message_id": int(shown.id), "date": 1700000000, "chat": {"id": chat, "type": "private"}}


class TelegramUser(User):
    @property
    def address(self):
        return Address("telegram", str(BOT["id"]), str(self.id))

    def message(self, **content):
        if "chat" not in content:
            self.server.started.add(self.id)
        chat = {"id": self.id, "type": "private"}
        return {
            "message_id": next(self.server.numbers),
            "date": 1700000000,
            "chat": chat,
            "from": self.profile,
        } | content

    def say(self, text, **content):
        return self.server.push(message=self.message(text=text, **content))

    def upload(self, name, data, caption="", *, declared_size=None):
        id = f"file{next(self.server.numbers)}"
        self.server.files[id] = data
        size = len(data) if declared_size is None else declared_size
        document = {"file_id": id, "file_unique_id": id, "file_name": name, "file_size": size}
        return self.server.push(message=self.message(document=document, caption=caption or None))

    def tap(self, button):
        self.server.spinning.add(id := str(next(self.server.numbers)))
        query = {"id": id, "from": self.profile, "chat_instance": "1", "data": button["callback_data"]}
        return self.server.push(callback_query=query)
