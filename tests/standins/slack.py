"""Slack's Web API, Socket Mode, signed posts and file servers."""

import hashlib
import hmac
import json
import re
import time
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

from aiohttp import WSMsgType, web

from adapters.slack.manifest import MANIFEST, SCOPES
from core.records import Address
from tests.standins.blocks import decode, read_blocks, read_mrkdwn
from tests.standins.proxy import Post
from tests.standins.server import Denied, Shown, Standin, User, eventually, require

TEAM, BOT_USER, BOT_ID = "T0000KITH", "U00000BOT", "B00000BOT"
BOT_TOKEN, APP_TOKEN = "xoxb-1111-standin-bot", "xapp-1-standin-app"
SIGNING_SECRET = "standin0signing0secret0of32chars"
CONVERSATION = re.compile(r"[CGDZ][A-Z0-9]{8,}")
EVENT_SCOPES = {"message.im": "im:history", "app_mention": "app_mentions:read", "app_home_opened": None}


class Method(NamedTuple):
    required: str
    optional: str
    scope: str | None
    a_minute: int


METHODS = {
    "apps.connections.open": Method("", "", None, 50),
    "auth.test": Method("", "", None, 300),
    "chat.postEphemeral": Method("channel user", "text thread_ts", "chat:write", 100),
    "chat.postMessage": Method("channel", "text blocks mrkdwn unfurl_links unfurl_media", "chat:write", 300),
    "chat.update": Method("channel ts", "text blocks parse", "chat:write", 50),
    "conversations.open": Method("", "users", None, 50),  # its scope depends on the number of users
    "files.completeUploadExternal": Method("files", "channel_id", "files:write", 100),
    "files.getUploadURLExternal": Method("filename length", "alt_txt", "files:write", 100),
    "files.info": Method("file", "", "files:read", 100),
    "users.info": Method("user", "", "users:read", 100),
    "users.list": Method("", "cursor limit team_id", "users:read", 20),
    "views.publish": Method("user_id view", "", None, 100),
}


@dataclass
class Stored:
    name: str
    length: int
    data: bytes | None = None
    has_alt: bool = False
    completed_at: float | None = None


def signed(body, secret=SIGNING_SECRET, age=0):
    timestamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:".encode() + body, hashlib.sha256).hexdigest()
    kind = "json" if body.startswith(b"{") else "x-www-form-urlencoded"
    return {
        "Content-Type": f"application/{kind}",
        "X-Slack-Request-Timestamp": timestamp,
        "X-Slack-Signature": f"v0={digest}",
    }


def as_post(kind, payload):
    form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
    body = (json.dumps(payload) if kind == "events_api" else urlencode(form)).encode()
    return Post("/slack/events", body, partial(signed, body), retried=kind == "events_api")


