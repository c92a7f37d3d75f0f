"""A throwaway PostgreSQL on loopback, for tests and benchmarks.

with Postgres() as server:
    url = server.create()  # an empty database
    server.stop()  # an outage
    server.start()
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

# Durability only matters if the machine dies: even a killed server loses nothing that the kernel holds.
QUICK = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "64MB"}


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH. None if there is no server."""
    if found := shutil.which("pg_ctl"):
        return Path(found).parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")
    return max((path.parent for path in installed), key=lambda path: float(path.parent.name), default=None)


class Postgres:
    def __init__(self, *, durable=False):
        """A benchmark asks for `durable`, which keeps the server's own defaults."""
        self._settings = {} if durable else QUICK
        self._programs = programs()
        if self._programs is None:
            raise RuntimeError("PostgreSQL is not installed: there is no pg_ctl")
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
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=log")

    def stop(self):
        """As in a crash: connections break, and the next start replays the log."""
        self._run("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate")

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
        self._run("initdb", "--no-sync", *options, "data")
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

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._owner())
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
