"""Builds each community's corpus and saves it in the cache folder, which several processes may share."""

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from zipfile import BadZipFile

import numpy as np

from core.apart import apart
from core.corpus import BIO, Corpus, Work
from core.errors import KithError
from core.records import Community
from core.store import communities, people, works
from core.store.db import Database, Transaction

CORPUS_FORMAT = 2  # raise it when Corpus.build changes, so that saved arrays are built again
GONE = "That community no longer exists."

log = logging.getLogger(__name__)


class Shelf:
    def __init__(self, database: Database, cache_folder: Path) -> None:
        self._database, self._folder = database, cache_folder / "indexes"

    def corpus(self, key: int) -> tuple[Community, Corpus]:
        """With the community as it was when the corpus was read from it."""
        while True:
            with self._database.read() as store:
                community, large = _community(store, key), people.is_large(store, key)
            if corpus := self._load(community):
                return community, corpus
            if not large or not apart(self.stock, key):
                break
        community, corpus = self._build(key)
        try:
            self._save(community, corpus)
        except OSError as error:
            log.warning("the index was not saved, so the next start will be slower: %s", error)
        return community, corpus

    def stock(self, key: int) -> bool:
        """Of several processes, one builds the corpus and the others wait. False if it cannot be saved."""
        from filelock import FileLock

        with suppress(OSError), FileLock(self._folder.with_name(f"index-{key}.lock")):
            with self._database.read() as store:
                community = _community(store, key)
            if not self._load(community):
                self._save(*self._build(key))
            return True
        return False

    def clear(self, community: Community, keep: Path | None = None) -> None:
        """Delete a community's saved arrays: they hold the words of people who may since have been erased."""
        for path in self._folder.glob(f"{_prefix(community)}-*.npz"):
            if path != keep:
                path.unlink(missing_ok=True)

    def _path(self, community: Community) -> Path:
        return self._folder / f"{_prefix(community)}-{CORPUS_FORMAT}-{community.edition}.npz"

    def _load(self, community: Community) -> Corpus | None:
        try:
            return Corpus.load(self._path(community))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None

    def _build(self, key: int) -> tuple[Community, Corpus]:
        with self._database.read() as store:  # short, since an erasure waits for it to scrub the log
            community = _community(store, key)
            keys, attending, texts = _read_corpus(store, community)
        return community, Corpus.build(keys, np.array(attending, bool), texts)

    def _save(self, community: Community, corpus: Corpus) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        handle, name = mkstemp(prefix=f"{_prefix(community)}-", suffix=".npz", dir=self._folder)
        os.close(handle)
        draft, path = Path(name), self._path(community)
        try:
            corpus.save(draft)
            with suppress(FileNotFoundError):  # cleared meanwhile
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        with self._database.read() as store:
            now = communities.get(store, community.key)
        if now and now.edition == community.edition:
            self.clear(community, keep=path)
        else:  # an erasure may have cleared the folder while this was being built
            path.unlink(missing_ok=True)


def _community(store: Transaction, key: int) -> Community:
    if community := communities.get(store, key):
        return community
    raise KithError(GONE)


def _prefix(community: Community) -> str:
    return hashlib.sha256(community.secret.encode()).hexdigest()[:16]


def _read_corpus(store: Transaction, community: Community) -> tuple[list[int], list[bool], list[Work]]:
    everyone = people.everyone(store, community)
    bios = [Work(BIO, p.key, "", f"{p.title}. {p.bio}", None, [p.key]) for p in everyone if p.title or p.bio]
    texts = [*works.every_work(store, community.key), *bios]
    return [p.key for p in everyone], [p.attending for p in everyone], texts