class Slack(Standin):
    def __init__(self, **options):
        super().__init__(**options)
        self.scopes = set(SCOPES)
        self.scopes_used = set()
        self.users = {"USLACKBOT": {"id": "USLACKBOT", "team_id": TEAM, "name": "slackbot", "is_bot": False}}
        self.groups = {}  # channel: members
        self.homes = {}
        self.ephemeral = []
        self.pings = []
        self.files = {}
        self.downloads = []
        self.processing_seconds = 0  # for which an image block with a new file is refused
        self.sent_at, self.acks = {}, {}  # by envelope
        self.connections = 0
        self._socket = None
        self._tickets = set()

    @property
    def environment(self):
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_SIGNING_SECRET": SIGNING_SECRET,
            "KITH_SLACK_API_URL": f"{self.url}/api/",
        }

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._api),
            web.get("/socket", self._connect),
            web.post("/upload/{id}", self._receive),
            web.get("/files/{id}", self._download),
        ]

    def join(self, name, email="", **fields):
        id = fields.pop("id", f"U{next(self.numbers):08}")
        profile = {"real_name": name, "display_name": name.split()[0].lower(), "email": email}
        self.users[id] = {"id": id, "team_id": TEAM, "name": id.lower(), "profile": profile, **fields}
        return SlackUser(self, id, self.chats[f"D{id}"])

    def is_listening(self):
        return self._socket is not None

    def push(self, kind, payload, **envelope):
        """Send an envelope over the socket, and give its id."""
        if self.outlet:
            return self.outlet(as_post(kind, payload))
        id = f"envelope-{next(self.numbers)}"
        socket = eventually(lambda: self._socket)
        self.sent_at[id] = time.monotonic()
        self.thread.run(socket.send_json({"type": kind, "envelope_id": id, "payload": payload, **envelope}))
        return id

    def event(self, event, event_id=None, retry_attempt=0):
        name = "message.im" if event["type"] == "message" else event["type"]
        if name in EVENT_SCOPES:
            assert name in json.loads(MANIFEST)["settings"]["event_subscriptions"]["bot_events"]
            self.need(EVENT_SCOPES[name])
        event_id = event_id or f"Ev{next(self.numbers)}"
        payload = {"type": "event_callback", "team_id": TEAM, "event_id": event_id, "event": event}
        return self.push("events_api", payload, retry_attempt=retry_attempt)

    def hang_up(self, *, warn):
        socket, self._socket = self._socket, None
        refresh = {"type": "disconnect", "reason": "refresh_requested"}
        self.thread.run(socket.send_json(refresh) if warn else socket.close())

    def need(self, scope):
        if scope and scope not in self.scopes:
            raise Denied("missing_scope")
        self.scopes_used |= {scope} - {None}

    def timestamp(self):
        return f"1700000000.{next(self.numbers):06}"

    def refusal(self, denial):
        headers = {"Retry-After": str(denial.retry_after)} if denial.retry_after else {}
        return web.json_response(
            {"ok": False, "error": denial.code}, status=denial.status or 200, headers=headers
        )

    async def _connect(self, request):
        async def perform():
            require(request.query["ticket"] in self._tickets, "a socket URL works once")
            return web.Response()

        try:
            if (answer := await self.respond(request, "socket", {}, perform)).body:
                return answer
        finally:
            self._tickets.discard(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self._socket, self.connections = socket, self.connections + 1
        async for message in socket:
            if message.type is WSMsgType.TEXT:
                ack = message.json()
                self.acks[ack["envelope_id"]] = (time.monotonic(), ack.get("payload"))
        if self._socket is socket:
            self._socket = None
        return socket

    async def _api(self, request):
        name = request.match_info["method"]
        body = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **body}

        async def perform():
            require(name in METHODS, "unknown_method")
            method = METHODS[name]
            token = APP_TOKEN if name == "apps.connections.open" else BOT_TOKEN
            if request.headers.get("Authorization") != f"Bearer {token}":
                raise Denied("invalid_auth")
            required = set(method.required.split())
            require(
                required <= arguments.keys() <= required | set(method.optional.split()), "invalid_arguments"
            )
            self.need(method.scope)
            if name != "chat.postMessage":
                self.spend(name, (name, method.a_minute, 60))
            result = getattr(self, name.replace(".", "_"))(**arguments)
            return web.json_response(
                {"ok": True, **result}, headers={"x-oauth-scopes": ",".join(self.scopes)}
            )

        return await self.respond(request, name, arguments, perform)

    async def _receive(self, request):
        self.files[request.match_info["id"]].data = await request.read()
        return web.Response(text="OK")

    async def _download(self, request):
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            return web.Response(text="<!DOCTYPE html><title>Sign in</title>", content_type="text/html")
        self.need("files:read")
        self.downloads.append(request.match_info["id"])
        return web.Response(body=self.files[request.match_info["id"]].data)

    def auth_test(self):
        return {"team": "Stand-in", "team_id": TEAM, "user_id": BOT_USER, "bot_id": BOT_ID}

    def apps_connections_open(self):
        self._tickets.add(ticket := f"t{next(self.numbers)}")
        return {"url": f"{self.url.replace('http', 'ws')}/socket?ticket={ticket}"}

    def users_info(self, user):
        if user not in self.users:
            raise Denied("user_not_found")
        return {"user": self._visible(self.users[user])}

    def users_list(self, limit=None, cursor="0", team_id=TEAM):
        require(limit, "limit_required")
        members = [user for user in self.users.values() if user["team_id"] == team_id]
        end = int(cursor) + min(int(limit), 200) - 1  # a short page is not the last
        return {
            "members": [self._visible(user) for user in members[int(cursor) : end]],
            "response_metadata": {"next_cursor": str(end) if end < len(members) else ""},
        }

    def _visible(self, user):
        if "users:read.email" in self.scopes:
            self.need("users:read.email")
            return user
        return {**user, "profile": {k: v for k, v in user.get("profile", {}).items() if k != "email"}}

    def conversations_open(self, users):
        members = users.split(",")
        require(len(members) <= 8, "too_many_users")
        self.need("mpim:write" if len(members) > 1 else "im:write")
        for member in members:
            if self.users_info(member)["user"].get("deleted"):
                raise Denied("user_disabled")
        if len(members) == 1:
            return {"channel": {"id": f"D{members[0]}"}}
        channel = "G" + "".join(sorted(members))
        self.groups[channel] = set(members)
        return {"channel": {"id": channel}}

    def chat_postMessage(self, channel, text="", blocks=(), mrkdwn=True, **_):
        channel = f"D{channel}" if channel in self.users else channel
        if channel not in self.groups and self.users.get(channel[1:], {"deleted": True}).get("deleted"):
            raise Denied("channel_not_found")
        name = "chat.postMessage"
        self.spend(
            name, (name, METHODS[name].a_minute, 60), (channel, 3, 3)
        )  # one a second, with a short burst
        shown = Shown(self.timestamp())
        self._fill(shown, text, blocks)
        self.chats[channel].append(shown)
        return {"channel": channel, "ts": shown.id}

    def chat_update(self, channel, ts, text="", blocks=(), parse="client"):
        shown = next((shown for shown in self.chats[channel] if shown.id == ts), None)
        require(shown, "message_not_found")
        self._fill(shown, text, blocks)
        return {"channel": channel, "ts": ts}

    def _fill(self, shown, text, blocks):
        require(text or blocks, "no_text")
        require(len(text) <= 4000, "msg_too_long")
        read_mrkdwn(text, self.pings, verbatim=True)
        if blocks:
            read_blocks(blocks, shown, self._picture, self.pings)
        else:
            shown.text = decode(text)

    def _picture(self, id):
        require(id in self.files and self.files[id].completed_at, "invalid_blocks")
        if time.monotonic() < self.files[id].completed_at + self.processing_seconds:
            raise Denied("invalid_blocks")
        require(self.files[id].data.startswith(b"\x89PNG"), "invalid_blocks")
        return self.files[id].data

    def chat_postEphemeral(self, channel, user, text, thread_ts=None):
        self.ephemeral.append((channel, user, text))
        return {}

    def views_publish(self, user_id, view):
        require(view.keys() == {"type", "blocks"} and view["type"] == "home", "invalid_arguments")
        home = Shown(self.timestamp())
        read_blocks(view["blocks"], home, self._picture, [], most=100)
        self.homes[user_id] = home
        return {"view": view}

    def files_getUploadURLExternal(self, filename, length, alt_txt=None):
        require(int(length) > 0, "invalid_arguments")
        id = f"F{next(self.numbers):08}"
        self.files[id] = Stored(filename, int(length), has_alt=bool(alt_txt))
        return {"file_id": id, "upload_url": f"{self.url}/upload/{id}"}

    def files_completeUploadExternal(self, files, channel_id=None):
        require(channel_id is None or CONVERSATION.fullmatch(channel_id), "invalid_arguments")
        for entry in (files := json.loads(files)):
            file = self.files[entry["id"]]
            require(file.data and len(file.data) == file.length and not file.completed_at, "file_not_found")
            file.completed_at = time.monotonic()
            if channel_id and not file.has_alt:  # shares with alt_txt have been seen to vanish
                content = (
                    {"pictures": [file.data]}
                    if file.name.endswith(".png")
                    else {"files": {file.name: file.data}}
                )
                self.chats[channel_id].append(Shown(self.timestamp(), **content))
        return {"files": files}

    def files_info(self, file):
        if file not in self.files:
            raise Denied("file_not_found")
        stored = self.files[file]
        details = {"name": stored.name, "size": stored.length, "url_private": f"{self.url}/files/{file}"}
        return {"file": {"id": file, "mimetype": "application/octet-stream", **details}}


