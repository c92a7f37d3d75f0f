"""Answers "what would I need to become a data scientist"."""

import re

from bot.commands import About, Jobs, PathTo, WhatIf
from bot.handlers.career import explain, lists, names, reasons
from bot.messages import Card, Picture, Reply
from bot.replies import note, prefaced, say
from bot.turn import PAGE, Turn
from bot.wording import clipped, listed, quoted
from charts.specs import Gap
from core.entities.profile import key_of
from core.query import Subject
from core.rank.careers import lookup
from core.rank.careers.gaps import LEARNABLE, Addition, gaps, traits
from core.rank.careers.outlook import SUBJECTS, Listing, Prospects
from core.records import Kind

_LEAD_IN = re.compile(r"^(?:(?:a|an|the|job|role|work|get|into|at|as|for)\s+)+", re.IGNORECASE)


def path_to(turn: Turn, command: PathTo) -> Reply:
    prospects = names.outlook(turn).prospects()
    if blocked := lists.obstacle(turn, prospects, "roles"):
        work = explain.described_by_onet(prospects.outlook, command.goal or "")
        return prefaced(blocked, work, note(reasons.ONET_CREDIT if work else ""))
    subject = _goal(turn, prospects, command.goal)
    if subject is None:
        unknown = (
            f"I know of no role or company called {quoted(command.goal)}."
            if command.goal
            else "Towards what?"
        )
        hint = (
            ""
            if prospects.outlook.sources.onet
            else "The host can add every occupation with: kith import onet"
        )
        return say(
            f'{unknown} Name one, as in "what would I need to become a data scientist".',
            note(hint if command.goal else ""),
            buttons=[turn.button("Roles for me", Jobs("roles"))],
        )
    kind, key = Kind(subject.kind), subject.key
    name = clipped(prospects.outlook.name(kind, key) or "", 80)
    view: Listing = "roles" if kind is Kind.ROLE else "companies"
    # A what-if that follows redraws this kind of list, and keeps its eye on the goal.
    shown = turn.conversation.shown
    if shown is None or shown.view != view:
        lists.remember(turn, view, (), PAGE)
    turn.focus_on(subject)
    others = [turn.button("About it", About(subject=subject)), turn.button(f"My {view}", Jobs(view))]
    if prospects.holds(kind, key):
        return say(f"By your profile you are there already: {name}.", buttons=others)
    found = gaps(prospects, kind, key)
    if not found.additions:
        return say(*_no_addition(prospects, kind, key, name, found.rank_now), buttons=others)
    now = f"is number {found.rank_now} for you now" if found.rank_now else "is not on your list yet"
    best, labels = found.additions[0], [addition.entity.text for addition in found.additions]
    title = f"{clipped(best.entity.text, 40)} would make {clipped(name, 50)} number {best.rank}"
    buttons = [turn.button(f"Try {clipped(text, 28)}", WhatIf(add=(text,))) for text in labels]
    together = found.rank_together is not None and found.rank_together < best.rank
    if together:
        buttons.append(turn.button("Try them all", WhatIf(add=tuple(labels))))
    from_onet = any(addition.trait is None for addition in found.additions)
    return say(
        f"{name} {now}. With {best.entity.text} it would be number {best.rank}.",
        *(
            Card(
                each.entity.text,
                subtitle=f"to number {each.rank}",
                detail=_evidence(prospects, subject, each),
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


def _goal(turn: Turn, prospects: Prospects, text: str | None) -> Subject | None:
    shown, focus = turn.conversation.shown, turn.conversation.focus
    if place := re.fullmatch(r"(?:#|number )?(\d{1,3})", text or ""):
        focus = next(iter(shown.subjects[int(place[1]) - 1 :]), None) if shown else None
    elif text and text.casefold() not in (
        "it",
        "that",
        "there",
        "that role",
        "this role",
        "that job",
        "that one",
    ):
        outlook = prospects.outlook
        found = lookup.exactly(outlook, text) if _LEAD_IN.match(text) else None
        found = found or lookup.goal(outlook, _LEAD_IN.sub("", text))
        return Subject(SUBJECTS[found[0]], found[1]) if found else None
    return focus if focus and focus.kind in SUBJECTS.values() and names.name_of(turn, focus) else None


def _evidence(prospects: Prospects, goal: Subject, addition: Addition) -> str:
    kind, outlook = Kind(goal.kind), prospects.outlook
    if addition.trait:
        return reasons.trait_reason(kind, addition.trait, outlook.holders(kind, goal.key))
    if addition.entity.kind is Kind.DEGREE:
        return "the usual preparation, by O*NET"
    return "its job postings often ask for it"


def _preparation(prospects: Prospects, kind: Kind, name: str) -> str | None:
    occupation = lookup.occupation_for(prospects.outlook, name) if kind is Kind.ROLE else None
    return (
        f"Preparation, by O*NET: {reasons.PREPARATION[occupation.zone]}."
        if occupation and occupation.zone
        else None
    )


def _no_addition(prospects: Prospects, kind: Kind, key: int, name: str, rank: int | None) -> list[str | None]:
    """There is no rank to promise, so say what is known of the goal."""
    if rank is None:
        lead = f"I can't rank {name} for you: {explain.absence(prospects, kind, key)}."
    elif rank == 1:
        lead = f"{name} is already number 1 for you."
    else:
        lead = (
            f"{name} is number {rank} for you, and no single skill or degree that I know of would raise it."
        )
    owned, outlook = set(map(key_of, prospects.query.imagined)), prospects.outlook
    lacking = [t for t in traits(outlook, kind, key, LEARNABLE) if key_of(t.entity) not in owned][:4]
    usual = listed([f"{t.entity.text} ({t.holders}{', inferred' * t.inferred})" for t in lacking])
    total = reasons.holders(kind, outlook.holders(kind, key))
    return [
        lead,
        f"Found among the {total}, but not in your profile: {usual}." if lacking else None,
        explain.described_by_onet(outlook, name) if kind is Kind.ROLE else None,
    ]
