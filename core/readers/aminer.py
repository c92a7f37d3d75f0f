"""AMiner's tagged text, in its paper, citation and author dialects."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from core.errors import KithError
from core.readers import names, values
from core.readers.batch import Batch, local_id
from core.readers.papers import TITLE
from core.records import Author, Kind, Paper, Person

# The longest first, or #c would eat #conf and #citation.
_LINE = re.compile(r"(?m)^#(citation|arnetid|index|year|conf|upi|(?:pc|cn|hi|pi)(?= )|[*@otc%!na])(.*)")


def recognises(text: str) -> bool:
    return bool(re.match(r"\s*(\d+\s+)?#(index|\*)", text))


def read(text: str) -> Batch:
    people: dict[str, Person] = {}
    papers = []
    for record in _records(text):
        if name := values.text(record.get("n")):
            interests = values.entities(Kind.INTEREST, map(values.text, record.get("t", "").split(";")))
            identifier = local_id(values.text(record.get("index")), names.key(name))
            people[identifier] = Person(identifier, name, _place(record.get("a", "")), entities=interests)
        elif title := values.text(record.get("*"), TITLE):
            listed = record.get("@", "")
            spelled = listed.split(";" if ";" in listed or listed.startswith(" ") else ",")
            authors = [
                Person(local_id(names.spelling(name)), name, _place(place))
                for each, place in zip_longest(spelled, record.get("o", "").split(";"), fillvalue="")
                if (name := names.given_first(values.text(each)))
            ]
            people |= {each.id: each for each in authors if each.affiliation or each.id not in people}
            papers.append(
                Paper(
                    f"aminer-{index}" if (index := values.text(record.get("index"))) else local_id(),
                    title,
                    values.text(record.get("!"), values.PROSE),
                    values.year(record.get("year") or record.get("t")),
                    values.text(record.get("conf") or record.get("c")),
                    tuple(Author(each.id, each.name) for each in authors),
                )
            )
    if not papers and not people:
        raise KithError("The AMiner file holds no paper with a title (#*) and no author with a name (#n).")
    return Batch(f"aminer-{'papers' if papers else 'authors'}-txt", tuple(people.values()), tuple(papers))


def _place(listed: str) -> str:
    return values.text(listed.partition(";")[0]).strip("-")


def _records(text: str) -> Iterator[dict[str, str]]:
    for block in re.split(r"\n[ \t\r]*\n", text):
        record: dict[str, str] = {}
        for tag, value in _LINE.findall(block):
            if tag in record and tag in ("index", "*"):  # the blank line was lost
                yield record
                record = {}
            record[tag] = value
        yield record
