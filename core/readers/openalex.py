"""OpenAlex works: a page of results, one work, or a snapshot's lines."""

import re
from collections.abc import Iterable
from typing import Any

from core.readers import names
from core.readers.batch import Batch, local_id
from core.readers.papers import TITLE
from core.readers.values import PROSE, mapping, objects, orcid, sequence, text, without_markup, year
from core.records import Author, Paper, Person

FORMAT = "openalex-works-json"
_SHARED_IDS = ("A9999999999", "A5317838346")  # unknown, removed on request, deleted


def recognises(document: dict[str, Any]) -> bool:
    return "authorships" in document or {"meta", "results"} <= document.keys()


def read(documents: Iterable[dict[str, Any]]) -> Batch:
    people: dict[str, Person] = {}
    papers, untitled = [], 0
    for work in (work for document in documents for work in objects(document.get("results", document))):
        title = without_markup(work.get("title") or work.get("display_name"), TITLE)
        if not title:
            untitled += 1
            continue
        authors = [person for each in objects(work.get("authorships")) if (person := _author(each)).name]
        people |= {person.id: person for person in authors if person.id not in people}
        source = mapping(mapping(work.get("primary_location")).get("source"))
        papers.append(
            Paper(
                text(work.get("id")).rpartition("/")[2] or local_id(),
                title,
                _abstract(mapping(work.get("abstract_inverted_index"))),
                year(work.get("publication_year")),
                text(source.get("display_name")),
                tuple(Author(person.id, person.name) for person in authors),
            )
        )
    return Batch(FORMAT, tuple(people.values()), tuple(papers), left_out=(("without a title", untitled),))


def _author(authorship: dict[str, Any]) -> Person:
    author = mapping(authorship.get("author"))
    name = text(author.get("display_name")) or text(authorship.get("raw_author_name"))
    number = text(author.get("id")).rpartition("/")[2]
    places = [each.get("display_name") for each in objects(authorship.get("institutions"))]
    places += sequence(authorship.get("raw_affiliation_strings"))
    return Person(
        local_id(number if number and number not in _SHARED_IDS else names.spelling(name)),
        name,
        affiliation=text(places[0]) if places else "",
        orcid=orcid(author.get("orcid")),
    )


def _abstract(index: dict[str, Any]) -> str:
    placed = sorted(
        (n, word) for word, places in index.items() for n in sequence(places) if isinstance(n, int)
    )
    return re.sub(r"(?i)^abstract[:.]? ", "", without_markup(" ".join(word for _, word in placed), PROSE))
