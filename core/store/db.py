"""Opens the database, brings it up to date, and hands out transactions."""

import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic, sleep
from typing import TypeVar

from sqlalchemy import Connection, exc, inspect, text

from core.errors import KithError
from core.store import schema
from core.store.backend import PATIENCE, backend_for
from core.store.errors import Conflict, Locked, Unavailable
from core.store.statements import one_at_a_time

Transaction = Connection
Result = TypeVar("Result")

SHORT_PATIENCE = 0.1  # seconds, once a write has waited in vain: a queue of users must not each wait in turn
IMPATIENT_FOR = 5.0
UPGRADE_PATIENCE = 120.0  # another process may be running the same migration
TRIES = 4


class Database:
    """Whatever goes wrong around a transaction leaves it as `Unavailable`, and the next one tries afresh."""

    def __init__(self, url: str) -> None:
        self.__setstate__(url)
        try:
            self._upgrade()
        except Unavailable as error:
            self.close()
            raise KithError(str(error)) from error
        except KithError:
            self.close()
            raise

    def __getstate__(self) -> str:
        return self._url

    def __setstate__(self, url: str) -> None:
        """A child process connects at its first transaction, so that an outage is `Unavailable` there too."""
        self.backend = backend_for(url)
        self.name, self.engine = self.backend.name, self.backend.engine
        self._url = url
        self._impatient_until = 0.0

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One snapshot, which holds up no writer."""
        with self._explaining(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, patience: float | None = None) -> Iterator[Transaction]:
        """One transaction: committed at the end of the block, rolled back on any error.

        `patience` is the seconds to wait for a lock, for work that no user is waiting for.
        """
        patience = patience or (SHORT_PATIENCE if monotonic() < self._impatient_until else PATIENCE)
        try:
            with self._explaining(), self.backend.write(patience, alone=False) as connection:
                yield connection
        except Locked:
            self._impatient_until = monotonic() + IMPATIENT_FOR
            raise
        self._impatient_until = 0.0

    def transact(self, change: Callable[[Transaction], Result]) -> Result:
        """As `write`, but a change that loses a race is run again, so it must touch only the database."""
        for _ in range(TRIES - 1):
            with suppress(Conflict), self.write() as store:
                return change(store)
            sleep(random.uniform(0, 0.05))
        with self.write() as store:
            return change(store)

    @contextmanager
    def write_alone(self) -> Iterator[Transaction]:
        """As `write`, but `Locked` while another process has the database open, and keeping others out."""
        self.engine.dispose()
        with self._explaining(), self.backend.write(1.0, alone=True) as connection:
            yield connection

    @staticmethod
    def attempt(store: Transaction) -> AbstractContextManager[object]:
        """Part of a transaction, which alone is rolled back on an error."""
        return store.begin_nested()

    def is_answering(self) -> bool:
        """Whether a read succeeds now. It takes no lock that a writer holds."""
        with suppress(Unavailable, KithError, exc.DBAPIError), self.read() as store:
            return store.scalar(text("SELECT version_num FROM alembic_version")) is not None
        return False

    def try_writing(self) -> None:
        """Raises `Unavailable` if a change could not be stored now. It changes nothing."""
        with self.write() as store:
            store.execute(text("UPDATE alembic_version SET version_num = version_num"))

    def scrub(self) -> None:
        """After an erasure. If a long read is in the way, the next round of pruning does it."""
        with suppress(Unavailable), self._explaining():
            self.backend.scrub()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (KithError, Unavailable):
            raise
        except exc.TimeoutError as error:
            raise Unavailable(f"Every connection to the database {self.name} is in use.") from error
        except Exception as error:
            # The first cause may lie further back: after a full disk, rolling back a savepoint fails too.
            cause: BaseException | None = error
            while cause:
                if explained := self.backend.explain(cause):
                    raise explained from None  # the driver's detail may quote a row
                cause = cause.__cause__ or cause.__context__
            raise

    def _upgrade(self) -> None:
        with self._explaining():
            with self.backend.peek() as store:
                current = self._is_current(store)
            self.backend.adopt()
        if not current:
            with self.write(UPGRADE_PATIENCE) as store:
                one_at_a_time(store, "migration")
                if not self._is_current(store):
                    schema.migrate(store)

    def _is_current(self, store: Transaction) -> bool:
        known, version = schema.known_versions(), schema.version_of(store)
        if version is None and (strangers := inspect(store).get_table_names()):
            raise KithError(
                f"The database {self.name} holds another program's tables, such as {min(strangers)}. "
                "Give Kith an empty one."
            )
        if version is not None and version not in known:
            raise KithError(f"The database {self.name} was written by a newer Kith. Upgrade Kith to open it.")
        return version == known[-1]
