"""Loads what career advice draws on, and keeps it until the stored data changes."""

from collections import OrderedDict
from threading import Lock
from typing import TYPE_CHECKING

from core.onet.reference import Onet
from core.query import Query
from core.rank.careers import recommend
from core.rank.careers.sources import Contacts, Sources
from core.records import Entity, Kind
from core.store import contacts, onet
from core.store.db import Transaction

if TYPE_CHECKING:
    from core.index import Index

KEPT_ACCOUNTS = 32  # 5,000 connections take about 10 MB


class CareerSources:
    def __init__(self) -> None:
        self._lock = Lock()
        self._digest: str | None = None
        self._onet: Onet | None = None
        self._contacts: OrderedDict[int, tuple[int, Contacts]] = OrderedDict()
        self._forgotten = 0  # so that contacts built during an erasure are not kept after it

    def of(
        self, store: Transaction, index: "Index | None", account: int | None, contacts_revision: int
    ) -> Sources:
        community = index.careers if index else None
        with self._lock:
            if (digest := onet.digest(store)) != self._digest:
                self._digest, self._onet = digest, onet.load(store)
                self._contacts.clear()  # their skills were inferred from the last release
            reference, forgotten = self._onet, self._forgotten
            if account is None or not contacts_revision:
                return Sources(community, None, reference)
            kept = self._contacts.get(account)
        if kept is None or kept[0] != contacts_revision:  # slow, so others must not wait for the lock
            kept = contacts_revision, Contacts.build(contacts.of(store, account), reference)
        with self._lock:
            if reference is self._onet and forgotten == self._forgotten:
                self._contacts[account] = kept
                self._contacts.move_to_end(account)
                if len(self._contacts) > KEPT_ACCOUNTS:
                    self._contacts.popitem(last=False)
        return Sources(community, kept[1], reference)

    def warm_up(self, store: Transaction) -> None:
        """Load O*NET, and build its lookup tables by asking one question of it."""
        sources = self.of(store, None, None, 0)
        if sources.onet:
            sources.onet.inferred_skills("software enginer")  # the slip builds the spelling list
            recommend(sources, Query(profile=(Entity(Kind.ROLE, "software engineer"),)), "roles")

    def forget(self, account: int) -> None:
        """After a deletion, or a turn that was rolled back: its revision number will be used again."""
        with self._lock:
            self._contacts.pop(account, None)
            self._forgotten += 1
