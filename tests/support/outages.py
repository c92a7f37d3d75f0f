"""Real ways for a deployment's database to fail."""

from contextlib import closing, contextmanager

from core.store.db import Database
from core.store.tables import metadata


@contextmanager
def locked(kith):
    """As if another process were in the middle of a long write."""
    with closing(Database(kith.settings.database_url)) as other, other.read() as store:
        if store.dialect.name == "sqlite":
            store.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
        else:
            store.exec_driver_sql(f"LOCK {', '.join(metadata.tables)}, alembic_version IN EXCLUSIVE MODE")
        yield


@contextmanager
def down(server):
    server.stop()
    try:
        yield
    finally:
        server.start()
