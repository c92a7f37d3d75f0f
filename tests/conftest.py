"""Fixtures for every test: scratch settings, a real database, and no way out of this machine."""

import ipaddress
import os
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import databases, postgres
from tests.support.kith import Kith
from tests.support.meetup import write_meetup

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

DATA = Path(os.environ.get("KITH_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", action="store_true", help="Keep deployments in a throwaway PostgreSQL, not in SQLite."
    )


@pytest.fixture(autouse=True, scope="session")
def postgres_server(request):
    """The server that holds every deployment's database, or None if they are SQLite files."""
    if not request.config.getoption("postgres"):
        yield None
        return
    with postgres.Postgres() as server, databases.kept_in(server):
        yield server


@pytest.fixture
def on_postgres(postgres_server):
    return postgres_server or pytest.skip("needs --postgres")


@pytest.fixture
def on_sqlite(postgres_server):
    if postgres_server:
        pytest.skip("is about SQLite")


@pytest.fixture(scope="session")
def shared_data():
    if not DATA.is_dir():
        pytest.skip("the public data sets are absent; set KITH_DATA")
    return DATA


@pytest.fixture(autouse=True, scope="session")
def scratch_environment(tmp_path_factory):
    """No test sees the settings, tokens or data of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("KITH_", "SLACK_", "TELEGRAM_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("KITH_SETTINGS", str(folder / "kith.toml"))
        patch.setenv("KITH_DATABASE_URL", f"sqlite:///{folder / 'kith.db'}")
        patch.setenv("KITH_CACHE_FOLDER", str(folder / "cache"))
        yield


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fails a test that reaches for anything but loopback, even if the code swallows the error."""
    refused = []

    def check(host):
        host = host.decode() if isinstance(host, bytes) else host
        try:
            local = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            local = False
        if not local:
            refused.append(host)
            raise OSError(f"tests may not reach {host}")

    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def guarded_look_up(host, *arguments, **options):
        check(host)
        return look_up(host, *arguments, **options)

    def guarded_connect(self, address):
        if self.family in (socket.AF_INET, socket.AF_INET6):
            check(address[0])
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", guarded_look_up)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    yield
    assert not refused, f"the test tried to reach {refused}"


@pytest.fixture
def kith(tmp_path):
    """An empty deployment."""
    with Kith(tmp_path / "kith") as deployment:
        yield deployment


@pytest.fixture
def meetup(kith, tmp_path):
    """A deployment that holds the small community of `tests.support.meetup`."""
    kith.run("import", *write_meetup(tmp_path))
    return kith
