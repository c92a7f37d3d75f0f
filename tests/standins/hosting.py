"""Runs Kith against the stand-ins: in this process, or as the `kith` command."""

import os
import re
import socket
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from adapters.serve import serving
from adapters.webhooks import Endpoint
from config.settings import Settings
from tests.standins.proxy import Proxy
from tests.standins.server import LoopThread, eventually
from tests.support.databases import url_for

# Whatever a test leaves unset must still lead nowhere but to a closed port on loopback.
NOWHERE = {"KITH_SLACK_API_URL": "http://127.0.0.1:9/api/", "KITH_TELEGRAM_API_URL": "http://127.0.0.1:9"}

PUBLIC_URL = "https://kith.example"  # only ever told to a stand-in


def environment(folder, *standins):
    own = {
        "KITH_DATABASE_URL": url_for(folder),
        "KITH_CACHE_FOLDER": f"{folder}/cache",
        "KITH_SETTINGS": f"{folder}/kith.toml",
    }
    return NOWHERE | own | {name: value for each in standins for name, value in each.environment.items()}


def settings_for(folder, *standins, **changes):
    fields = {
        name.removeprefix("KITH_").lower(): value for name, value in environment(folder, *standins).items()
    }
    del fields["settings"]
    return Settings(**fields | changes)


@contextmanager
def _in_a_thread(running):
    thread, stack = LoopThread(), AsyncExitStack()
    try:
        thread.run(stack.enter_async_context(running))
        yield
    finally:
        thread.run(stack.aclose())
        thread.close()


@contextmanager
def hosted(settings, database, engine, *standins):
    with _in_a_thread(serving(settings, database, engine)):
        eventually(lambda: all(standin.is_listening() for standin in standins))
        yield


@contextmanager
def hosted_over_http(settings, database, engine, *standins):
    """Gives a proxy, through which the stand-ins now post."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        endpoint = Endpoint(*free.getsockname())
    with (
        Proxy(f"http://{endpoint.host}:{endpoint.port}") as proxy,
        _in_a_thread(serving(settings, database, engine, endpoint)),
    ):
        for standin in standins:
            standin.outlet = proxy.deliver
        yield proxy


@contextmanager
def kith_process(variables, *arguments, log=PIPE):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KITH_", "SLACK_", "TELEGRAM_")) and not name.upper().endswith("_PROXY")
    }
    command = [Path(sys.executable).with_name("kith"), *arguments]
    with Popen(command, env=inherited | variables, stdout=log, stderr=log, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def http_process(variables, log_path):
    """`kith serve --http` on a free port, which `url_when_ready` reads from its log."""
    variables = {"KITH_PUBLIC_URL": PUBLIC_URL} | variables | {"SLACK_APP_TOKEN": ""}
    with (
        log_path.open("w") as log,
        kith_process(variables, "serve", "--http", "--port", "0", log=log) as process,
    ):
        yield process


def url_when_ready(process, log_path):
    eventually(lambda: process.poll() is not None or "Kith is ready" in log_path.read_text(), 180)
    assert process.poll() is None, log_path.read_text()
    return "http://" + re.search(r"listening for HTTP on (\S+)", log_path.read_text())[1]
