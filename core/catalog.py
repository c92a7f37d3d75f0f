"""Keeps each community's index as fresh as the database."""

import hashlib
import logging
import os
from collections import defaultdict
from pathlib import Path
from tempfile import mkstemp
from threading import Lock, Thread
from zipfile import BadZipFile

import numpy as np

from core.corpus import BIO, Corpus, Work
from core.errors import KithError
from core.index import Index
from core.records import Community, Person
from core.store import communities, people, works
from core.store.db import Database, Transaction

CORPUS_FORMAT = 1  # raise it when Corpus.build changes, so that saved arrays are built again
QUICK_TO_BUILD = 2_000  # people and papers; a larger community is rebuilt while its old index serves

log = logging.getLogger(__name__)


class Catalog:
    def __init__(self, database: Database, cache_folder: Path) -> None:
        self._database = database
        self._folder = cache_folder / "indexes"
        self._indexes: dict[int, Index] = {}
        self._editions: dict[int, int] = {}  # the edition that each index's corpus was built from
        self._locks: defaultdict[int, Lock] = defaultdict(Lock)
        self._rebuilding: set[int] = set()

    def index(self, key: int) -> Index:
        """The community as last committed, read on a connection of its own."""
        with self._locks[key], self._database.read() as store:
            community = communities.get(store, key)
            if community is None:
                self._indexes.pop(key, None)
                raise KithError("That community no longer exists.")
            index = self._indexes.get(key)
            if index is None or self._editions[key] != community.edition:
                if index is None or people.size(store, key) <= QUICK_TO_BUILD:
                    return self._keep(self._build(store, community))
                if key not in self._rebuilding:
                    self._rebuilding.add(key)
                    Thread(target=self._rebuild, args=(key,), daemon=True).start()
            if index.community != community:
                changed = people.listings(store, community, since=index.community.revision)
                index = self._indexes[key] = index.with_people(community, changed)
            return index

    def forget(self, community: Community, keep: Path | None = None) -> None:
        """Delete a community's saved arrays: they hold the words of people who may since have been erased."""
        for path in self._folder.glob(f"{self._prefix(community)}-*.npz"):
            if path != keep:
                path.unlink(missing_ok=True)

    def _keep(self, index: Index) -> Index:
        self._indexes[index.community.key] = index
        self._editions[index.community.key] = index.community.edition
        return index

    def _rebuild(self, key: int) -> None:
        try:
            with self._database.read() as store:
                community = communities.get(store, key)
                index = community and self._build(store, community)
            if index:
                with self._locks[key]:
                    self._keep(index)  # the next call patches in whatever changed meanwhile
        except Exception:
            log.exception("could not rebuild the index of community %d", key)
        finally:
            self._rebuilding.discard(key)

    def _build(self, store: Transaction, community: Community) -> Index:
        listings = {key: listing for key, listing in people.listings(store, community).items() if listing}
        path = self._folder / f"{self._prefix(community)}-{CORPUS_FORMAT}-{community.edition}.npz"
        try:
            corpus = Corpus.load(path)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            corpus = _read_corpus(store, community, [listing.person for listing in listings.values()])
            self._save(corpus, community, path)
        return Index.build(community, corpus, works.programme(store, community.key), listings)

    def _save(self, corpus: Corpus, community: Community, path: Path) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            handle, draft = mkstemp(prefix=f"{self._prefix(community)}-", suffix=".npz", dir=self._folder)
            os.close(handle)
            corpus.save(Path(draft))
            Path(draft).replace(path)
            self.forget(community, keep=path)
        except OSError as error:
            log.warning("the index was not saved, so the next start will be slower: %s", error)

    @staticmethod
    def _prefix(community: Community) -> str:
        return hashlib.sha256(community.secret.encode()).hexdigest()[:16]


def _read_corpus(store: Transaction, community: Community, everyone: list[Person]) -> Corpus:
    bios = [Work(BIO, p.key, "", f"{p.title}. {p.bio}", None, [p.key]) for p in everyone if p.title or p.bio]
    attending = np.array([person.attending for person in everyone], bool)
    return Corpus.build(
        [p.key for p in everyone], attending, [*works.every_work(store, community.key), *bios]
    )
