"""`kith serve` and `kith doctor` as a host runs them."""

import json
import logging
import signal
import socket

import pytest
from click.testing import CliRunner

from adapters.cli import main
from adapters.logs import Discreet
from core.store import communities
from tests.standins import slack as slack_standin
from tests.standins import telegram as telegram_standin
from tests.standins.hosting import (
    NOWHERE,
    PUBLIC_URL,
    environment,
    http_process,
    kith_process,
    url_when_ready,
)
from tests.standins.proxy import Proxy
from tests.standins.server import Denied, NoAnswer, eventually, too_many

TOKENS = (
    slack_standin.BOT_TOKEN,
    slack_standin.APP_TOKEN,
    telegram_standin.TOKEN,
    slack_standin.SIGNING_SECRET,
    telegram_standin.WEBHOOK_SECRET,
)
UNSET = dict.fromkeys(("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "TELEGRAM_BOT_TOKEN"))


@pytest.fixture
def run(kith, slack, telegram, monkeypatch):
    monkeypatch.setattr("adapters.logs.start_logging", lambda: None)
    monkeypatch.setattr("adapters.serve.signal.signal", lambda *_: None)  # Ctrl-C stays pytest's

    def invoke(*arguments, **changes):
        return CliRunner().invoke(main, arguments, env=environment(kith.folder, slack, telegram) | changes)

    return invoke


def findings(result):
    return {
        each["check"]: (each["status"], each["detail"])
        for each in map(json.loads, result.stdout.splitlines())
    }


def test_serve_answers_on_both_logs_nothing_private_and_drains_on_sigterm(tmp_path, slack, telegram):
    users = [slack.join("Ann Quill"), telegram.join("Bo Quill")]
    telegram.fail("getUpdates", Denied("Bad Gateway", 502))
    with kith_process(environment(tmp_path, slack, telegram), "serve") as process:
        eventually(lambda: slack.is_listening() and telegram.is_listening(), 120)
        for user in users:
            assert user.ask("I am interested in zeppelins").text
        slack.fail("chat.postMessage", too_many(1))
        users[0].say("help")
        eventually(lambda: len(slack.called("chat.postMessage")) == 2)
        process.send_signal(signal.SIGTERM)
        output, log = process.communicate(timeout=40)
    assert (process.returncode, output) == (0, "")
    assert len([shown for shown in users[0].inbox if shown.text]) == 2
    assert users[0].id in log and "Traceback" not in log and "ERROR" not in log
    assert not [secret for secret in (*TOKENS, "zeppelin", "Quill") if secret in log]


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-mistyped"}, "Slack rejected SLACK_BOT_TOKEN (invalid_auth)"),
        ({"SLACK_APP_TOKEN": "xapp-mistyped"}, "Slack rejected SLACK_APP_TOKEN (invalid_auth)"),
        ({"SLACK_BOT_TOKEN": "xapp-mistyped"}, "it starts with xoxb-"),
        ({"SLACK_APP_TOKEN": None}, "SLACK_APP_TOKEN is not set"),
        ({"TELEGRAM_BOT_TOKEN": "1234:mistyped"}, "Telegram rejected TELEGRAM_BOT_TOKEN"),
        ({"TELEGRAM_BOT_TOKEN": "mistyped"}, "TELEGRAM_BOT_TOKEN is not a bot token"),
        ({"KITH_SLACK_API_URL": NOWHERE["KITH_SLACK_API_URL"]}, "Cannot reach Slack"),
        ({"KITH_TELEGRAM_API_URL": NOWHERE["KITH_TELEGRAM_API_URL"]}, "Cannot reach Telegram"),
        (UNSET, "Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or TELEGRAM_BOT_TOKEN"),
    ],
)
def test_a_wrong_token_gives_one_clear_line(run, changes, advice):
    served, examined = run("serve", **changes), run("doctor", **changes)
    assert (served.exit_code, len(served.output.splitlines()), examined.exit_code) == (1, 1, 1)
    for output in (served.output, examined.output):
        assert advice in output
        assert not [secret for secret in (*TOKENS, "mistyped") if secret in output]


def test_over_http_it_listens_on_loopback_logs_nothing_private_and_drains_on_sigterm(
    tmp_path, slack, telegram
):
    users, log_path = [slack.join("Ann Quill"), telegram.join("Bo Quill")], tmp_path / "log"
    with (
        http_process(environment(tmp_path, slack, telegram), log_path) as process,
        Proxy(url_when_ready(process, log_path)) as proxy,
    ):
        assert proxy.urls[0].startswith("http://127.0.0.1:") and proxy.health() == (200, "ok")
        slack.outlet = telegram.outlet = proxy.deliver
        for user in users:
            assert user.ask("I am interested in zeppelins").text
        slack.fail("chat.postMessage", too_many(5))
        assert users[0].say("help").acknowledged
        process.send_signal(signal.SIGTERM)
        eventually(lambda: proxy.health() == (503, "stopping"))
        slack.outlet = telegram.outlet = proxy.send
        assert [user.say("too late").status_code for user in users] == [503, 503]
        assert process.wait(40) == 0
    assert [len([shown for shown in user.inbox if shown.text]) for user in users] == [2, 1]
    assert telegram.webhook == f"{PUBLIC_URL}/telegram" and not slack.called("apps.connections.open")
    log = log_path.read_text()
    assert "Traceback" not in log and "ERROR" not in log
    assert not [secret for secret in (*TOKENS, "zeppelin", "Quill") if secret in log]


