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
_TERMS_OF_WORK = re.compile(r"\((?:[mfwdx](?:/[mfwdx])+|remote|hybrid|contract|(?:full|part).time)\)", re.I)
_ASSISTANT_TO = re.compile(r"\bassistant to (?:the )?(.+)", re.IGNORECASE)
_LEGAL_FORMS = frozenset(vocabulary.entries("legal_forms"))
_JOB_NOUNS = frozenset(vocabulary.entries("job_nouns"))
# What may stand around a known skill: "Advanced MS Excel 2016", "Python programming language".
_AROUND_SKILL = re.compile(
    r"^(?:(?:advanced|basic|intermediate|ms|microsoft|office) )+"
    r"|(?: (?:programming|language|software|v?\d+|x|cc|se|pro))+$"
)
_SKILL_ENDINGS = re.compile(r"(?: software| skill)+$")
_PLACE_WORDS = {"univ": "university", "saint": "st"}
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
    name = _form(kind)(label)
    if _form(kind) is _skill and not known(kind, label):
        name = _SKILL_ENDINGS.sub("", name)
    return Resolved(f"{kind}:{name or label.casefold()}", label)


@lru_cache(maxsize=200_000)
def known(kind: Kind, text: str) -> str | None:
    """The usual name, if the text is in Kith's lists: "Master of Science (M.S.)" is tried in its parts."""
    if kind is Kind.ROLE:
        return None
    form = _form(kind)
    outside = form(_BRACKETS.sub(" ", text))
    readings = [form(text), outside]
    if form is _skill:
        readings += [_SKILL_ENDINGS.sub("", outside), _AROUND_SKILL.sub("", _SKILL_ENDINGS.sub("", outside))]
    elif kind is Kind.DEGREE and not known(Kind.SKILL, text):
        # "MSc Physics" names its subject too, but a "PhD student" and a "Master Electrician" are people.
        start = outside.split()
        shortest = 2 if start[1:2] and start[1] in _JOB_NOUNS | {"candidate"} else 1
        readings += [" ".join(start[:length]) for length in range(len(start) - 1, shortest - 1, -1)]
        readings += map(form, _BRACKETS.findall(text))
    labels = _labels(form)
    return next(filter(None, (labels.get(_solid(reading)) for reading in readings)), None)


def is_placeholder(text: str) -> bool:
    """Whether this is "Self-employed" or its kin: written as a job, but nowhere to send anyone."""
    parts = [part for part in re.split(r"[/,|()]| - ", text) if part.strip()]
    return _organisation(text) in _placeholders() or all(_organisation(p) in _placeholders() for p in parts)


def is_job_title(text: str) -> bool:
    return not _JOB_NOUNS.isdisjoint(words(text))


def is_degree(text: str) -> bool:
    """Whether the whole text names a degree. "Associate" and "doctor" alone are jobs."""
    return _solid(_degree(text)) in _labels(_degree) and text.casefold() not in _JOB_NOUNS


def has_legal_form(text: str) -> bool:
    return not _LEGAL_FORMS.isdisjoint(tokens(text)[1:][-1:])


def _form(kind: Kind) -> Callable[[str], str]:
    if kind in ORGANISATIONS:
        return _organisation
    return {Kind.ROLE: _role, Kind.DEGREE: _degree}.get(kind, _skill)


def _role(text: str) -> str:
    """Word order counts: an assistant manager is no manager's assistant."""
    text = _ASSISTANT_TO.sub(r"\1 assistant", _TERMS_OF_WORK.sub(" ", text))
    main = words(_BRACKETS.sub(" ", text))
    # "Registered Nurse (RN)" and "RN, Registered Nurse" say one thing twice.
    main = half if (half := main[: len(main) // 2]) * 2 == main else main
    asides = [word for aside in _BRACKETS.findall(text) for word in words(aside) if word not in main]
    title = [word for word in (*main, *asides) if word not in _GRADES]
    if title and title[-1] in ("senior", "junior"):
        title.insert(0, title.pop())
    return " ".join(title)


def _skill(text: str) -> str:
    return " ".join(words(text))


def _degree(text: str) -> str:
    return " ".join(singular(word) for word in tokens(text) if word not in _DEGREE_FILLER)


@lru_cache(maxsize=1024)  # resolving one name asks for it several times
def _organisation(text: str) -> str:
    """Word order counts here too: Miami University is not the University of Miami."""
    found = [_PLACE_WORDS.get(word, word) for word in tokens(text)]
    # "AT&T" starts with no filler.
    found = [
        w for n, w in enumerate(found) if w not in ("the", "of", "and") and (w != "at" or not n)
    ] or found
    while len(found) > 1 and found[-1] in _LEGAL_FORMS:
        found.pop()
    return " ".join(found)


def _solid(name: str) -> str:
    """Spaces do not tell known names apart: "Git Hub" is GitHub."""
    return name.replace(" ", "")


@cache
def _labels(form: Callable[[str], str]) -> dict[str, str]:
    lines = vocabulary.lines("degree" if form is _degree else "skill" if form is _skill else "organisation")
    return {_solid(form(spelling)): line[0].lstrip("~") for line in lines for spelling in line}


@cache
def _placeholders() -> frozenset[str]:
    return frozenset(map(_organisation, vocabulary.entries("placeholders")))
