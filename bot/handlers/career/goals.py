"""Answers "what would I need to become a data scientist"."""

import re

from bot.commands import About, Jobs, PathTo, WhatIf
from bot.handlers.career import explain, lists, names, reasons
from bot.messages import Card, Picture, Reply, Text
from bot.replies import note, prefaced, say
from bot.turn import Turn
from bot.wording import clipped, listed, quoted
from charts.specs import Gap
from core.entities.profile import key_of
from core.onet.reference import Occupation
from core.query import Subject
from core.rank.careers import lookup
from core.rank.careers.gaps import Addition, gaps
from core.rank.careers.network import target_key
from core.rank.careers.outlook import SUBJECTS, Listing, Prospects
from core.records import Entity, Kind

AMONG_OCCUPATIONS = " among O*NET's occupations"
GUESSED = ". You may have it already: tell me, and it counts in full"
_POINTING = re.compile(r"(?:it|there|(?:that|this)(?: role| job| company| one)?)?", re.IGNORECASE)
_PLACE = re.compile(r"(?:#|number )?([1-9]\d{0,2})")
_LEAD_IN = re.compile(r"^(?:(?:a|an|the|job|role|work|get|into|at|as|for)\s+)+", re.IGNORECASE)


def path_to(turn: Turn, command: PathTo) -> Reply:
    prospects = names.outlook(turn).prospects()
    if blocked := lists.obstacle(turn, prospects, "roles"):
        work = explain.described_by_onet(prospects.outlook, command.goal or "")
        return prefaced(blocked, work, note(reasons.ONET_CREDIT if work else ""))
    typed = command.goal or ""
    pointed = _POINTING.fullmatch(typed) or _PLACE.fullmatch(typed)
    subject = _pointed_at(turn, typed) if pointed else _named(prospects, typed)
    if subject is None:
        unknown = (
            "Towards what?"
            if pointed
            else f"No career that I know of has the role or employer {quoted(typed)}."
        )
        return say(
            f'{unknown} Name a goal, as in "what would I need to become a data scientist".',
            note("" if pointed or prospects.outlook.sources.onet else lists.ADD_ONET),
            buttons=[turn.button("Roles for me", Jobs("roles"))],
        )
    kind, key = Kind(subject.kind), subject.key
    bare, name = _LEAD_IN.sub("", typed), names.name_of(turn, subject) or ""
    exact = pointed or key in (target_key(kind, typed), target_key(kind, bare))
    reply = _path(turn, prospects, subject, name)
    return reply if exact else prefaced(reply, f"The nearest that I know to {quoted(bare)} is {name}.")


def pursued(turn: Turn, prospects: Prospects) -> Subject | None:
    """The goal that was asked about since the last plain list."""
    listing = turn.listing
    return _named(prospects, listing.goal or "") if isinstance(listing, PathTo) else None


def _path(turn: Turn, whole: Prospects, subject: Subject, name: str) -> Reply:
    kind, key = Kind(subject.kind), subject.key
    view: Listing = "roles" if kind is Kind.ROLE else "companies"
    # A what-if that follows redraws this kind of list, and keeps its eye on the goal.
    shown = turn.conversation.shown
    turn.show(view, shown.subjects if shown and shown.view == view else (), PathTo(name))
    turn.focus_on(subject)
    name = clipped(name, 80)
    others = [turn.button("About it", About(subject=subject)), turn.button(f"My {view}", Jobs(view))]
    if whole.holds(kind, key):
        return say(f"By your profile you are there already: {name}.", buttons=others)
    prospects = lookup.standings(whole, kind, key)
    among = "" if prospects is whole else AMONG_OCCUPATIONS
    found = gaps(prospects, kind, key)
    if not found.additions:
        return say(*_no_addition(prospects, subject, name, found.rank_now, among), buttons=others)
    now = (
        f"is number {found.rank_now} for you{among or ' now'}"
        if found.rank_now
        else "is not on your list yet"
    )
    best, labels = found.additions[0], [addition.entity.text for addition in found.additions]
    title = f"{clipped(best.entity.text, 40)} would make {clipped(name, 50)} number {best.rank}"
    buttons = [turn.button(f"Try {clipped(text, 28)}", WhatIf(add=(text,))) for text in labels]
    together = found.rank_together is not None and found.rank_together < best.rank
    if together:
        buttons.append(turn.button("Try them all", WhatIf(add=tuple(labels))))
    guessed = {key_of(entity) for entity in prospects.query.imagined if entity.inferred}
    from_onet = any(addition.trait is None for addition in found.additions)
    return say(
        f"{name} {now}. With {labels[0]} it would be number {best.rank}{among * (not found.rank_now)}.",
        *(
            Card(
                each.entity.text,
                subtitle=f"to number {each.rank}",
                detail=_evidence(prospects, subject, each) + GUESSED * (key_of(each.entity) in guessed),
            )
            for each in found.additions
        ),
        f"All of these together make it number {found.rank_together}." if together else None,
        Picture(
            Gap(title, found.rank_now, tuple((a.entity.text, a.rank) for a in found.additions)), f"{title}."
        ),
        _preparation(prospects, kind, name),
        note(
            f"This is what goes with the job, not what causes it. {reasons.ONET_CREDIT * from_onet}".strip()
        ),
        buttons=[*buttons, others[0]],
    )


