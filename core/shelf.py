"""Builds each community's corpus and saves it in the cache folder, which several processes may share."""

import hashlib
import logging
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from core.apart import apart
from core.corpus import BIO, Corpus, Work
from core.errors import KithError
from core.files import replacing
from core.records import Community, Talk
from core.store import communities, people, works
from core.store.db import Database, Transaction

CORPUS_FORMAT = 2  # raise it when Corpus.build changes, so that saved arrays are built again
GONE = "That community no longer exists."

log = logging.getLogger(__name__)


class Edition(NamedTuple):
    """What was read from a community at one moment."""

    number: int
    corpus: Corpus
    talks: dict[int, Talk]


class Shelf:
    def __init__(self, database: Database, cache_folder: Path) -> None:
        self._database, self._folder = database, cache_folder / "indexes"

    def latest(self, key: int) -> Edition:
        """A large one that is not saved yet is built by another process."""
        if saved := self._load(key):
            return saved
        with self._database.read() as store:
            large = people.is_large(store, key)
        return apart(self.stock, key) if large else self._build(key)

    def stock(self, key: int) -> Edition:
        """Of several processes, one builds the corpus and the others wait for it."""
        from filelock import FileLock

        with ExitStack() as stack:
            with suppress(OSError):  # then it cannot be saved either
                stack.enter_context(FileLock(self._folder.with_name(f"index-{key}.lock")))
            return self._load(key) or self._build(key)

    def clear(self, community: Community, keep: Path | None = None) -> None:
        """Delete a community's saved arrays: they hold the words of people who may since have been erased."""
        for path in self._folder.glob(f"*{_prefix(community)}-*"):
            if path != keep:
                path.unlink(missing_ok=True)

    def _path(self, community: Community) -> Path:
        return self._folder / f"{_prefix(community)}-{CORPUS_FORMAT}-{community.edition}.npz"

    def _load(self, key: int) -> Edition | None:
        with self._database.read() as store:
            community = _community(store, key)
            try:
                corpus = Corpus.load(self._path(community))
            except (OSError, ValueError, KeyError, EOFError, BadZipFile):
                return None
            return Edition(community.edition, corpus, works.programme(store, key))

    def _build(self, key: int) -> Edition:
        with self._database.read() as store:  # short, since an erasure waits for it to scrub the log
            community, talks = _community(store, key), works.programme(store, key)
            keys, attending, texts = _read_corpus(store, community)
        corpus = Corpus.build(keys, np.array(attending, bool), texts)
        try:
            self._save(community, corpus)
        except OSError as error:
            log.warning("the index was not saved, so the next start will be slower: %s", error)
            with suppress(OSError):
                self.clear(community)
        return Edition(community.edition, corpus, talks)

    def _save(self, community: Community, corpus: Corpus) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._path(community)
        with suppress(FileNotFoundError), replacing(path) as file:  # it may be cleared meanwhile
            corpus.save(file)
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
