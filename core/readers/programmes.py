"""Conference programmes: frab and pretalx (JSON or XML), and Sessionize's views."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from zlib import crc32

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from core.errors import KithError
from core.readers import limits, names
from core.readers.batch import Batch, local_id
from core.readers.values import PROSE, mapping, moment, objects, sequence, text, without_markup
from core.records import Author, Person, Slot, Talk

Json = dict[str, Any]
Appearance = tuple[Talk, Sequence[Person]]  # one slot of a talk, and its speakers


def is_frab(document: Json) -> bool:
    return "conference" in mapping(document.get("schedule"))


def is_sessionize(document: Json) -> bool:
    return not document.keys().isdisjoint({"sessions", "timeSlots", "isServiceSession"})


def read_frab_json(document: Json) -> Batch:
    days = objects(mapping(document["schedule"]["conference"]).get("days"))
    rooms = (room for day in days for room in mapping(day.get("rooms")).items())
    events = [{"room": room, **event} for room, held in rooms for event in objects(held)]
    return assemble(
        "pretalx-json" if "base_url" in document["schedule"] else "frab-json", map(_event, events)
    )


def read_frab_xml(source: str) -> Batch:
    limits.check(source.count("<"), 2 * limits.MAX_XML_ELEMENTS, "XML tags")
    try:
        root = fromstring(source.strip())
    except DefusedXmlException as error:
        raise KithError("The XML defines entities, which no programme needs and Kith refuses.") from error
    except ParseError as error:
        raise KithError(f"The XML is cut short or broken: {error}.") from error

    def as_json(room: Element, event: Element) -> Json:
        persons = [{"name": each.text or each.findtext("name")} for each in event.iterfind("persons/person")]
        children = {child.tag: child.text for child in event if child.text}
        return {"room": room.get("name"), **event.attrib, **children, "persons": persons}

    rooms = root.iterfind("day/room")
    return assemble(
        "frab-xml", (_event(as_json(room, each)) for room in rooms for each in room.iterfind("event"))
    )


def _event(event: Json) -> Appearance:
    # One id can stand for several speakers in a merged schedule, and one speaker can have two.
    speakers = [
        Person(local_id(names.spelling(name)), name, bio=without_markup(person.get("biography"), PROSE))
        for person in objects(event.get("persons"))
        if (name := text(person.get("name")) or text(person.get("public_name")))
    ]
    texts = (without_markup(event.get(part), PROSE) for part in ("subtitle", "abstract", "description"))
    talk = Talk(
        id=text(event.get("id")) or text(event.get("code")) or text(event.get("guid")),
        title=text(event.get("title")),
        abstract=text(" ".join(dict.fromkeys(texts)), PROSE),
        track=text(event.get("track")),
        slots=(Slot(moment(event.get("date")), text(event.get("room"))),),
    )
    return talk, speakers


def read_sessionize(documents: Sequence[Json]) -> Batch:
    first = documents[0]
    speakers = documents if "fullName" in first else objects(first.get("speakers"))
    people = {text(each.get("id")): person for each in speakers if (person := _speaker(each)).name}
    rooms = {text(room.get("id")): text(room.get("name")) for room in objects(first.get("rooms"))}
    tracks = {
        text(item.get("id")): text(item.get("name"))
        for category in objects(first.get("categories"))
        if re.search("(?i)track|topic", text(category.get("title")))
        for item in objects(category.get("items"))
    }
    appearances, breaks = [], 0
    for session in _sessions(documents):
        if session.get("isServiceSession"):
            breaks += 1
            continue
        listed = [
            each if isinstance(each, dict) else {"id": each} for each in sequence(session.get("speakers"))
        ]
        talk = Talk(
            id=text(session.get("id")),
            title=text(session.get("title")) or text(session.get("name")),
            abstract=without_markup(session.get("description"), PROSE),
            track=", ".join(
                filter(None, (tracks.get(text(n)) for n in sequence(session.get("categoryItems"))))
            ),
            slots=(
                Slot(
                    moment(session.get("startsAt")),
                    text(session.get("room")) or rooms.get(text(session.get("roomId")), ""),
                ),
            ),
        )
        given_by = (people.get(text(each.get("id"))) or _speaker(each) for each in listed)
        appearances.append((talk, [person for person in given_by if person.name]))
    view = "all" if "sessions" in first and "speakers" in first else "view"
    batch = assemble(f"sessionize-{view}-json", appearances, people.values())
    return replace(batch, left_out=(*batch.left_out, ("breaks", breaks)))


def _sessions(documents: Iterable[Json]) -> Iterator[Json]:
    for document in documents:
        if "fullName" in document:
            yield from ({**each, "speakers": [document]} for each in objects(document.get("sessions")))
        elif "isServiceSession" in document:
            yield document
        else:  # the grid repeats each of these under timeSlots
            for holder in (document, *objects(document.get("rooms"))):
                yield from objects(holder.get("sessions"))


def _speaker(speaker: Json) -> Person:
    parts = f"{text(speaker.get('firstName'))} {text(speaker.get('lastName'))}".strip()
    name = text(speaker.get("fullName")) or text(speaker.get("name")) or parts
    title, *employer = re.split(r" at | ?@ ?", text(speaker.get("tagLine")), maxsplit=1)
    bio = without_markup(speaker.get("bio"), PROSE)
    return Person(local_id(text(speaker.get("id")), names.key(name)), name, "".join(employer), title, bio)


def assemble(kind: str, appearances: Iterable[Appearance], others: Iterable[Person] = ()) -> Batch:
    """A talk that is given twice is one talk. Two that merely share an id are two."""
    people = {person.id: person for person in others}
    talks: dict[tuple[str, str], Talk] = {}
    untitled = 0
    for talk, speakers in appearances:
        if not talk.title:
            untitled += 1
            continue
        people |= {person.id: person for person in speakers if person.bio or person.id not in people}
        known = talks.get((talk.id, talk.title), talk)
        authors = (*known.speakers, *(Author(person.id, person.name) for person in speakers))
        slots = (slot for slot in dict.fromkeys(known.slots + talk.slots) if slot != Slot())
        talks[talk.id, talk.title] = replace(
            known, speakers=tuple(dict.fromkeys(authors)), slots=tuple(slots)
        )
    if not talks and not people:
        raise KithError("The programme holds no talks.")
    uses = Counter(identifier for identifier, _ in talks)
    distinct = (
        talk
        if talk.id and uses[talk.id] == 1
        else replace(talk, id=f"{talk.id}-{crc32(talk.title.encode()):x}")
        for talk in talks.values()
    )
    left_out = (("without a title", untitled),)
    return Batch(kind, tuple(people.values()), talks=tuple(distinct), roster=True, left_out=left_out)
