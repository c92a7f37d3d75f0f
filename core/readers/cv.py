"""A CV's text as a profile: jobs, studies and skills. Its contact details and its prose are not kept."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby, pairwise, takewhile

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
    r"(?<!\S)\S{1,80}@\S{1,80}\.\w+|(?:https?://|www\.)\S+|\b[\w.-]{1,60}\.(?:com|org|io|me)/\S*"
    r"|(?<![\d/.])(?!(?:19|20)\d\d\b|\d\d?\.(?:19|20)\d\d\b)\+?\(?(?:\d[ ().-]{0,2}){8,14}\d"
)
_DATE = rf"(?:\b(?:{_LAYOUT['months']})\b\.?,? ?|\b\d\d?[/.]){{0,3}}\b(?:19|20)\d\d\b(?:[/.-]\d\d\b)?"
_DATES = re.compile(rf"(?i)\(?{_DATE}(?: *(?:[-–—]+|to|until) *(?:{_DATE}|{_LAYOUT['ongoing']}))?\)?")
_SHORT_YEAR = re.compile(rf"(?i)\b({_LAYOUT['months']})\.? ?['’](?P<year>\d\d)\b")
_WORKED_AS = re.compile(
    r"(?i)^(?:I |currently )?(?:work(?:ed|ing)?|employed) as (?:an? )?(.+?) (?:at|with|for) "
)
_BULLET = re.compile(r"^(?:[•●▪■◦‣∙·*>➢✓\ue000-\uf8ff]|[-–—]+(?=\s)|\d\)\s)\s*")
_BETWEEN = re.compile(r"\t| {3,}|[|•·;()]| [-–—]+ |[–—]| at | @ |,(?! ?(?:Inc|Ltd|LLC|LLP)\b)")
_HONOURS = re.compile(r"(?i) ?\(?\b(?:hons|with honou?rs)\b\.?\)?")
_LABEL = re.compile(rf"{_LAYOUT['label']} ?(?::\s*|$)")
_PLACE = r"(?:[A-Z][a-z.]+ ?){1,3}, ?"
_CITY = re.compile(
    rf"^{_PLACE}{_PLACE}(?:{_LAYOUT['countries']})$|(?:^|(?<=[\t|,·•–—])|(?<=  )|(?<= - )) ?"
    rf"{_PLACE}(?:[A-Z]{{2}}|{_LAYOUT['countries']})\b(?![.\w]| [a-zA-Z])"
)


@dataclass(slots=True)
class _Job:
    role: str = ""
    company: str = ""
    year: int | None = None
    company_first: bool = False
    titles: int = 0  # in a row of several
    maybe_team: bool = False  # the company only follows the title's comma, as in "Analyst, Pricing"
    located: bool = False  # the company's line also names a city or a legal form

    @property
    def whole(self) -> bool:
        return bool(self.role and self.company and self.year)


def read(text: str, kind: str) -> Batch:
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
    current = "top"
    for page in text.split("\f"):
        # Word stores a text box twice.
        lines = [line for line, _ in groupby(filter(None, map(_cleaned, page.splitlines())))]
        # After a sidebar, the next page carries on with the main column's jobs.
        opening = list(takewhile(lambda line: not _heading(line, "skills")[0], lines))
        if current != "education" and "experience" in sections and any(each.whole for each in _jobs(opening)):
            current = "experience"
        for line in lines:
            heading, rest = _heading(line, current)
            if rest:
                sections[heading or current].append(rest)
            else:
                current = heading
    return sections


def _cleaned(raw: str) -> str:
    line = _CONTACT.sub("\t", re.sub(r"\*\*|__", "", raw[:_LONGEST_LINE])).strip()
    line = _SHORT_YEAR.sub(lambda date: f"{date[1]} {19 if date['year'] > '60' else 20}{date['year']}", line)
    line = _WORKED_AS.sub(r"\1 at ", line)
    if re.fullmatch(r"(?:\w {1,3}){4,}\w", line):  # "A D A  L E E"
        return re.sub(r" ( *)", lambda gap: " " * bool(gap[1]), line)
    return line


def _heading(line: str, under: str) -> tuple[str, str]:
    """The section that a line names, if any, and the text that is left."""
    label, _, rest = _BULLET.sub("", line).replace("\t", ":", 1).partition(":")
    said, rest = re.sub(r"^\d\d? ", "", " ".join(name_words(label))), rest.strip()
    heading = next((name for name, pattern in _LAYOUT["headings"].items() if re.fullmatch(pattern, said)), "")
    # Among skills, "Languages: Python, Go" and "Leadership" are no headings.
    skill = under == "skills" and heading in ("unread", "prose") and (rest or said in _LAYOUT["also_skills"])
    return (heading, rest) if heading and (not skill or said in _LAYOUT["never_skills"]) else ("", line)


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
    pieces = (values.text(piece).strip(" -*#") for piece in _BETWEEN.split(bare))
    pieces = (each[label.end() if (label := _LABEL.match(each)) else 0 :].strip(" :") for each in pieces)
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
    listed_job = " at " in line and is_job_title(pieces[0]) and pieces[0].istitle()
    sentence = line.endswith(".") and not has_legal_form(line)
    lower = sum(word.islower() and len(word) > 3 for word in words)
    return (
        bool(_BULLET.match(line) and not listed_job)
        or sentence
        or line[0].islower()
        or lower > (2 if is_job_title(pieces[0]) else 1)
    )


def _jobs(lines: Sequence[str]) -> Iterator[_Job]:
    """A job's title, employer and dates come in any order, on one line or on several."""
    found = [_Job()]
    for line in (part for each in lines for part in re.split(r"(?<=[\d)]); ", each)):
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
        # Where jobs begin with their title, a lone word before one is the tail of a bullet point.
        titles_lead = next((not each.company_first for each in found if each.whole), False)
        if titles_lead and current.company_first and current.role and others:
            current.company, current.company_first = "", False
        next_company = current.role and current.company_first and others and not year
        if (role and current.role) or next_company or (current.whole and (others or year)):
            found.append(current := _Job())
        if not role and not current.role and len(others) > 1 and year and " at " in line:
            role, *others = others  # a title that the vocabulary lacks
        current.role = current.role or role
        if role and len(others) > 1 and not year and all(each.isupper() for each in others):
            others, current.titles = [], len(pieces)  # "IC, Technical Lead, TLM" is a row of titles
        elif others and len(others) == current.titles and not any(map(has_legal_form, others)):
            others = []  # and under it stands the team of each
        located = bool(_CITY.search(line)) or any(map(has_legal_form, others))
        if others and (
            not current.company or (role and not current.year) or (located and current.maybe_team)
        ):
            current.company = next(filter(has_legal_form, others), others[0])
            current.company_first = not current.role
            current.located = located
            after_comma = bool(role) and len(others) == 1 and f"{role}, {current.company}" in line
            current.maybe_team = after_comma and not located and not known(Kind.COMPANY, current.company)
        current.year = current.year or year
    for entry, following in pairwise(found):
        if entry.maybe_team and following.located and not following.role and not following.year:
            entry.company = following.company
    return (each for each in found if each.role or (each.company and each.year))


