"""A bibliography that an attendee sends as their own."""

from collections.abc import Iterable
from dataclasses import replace

from core.importing.duplicates import Library, own_id
from core.importing.matching import Someone
from core.importing.records import OWN_PAPERS
from core.readers import names
from core.readers.batch import Batch, is_given
from core.records import Author, Paper, Person

NOT_NAMED = "stored without your name"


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


def without_strangers_papers(
    claimed: Batch, library: Library, everyone: Iterable[Someone]
) -> tuple[Batch, int]:
    """Writing one's name into a stored paper's entry must not make one its authors' co-author.

    It must have been stored with the sender's name, or with one that could be theirs and is no other
    attendee's. Also gives the number left out.
    """
    sender = next(author for author in claimed.papers[0].authors if is_given(author.id))
    theirs = {
        paper
        for each in everyone
        for record in each.records
        if each.id == sender.id or (not each.listed and names.could_be_same(record.card.name, sender.name))
        for paper in record.papers
    }

    def may_claim(paper: Paper) -> bool:
        known = library.known_as(paper)
        # A paper's made-up id stands for its first list of authors, with those whom `spare_others` left out.
        return not known or known.id in theirs or known.id == own_id(replace(known, authors=paper.authors))

    papers = tuple(filter(may_claim, claimed.papers))
    return replace(claimed, papers=papers), len(claimed.papers) - len(papers)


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
