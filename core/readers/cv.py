"""A CV's text as a profile: jobs, studies and skills. Its contact details and its prose are not kept."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from core.entities.profile import key_of, phrases
from core.entities.resolve import has_legal_form, is_degree, is_job_title, known
from core.errors import KithError
from core.readers import limits, names, values
from core.readers.batch import Batch, local_id
from core.readers.profiles import job, study
from core.records import Entity, Kind, Person
from core.text import name_words

_LAYOUT = tomllib.loads((files("core.readers") / "cv.toml").read_text(encoding="utf-8"))
_LONGEST_LINE = 2_000
_CONTACT = re.compile(
    r"(?<!\S)\S+@\S+\.\w+|(?:https?://|www\.)\S+|\b[\w.-]+\.(?:com|org|io|me)/\S*"
    r"|(?<![\d/.])(?!(?:19|20)\d\d\b|\d\d?\.(?:19|20)\d\d\b)\+?\(?(?:\d[ ().-]{0,2}){8,14}\d"
)
_DATE = rf"(?:\b(?:{_LAYOUT['months']})\b\.?,? ?|\b\d\d?[/.])*\b(?:19|20)\d\d\b(?:[/.-]\d\d\b)?"
_DATES = re.compile(rf"(?i)\(?{_DATE}(?: *(?:[-–—]+|to|until) *(?:{_DATE}|{_LAYOUT['ongoing']}))?\)?")
_BULLET = re.compile(r"^(?:[•●▪■◦‣∙·*>➢✓\ue000-\uf8ff]|[-–—]+(?=\s)|\d\)\s)\s*")
_BETWEEN = re.compile(r"\t| {3,}|[|•·;()]| [-–—]+ |[–—]| at | @ |,(?! ?(?:Inc|Ltd|LLC|LLP)\b)")
_CITY = re.compile(
    r"(?:^|(?<=[\t|,·•–—])|(?<=  )|(?<= - )) ?(?:[A-Z][a-z.]+ ?){1,3}, ?[A-Z]{2}\b(?![.\w]| [a-zA-Z])"
)


@dataclass(slots=True)
class _Job:
    role: str = ""
    company: str = ""
    year: int | None = None


def read(text: str, kind: str) -> Batch:
    limits.check(len(text), limits.MAX_CV_CHARACTERS, "characters of text")
    if len(text.split()) < 3:
        raise KithError(
            "The file has no text, so it is probably a scan, which Kith cannot read. "
            "Send the original document, or paste its text."
        )
    if (batch := recognise(text, kind)) is None:
        raise KithError("That does not read as a CV: it names no jobs, education or skills.")
    return batch


def recognise(text: str, kind: str) -> Batch | None:
    """None unless the text has a CV's headings with something under them, or several dated jobs."""
    sections = _sections(text)
    top = sections["top"]
    name = _name(top + sections["unread"])
    if "experience" in sections:
        jobs = list(_jobs(sections["experience"]))
    else:
        jobs = [each for each in _jobs([line for line in top if line != name]) if each.year and each.company]
    stated = [entity for each in jobs for entity in job(each.role, each.company, each.year)]
    stated += _studies(sections["education"] or top)
    stated += values.entities(Kind.SKILL, _listed(sections["skills"]))
    stated += values.entities(Kind.INTEREST, _listed(sections["interests"]))
    headed = any(sections[each] for each in ("experience", "education", "skills"))
    if not stated or not (headed or len(jobs) > 1):
        return None
    prose = " . ".join(line for each in ("top", "prose", "experience", "skills") for line in sections[each])
    held = set(map(key_of, stated))
    entities = (*stated, *(each for each in phrases(prose) if key_of(each) not in held))
    person = Person(local_id(names.key(name)), name, entities=entities[: limits.MAX_PROFILE_ITEMS])
    return Batch(kind, people=(person,))


def _sections(text: str) -> dict[str, list[str]]:
    text = unicodedata.normalize("NFKC", text).replace("\xad\n", "").replace("\xad", "-")
    sections: dict[str, list[str]] = defaultdict(list)
    current, previous = "top", ""
    for raw in text.splitlines():
        line = _CONTACT.sub("\t", raw[:_LONGEST_LINE]).strip()
        if re.fullmatch(r"(?:\w {1,3}){4,}\w", line):  # "A D A  L E E"
            line = re.sub(r" ( *)", lambda gap: " " * bool(gap[1]), line)
        if not line or line == previous:  # Word stores a text box twice
            continue
        previous = line
        label, _, rest = re.sub(r"\t", ":", _BULLET.sub("", line), count=1).partition(":")
        said = " ".join(name_words(label))
        heading = next(
            (name for name, pattern in _LAYOUT["headings"].items() if re.fullmatch(pattern, said)), ""
        )
        # Among skills, "Languages: Python, Go" and "Leadership" are skills and no headings.
        if not heading or (
            current == "skills" and (rest.strip() or said == "leadership") and heading in ("unread", "prose")
        ):
            sections[current].append(line)
        elif not rest.strip():
            current = heading
        else:
            sections[heading].append(rest.strip())
    return sections


