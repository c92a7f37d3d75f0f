"""What the benchmarks share: the public data, a scratch deployment, and timed runs of the real command."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter
from typing import NamedTuple

DATA = Path(os.environ.get("KITH_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
KITH = str(Path(sys.executable).with_name("kith"))
SKIPPED = 77  # the exit status, as in Automake


class Run(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # the process's peak


def needs(*paths: Path) -> None:
    """End the benchmark as skipped unless its data is there."""
    if absent := [path for path in paths if not path.exists()]:
        print(f"Skipped: {absent[0]} is absent. KITH_DATA names the folder of the public data.")
        sys.exit(SKIPPED)


def environment_in(folder: Path | str) -> dict[str, str]:
    return os.environ | {
        "KITH_DATABASE_URL": f"sqlite:///{folder}/kith.db",
        "KITH_CACHE_FOLDER": f"{folder}/cache",
        "KITH_SETTINGS": f"{folder}/kith.toml",
    }


def folder_of(env: dict[str, str]) -> Path:
    return Path(env["KITH_SETTINGS"]).parent


@contextmanager
def deployment(original: Path | None = None) -> Iterator[dict[str, str]]:
    """The environment of an empty Kith, or of a copy of the one in a folder."""
    with TemporaryDirectory() as folder:
        if original:
            shutil.copytree(original, folder, dirs_exist_ok=True)
        yield environment_in(folder)


def timed(*command: object, env: dict[str, str] | None = None, stdin: str = "") -> Run:
    with TemporaryFile("w+") as given, TemporaryFile("w+") as output:
        given.write(stdin)
        given.seek(0)
        started = perf_counter()
        process = subprocess.Popen([str(word) for word in command], env=env, stdin=given, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command} failed")
        output.seek(0)
        return Run(output.read(), seconds, usage.ru_maxrss / 1024)


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
