import os
from contextlib import ExitStack, closing

import pytest

from adapters import courier
from core.store.db import Database
from tests.standins.hosting import hosted, settings_for
from tests.standins.parrot import Parrot
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram


@pytest.fixture
def slack(monkeypatch):
    for name in os.environ:
        if name.upper().endswith("_PROXY"):  # Slack's client would use it even for loopback
            monkeypatch.delenv(name)
    with Slack() as server:
        yield server
    assert (server.breaches, server.pings) == ([], [])


@pytest.fixture
def telegram():
    with Telegram() as server:
        yield server
    assert server.breaches == []


@pytest.fixture(params=["slack", "telegram"])
def platform(request, slack, telegram):
    return {"slack": slack, "telegram": telegram}[request.param]


@pytest.fixture
def parrot():
    return Parrot()


@pytest.fixture
def served_database(tmp_path):
    with closing(Database(settings_for(tmp_path).database_url)) as database:
        yield database


@pytest.fixture
def serve(tmp_path, served_database, slack, telegram, monkeypatch):
    """`serve(engine, *standins, **settings)` runs Kith until the test ends or the result is closed."""
    monkeypatch.setattr(courier, "POLL", 0.02)
    with ExitStack() as running:

        def start(engine, *standins, **changes):
            settings = settings_for(tmp_path, *standins, **changes)
            running.enter_context(hosted(settings, served_database, engine, *standins))
            return running

        yield start
