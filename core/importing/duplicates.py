"""Gives papers and talks their lasting ids, so that one work from two files is stored once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import sha256

from core.importing.records import OWN_PAPERS
from core.readers import names
from core.readers.batch import Batch, is_given
from core.records import Paper, Talk
from core.text import name_words

MAX_YEARS_APART = 2  # a preprint and its journal version


def _short_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


class Library:
    """Papers by title. One that has no id of its own is the known paper that it matches."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        self._by_title: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            self._by_title[title_key(paper.title)].append(paper)

    def settle(self, batch: Batch) -> Batch:
        proven = {person.id for person in batch.people if person.orcid}
        trusted = batch.format != OWN_PAPERS
        papers = [each if is_given(each.id) else self._settle(each, proven, trusted) for each in batch.papers]
        spare = {author.id for paper in batch.papers for author in paper.authors}
        spare -= {author.id for paper in papers for author in paper.authors}
        people = tuple(person for person in batch.people if batch.roster or person.id not in spare)
        return replace(batch, papers=tuple(papers), people=people)

    def known_as(self, paper: Paper) -> Paper | None:
        shelf = self._by_title[title_key(paper.title)]
        place = _place_of(paper, own_id(paper), shelf)
        return None if place is None else shelf[place]

    def _settle(self, paper: Paper, proven: set[str], trusted: bool) -> Paper:
        shelf, identifier = self._by_title[title_key(paper.title)], own_id(paper)
        if (place := _place_of(paper, identifier, shelf)) is None:
            shelf.append(replace(paper, id=identifier))
            return shelf[-1]
        known, present = shelf[place], _surnames(shelf[place])
        # "J. Doe" here is the "Jane Doe" already on the paper, unless an id or an ORCID says who it is.
        further = tuple(
            author
            for author in paper.authors
            if is_given(author.id)
            or (trusted and (author.id in proven or names.surname(author.name) not in present))
        )
        filling = (
            paper if trusted else known
        )  # an attendee adds no text, and no other name, to a paper on others' cards
        shelf[place] = replace(
            known,
            abstract=known.abstract or filling.abstract,
            year=known.year or filling.year,
            venue=known.venue or filling.venue,
            authors=known.authors + further,
        )
        return replace(shelf[place], authors=further)


def own_id(paper: Paper) -> str:
    return _short_hash(f"{title_key(paper.title)}|{paper.year}|{sorted(_surnames(paper))}")


def _place_of(paper: Paper, identifier: str, shelf: list[Paper]) -> int | None:
    return next((n for n, other in enumerate(shelf) if other.id == identifier or _same(paper, other)), None)


def title_key(title: str) -> str:
    return "".join(name_words(title))


def _surnames(paper: Paper) -> set[str]:
    return {names.surname(author.name) for author in paper.authors}


def _same(first: Paper, second: Paper) -> bool:
    close = not (first.year and second.year) or abs(first.year - second.year) <= MAX_YEARS_APART
    return close and not _surnames(first).isdisjoint(_surnames(second))


def settle_talks(batch: Batch, origin: str, owners: Mapping[str, tuple[str, str]]) -> Batch:
    """Two programmes may both have a talk 1. `owners` gives the origin and title of each id in use."""

    def settled(talk: Talk) -> Talk:
        owner, title = owners.get(talk.id, (origin, ""))
        qualified = f"{origin}/{talk.id}"
        taken = owner not in ("", origin) and title != talk.title
        return replace(talk, id=qualified) if taken or qualified in owners else talk

    return replace(batch, talks=tuple(map(settled, batch.talks)))
