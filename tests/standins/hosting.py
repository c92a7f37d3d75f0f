"""Runs Kith against the stand-ins: in this process, or as the `kith` command."""

import os
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from adapters.serve import serving
from config.settings import Settings
from tests.standins.server import LoopThread, eventually

# Whatever a test leaves unset must still lead nowhere but to a closed port on loopback.
NOWHERE = {"KITH_SLACK_API_URL": "http://127.0.0.1:9/api/", "KITH_TELEGRAM_API_URL": "http://127.0.0.1:9"}


def environment(folder, *standins):
    own = {
        "KITH_DATABASE_URL": f"sqlite:///{folder}/kith.db",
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
def hosted(settings, database, engine, *standins):
    thread, stack = LoopThread(), AsyncExitStack()
    try:
        thread.run(stack.enter_async_context(serving(settings, database, engine)))
        eventually(lambda: all(standin.is_listening() for standin in standins))
        yield
    finally:
        thread.run(stack.aclose())
        thread.close()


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
