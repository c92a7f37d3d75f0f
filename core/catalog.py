"""Keeps each community's index as fresh as the database."""

import logging
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

from core.errors import KithError
from core.index import Index
from core.logs import log_fault
from core.records import Community
from core.shelf import GONE, Shelf
from core.store import communities, drafts, people
from core.store.db import Database, Transaction

log = logging.getLogger(__name__)


class Catalog:
    def __init__(self, database: Database, cache_folder: Path) -> None:
        self._database = database
        self._shelf = Shelf(database, cache_folder)
        self._indexes: dict[int, Index] = {}
        self._editions: dict[int, int] = {}  # the edition that each index's corpus was built from
        self._locks: defaultdict[int, Lock] = defaultdict(Lock)
        self._rebuilding: dict[int, Thread] = {}

    def index(self, key: int) -> Index:
        """The people as last committed. A large community's old corpus serves until its new one is ready."""
        with self._locks[key]:
            with self._database.read() as store:
                community, index = communities.get(store, key), self._indexes.get(key)
                if community is None:
                    if purged := self._indexes.pop(key, None):  # perhaps from another machine
                        self.forget(purged.community)
                    raise KithError(GONE)
                if index and (self._editions[key] == community.edition or self._rebuilds(store, key)):
                    return self._patched(store, index, community)
            self._editions[key], index = self._build(key)
            self._indexes[key] = index
            return index

    def current(self, key: int) -> Index:
        """As `index`, but it waits for the new corpus."""
        for _ in range(2):  # a rebuild under way may be of an earlier edition
            self.index(key)
            with self._locks[key]:  # or it may not have been started yet
                rebuilding = self._rebuilding.get(key)
            if rebuilding:
                rebuilding.join()
        return self.index(key)

    def forget(self, community: Community) -> None:
        self._shelf.clear(community)

    def tidy(self) -> None:
        """Without waiting for a turn, let go of the erased, and of what a killed import or purge left."""
        drafts.sweep(self._database)
        for key in list(self._indexes):
            with suppress(KithError):
                self.index(key)

    def _patched(self, store: Transaction, index: Index, community: Community) -> Index:
        if index.community != community:
            changed = people.listings(store, community, since=index.community.revision)
            index = self._indexes[community.key] = index.with_people(community, changed)
        return index

    def _rebuilds(self, store: Transaction, key: int) -> bool:
        """Start on a large community in the background. False for a small one."""
        if key not in self._rebuilding and people.is_large(store, key):
            self._rebuilding[key] = Thread(target=self._rebuild, args=(key,), daemon=True)
            self._rebuilding[key].start()
            return True
        return key in self._rebuilding

    def _rebuild(self, key: int) -> None:
        try:
            with suppress(KithError):  # it was purged
                edition, index = self._build(key)
                index.warm_up()
                with self._locks[key]:  # the next call patches in whatever changed meanwhile
                    self._editions[key], self._indexes[key] = edition, index
        except Exception as error:
            log_fault(log, f"could not rebuild the index of community {key}", error)
        finally:
            del self._rebuilding[key]

    def _build(self, key: int) -> tuple[int, Index]:
        edition, corpus, talks = self._shelf.latest(key)
        with self._database.read() as store:
            if (community := communities.get(store, key)) is None:
                raise KithError(GONE)
            listings = {each: found for each, found in people.listings(store, community).items() if found}
        return edition, Index.build(community, corpus, talks, listings)
