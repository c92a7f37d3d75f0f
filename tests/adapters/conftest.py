from contextlib import ExitStack

import pytest

from adapters import courier
from tests.standins.hosting import hosted, settings_for
from tests.standins.parrot import Parrot
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram


@pytest.fixture
def slack():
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
def serve(kith, slack, telegram, monkeypatch):
    """`serve(engine, *standins, **settings)` runs Kith until the test ends or `serve.stop()`."""
    monkeypatch.setattr(courier, "POLL", 0.02)
    with ExitStack() as running:

        def start(engine, *standins, **changes):
            settings = settings_for(kith.folder, *standins, **changes)
            running.enter_context(hosted(settings, kith.database, engine, *standins))

        start.stop = running.close

        yield start
