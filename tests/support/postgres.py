"""A throwaway PostgreSQL on loopback, for tests and benchmarks.

with Postgres() as server:
    url = server.create()  # an empty database
    server.stop()  # an outage
    server.start()
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# Durability only matters if the machine dies: even a killed server loses nothing that the kernel holds.
QUICK = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "64MB"}


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH. None if there is no server."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in installed), key=lambda path: float(path.parent.name), default=None)


class Postgres:
    def __init__(self, *, durable=False):
        """A benchmark asks for `durable`, which keeps the server's own defaults."""
        self._settings = {} if durable else QUICK
        self._programs = programs()
        if self._programs is None:
            raise RuntimeError("PostgreSQL is not installed: there is no initdb")
        self.password = secrets.token_hex(8)

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="kith-postgres-"))
        try:
            self._initialise()
            self.start()
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        # Not through pg_ctl, which detaches the server: it would outlive a test run that is interrupted.
        with (self.folder / "log").open("a") as log:
            command = [self._programs / "postgres", "-D", "data"]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._owner())
        ready = [self._programs / "pg_isready", "--quiet", "--host=127.0.0.1", f"--port={self.port}"]
        while subprocess.run(ready).returncode:
            if self.process.poll() is not None:
                raise RuntimeError(f"PostgreSQL did not start: {(self.folder / 'log').read_text()}")
            time.sleep(0.05)

    def stop(self):
        """As in a crash: connections break, and the next start replays the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def url(self, database):
        return f"postgresql://kith:{self.password}@127.0.0.1:{self.port}/{database}"

    def create(self, name=None, template="template0"):
        """Makes a database, empty or a copy of `template`, and gives its URL."""
        name = name or f"kith_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _initialise(self):
        (self.folder / "password").write_text(self.password)
        if self._owner():
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = ("--username=kith", "--pwfile=password", "--auth=md5", "--encoding=UTF8", "--locale=C")
        command = [self._programs / "initdb", "--no-sync", *options, "data"]
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, check=True, **self._owner())
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        place = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in (place | self._settings).items())

    @staticmethod
    def _owner():
        """The server refuses to run as root."""
        if os.geteuid():
            return {}
        import pwd

        nobody = pwd.getpwnam("nobody")
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