def test_sigterm_ends_a_start_that_is_waiting_for_a_platform(tmp_path, telegram):
    telegram.fail("getMe", NoAnswer(seconds=60))
    with kith_process(environment(tmp_path, telegram), "serve") as process:
        eventually(lambda: telegram.called("getMe"), 120)
        process.send_signal(signal.SIGTERM)
        assert (*process.communicate(timeout=40), process.returncode) == ("", "", 0)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"SLACK_SIGNING_SECRET": None}, "SLACK_SIGNING_SECRET is not set"),
        ({"SLACK_SIGNING_SECRET": "  "}, "SLACK_SIGNING_SECRET is not set"),
        ({"SLACK_SIGNING_SECRET": "xapp-mistyped"}, "SLACK_SIGNING_SECRET is not a signing secret"),
        ({"TELEGRAM_WEBHOOK_SECRET": None}, "TELEGRAM_WEBHOOK_SECRET is not set"),
        ({"TELEGRAM_WEBHOOK_SECRET": "mistyped"}, "16 to 256"),
        ({"TELEGRAM_WEBHOOK_SECRET": "mistyped, and with spaces"}, "16 to 256"),
        ({"KITH_PUBLIC_URL": "kith.example"}, "public_url"),
        ({"KITH_PUBLIC_URL": "http://kith.example"}, "https url must be provided"),
        (UNSET, "Set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET"),
    ],
)
def test_http_does_not_start_without_its_secrets(run, changes, advice):
    result = run("serve", "--http", "--port", "0", **changes)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert advice.lower() in result.output.lower() and "mistyped" not in result.output


def test_a_taken_port_is_named_and_leaves_the_webhook_alone(run, telegram):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--http", "--port", str(port), KITH_PUBLIC_URL=PUBLIC_URL)
    assert result.exit_code == 1 and f"127.0.0.1:{port}: another program is using that port" in result.output
    assert not telegram.webhook
    assert "need --http" in run("serve", "--port", "0").output


def test_doctor_passes_a_sound_setup_without_taking_any_message(run, slack, telegram):
    result = run("doctor", "--json")
    assert result.exit_code == 0
    assert {check for check, (status, _) in findings(result).items() if status != "ok"} == {"communities"}
    assert findings(result)["telegram token"][1] == "https://t.me/kith_standin_bot"
    assert not slack.connections and not telegram.is_listening()


def test_doctor_names_every_fault_at_once(run, slack, telegram, kith):
    slack.scopes -= {"files:write", "users:read.email"}
    telegram.webhook = "https://example.org/hook"
    with kith.database.write() as store:
        for name in ("one", "two"):
            communities.choose(store, name, create=True)
    result = run(
        "doctor", "--json", KITH_CACHE_FOLDER=f"{kith.folder}/kith.db/cache", KITH_ORGANIZERS='["@ann"]'
    )
    found = findings(result)
    faults = {check for check, (status, _) in found.items() if status == "fault"}
    assert result.exit_code == 1 and faults == {"cache", "organizers", "slack scopes", "slack members"}
    assert "files:write, users:read.email" in found["slack scopes"][1]
    assert found["telegram webhook"][0] == "note" and telegram.webhook


def test_doctor_explains_broken_settings_and_a_broken_database(run, tmp_path):
    assert findings(run("doctor", "--json", KITH_MAX_UPLOAD_BYTES="lots"))["settings"][0] == "fault"
    (tmp_path / "notes.db").write_text("This is no database, but it is long enough to be taken for one." * 9)
    found = findings(run("doctor", "--json", KITH_DATABASE_URL=f"sqlite:///{tmp_path}/notes.db"))
    assert (found["database"][0], found["slack tokens"][0]) == ("fault", "ok")


def test_the_manifest_can_be_printed(run):
    assert json.loads(run("slack-manifest").stdout)["settings"]["socket_mode_enabled"]


def test_the_manifest_for_http_sends_everything_to_the_public_url(run):
    manifest = json.loads(run("slack-manifest", "--http", KITH_PUBLIC_URL=f"{PUBLIC_URL}/bot/").stdout)
    settings, (command,) = manifest["settings"], manifest["features"]["slash_commands"]
    urls = {
        command["url"],
        *(settings[each]["request_url"] for each in ("event_subscriptions", "interactivity")),
    }
    assert urls == {f"{PUBLIC_URL}/bot/slack/events"} and not settings["socket_mode_enabled"]
    for url in (None, "http://kith.example"):
        assert "Set KITH_PUBLIC_URL" in run("slack-manifest", "--http", KITH_PUBLIC_URL=url).stderr


def test_the_log_keeps_neither_tokens_nor_an_errors_text():
    said = "my secret plan"
    try:
        int(said)
    except ValueError as error:
        failure = (ValueError, error, error.__traceback__)
    message = f"GET /bot{TOKENS[2]}/getMe with {TOKENS[0]} and {TOKENS[1]} for %s"
    line = Discreet().format(
        logging.LogRecord("telegram.Bot", logging.ERROR, "", 0, message, (said,), failure)
    )
    assert "ValueError" in line and "int(said)" in line
    assert not [secret for secret in (*TOKENS, said) if secret in line]