class SlackUser(User):
    @property
    def address(self):
        return Address("slack", TEAM, self.id)

    def message(self, text, **fields):
        """The event for a direct message whose text Slack has already rewritten."""
        where = {"channel": f"D{self.id}", "channel_type": "im", "ts": self.server.timestamp()}
        return {"type": "message", "user": self.id, "text": text, **where, **fields}

    def say(self, text):
        return self.server.event(
            self.message(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
        )

    def attach(self, name, data):
        id = f"F{next(self.server.numbers):08}"
        self.server.files[id] = Stored(name, len(data), data)
        return self.server.files_info(id)["file"]

    def upload(self, name, data, caption="", *, declared_size=None):
        file = self.attach(name, data) | ({} if declared_size is None else {"size": declared_size})
        return self.server.event(self.message(caption, subtype="file_share", files=[file]))

    def mention(self, text):
        self.server.event(self.message(f"<@{BOT_USER}> {text}", type="app_mention", channel="C00GENERAL"))

    def command(self, text):
        self.server.need("commands")
        where = {"team_id": TEAM, "channel_id": "C0NOTAMEMBER", "trigger_id": self.server.timestamp()}
        return self.server.push(
            "slash_commands", {"command": "/kith", "text": text, "user_id": self.id, **where}
        )

    def tap(self, button, **surface):
        who = {"user": {"id": self.id}, "team": {"id": TEAM}, "trigger_id": self.server.timestamp()}
        action = {**button, "action_ts": self.server.timestamp()}
        return self.server.push(
            "interactive", {"type": "block_actions", "actions": [action], **who, **surface}
        )

    def open_home(self):
        opened = {"type": "app_home_opened", "user": self.id, "channel": f"D{self.id}", "tab": "home"}
        return self._new_home(lambda: self.server.event(opened))

    def press_on_home(self, label):
        button = self.server.homes[self.id].buttons[label]
        return self._new_home(lambda: self.tap(button, view={"type": "home"}))

    def _new_home(self, act):
        self.server.homes.pop(self.id, None)
        act()
        return eventually(lambda: self.server.homes.get(self.id))
