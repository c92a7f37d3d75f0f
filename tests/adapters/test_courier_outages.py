"""The courier and the listeners while the database is away."""

import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from bot.engine import OUTAGE
from core.records import Address
from core.store import accounts, outbox
from core.store.outbox import State
from core.store.tables.accounts import events
from tests.adapters.test_courier import QUICK, Round, crowd
from tests.standins.parrot import saying
from tests.standins.server import eventually
from tests.support.outages import down, locked


@pytest.fixture(params=["locked", "down"])
def outage(request, kith, monkeypatch):
    monkeypatch.setattr("core.store.db.PATIENCE", 0.3)
    return down(request.getfixturevalue("on_postgres")) if request.param == "down" else locked(kith)


def test_a_letter_that_left_as_the_database_went_is_sent_once(
    kith, slack, parrot, serve, outage, monkeypatch, caplog
):
    monkeypatch.setattr(outbox, "LEASE", timedelta(0))  # as after an outage of over a minute
    letters, users, away = Round(kith.database), crowd(slack, 3), ExitStack()
    begin = [lambda: away.enter_context(outage)]
    parrot.answers["round"] = lambda: (begin and begin.pop()()) or saying("Hello")
    letters.post(users)
    with away:
        serve(parrot, slack, **QUICK)
        eventually(lambda: users[0].inbox and kith.database.name in caplog.text)
        time.sleep(0.5)
        assert [len(user.inbox) for user in users] == [1, 0, 0]
    assert letters.outcome() == {State.SENT: 3}
    assert [len(user.inbox) for user in users] == [1, 1, 1]
    assert "Traceback" not in caplog.text


def test_a_served_user_hears_the_apology_and_then_an_answer(meetup, slack, serve, outage):
    serve(meetup.engine, slack)
    ann = slack.join("Ann")
    assert ann.ask("thanks").text != OUTAGE
    with outage:
        assert "can't reach my records" in ann.ask("thanks").text
    assert "You now have a card" in ann.ask("show me").text


def test_pruning_runs_in_the_background(kith, slack, parrot, serve):
    def kept():
        with kith.database.read() as store:
            return store.scalar(select(func.count()).select_from(events))

    with kith.database.write() as store:
        for age in range(1200):
            accounts.is_new_event(store, Address("a", "b", "c"), str(age), datetime.now(UTC) - timedelta(age))
    serve(parrot, slack)
    eventually(lambda: kept() == 3)
