"""Reading papers and talks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sqlalchemy import Table, select

from core.corpus import PAPER, TALK, Work
from core.records import Paper, Talk
from core.store.db import Transaction
from core.store.statements import among
from core.store.tables.community import authorships, papers, published, speakers, talks


def _names_on(store: Transaction, community: int, works: Table, links: Table) -> dict[int, list[int]]:
    work, person = links.c[0], links.c.person
    found = defaultdict(list)
    query = select(work, person).join(works, works.c.key == work).where(works.c.community == community)
    for key, author in store.execute(query.order_by(work, links.c.position, person)).all():
        found[key].append(author)
    return found


def every_work(store: Transaction, community: int) -> Iterator[Work]:
    authors = _names_on(store, community, papers, authorships)
    query = select(*papers.c["key", "title", "abstract", "year", "venue"]).where(
        papers.c.community == community, published(papers)
    )
    for key, title, abstract, year, venue in store.execute(query.order_by(papers.c.key)):
        yield Work(PAPER, key, title, abstract, year, authors[key], venue)
    speaking = _names_on(store, community, talks, speakers)
    for key, talk in programme(store, community).items():
        yield Work(TALK, key, talk.title, f"{talk.abstract}. {talk.track}", None, speaking[key])


def programme(store: Transaction, community: int) -> dict[int, Talk]:
    """The talks by key. Their speakers are in the index, which knows who is hidden."""
    query = select(*talks.c["id", "title", "abstract", "track", "slots", "key"]).where(
        talks.c.community == community
    )
    return {row["key"]: Talk(**row) for row in store.execute(query.order_by(talks.c.key)).mappings()}


def talk_titles(store: Transaction, keys: Iterable[int]) -> list[str]:
    return list(store.scalars(select(talks.c.title).where(among(talks.c.key, keys)).order_by(talks.c.key)))


def talk_keys(store: Transaction, community: int) -> frozenset[int]:
    return frozenset(store.scalars(select(talks.c.key).where(talks.c.community == community)))


def keys_by(store: Transaction, person: int) -> tuple[list[int], list[int]]:
    """One person's papers and talks."""
    wrote = store.scalars(
        select(papers.c.key).join(authorships).where(authorships.c.person == person, published(papers))
    )
    return sorted(wrote), sorted(store.scalars(select(speakers.c.talk).where(speakers.c.person == person)))


def papers_by_key(store: Transaction, keys: Iterable[int]) -> list[Paper]:
    """Newest first, without abstracts or authors."""
    query = select(*papers.c["id", "title", "year", "venue", "key"]).where(among(papers.c.key, keys))
    found = [Paper(**row) for row in store.execute(query).mappings()]
    return sorted(found, key=lambda paper: (-(paper.year or 0), paper.key))
