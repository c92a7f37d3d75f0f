"""A bibliography that an attendee sends as their own."""

from collections.abc import Iterable
from dataclasses import replace

from core.importing.matching import Someone
from core.importing.records import OWN_PAPERS
from core.readers import names
from core.readers.batch import Batch, is_given
from core.records import Author, Person


def claim(batch: Batch, sender: Person) -> Batch:
    """The entries that name the sender, with that name tied to their card however it is abbreviated."""
    papers = []
    for paper in batch.papers:
        fitting = [author for author in paper.authors if names.could_be_same(author.name, sender.name)]
        if fitting:
            own = min(fitting, key=lambda author: names.key(author.name) != names.key(sender.name))
            authors = (Author(sender.id, sender.name) if each == own else each for each in paper.authors)
            papers.append(replace(paper, authors=tuple(authors)))
    return replace(batch, format=OWN_PAPERS, papers=tuple(papers))


def spare_others(claimed: Batch, everyone: Iterable[Someone]) -> Batch:
    """Without the co-authors who have a card here: the sender speaks only for their own."""
    carded = {names.key(r.card.name) for each in everyone if not each.hearsay for r in each.records}
    papers = (
        replace(
            paper,
            authors=tuple(a for a in paper.authors if is_given(a.id) or names.key(a.name) not in carded),
        )
        for paper in claimed.papers
    )
    return replace(claimed, papers=tuple(papers))