def _name(lines: Sequence[str]) -> str:
    for line in lines[:8]:
        first = names.tidy(_BETWEEN.split(re.sub(r"(?i)^(#+|name:)\s*", "", line))[0].strip())
        words = first.split()
        named = 1 < len(words) < 6 and not words[0].islower() and not words[-1].islower()
        if (
            named
            and not re.search(r"[\d:]", first)
            and not re.search(_LAYOUT["preamble"], first)
            and not is_job_title(words[-1])
        ):
            return values.text(first.title() if first.isupper() else first)
    return ""


def _pieces(line: str) -> list[str]:
    """The parts of a line such as "Nurse, St Mary's | Leeds | 2019 – now", without dates and places."""
    bare = _CITY.sub("\t", _DATES.sub("\t", line))
    pieces = (values.text(piece).strip(" -:*#") for piece in _BETWEEN.split(bare))
    return [
        each for each in pieces if re.search(r"[^\W\d]", each) and not re.fullmatch(_LAYOUT["place"], each)
    ]


def _is_prose(line: str, pieces: Sequence[str]) -> bool:
    dated = bool(_DATES.search(line))
    words = [word for piece in pieces for word in piece.split()]
    if any(len(piece.split()) > 8 for piece in pieces):
        return True
    if dated or not words:
        return not dated or (sum(word.islower() for word in words) > 4 and not is_job_title(pieces[0]))
    sentence = line.endswith(".") and not has_legal_form(line)
    lower = sum(word.islower() and len(word) > 3 for word in words)
    return (
        bool(_BULLET.match(line))
        or sentence
        or line[0].islower()
        or lower > (2 if is_job_title(pieces[0]) else 1)
    )


def _jobs(lines: Sequence[str]) -> Iterator[_Job]:
    """A job's title, employer and dates come in any order, on one line or on several."""
    found = [_Job()]
    for line in lines:
        pieces = _pieces(_BULLET.sub("", line))
        if _is_prose(line, pieces):
            if found[-1].year or found[-1].company:
                found.append(_Job())
            continue
        year = values.year(line)
        role = next((piece for piece in pieces if is_job_title(piece) and not has_legal_form(piece)), "")
        others = [
            piece for piece in pieces if piece != role and (has_legal_form(piece) or not is_job_title(piece))
        ]
        current = found[-1]
        if role and current.role and not current.company and not current.year and not year:
            role, others = "", pieces  # under a title stands its employer, even one called "Globex Assistant"
        whole = current.role and current.company and current.year
        if (role and current.role) or (whole and (others or year)):
            found.append(current := _Job())
        if not role and not current.role and len(others) > 1 and year and " at " in line:
            role, *others = others  # a title that the vocabulary lacks
        current.role = current.role or role
        if others and (not current.company or (role and not current.year)):
            current.company = next(filter(has_legal_form, others), others[0])
        current.year = current.year or year
    return (each for each in found if each.role or (each.company and each.year))


def _studies(lines: Sequence[str]) -> list[Entity]:
    found: list[Entity] = []
    for line in lines:
        pieces = _pieces(re.sub(r" from (?=[A-Z])", ", ", _BULLET.sub("", line)))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
            words = piece.split()
            length = next((n for n in range(min(len(words), 6), 0, -1) if is_degree(" ".join(words[:n]))), 0)
            if length and len(words) < 14 and not words[0].islower():
                degree = re.sub(r" (in|of)$", "", " ".join(words[:length]))
                area = re.sub(r"^(degree )?(in|of) |^degree$", "", " ".join(words[length:]))
                if not area and not re.search(rf"{_LAYOUT['school']}|GPA|Hons|\d", following):
                    area = "" if is_degree(following) else following
                found += study("", degree, area, values.year(line))
            elif re.search(_LAYOUT["school"], piece) and len(words) < 9 and not _is_prose(piece, [piece]):
                found += study(piece, "", "", values.year(line))
    return list({(each.kind, each.text): each for each in found}.values())


def _listed(lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        listed = re.sub(r"\t| {2,}", ",", _DATES.sub("", _BULLET.sub("", line).rpartition(":")[2]))
        for item in values.items(listed):
            item = re.sub(r"^and |\.$", "", item)
            halves = re.split(r" ?/ ?| and | & ", item)
            several = not known(Kind.SKILL, item) and all(known(Kind.SKILL, half) for half in halves)
            yield from (
                each
                for each in (halves if several else [item])
                if len(each.split()) <= 5 and re.search(r"[^\W\d]", each)
            )
