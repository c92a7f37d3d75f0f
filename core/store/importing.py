"""Stores what the readers found, all of it or none, while the bot goes on answering."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from core.errors import KithError
from core.importing.lists import Mode
from core.importing.report import Report
from core.readers.batch import Batch
from core.records import Community
from core.store import audit, communities, drafts
from core.store.db import Database, Transaction
from core.store.importing_plan import plan

ATTEMPTS = 10


@dataclass(frozen=True)
class Import:
    """Each way of doing it gives one report a batch, in their order, which does not affect what is stored."""

    batches: Sequence[Batch]
    mode: Mode = "auto"  # overrides the judgement of whether a list replaces an earlier one of its kind
    actor: int | None = None
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def preview(self, database: Database, community: Community) -> list[Report]:
        with database.read() as store:
            return plan(store, community, self.batches, self.mode).reports

    def run(
        self,
        database: Database,
        choose: Callable[[Transaction], Community],
        also: Callable[[Transaction, Community], None] | None = None,
        *,
        rehearsal: bool = False,
    ) -> list[Report]:
        """`choose` finds or makes the community. What `also` writes is published with the rest.

        A `rehearsal` goes as far as that, and then takes everything back.
        """
        for _ in range(ATTEMPTS):
            with suppress(drafts.Overtaken), drafts.opened(database, choose) as (draft, community):
                with database.read() as store:
                    changes, reports = plan(store, community, self.batches, self.mode)
                draft.stage(changes, community.edition)
                with draft.publish(changes, community.edition) as store:
                    _name(store, community)
                    self.announce(store, community.key, reports)
                    if also:
                        also(store, communities.choose(store, community.name))
                    if rehearsal:
                        store.rollback()
                return reports
            database.scrub()  # an erasure could not while the snapshot was being read
        raise KithError("Erasures or merges kept overtaking the import, so nothing was imported. Try again.")

    def announce(self, store: Transaction, community: int, reports: Sequence[Report]) -> None:
        if any(report.changed for report in reports):
            if any(batch.roster for batch in self.batches):
                communities.configure(store, community, has_roster=True)
            communities.touch(store, community, new_edition=True)
            detail = "; ".join(f"{report.format}: {report.summary()}" for report in reports)
            audit.record(store, community, self.now, self.actor, "import", detail=detail)


def store_batches(store: Transaction, community: Community, batches: Sequence[Batch]) -> list[Report]:
    """In the caller's one transaction: for a database that nobody else is using."""
    changes, reports = plan(store, drafts.lock(store, community.key) or community, batches, "auto")
    changes.write(store, community.key)
    Import(batches).announce(store, community.key, reports)
    return reports


def _name(store: Transaction, community: Community) -> None:
    """A new community appears with its first import, unless another import has just made it."""
    others = (each for each in communities.every(store) if each.key != community.key)
    if any(each.name.casefold() == community.name.casefold() for each in others):
        raise drafts.Overtaken
    communities.configure(store, community.key, name=community.name)
