from contextlib import ExitStack

import pytest

from adapters import courier
from tests.standins.hosting import PUBLIC_URL, hosted, hosted_over_http, settings_for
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
    """`serve(engine, *standins, **settings)` runs Kith until the test ends or `serve.stop()`.

    `serve.http(...)` does the same with webhooks, and gives the proxy.
    """
    monkeypatch.setattr(courier, "POLL", 0.02)
    with ExitStack() as running:

        def start(engine, *standins, **changes):
            settings = settings_for(kith.folder, *standins, **changes)
            running.enter_context(hosted(settings, kith.database, engine, *standins))

        def start_over_http(engine, *standins, **changes):
            changes = {"public_url": PUBLIC_URL, "slack_app_token": None} | changes
            settings = settings_for(kith.folder, *standins, **changes)
            return running.enter_context(hosted_over_http(settings, kith.database, engine, *standins))

        start.stop, start.http = running.close, start_over_http

        yield start
