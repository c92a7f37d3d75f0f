"""`kith serve --http` as the platforms, a proxy and a health check meet it."""

import gzip
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from yarl import URL

from adapters.webhooks import MAX_BODY_BYTES
from bot.messages import Pressed, Said, Uploaded
from tests.standins.hosting import PUBLIC_URL, hosted_over_http, settings_for
from tests.standins.parrot import saying
from tests.standins.proxy import Post
from tests.standins.server import eventually
from tests.standins.slack import Slack, as_post, signed

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


@pytest.fixture
def proxy(slack, telegram, parrot, serve):
    return serve.http(parrot, slack, telegram)


def draft(user, text):
    """The post for a message, not yet sent."""
    outlet, user.server.outlet = user.server.outlet, lambda post: post
    post, user.server.outlet = user.say(text), outlet
    return post


def vouched(platform, body):
    """Any body, with the platform's proof of origin."""
    if isinstance(platform, Slack):
        return Post("/slack/events", body, lambda: signed(body))
    return Post("/telegram", body, {SECRET_HEADER: platform.webhook_secret}.copy)


def status_of(proxy, post, body=None, headers=None):
    content, headers = post.body if body is None else body, post.headers() if headers is None else headers
    return proxy.client.post(proxy.urls[0] + post.path, content=content, headers=headers).status_code


def raw_status(proxy, request):
    url = URL(proxy.urls[0])
    with socket.create_connection((url.host, url.port), timeout=20) as connection:
        connection.sendall(request)
        return int(connection.recv(100).split()[1])


def test_words_presses_files_and_pictures_work(platform, proxy, parrot):
    ann = platform.join("Ann Lee")
    assert "Noor Haddad" in ann.ask("list").text and eventually(ann.pictures)
    ann.press("Why 1")
    ann.upload("cv.pdf", b"\xff\x00", "Zoë's CV")
    assert [each.body for each in parrot.heard] == [
        Said("list"),
        Pressed("why:1"),
        Uploaded("cv.pdf", b"\xff\x00", "Zoë's CV"),
    ]


def test_slack_verifies_the_url_and_gets_an_answer_to_its_command_and_its_home_tab(slack, proxy):
    slack.outlet, ann = proxy.send, slack.join("Ann")
    challenge = as_post("events_api", {"type": "url_verification", "challenge": "3eZbrw1a"})
    assert proxy.send(challenge).json() == {"challenge": "3eZbrw1a"}
    assert status_of(proxy, challenge, headers={}) == 401
    assert "direct messages" in ann.command("R&amp;D in Zürich").text
    assert ann.reply().text == "heard R&D in Zürich"
    assert "heard home" in ann.open_home().text


def test_what_kith_does_not_listen_for_is_acknowledged(slack, telegram, proxy, parrot):
    assert slack.event({"type": "reaction_added", "user": "U1"}).acknowledged
    assert slack.event({"type": "message", "bot_id": "B00000BOT", "user": "U00000BOT"}).acknowledged
    assert slack.push("events_api", {"type": "app_rate_limited", "team_id": "T0000KITH"}).acknowledged
    assert telegram.push(edited_message=telegram.join("Bo").message(text="undo")).acknowledged
    assert not parrot.heard


def test_an_event_is_acknowledged_after_its_reply_and_so_is_its_copy(platform, proxy, parrot, monkeypatch):
    monkeypatch.setattr("adapters.slack.webhook.ACK_PATIENCE", 20)
    ann, release = platform.join("Ann"), threading.Event()
    parrot.answers["slow"] = lambda: release.wait(20) and saying("at last")
    post = draft(ann, "slow")
    with ThreadPoolExecutor() as pool:
        copies = [pool.submit(lambda: (proxy.send(post).status_code, len(ann.inbox))) for _ in range(2)]
        eventually(lambda: parrot.heard)
        assert platform.join("Bo").ask("hello").text == "heard hello"
        release.set()
    assert [copy.result() for copy in copies] == [(200, 1), (200, 1)]
    assert proxy.send(post).status_code == 200 and len(ann.inbox) == 1
    assert [each.body for each in parrot.heard] == [Said("slow"), Said("hello")]


def test_a_slow_turn_is_acknowledged_before_it_ends(platform, proxy, parrot, monkeypatch):
    for module in ("slack", "telegram"):
        monkeypatch.setattr(f"adapters.{module}.webhook.ACK_PATIENCE", 0.05)
    ann, release = platform.join("Ann"), threading.Event()
    parrot.answers["slow"] = lambda: release.wait(20) and saying("at last")
    assert ann.say("slow").acknowledged and not ann.inbox
    release.set()
    assert ann.reply().text == "at last"


def test_slack_requests_need_a_fresh_signature_of_their_own_body(slack, proxy, parrot, caplog):
    post = draft(slack.join("Ann"), "hello")
    good = post.headers()
    for headers in (
        {},
        {"X-Slack-Request-Timestamp": good["X-Slack-Request-Timestamp"]},
        signed(post.body, secret="another"),
        signed(post.body + b" "),
        signed(post.body, age=310),
        signed(post.body, age=-310),
        good | {"X-Slack-Signature": "v0=é".encode()},
        *(good | {"X-Slack-Request-Timestamp": moment} for moment in ("", "now", "9" * 400)),
    ):
        assert status_of(proxy, post, headers=headers) == 401
    for body in (b"ssl_check=1", b"{broken", b"\xff"):
        assert status_of(proxy, post, body) == 401
    assert not parrot.heard and caplog.text.count("the signature is missing") == 1
    assert status_of(proxy, post, headers=signed(post.body, age=280)) == 200 and parrot.heard


