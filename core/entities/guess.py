"""What typed words are: "Python" a skill, "a PhD in history" a degree and its subject, and so on."""

import re
from collections.abc import Callable

from core.entities.profile import meant_skill, phrases
from core.entities.resolve import has_legal_form, is_degree, is_job_title, known
from core.entities.words import words
from core.records import Entity, Kind

LONGEST_ITEM = 7  # words; anything longer is a sentence
Usage = Callable[[str], Kind | None]  # what other people's profiles use these words as

_LEAD_IN = re.compile(
    r"^(?:(?:i|i'm|i’m|im|i've|i’ve|am|was|have|had|hold|got|also|currently|now|just|recently|recent|new"
    r"|been|used|to|be"
    r"|a|an|the|my|some|know|use|learned|learnt|work|worked|working|job|time|skills?|knowledge|experience"
    r"|\d+\+? years?|as|of|in|with)\s+)+",
    re.IGNORECASE,
)
_TAIL = re.compile(r"\s+(?:experience|skills?|too|as well|for \w+ years?)$", re.IGNORECASE)
_CLAUSES = re.compile(r"[;\n]|[,.]\s|\s(?:and|with|who|but)\s", re.IGNORECASE)
_PLACE = re.compile(r"(?:^|\s)(?:at|for|from|@)\s", re.IGNORECASE)
_STUDIES = re.compile(
    r"(?:(?:graduated?|grad|degree|majored|major) in|studied|studying|study) (.+)"
    r"|(.+) (?:graduate|grad|degree|major)",
    re.IGNORECASE,
)
_STUDENT = re.compile(
    r"(?:(?:first|second|third|final|last)[- ]year |full[- ]time |college |university |undergraduate )*"
    r"(?:(.+) )?(?:student|undergrad(?:uate)?)(?: (?:of|in|studying) (.+))?",
    re.IGNORECASE,
)
_SCHOOL_WORDS = frozenset(
    {"university", "college", "school", "institute", "academy", "universitat", "universite"}
)
_CUES = {
    Kind.INTEREST: r"interest(?:ed|s)?(?: in| is| are)?|into|care about|curious about|passionate about",
    Kind.SCHOOL: r"(?:studied|study|studying) at|went to|graduated from",
    Kind.COMPANY: r"work(?:ed|ing)? for|join(?:ed)?|(?P<place>at|from)",
    Kind.AREA: r"studied|study(?:ing)?|(?:major(?:ed)?|degree|graduated?) (?:is |was )?in",
    Kind.ROLE: r"work(?:ed|ing)? as|became|become|(?:am|i'm|im|was|were) an?",
    Kind.SKILL: r"know|knew|learn(?:ed|t)?|use|speak|good at",
}
_STUDYING = re.compile(r"\b(?:stud(?:y|ied|ying)|graduated?|degree)\b")
_GRADUATED = re.compile(r"\b(?:graduated?|degree) in\b", re.IGNORECASE)
_FIRST_DEGREE = Entity(Kind.DEGREE, "Bachelor's degree")
_CUE = re.compile("|".join(rf"\b(?P<{kind}>{cue})\b" for kind, cue in _CUES.items()))


def guess(text: str, usage: Usage, said: str = "") -> list[Entity]:
    """`said` is the message that the text stood in, whose last cue before it ("worked at") is a hint."""
    found = _guess(text, usage, said)
    if (
        [entity.kind for entity in found] == [Kind.AREA]
        and _GRADUATED.search(said)
        and not _names_degree(said)
    ):
        return [_FIRST_DEGREE, *found]
    return found


def _names_degree(text: str) -> bool:
    """Two-letter ones count only in capitals: "as", "be" and "me" are everyday words."""
    return any((len(word) > 2 or word.isupper()) and is_degree(word) for word in text.split())


def _guess(text: str, usage: Usage, said: str) -> list[Entity]:
    text = " ".join(text.split()).strip(' ,;!?"“”')
    if kind := _plain_kind(text, usage, _hint(text, said)):
        return [Entity(kind, text)]
    clauses = [clause.strip() for clause in _CLAUSES.split(text) if clause.strip()]
    if len(clauses) > 1 and (len(text.split()) > LONGEST_ITEM or _LEAD_IN.match(text)):
        return [entity for clause in clauses for entity in _guess(clause, usage, said or text)]
    bare = _TAIL.sub("", _LEAD_IN.sub("", text.removesuffix(".")))
    return _parts(bare, usage, _hint(bare, said or text)) if words(bare) else []