def _pointed_at(turn: Turn, text: str) -> Subject | None:
    shown, subject = turn.conversation.shown, turn.conversation.focus
    if place := _PLACE.fullmatch(text):
        subject = next(iter(shown.subjects[int(place[1]) - 1 :]), None) if shown else None
    return subject if subject and subject.kind in SUBJECTS.values() and names.name_of(turn, subject) else None


def _named(prospects: Prospects, text: str) -> Subject | None:
    found = lookup.exactly(prospects.outlook, text) if _LEAD_IN.match(text) else None
    found = found or lookup.goal(prospects.outlook, _LEAD_IN.sub("", text))
    return Subject(SUBJECTS[found[0]], found[1]) if found else None


def _evidence(prospects: Prospects, goal: Subject, addition: Addition) -> str:
    kind, outlook = Kind(goal.kind), prospects.outlook
    if addition.trait:
        return reasons.trait_reason(kind, addition.trait, outlook.holders(kind, goal.key))
    if addition.entity.kind is Kind.DEGREE:
        return "the usual way in"
    return "its job postings often ask for it"


def _preparation(prospects: Prospects, kind: Kind, name: str) -> str | None:
    occupation = lookup.occupation_for(prospects.outlook, name) if kind is Kind.ROLE else None
    return (
        f"Preparation, by O*NET: {reasons.PREPARATION[occupation.zone]}."
        if occupation and occupation.zone
        else None
    )


def _lacking(prospects: Prospects, occupation: Occupation) -> str | None:
    """First place says that nothing fits better, not that there is nothing left to learn."""
    onet, held = prospects.outlook.sources.onet, {key_of(entity) for entity in prospects.query.imagined}
    asked = onet.telling(occupation.in_demand) if onet else []
    missing = [name for name in asked if key_of(Entity(Kind.SKILL, name)) not in held]
    return f"Asked for in its postings, and not in your profile: {listed(missing[:5])}." if missing else None


def _no_addition(
    prospects: Prospects, goal: Subject, name: str, rank: int | None, among: str
) -> list[str | Text | None]:
    """There is no rank to promise, so say what is known of the goal."""
    kind, key, outlook = Kind(goal.kind), goal.key, prospects.outlook
    occupation = lookup.occupation_for(outlook, name) if kind is Kind.ROLE else None
    if rank is None:
        lead = f"I can't rank {name} for you: {explain.absence(prospects, kind, key)}."
    else:
        lead = f"{name} is {'already ' * (rank == 1)}number {rank} for you{among}."
    if occupation and prospects.fit and occupation.zone > prospects.fit.zone > 0:
        lead += f" It is a step up from what your profile shows: {reasons.PREPARATION[occupation.zone]}."
    elif rank and rank > 1:
        lead += " No single skill or degree that I know of would raise it."
    return [
        lead,
        _lacking(prospects, occupation) if occupation else None,
        explain.who_holds(outlook, kind, key, name),
        explain.described_by_onet(outlook, name) if occupation else None,
        note(reasons.ONET_CREDIT if occupation else ""),
    ]
