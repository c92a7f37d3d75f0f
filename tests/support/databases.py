"""Where a test's deployment keeps its data: a SQLite file in its folder or, with --postgres, on a server."""

from contextlib import contextmanager
from hashlib import sha256

from core.store.db import Database

_server = None
_made = set()


@contextmanager
def kept_in(server):
    global _server
    Database(server.create("migrated")).close()
    _server = server
    yield
    _server = None


def url_for(folder):
    """The same folder always gives the same database."""
    if _server is None:
        return f"sqlite:///{folder}/kith.db"
    if not is_made(folder):
        _server.create(_name(folder), template="migrated")
        _made.add(_name(folder))
    return _server.url(_name(folder))


def is_made(folder):
    return _name(folder) in _made


def drop(folder):
    if is_made(folder):
        _made.remove(_name(folder))
        _server.execute(f"DROP DATABASE {_name(folder)} WITH (FORCE)")


def _name(folder):
    return f"kith_{sha256(str(folder).encode()).hexdigest()[:16]}"
