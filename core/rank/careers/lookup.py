"""Finds the role, company or kind of thing that typed words name."""

from collections import Counter

from core.entities.guess import guess
from core.entities.resolve import known, resolve
from core.onet.reference import Occupation
from core.onet.titles import without_seniority
from core.rank.careers.network import TARGET_KINDS, target_key
from core.rank.careers.outlook import Outlook, Prospects
from core.rank.careers.sources import Sources
from core.records import Edits, Entity, Kind

ENOUGH_HOLDERS = 3  # to say more about a role than O*NET does
WITHIN_SIGHT = 20


def entities_named(outlook: Outlook, text: str, said: str = "") -> list[Entity]:
    def usage(words: str) -> Kind | None:
        kinds = Counter[Kind]()
        for panel in outlook.panels:
            for name in dict.fromkeys(
                resolve(kind, words).name for kind in (Kind.SKILL, Kind.ROLE, Kind.COMPANY)
            ):
                for fact, rows in panel.having(name).items():
                    kinds[fact.kind] += len(rows)
        if kinds:
            return max(kinds, key=lambda kind: (kinds[kind], kind))
        return Kind.SKILL if outlook.sources.onet and outlook.sources.onet.technology(words) else None

    return guess(text, usage, said)


def exactly(outlook: Outlook, text: str) -> tuple[Kind, int] | None:
    """The role or company of this resolved name, the one with more holders if it is both."""
    both = [(kind, target_key(kind, text)) for kind in TARGET_KINDS]
    return max(
        (each for each in both if outlook.name(*each)), key=lambda each: outlook.holders(*each), default=None
    )


def containing(outlook: Outlook, kind: Kind, text: str) -> list[int]:
    """The targets whose names have all these words, the most held first: "Brightfen", "data scientist"."""
    wanted = set(resolve(kind, text).name.split())
    keys = {key for panel in outlook.panels for key in panel.network.targets[kind].named(wanted)}
    holders = {key: count for key in keys if (count := outlook.holders(kind, key))}
    return sorted(holders, key=lambda key: (-holders[key], key))


def occupation_for(outlook: Outlook, title: str) -> Occupation | None:
    onet = outlook.sources.onet
    return next((onet.occupations[match.place] for match in onet.readings(title)), None) if onet else None


def goal(outlook: Outlook, text: str) -> tuple[Kind, int] | None:
    """People's own titles come before O*NET's, and a whole name before a part of one."""
    found = exactly(outlook, text)
    occupation = None if known(Kind.COMPANY, text) else occupation_for(outlook, text)
    if found and occupation and found[0] is Kind.ROLE and _is_obscure(outlook, *found):
        found = None  # one or two people's skills are no guide to a whole occupation
    if found and (outlook.holders(*found) or outlook.name(*found) == text):
        return found
    found = found or (occupation and (Kind.ROLE, target_key(Kind.ROLE, occupation.name)))
    partial = [(kind, key) for kind in TARGET_KINDS for key in containing(outlook, kind, text)]
    if found:
        # A "Nurse Assistant" is no nurse, and one person's odd title says less than O*NET does.
        name = resolve(Kind.ROLE, text).name
        partial = [
            (kind, key)
            for kind, key in partial
            if kind is Kind.COMPANY
            or (
                outlook.holders(kind, key) >= ENOUGH_HOLDERS
                and without_seniority(resolve(kind, outlook.name(kind, key) or "").name) == name
            )
        ]
    return max(partial, key=lambda each: outlook.holders(*each), default=found)


def _is_obscure(outlook: Outlook, kind: Kind, key: int) -> bool:
    """Hardly held here, and far down the asker's list."""
    if not outlook.panels or outlook.holders(kind, key) >= ENOUGH_HOLDERS:
        return False
    actual = outlook.prospects(Edits())
    return not actual.holds(kind, key) and key not in actual.ranking(kind).keys[:WITHIN_SIGHT]


def standings(prospects: Prospects, kind: Kind, key: int) -> Prospects:
    """Where a goal is ranked: on the asker's list or, if it is far down and hardly held, on O*NET's.

    The what-if plays no part in the choice, so that a promised rank is looked for on the same list.
    """
    outlook = prospects.outlook
    if not any(outlook.occupation(key)) or not _is_obscure(outlook, kind, key):
        return prospects
    return Outlook(Sources(onet=outlook.sources.onet), prospects.query).prospects()
