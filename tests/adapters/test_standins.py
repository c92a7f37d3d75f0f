"""The stand-ins are only worth their strictness: it is checked here, and against the platforms' own specs."""

import json

import httpx
import jsonschema
import pytest

from adapters.slack.manifest import MANIFEST
from tests.standins import slack as slack_standin
from tests.standins import telegram as telegram_standin

TIERS = {"t2": 20, "t3": 50, "t4": 100}


def section(text, kind="plain_text"):
    return {"type": "section", "text": {"type": kind, "text": text}}


def test_the_manifest_passes_slacks_schema(shared_data):
    schema = json.loads((shared_data / "specs/slack-manifest/manifest.schema.1.0.0.json").read_bytes())
    jsonschema.validate(json.loads(MANIFEST), schema)


def test_the_slack_standin_allows_nothing_that_slacks_reference_does_not(shared_data):
    for name, method in slack_standin.METHODS.items():
        spec = json.loads((shared_data / f"specs/slack-methods/{name}.json").read_bytes())
        assert {"token", *method.required.split()} == set(spec["args"]["required"]), name
        assert set(method.optional.split()) <= spec["args"]["properties"].keys(), name
        assert method.a_minute == TIERS.get(spec["rate_limits"], method.a_minute), name
        if name != "conversations.open":
            assert [method.scope] == spec["scope"].get("bot", [None]), name


def test_the_telegram_standin_allows_nothing_that_the_bot_api_does_not(shared_data):
    methods = json.loads((shared_data / "specs/telegram-bot-api/api.min.json").read_bytes())["methods"]
    for name, (required, optional) in telegram_standin.METHODS.items():
        fields = methods[name].get("fields", [])
        assert set(required.split()) == {field["name"] for field in fields if field["required"]}, name
        assert set(optional.split()) <= {field["name"] for field in fields}, name


def test_the_slack_standin_refuses_what_slack_refuses(slack):
    ann = slack.join("Ann")
    button = {"type": "button", "action_id": "a", "value": "v", "text": {"type": "plain_text", "text": "A"}}
    headers = {"Authorization": f"Bearer {slack_standin.BOT_TOKEN}"}
    with httpx.Client(base_url=f"{slack.url}/api", headers=headers) as client:

        def post(**arguments):
            return client.post("chat.postMessage", json={"channel": ann.id, **arguments}).json().get("error")

        for blocks in (
            [section("x")] * 51,
            [section("")],
            [section("x" * 3001)],
            [section("x") | {"block_id": "same"}] * 2,
            [{"type": "actions", "elements": []}],
            [{"type": "actions", "elements": [button, button]}],
            [{"type": "image", "slack_file": {"id": "F0"}, "alt_text": "x"}],
            [{"type": "carousel"}],
        ):
            assert post(blocks=blocks) == "invalid_blocks"
        assert [post(), post(text="x" * 4001)] == ["no_text", "msg_too_long"]
        assert post(text="x", client_msg_id="1") == "invalid_arguments"
        assert post(text="<!channel>", blocks=[section("@here", "mrkdwn")]) is None
        assert slack.pings == ["<!channel>", "@here"]
        slack.limits = True
        assert [post(text="x") for _ in range(4)] == [None, None, None, "ratelimited"]
        slack.scopes.remove("chat:write")
        assert post(text="x") == "missing_scope"
    slack.breaches.clear()
    slack.pings.clear()


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": "x" * 4097},
        {"text": " "},
        {"text": "Ann <3", "parse_mode": "HTML"},
        {"text": "vector<int>", "parse_mode": "HTML"},
        {"text": "<b>Ann", "parse_mode": "HTML"},
        {"text": "x", "colour": "red"},
        {
            "text": "x",
            "reply_markup": json.dumps({"inline_keyboard": [[{"text": "A", "callback_data": "ж" * 33}]]}),
        },
    ],
)
def test_the_telegram_standin_refuses_what_telegram_refuses(telegram, arguments):
    telegram.started.add(1)
    url = f"{telegram.url}/bot{telegram_standin.TOKEN}/sendMessage"
    assert httpx.post(url, data={"chat_id": 1, **arguments}).status_code == 400
    assert telegram.breaches.pop() and not telegram.chats[1]
