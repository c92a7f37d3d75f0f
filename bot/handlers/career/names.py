"""From typed words to roles, companies, contacts and profile items, and from their keys back to names."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from bot.turn import Turn
from bot.wording import clipped
from core.entities.profile import distinct
from core.entities.resolve import is_job_title, resolve
from core.entities.words import words
from core.query import Subject
from core.rank.careers import lookup
from core.rank.careers.network import target_key
from core.rank.careers.outlook import SUBJECTS, Outlook
from core.records import Contact, Entity, Kind
from core.text import name_words

LONGEST_NAME = 80
_POSSESSIVE = re.compile(
    r"^(?:(?:my|the|a|an|time|job|role|work|years|experience|skills?|being|as|at|in|with)\s+)+", re.IGNORECASE
)
_KIND_WORDS = {
    "degree": Kind.DEGREE,
    "education": Kind.DEGREE,
    "school": Kind.SCHOOL,
    "university": Kind.SCHOOL,
    "employer": Kind.COMPANY,
    "company": Kind.COMPANY,
    "job": Kind.ROLE,
    "title": Kind.ROLE,
    "role": Kind.ROLE,
}


def outlook(turn: Turn) -> Outlook:
    return Outlook(turn.sources, turn.query())


def label(entity: Entity) -> str:
    return clipped(resolve(entity.kind, entity.text).label, LONGEST_NAME)


def contact(turn: Turn, key: int) -> Contact | None:
    contacts = turn.sources.contacts
    return contacts.by_key.get(key) if contacts else None


def name_of(turn: Turn, subject: Subject) -> str | None:
    """None for what is gone, or held only by people whom this user may not see."""
    if subject.kind in SUBJECTS.values():
        return outlook(turn).name(Kind(subject.kind), subject.key)
    found = turn.person(subject.key) if subject.kind == "person" else contact(turn, subject.key)
    return found.name if found else None


def find(turn: Turn, text: str) -> Subject | None:
    """A role, company or contact: from the last list, or else one that the words surely name."""
    shown, wanted = turn.conversation.shown, set(words(text))
    seen = outlook(turn)
    exact = lookup.exactly(seen, text)
    if exact is None and shown and wanted:
        names = {
            s: seen.name(Kind(s.kind), s.key) if s.kind in SUBJECTS.values() else name_of(turn, s)
            for s in shown.subjects
            if s.kind not in ("person", "talk")
        }
        if fitting := [subject for subject, name in names.items() if wanted <= set(words(name or ""))]:
            return fitting[0]
    if exact:
        return Subject(SUBJECTS[exact[0]], exact[1])
    contacts, typed = seen.sources.contacts, name_words(text)
    if contacts and len(named := [c for c in contacts.by_key.values() if name_words(c.name) == typed]) == 1:
        return Subject("contact", named[0].key)
    # "Jane Baker" has a job in it, but is no title that O*NET lists.
    onet = seen.sources.onet
    if onet and is_job_title(text) and resolve(Kind.ROLE, text).name in onet.titles.listed:
        occupation = lookup.occupation_for(seen, text)
        return occupation and Subject("role", target_key(Kind.ROLE, occupation.name))
    return None


def find_item(turn: Turn, text: str) -> tuple[str, str] | None:
    """The key and name of the profile item that "my PhD", "python" or "my time at Google" means."""
    query = turn.query()
    found = items_named(text, (*query.imagined, *query.profile))
    return next(((key, label(entity)) for key, entity in found.items()), None) if len(found) == 1 else None


def items_named(text: str, profile: Sequence[Entity]) -> dict[str, Entity]:
    """The best fitting items, by key. Several mean that the words do not say which."""
    items, bare = distinct(profile), _POSSESSIVE.sub("", text.strip())
    for typed in (text, bare):
        if same := [key for key, entity in items.items() if resolve(entity.kind, typed).key == key]:
            return {same[0]: items[same[0]]}
    wanted = set(words(bare)) - {"experience", "skill", "job", "role", "degree"}
    if kind := _KIND_WORDS.get(bare.casefold()):
        return {key: entity for key, entity in items.items() if entity.kind is kind}
    within = {key: e for key, e in items.items() if wanted and wanted <= {*words(e.text), *words(label(e))}}
    spellings = {key: label(entity).casefold() for key, entity in items.items()}
    misspelt = process.extract(bare.casefold(), spellings, scorer=fuzz.ratio, score_cutoff=82, limit=1)
    return within or {key: items[key] for _, _, key in misspelt if len(bare) > 4}


def entities_for(turn: Turn, texts: Sequence[str], kind: Kind | None = None) -> tuple[Entity, ...]:
    """Typed words as entities. Without a kind, the words, the message and other profiles tell it."""
    if kind:
        return tuple(Entity(kind, clipped(text, LONGEST_NAME)) for text in texts if text.strip())
    seen = outlook(turn)
    found = (entity for text in texts for entity in lookup.entities_named(seen, text, turn.said))
    return tuple(distinct(Entity(e.kind, clipped(e.text, LONGEST_NAME)) for e in found).values())
