"""Finds the role, company or kind of thing that typed words name."""

from collections import Counter
from itertools import islice

import numpy as np

from core.entities.guess import guess
from core.entities.resolve import resolve
from core.onet.reference import FAIR_MATCH, Occupation
from core.rank.careers.network import target_key
from core.rank.careers.outlook import Outlook
from core.records import Entity, Kind

SAMPLE = 50  # profiles are enough to see what a name is mostly used as


def entities_named(outlook: Outlook, text: str, said: str = "") -> list[Entity]:
    def usage(words: str) -> Kind | None:
        kinds = Counter[Kind]()
        for panel in outlook.panels:
            for name in dict.fromkeys(
                resolve(kind, words).name for kind in (Kind.SKILL, Kind.ROLE, Kind.COMPANY)
            ):
                kinds.update(entity.kind for _, entity in islice(panel.having(name), SAMPLE))
        if kinds:
            return max(kinds, key=lambda kind: (kinds[kind], kind))
        return Kind.SKILL if outlook.sources.onet and outlook.sources.onet.technology(words) else None

    return guess(text, usage, said)


def exactly(outlook: Outlook, text: str) -> tuple[Kind, int] | None:
    """The role or company of this resolved name, the one with more holders if it is both."""
    both = [(kind, target_key(kind, text)) for kind in (Kind.ROLE, Kind.COMPANY)]
    return max(
        (each for each in both if outlook.name(*each)), key=lambda each: outlook.holders(*each), default=None
    )


def containing(outlook: Outlook, kind: Kind, text: str) -> list[int]:
    """The targets whose names have all these words, the most held first: "Brightfen", "data scientist"."""
    wanted = set(resolve(kind, text).name.split())
    keys: set[int] = set()
    for panel in outlook.panels:
        targets = panel.network.targets[kind]
        if wanted and wanted <= targets.words.columns.keys():
            matched = targets.words.holders[[targets.words.columns[word] for word in wanted]].sum(axis=0)
            keys.update(targets.keys[np.flatnonzero(matched == len(wanted))].tolist())
    holders = {key: count for key in keys if (count := outlook.holders(kind, key))}
    return sorted(holders, key=lambda key: (-holders[key], key))


def occupation_for(outlook: Outlook, title: str) -> Occupation | None:
    onet = outlook.sources.onet
    found = (
        (onet.occupations[place] for place, score in onet.matches(title) if score >= FAIR_MATCH)
        if onet
        else ()
    )
    return next(iter(found), None)


def goal(outlook: Outlook, text: str) -> tuple[Kind, int] | None:
    """People's own titles come before O*NET's, and a whole name before a part of one."""
    found = exactly(outlook, text)
    if found and outlook.holders(*found):
        return found
    partial = [
        (kind, key) for kind in (Kind.ROLE, Kind.COMPANY) for key in containing(outlook, kind, text)[:1]
    ]
    if partial:
        return max(partial, key=lambda each: outlook.holders(*each))
    occupation = occupation_for(outlook, text)
    return found or (occupation and (Kind.ROLE, target_key(Kind.ROLE, occupation.name)))
