"""The words for why something is suggested. Each says how many people stand behind it."""

from collections.abc import Sequence
from textwrap import shorten

from bot.handlers.career.names import label
from bot.wording import HEADINGS, clipped, counted, listed, quoted
from core.entities.profile import distinct
from core.entities.resolve import known, resolve
from core.entities.words import singular, tokens
from core.query import Subject, Suggestion
from core.rank.careers.evidence import Backing, Pointer
from core.rank.careers.gaps import Trait
from core.rank.careers.items import Item
from core.rank.careers.outlook import Prospects
from core.records import Entity, Kind

ONET_CREDIT = "Occupations are from O*NET (USDOL/ETA, CC BY 4.0)."
PREPARATION = {
    1: "little or no preparation",
    2: "usually a high school diploma",
    3: "usually vocational training or an associate degree",
    4: "usually a bachelor's degree",
    5: "usually a graduate degree",
}
# What someone with an item of each kind does: of one person, and of several.
_VERBS = {
    Kind.SKILL: ("knows", "know"),
    Kind.ROLE: ("has worked as", "have worked as"),
    Kind.COMPANY: ("has worked at", "have worked at"),
    Kind.SCHOOL: ("studied at", "studied at"),
    Kind.DEGREE: ("has the degree", "have the degree"),
    Kind.AREA: ("studied", "studied"),
    Kind.INTEREST: ("is interested in", "are interested in"),
}


def having(entity: Entity, people: int) -> str:
    """ "know Python", or "probably knows Python (inferred)"."""
    words = f"{_VERBS[entity.kind][people != 1]} {label(entity)}"
    if entity.kind is Kind.SKILL and not entity.inferred and not known(entity.kind, entity.text):
        words = f"{'lists' if people == 1 else 'list'} the skill {quoted(entity.text)}"
    if entity.kind is Kind.DEGREE:
        article = "an" if label(entity).startswith(("A", "MBA")) else "a"
        words = words.replace("the degree", article)
    return f"probably {words} (inferred)" if entity.inferred else words


def holders(kind: Kind, count: int, members: str = "person") -> str:
    if members == "contact":
        return f"{counted(count, 'connection')} {'in this role' if kind is Kind.ROLE else 'there'}"
    did = "held it" if kind is Kind.ROLE else "worked there"
    return f"{counted(count, 'person', 'people')} who {did}"


def share(part: int, whole: int, group: str) -> str:
    """ "3 of the 9 people who held it", given the group in words."""
    if whole == 1:
        return f"the {group.replace('1', 'one', 1)}"
    return (
        f"{'both' if whole == 2 else 'all'} {group.removeprefix('2 ')}"
        if part == whole
        else f"{part:,} of {group}"
    )


def reason(kind: Kind, found: Backing | Pointer) -> str:
    if isinstance(found, Pointer):
        return _pointer(found)
    group = holders(kind, found.holders, found.members)
    who = share(found.sharing, found.holders, group)
    if found.tie == "same":
        return f"{who} {having(found.shared, found.sharing)}"
    mine, one = clipped(found.item.label, 60), found.sharing == 1
    if found.tie == "name":
        return f"close in name to {mine}; {group.replace(' who ', ' ')}"
    if found.tie == "tools":
        return f"{who} probably {'uses' if one else 'use'} tools that go with {mine} (inferred)"
    word = next((t for t in tokens(mine) if singular(t) == found.shared.text), found.shared.text)
    like = "a word like " * (found.tie == "stem")
    source = "" if word == mine.casefold() else f", as you do in {mine}"
    return f"{who} {'mentions' if one else 'mention'} {like}{quoted(word)}{source}"


def route(starts: Sequence[Item]) -> str:
    places = listed(list(dict.fromkeys(clipped(item.label, 60) for item in starts)), 3)
    return f"careers link it to {places}, directly or by way of other employers and schools"


def summary(description: str, length: int) -> str:
    """An occupation's first sentence. A long one is cut at a word."""
    return shorten(description.split(". ")[0].removesuffix("."), length, placeholder="…").replace(",…", "…")


def about_the_work(prospects: Prospects, key: int, *, describe: bool) -> str:
    """Follows an O*NET reason: a step up in preparation, or else what sets this occupation apart."""
    for _, occupation in prospects.outlook.occupation(key):
        if prospects.fit and occupation.zone > prospects.fit.zone > 0:
            return f". A step up: {PREPARATION[occupation.zone]}"
        if describe:
            return f". The work: {summary(occupation.description, 90)}"
    return ""


def trait_reason(kind: Kind, trait: Trait, total: int) -> str:
    verb = "has it" if trait.holders == 1 else "have it"
    who = share(trait.holders, total, holders(kind, total))
    return f"{who} probably {verb} (inferred)" if trait.inferred else f"{who} {verb}"


def with_counts(traits: Sequence[Trait]) -> str:
    by_count = sorted(traits, key=lambda trait: -trait.holders)
    return ", ".join(f"{t.entity.text} ({t.holders}{', inferred' * t.inferred})" for t in by_count)


def in_common(prospects: Prospects, similar: Suggestion) -> str:
    """What a similar person shares with the asker."""
    career = sorted(prospects.outlook.sources.career(similar.subject), key=lambda entity: not entity.inferred)
    theirs = {resolve(entity.kind, entity.text).name: entity for entity in career}
    mine = {item.label: item for item in prospects.items}
    items = [mine[name] for name in similar.contributions]
    shared = {clipped(item.label, 60): theirs[item.name] for item in items if item.name in theirs}
    if stated := [name for name, entity in shared.items() if not entity.inferred]:
        return f"you share {listed(stated, 3)}"
    if sum(similar.contributions.get(name, 0) for name in shared) > similar.score / 4:
        return f"probably knows {listed(list(shared), 3)} (inferred)"
    if not items:
        return ""
    by_title = similar.subject.kind == "contact" and items[0].kind is Kind.ROLE
    what = "title or inferred skills are" if by_title else "has something"
    return f"{what} close to {clipped(items[0].label, 60)}"


def job_of(prospects: Prospects, subject: Subject) -> str:
    """Someone's latest role and company."""
    career = prospects.outlook.sources.career(subject)
    latest = [
        max((entity for entity in career if entity.kind is kind), key=lambda e: e.year or 9999, default=None)
        for kind in (Kind.ROLE, Kind.COMPANY)
    ]
    return " at ".join(clipped(entity.text, 50) for entity in latest if entity)


def grouped(entities: Sequence[Entity], most: int, weights: dict[str, int] | None = None) -> str:
    """A profile, one line a kind."""
    items, weights = distinct(sorted(entities, key=lambda entity: entity.inferred)), weights or {}

    def named(key: str) -> str:
        marks = ["inferred"] * items[key].inferred + ([f"weight {weights[key]}"] if key in weights else [])
        return label(items[key]) + (f" ({', '.join(marks)})" if marks else "")

    lines = {
        heading: [
            named(key) for key in sorted(items, key=lambda key: key not in weights) if items[key].kind is kind
        ]
        for kind, heading in HEADINGS.items()
    }
    return "\n".join(f"{heading}: {listed(names, most)}" for heading, names in lines.items() if names)


def _pointer(pointer: Pointer) -> str:
    names = [clipped(item.label, 60) for item in pointer.items]
    return {
        "reading": f"O*NET lists titles like {names[0]} under it",
        "related": f"close to your work as {names[0]}",
        "in_demand": f"its job postings often ask for {listed(names, 3)}",
        "used": f"people in it use {listed(names, 3)}",
        "subject": f"in or near the field of {listed(names[:2])}",
    }[pointer.how]
