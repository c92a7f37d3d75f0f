"""What becomes of a file that was sent in chat. A server has these done by a process of their own."""

from dataclasses import replace
from datetime import datetime

from core.errors import KithError
from core.importing.own_papers import claim
from core.importing.report import Report
from core.readers import limits
from core.readers.packed import unpack
from core.records import Community, Person
from core.store import communities
from core.store.db import Database
from core.store.importing import Import

MOST_OWN_PAPERS = 2_000
UNNAMED = "without your name"


def preview(database: Database, community: Community, packed: bytes) -> Report:
    return Import([unpack(packed)]).preview(database, community)[0]


def confirm(database: Database, community: Community, packed: bytes, actor: int, now: datetime) -> Report:
    return _run(database, community, Import([unpack(packed)], actor=actor, now=now))


def add_own_papers(
    database: Database, community: Community, packed: bytes, actor: int, now: datetime, me: Person
) -> Report:
    batch = unpack(packed)
    mine = claim(batch, me)
    limits.check(len(mine.papers), MOST_OWN_PAPERS, "papers of yours")
    if not mine.papers:
        raise KithError(f"No entry in that file has {me.name} among its authors, so I added nothing.")
    mine = replace(mine, left_out=((UNNAMED, len(batch.papers) - len(mine.papers)),))
    return _run(database, community, Import([mine], actor=actor, now=now))


def _run(database: Database, community: Community, job: Import) -> Report:
    return job.run(database, lambda store: communities.choose(store, community.name))[0]