def test_telegram_requests_need_the_secret(telegram, proxy, parrot):
    post, secret = draft(telegram.join("Bo"), "hello"), telegram.webhook_secret
    assert status_of(proxy, post, headers={}) == 403
    for wrong in ("", secret[:-1], secret + "x", secret.upper(), "é".encode(), b"\xff"):
        assert status_of(proxy, post, headers={SECRET_HEADER: wrong}) == 403
    assert not parrot.heard
    assert status_of(proxy, post) == 200 and parrot.heard


def test_a_malformed_body_from_the_platform_is_a_bad_request(platform, proxy, caplog):
    nested = b'{"message":' * 5000 + b"1" + b"}" * 5000
    for body in (b"", b"{", b"{}", b"[]", b"null", b"payload=7", b"payload=%7B", b'{"message": 7}', nested):
        assert proxy.send(vouched(platform, body)).status_code == 400, body[:20]
    assert "ERROR" not in caplog.text


def test_oversized_and_compressed_bodies_are_refused_unread(platform, proxy, parrot):
    post = draft(platform.join("Ann"), "hello")
    padded = post.body.ljust(MAX_BODY_BYTES)
    too_large = vouched(platform, padded + b" ")
    assert status_of(proxy, too_large) == 413
    assert status_of(proxy, too_large, iter([padded, b" "])) == 413  # chunked
    promise = f"POST {post.path} HTTP/1.1\r\nHost: kith\r\nContent-Length: {10**12}\r\n\r\n"
    assert raw_status(proxy, promise.encode()) == 413
    for body in (gzip.compress(padded * 10), b"no gzip"):
        assert status_of(proxy, post, body, post.headers() | {"Content-Encoding": "gzip"}) == 415
    assert not parrot.heard
    assert status_of(proxy, vouched(platform, padded), iter([padded])) == 200 and parrot.heard


def test_broken_http_is_refused_and_leaves_no_trace(proxy, caplog, monkeypatch):
    monkeypatch.setattr("adapters.webhooks.BODY_PATIENCE", 0.1)
    start = b"POST /telegram HTTP/1.1\r\nHost: kith\r\n"
    assert raw_status(proxy, start + b"Content-Length: 9\r\n\r\n{") == 408
    assert raw_status(proxy, start + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n") == 400
    assert raw_status(proxy, start + b"Content-Length: -1\r\n\r\n") == 400
    assert raw_status(proxy, start + b"X: " + b"x" * 20_000 + b"\r\n\r\n") == 400
    assert [proxy.client.get(proxy.urls[0] + path).status_code for path in ("/", "/telegram")] == [404, 405]
    assert "ERROR" not in caplog.text and proxy.health() == (200, "ok")


def test_a_platform_without_tokens_has_no_path(slack, parrot, serve):
    assert serve.http(parrot, slack).send(Post("/telegram", json.dumps({}).encode(), dict)).status_code == 404


def test_health_follows_the_database_with_one_probe_at_a_time(kith, slack, parrot, serve, monkeypatch):
    monkeypatch.setattr("adapters.webhooks.PROBE_PATIENCE", 0.1)
    answers, release, really = [], threading.Event(), kith.database.is_answering
    script = [lambda: False, lambda: release.wait(20)]

    def probe():
        answers.append(script.pop(0) if script else really)
        return answers[-1]()

    monkeypatch.setattr(kith.database, "is_answering", probe)
    proxy = serve.http(parrot, slack)
    assert [proxy.health() for _ in range(4)] == [(503, "database")] * 4
    assert len(answers) == 2
    release.set()
    eventually(lambda: proxy.health() == (200, "ok") and really in answers)


def test_health_follows_an_outage_of_postgresql(on_postgres, slack, parrot, serve):
    proxy = serve.http(parrot, slack)
    on_postgres.stop()
    try:
        assert proxy.health() == (503, "database")
    finally:
        on_postgres.start()
    eventually(lambda: proxy.health() == (200, "ok"))


def test_health_notices_a_dead_courier(slack, parrot, serve, monkeypatch):
    async def give_up(_):
        pass

    monkeypatch.setattr("adapters.serve.Courier.run", give_up)
    assert serve.http(parrot, slack).health() == (503, "courier")


def test_the_webhook_outlives_any_one_process_and_polling_takes_over_again(kith, telegram, parrot, serve):
    settings = settings_for(kith.folder, telegram, public_url=PUBLIC_URL)
    bo = telegram.join("Bo")
    with ExitStack() as first:
        first.enter_context(hosted_over_http(settings, kith.database, parrot, telegram))
        serve.http(parrot, telegram)  # Telegram tells it to wait, and it does
    assert telegram.webhook == f"{PUBLIC_URL}/telegram" and not telegram.called("deleteWebhook")
    assert {json.loads(call["allowed_updates"])[1] for call in telegram.called("setWebhook")} == {
        "callback_query"
    }
    assert bo.ask("over HTTP").text == "heard over HTTP"
    serve.stop()
    telegram.outlet = None
    bo.say("in between")
    serve(parrot, telegram)
    assert bo.reply().text == "heard in between" and not telegram.webhook


def test_without_a_public_url_the_webhook_is_the_hosts_to_set(telegram, parrot, serve, caplog):
    serve.http(parrot, telegram, public_url=None)
    assert "set KITH_PUBLIC_URL" in caplog.text and not telegram.called("setWebhook")