def _plain_kind(text: str, usage: Usage, hint: Kind | None) -> Kind | None:
    """The kind of a text that is one known thing as it stands."""
    if is_degree(text):
        return Kind.DEGREE
    if _STUDENT.fullmatch(text):
        return None
    kind = Kind.SKILL if known(Kind.SKILL, text) else usage(text)
    if kind is Kind.SKILL and is_job_title(text) and not known(Kind.SKILL, text):
        kind = Kind.ROLE  # CVs list "Director" among their skills
    return (hint if hint is not Kind.SKILL or kind is Kind.INTEREST else None) or kind if kind else None


def _parts(text: str, usage: Usage, hint: Kind | None) -> list[Entity]:
    if kind := _plain_kind(text, usage, hint):
        return [Entity(kind, text)]
    if hint is Kind.INTEREST:
        return [Entity(hint, text)]
    what, *where = _PLACE.split(text, maxsplit=1)
    if where and (not what or is_job_title(what) or known(Kind.DEGREE, what) or _STUDIES.fullmatch(what)):
        found = _parts(what, usage, None) if what else []
        studied = hint is Kind.SCHOOL or any(entity.kind in (Kind.DEGREE, Kind.AREA) for entity in found)
        return [*found, Entity(Kind.SCHOOL if studied else Kind.COMPANY, where[0])]
    if studies := _student(text) or _studies(text):
        return studies
    if len(text.split()) > LONGEST_ITEM:
        return [Entity(entity.kind, entity.text) for entity in phrases(text)]
    kind = _likely_kind(text, hint)
    return [Entity(kind, (kind is Kind.SKILL and meant_skill(text)) or text)]


def _student(text: str) -> list[Entity]:
    """A "psychology student" has a subject, and no job in it yet. A "PhD student" is a title of its own."""
    if not (found := _STUDENT.fullmatch(text)):
        return []
    before, after = found.groups()
    if before and (is_degree(before) or before.casefold() in ("graduate", "grad")):
        return [Entity(Kind.ROLE, f"{before} student"), *([Entity(Kind.AREA, after)] if after else [])]
    return [Entity(Kind.ROLE, "student"), *(Entity(Kind.AREA, each) for each in (before, after) if each)]


def _studies(text: str) -> list[Entity]:
    """A degree with its subject, in either order. A graduate has a first degree at least."""
    parts = text.split()
    for cut in range(len(parts) - 1, 0, -1):
        first, second = " ".join(parts[:cut]), " ".join(parts[cut:])
        for degree, subject in ((first, second), (second, first)):
            subject = _LEAD_IN.sub("", subject)
            if (
                is_degree(degree)
                and not is_job_title(subject)
                and subject.casefold() not in ("in", "of", "scrum")
            ):
                return [Entity(Kind.DEGREE, degree.removesuffix(" in")), Entity(Kind.AREA, subject)]
    if text.casefold() in ("graduate", "grad", "degree", "graduated"):
        return [_FIRST_DEGREE]
    if found := _STUDIES.fullmatch(text):
        area = Entity(Kind.AREA, found[1] or found[2])
        return [area] if text.casefold().startswith("stud") else [_FIRST_DEGREE, area]
    return []


def _likely_kind(text: str, hint: Kind | None) -> Kind:
    if hint in (Kind.COMPANY, Kind.SCHOOL, Kind.AREA, Kind.ROLE):
        return hint
    if is_job_title(text):
        return Kind.ROLE
    if not _SCHOOL_WORDS.isdisjoint(words(text)):
        return Kind.SCHOOL
    return Kind.COMPANY if known(Kind.COMPANY, text) or has_legal_form(text) else Kind.SKILL


def _hint(text: str, said: str) -> Kind | None:
    message = said.casefold().replace("’", "'")
    place = re.search(rf"(?<!\w){re.escape(text.casefold())}(?!\w)", message)
    cues = list(_CUE.finditer(message[: place.start()])) if place else []
    if not place or not cues:
        return None
    kind, between = Kind(cues[-1].lastgroup or ""), message[cues[-1].end() : place.start()].split()
    if cues[-1]["place"] and (
        _STUDYING.search(message[: place.start()]) or _names_degree(said[: place.start()])
    ):
        kind = Kind.SCHOOL
    # A cue reaches along a list of interests or skills; "a nurse with Python" is no list of roles.
    return kind if kind in (Kind.INTEREST, Kind.SKILL) or set(between) <= {"a", "an", "the"} else None
