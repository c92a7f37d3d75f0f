"""Letters from the outbox to the stand-ins."""

import threading
import time
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert

from bot.messages import Reply, Text
from core.records import Letter
from core.store import outbox
from core.store.outbox import State
from core.store.tables.accounts import accounts
from tests.standins.parrot import LIST, saying
from tests.standins.server import Denied, NoAnswer, eventually, too_many
from tests.standins.slack import Slack

QUICK = {"slack_letters_a_minute": 60_000, "telegram_letters_a_minute": 60_000}


class Round:
    """Letters of one kind to users who have accounts."""

    def __init__(self, database):
        self.database = database

    def post(self, users, kind="round", expires_at=None):
        with self.database.write() as store:
            rows = [user.address._asdict() for user in users]
            keys = store.scalars(insert(accounts).returning(accounts.c.key), rows)
            letters = [Letter(kind, key, 1, expires_at) for key in sorted(keys)]
            outbox.post_many(store, letters, datetime.now(UTC))

    def tally(self, kind="round"):
        with self.database.read() as store:
            return outbox.tally(store, kind, 1)

    def outcome(self, kind="round"):
        eventually(lambda: not self.tally(kind)[State.WAITING])
        return self.tally(kind)


@pytest.fixture
def letters(kith):
    return Round(kith.database)


def crowd(platform, count):
    users = [platform.join(f"User {number}") for number in range(count)]
    if not isinstance(platform, Slack):
        platform.started |= {user.id for user in users}
    return users


def test_letters_keep_to_the_pace(platform, parrot, serve, letters):
    serve(parrot, platform, slack_letters_a_minute=600, telegram_letters_a_minute=600)
    posted = time.monotonic()
    letters.post(users := crowd(platform, 5))
    assert letters.outcome() == {State.SENT: 5}
    assert [[shown.text for shown in user.inbox] for user in users] == [["heard round"]] * 5
    assert users[-1].inbox[0].at >= posted + 4 * 0.1


def test_every_fate_is_reported_and_one_platforms_429_spares_the_other(
    slack, telegram, parrot, serve, letters
):
    on_slack, on_telegram = crowd(slack, 3), crowd(telegram, 3)
    slack.users[on_slack[1].id]["deleted"] = True
    telegram.blocked.add(on_telegram[1].id)
    slack.fail("chat.postMessage", too_many(1))
    letters.post(on_slack + on_telegram)
    letters.post(crowd(slack, 1), "hidden since")
    letters.post(crowd(telegram, 1), "late", datetime.now(UTC) - timedelta(seconds=1))
    parrot.answers["hidden since"] = None
    started = time.monotonic()
    serve(parrot, slack, telegram, **QUICK)
    assert letters.outcome() == {State.SENT: 4, State.UNDELIVERABLE: 2}
    assert letters.outcome("hidden since") == {State.DROPPED: 1}
    assert letters.outcome("late") == {State.EXPIRED: 1}
    assert [len(user.inbox) for user in on_slack + on_telegram] == [1, 0, 1] * 2
    first_on_slack = min(on_slack[0].inbox[0].at, on_slack[2].inbox[0].at)
    assert first_on_slack > started + 1 and on_telegram[0].inbox[0].at < first_on_slack


def test_a_refused_letter_is_retried_and_then_given_up(slack, parrot, serve, letters, monkeypatch):
    monkeypatch.setattr(outbox, "BACKOFF", (timedelta(0),) * 2)
    lucky, unlucky = users = crowd(slack, 2)
    for user, times in ((lucky, 2), (unlucky, 3)):
        to_them = lambda arguments, id=user.id: arguments["channel"] == id  # noqa: E731
        slack.fail("chat.postMessage", Denied("restricted_action"), times=times, when=to_them)
    letters.post(users)
    letters.post(crowd(slack, 1), "broken")
    parrot.answers["broken"] = lambda: 1 / 0
    serve(parrot, slack, **QUICK)
    assert letters.outcome() == {State.SENT: 1, State.FAILED: 1}
    assert letters.outcome("broken") == {State.FAILED: 1}
    assert (len(lucky.inbox), len(unlucky.inbox)) == (1, 0)


def test_a_letter_that_breaks_off_is_not_begun_again(telegram, parrot, serve, letters):
    parrot.answers["round"] = Reply((Text("a" * 4000), Text("b" * 4000)))
    telegram.fail("sendMessage", too_many(600), when=lambda arguments: "b" in arguments["text"])
    letters.post(users := crowd(telegram, 1))
    serve(parrot, telegram)
    assert letters.outcome() == {State.UNCONFIRMED: 1}
    assert len(users[0].inbox) == 1


def test_letters_stand_back_while_a_live_reply_is_held_up(slack, parrot, serve, letters, monkeypatch):
    monkeypatch.setattr("adapters.gateway.SLOW_SEND", 0)
    monkeypatch.setattr("adapters.courier.GIVE_WAY", 60)
    serve(parrot, slack, **QUICK)
    ann = slack.join("Ann")
    slack.fail("chat.postMessage", too_many(2))
    ann.say("hello")
    eventually(lambda: slack.called("chat.postMessage"))
    letters.post(crowd(slack, 10))
    assert ann.reply().text == "heard hello"
    assert letters.tally() == {State.SENT: 1, State.WAITING: 9}


def test_letters_flow_while_the_engine_works(slack, parrot, serve, letters):
    planned = threading.Event()
    parrot.jobs = [lambda: planned.wait(30), lambda: 1 / 0]  # the last one is taken first
    serve(parrot, slack, **QUICK)
    eventually(lambda: not parrot.jobs)
    letters.post(crowd(slack, 2))
    assert letters.outcome() == {State.SENT: 2}
    planned.set()


def test_stopping_marks_the_letter_in_hand_and_keeps_the_rest(telegram, parrot, serve, letters):
    composing = []
    parrot.answers["round"] = lambda: composing.append(True) or time.sleep(0.3) or saying("Hello")
    letters.post(users := crowd(telegram, 50))
    serve(parrot, telegram, **QUICK)
    eventually(lambda: composing)
    serve.stop()
    arrived = sum(len(user.inbox) for user in users)
    assert letters.tally() == {State.SENT: arrived, State.WAITING: 50 - arrived}


def test_a_chart_reaches_someone_who_never_wrote(slack, parrot, serve, letters):
    """python-slack-sdk#1426: the upload refused a user id that chat.postMessage accepts."""
    parrot.answers["round"] = LIST
    slack.fail("chat.update", Denied("cant_update_message"))  # so that both routes for a picture are taken
    letters.post(users := crowd(slack, 2))
    serve(parrot, slack, **QUICK)
    eventually(lambda: all(user.pictures() for user in users))
    assert any("channel_id" in arguments for arguments in slack.called("files.completeUploadExternal"))


def test_a_send_that_got_no_answer_is_unconfirmed_and_not_repeated(
    platform, parrot, serve, letters, monkeypatch
):
    """python-telegram-bot#4071: send_photo timed out though it was delivered, and a retry sent it twice."""
    monkeypatch.setattr("adapters.telegram.sender.LETTER_PHOTO_WAIT", 0.7)
    parrot.answers["round"] = LIST
    platform.fail("chat.postMessage", NoAnswer())
    platform.fail("sendPhoto", NoAnswer(seconds=30))
    letters.post(users := crowd(platform, 2))
    serve(parrot, platform, **QUICK)
    assert letters.outcome() == {State.UNCONFIRMED: 1, State.SENT: 1}
    serve.stop()
    assert [len(user.inbox) for user in users] == [1, 1]