def _is_award(text: str) -> bool:
    return is_degree(text) or bool(re.fullmatch(_LAYOUT["credential"], text))


def _studies(lines: Sequence[str]) -> list[Entity]:
    found: list[Entity] = []
    for line in lines:
        ungraded = re.sub(_LAYOUT["grade"], "", _HONOURS.sub("", _BULLET.sub("", line)))
        pieces = _pieces(re.sub(r" from (?=[A-Z])", ", ", ungraded))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
            words = piece.split()
            length = next((n for n in range(min(len(words), 6), 0, -1) if _is_award(" ".join(words[:n]))), 0)
            named_school = re.fullmatch(r"(?i)(university|college)( of| for)?", " ".join(words[:length]))
            if length and not named_school and len(words) < 14 and not words[0].islower():
                degree = re.sub(r" (in|of)$", "", " ".join(words[:length]))
                area = re.sub(r"^(degree )?(in|of) |^degree$", "", " ".join(words[length:]))
                if not area and not re.search(rf"{_LAYOUT['school']}|GPA|\d", following):
                    area = "" if _is_award(following) else following
                found += study("", degree, area, values.year(line))
            elif re.search(_LAYOUT["school"], piece) and len(words) < 9 and not _is_prose(piece, [piece]):
                found += study(piece, "", "", values.year(line))
    return list({(each.kind, each.text): each for each in found}.values())


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """A page's margin may part "Machine" from "Learning"."""
    joined: list[str] = []
    for line in lines:
        _, comma, last = joined[-1].rpartition(",") if joined else ("", "", "")
        if comma and known(Kind.SKILL, f"{last.strip()} {line.partition(',')[0]}"):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _unbracketed(item: str) -> list[str]:
    """ "Excel (VLOOKUP, pivot tables, VBA)" is too long for one skill, and holds two that are known."""
    outside, bracket, inside = item.partition("(")
    if not bracket or len(item.split()) <= 5:
        return [item]
    return [outside.strip(), *(each for each in values.items(inside.rstrip(")")) if known(Kind.SKILL, each))]


def _listed(lines: Sequence[str]) -> Iterator[str]:
    for line in _unwrapped(lines):
        listed = re.sub(r"\t| {2,}", ",", _DATES.sub("", _BULLET.sub("", line).rpartition(":")[2]))
        for item in (each for whole in values.items(listed) for each in _unbracketed(whole)):
            item = re.sub(r"^and |\.$", "", item)
            plain = re.sub(_LAYOUT["level"], "", item)
            item = plain if known(Kind.SKILL, plain) and not known(Kind.SKILL, item) else item
            halves = re.split(r" ?/ ?| and | & ", item)
            several = not known(Kind.SKILL, item) and all(known(Kind.SKILL, half) for half in halves)
            yield from (
                each
                for each in (halves if several else [item])
                if len(each.split()) <= 5 and re.search(r"[^\W\d]", each)
            )
