"""JSON Resume: one object, or many with an id each."""

from collections.abc import Sequence
from typing import Any

from core.errors import KithError
from core.readers import limits, names, values
from core.readers.batch import Batch, local_id
from core.readers.profiles import job, study
from core.records import Entity, Kind, Person

SECTIONS = {"basics", "work", "education", "skills"}


def recognises(document: dict[str, Any]) -> bool:
    return not SECTIONS.isdisjoint(_fields(document))


def read(documents: Sequence[dict[str, Any]]) -> Batch:
    people: dict[str, Person] = {}
    for number, document in enumerate(documents, 1):
        person = _person(_fields(document))
        if not person.name and (len(documents) > 1 or not person.entities):
            raise KithError(f"Résumé {number} has neither a name (basics.name) nor an id. Add one.")
        if people.setdefault(person.id, person) != person:
            raise KithError(
                f"Résumé {number} ({person.name}) repeats an earlier one's id. Give each its own."
            )
    return Batch("json-resume", people=tuple(people.values()))


def _fields(value: object) -> dict[str, Any]:
    return {key.strip().lower().replace("_", ""): each for key, each in values.mapping(value).items()}


def _entries(value: object) -> list[dict[str, Any]]:
    return [_fields({"name": each} if isinstance(each, str) else each) for each in values.sequence(value)]


def _first(entry: dict[str, Any], *keys: str) -> str:
    return next(filter(None, (values.text(entry.get(key)) for key in keys)), "")


def _person(resume: dict[str, Any]) -> Person:
    basics, work = _fields(resume.get("basics")), _entries(resume.get("work"))
    entities: list[Entity] = []
    for entry in work:
        role, company = _first(entry, "position", "title"), _first(entry, "name", "company")
        entities += job(role, company, values.year(entry.get("startdate")))
    for entry in _entries(resume.get("education")):
        school, degree = _first(entry, "institution", "school"), _first(entry, "studytype", "degree")
        entities += study(school, degree, _first(entry, "area"), values.year(entry.get("enddate")))
    # A skill with keywords is a heading over the real skills.
    skills = [
        each
        for entry in _entries(resume.get("skills"))
        for each in _keywords(entry) or [_first(entry, "name")]
    ]
    skills += [_first(entry, "name") for entry in _entries(resume.get("certificates"))]
    entities += values.entities(Kind.SKILL, skills)
    likes = (
        each
        for entry in _entries(resume.get("interests"))
        for each in [_first(entry, "name"), *_keywords(entry)]
    )
    entities += values.entities(Kind.INTEREST, likes)
    limits.check(len(entities), limits.MAX_PROFILE_ITEMS, "items in one profile")

    identifier, address = _first(resume, "id"), values.email(basics.get("email"))
    name = _first(basics, "name") or identifier
    current = (entry for entry in work if entry.get("startdate") and not values.year(entry.get("enddate")))
    return Person(
        id=identifier or local_id(address, names.key(name)),
        name=name,
        affiliation=_first(next(current, {}), "name", "company"),
        title=_first(basics, "label"),
        bio=values.text(basics.get("summary"), values.PROSE),
        entities=tuple(entities),
        email=address,
    )


def _keywords(entry: dict[str, Any]) -> list[str]:
    keywords = entry.get("keywords")
    if isinstance(keywords, str):
        return values.items(keywords)
    return [text for each in values.sequence(keywords) if (text := values.text(each))]
