"""Sets up the fictional community in a database of its own."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING

from config.settings import Settings
from core.demo import generate
from core.readers.batch import Batch
from core.records import Community
from core.store import accounts, communities, members, people
from core.store.db import Database, Transaction
from core.store.importing import store_batches

if TYPE_CHECKING:
    from adapters.terminal import Terminal


def store_demo(store: Transaction, size: int = 300) -> tuple[Community, str]:
    """The community, and the id of the person whom the user plays."""
    demo = generate(size)
    community = communities.choose(store, demo.series, create=True)
    attendees = tuple(person for person in demo.people if person.attending)
    rest = Batch(
        "demo", papers=demo.papers, talks=demo.talks, bookmarks=demo.bookmarks, connections=demo.connections
    )
    store_batches(store, community, [Batch("demo", people=attendees, roster=True), rest])
    communities.configure(store, community.key, series=demo.series)
    return communities.choose(store, demo.series), demo.you


def open_demo(
    settings: Settings, guest: str | None, *, organizer: bool, fresh: bool
) -> "tuple[Terminal, Community]":
    folder = settings.cache_folder / "demo"
    if fresh:
        shutil.rmtree(folder, ignore_errors=True)
    url = f"sqlite:///{folder / 'demo.db'}"
    with ProcessPoolExecutor(1) as other_core:  # it stores the community while this one loads the libraries
        stored = other_core.submit(_store_at, url)
        from adapters.terminal import Terminal
        from bot.engine import Engine

        community, you = stored.result()
    database = Database(url)
    with database.write() as store:
        if organizer:
            give_accounts(store, community)
        who = guest or people.find(store, community, you)
    engine = Engine(database, settings.model_copy(update={"cache_folder": folder}))
    return Terminal(engine, community, who, organizer=organizer), community


def _store_at(url: str) -> tuple[Community, str]:
    with closing(Database(url)) as database, database.write() as store:
        return store_demo(store)


def give_accounts(store: Transaction, community: Community, every: int = 1) -> None:
    """To every attendee, or every so many, so that a broadcast has somebody to reach."""
    from adapters.terminal import identity_of

    linked = {member.person for member in members.of_community(store, community.key)}
    for person in [person for person in people.everyone(store, community) if person.attending][::every]:
        if person.key not in linked:
            account = accounts.create(store, identity_of(community, person).address, person.name)
            members.change(store, members.join(store, account.key, community.key), person=person.key)
