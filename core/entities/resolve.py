"""Entity resolution, offline: every spelling of a skill, title, degree or organisation gets one key."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from core.entities import vocabulary
from core.entities.words import FILLER, singular, tokens, words
from core.records import Kind

ORGANISATIONS = (Kind.COMPANY, Kind.SCHOOL)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_GRADES = frozenset({"i", "ii", "iii", "iv", "1", "2", "3", "4"})
_LEGAL_FORMS = frozenset(vocabulary.entries("legal_forms"))
_JOB_NOUNS = frozenset(vocabulary.entries("job_nouns"))
_SKILL_ENDINGS = frozenset({"software", "programming", "language", "skill"})
_DEGREE_FILLER = FILLER | {"degree", "hons", "honours", "honors"}


class Resolved(NamedTuple):
    key: str  # "skill:python"
    label: str  # the usual name where Kith knows one, and otherwise the words as given

    @property
    def name(self) -> str:
        """The key without its kind: a university is the same whether one studied or worked there."""
        return self.key.partition(":")[2]


@lru_cache(maxsize=200_000)
def resolve(kind: Kind, text: str) -> Resolved:
    label = known(kind, text) or " ".join(text.split())
    return Resolved(f"{kind}:{_form(kind)(label) or label.casefold()}", label)


def known(kind: Kind, text: str) -> str | None:
    """The usual name, if the text is in Kith's lists: "Master of Science (M.S.)" is tried in its parts."""
    if kind is Kind.ROLE:
        return None
    form = _form(kind)
    labels = _labels(
        "degree" if kind is Kind.DEGREE else "organisation" if kind in ORGANISATIONS else "skill"
    )
    outside = _BRACKETS.sub(" ", text)
    readings = [form(text), form(outside)]
    if kind is Kind.DEGREE:
        # "MSc Physics" and "PhD in History" name their subject too.
        start = readings[1].split()
        readings += [" ".join(start[:length]) for length in range(len(start) - 1, 0, -1)]
        readings += map(form, _BRACKETS.findall(text))
    return next((labels[reading] for reading in readings if reading in labels), None)


def is_placeholder(text: str) -> bool:
    """Whether this is "Self-employed" or its kin: written as a job, but nowhere to send anyone."""
    parts = [part for part in re.split(r"[/,|()]| - ", text) if part.strip()]
    return _organisation(text) in _placeholders() or all(_organisation(p) in _placeholders() for p in parts)


def is_job_title(text: str) -> bool:
    return not _JOB_NOUNS.isdisjoint(words(text))


def is_degree(text: str) -> bool:
    """Whether the whole text names a degree. "Associate" and "doctor" alone are jobs."""
    return _degree(text) in _labels("degree") and text.casefold() not in _JOB_NOUNS


def has_legal_form(text: str) -> bool:
    return not _LEGAL_FORMS.isdisjoint(tokens(text)[1:][-1:])


def _form(kind: Kind) -> Callable[[str], str]:
    if kind in ORGANISATIONS:
        return _organisation
    return {Kind.ROLE: _role, Kind.DEGREE: _degree}.get(kind, _skill)


def _role(text: str) -> str:
    """Word order counts: an assistant manager is no manager's assistant."""
    title = words(_BRACKETS.sub(" ", text))
    # "Registered Nurse (RN)" says one thing twice.
    asides = [word for aside in _BRACKETS.findall(text) for word in words(aside) if word not in title]
    return " ".join(word for word in (*title, *asides) if word not in _GRADES)


def _skill(text: str) -> str:
    found = list(words(text))
    while len(found) > 1 and found[-1] in _SKILL_ENDINGS:
        found.pop()
    return " ".join(found)


def _degree(text: str) -> str:
    return " ".join(singular(word) for word in tokens(text) if word not in _DEGREE_FILLER)


def _organisation(text: str) -> str:
    """Word order counts here too: Miami University is not the University of Miami."""
    found = ["university" if word == "univ" else word for word in tokens(text)]
    found = [word for word in found if word not in ("the", "of", "and", "at")] or found
    while len(found) > 1 and found[-1] in _LEGAL_FORMS:
        found.pop()
    return " ".join(found)


@cache
def _labels(name: str) -> dict[str, str]:
    form = {"degree": _degree, "organisation": _organisation, "skill": _skill}[name]
    return {form(spelling): line[0].lstrip("~") for line in vocabulary.lines(name) for spelling in line}


@cache
def _placeholders() -> frozenset[str]:
    return frozenset(map(_organisation, vocabulary.entries("placeholders")))
