"""Showing and changing a profile, really or as a what-if."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.commands import Jobs, Meet, Plain, ProfileEdit, WhatIf
from bot.handlers.career import lists, names, reasons
from bot.handlers.standing import standing
from bot.language.remarks import correction_in
from bot.messages import Reply, Text
from bot.replies import Changed, Unclear, note, say
from bot.turn import Turn
from bot.wording import clipped, counted, listed, quoted
from core.corpus import PAPER
from core.entities.profile import distinct, edited, key_of
from core.errors import KithError
from core.rank.careers.items import imagined_weights
from core.records import Edits, Entity, Kind

MOST_ITEMS = 500  # a long CV with every LinkedIn skill has about 150
MOST_CHOICES = 5
_NOUNS = {Kind.AREA: "subject", Kind.COMPANY: "employer"}


@dataclass(frozen=True)
class _Request:
    """What a message asks for, less what would change nothing."""

    change: Edits
    ignored: tuple[str, ...]

    def on(self, edits: Edits, base: tuple[Entity, ...]) -> Edits:
        return edited(edits, base, self.change.added, map(key_of, self.change.removed))


def what_if(turn: Turn, command: WhatIf) -> Reply | Changed:
    query = turn.query()
    if not command.add and not command.remove:
        return say('What if what? Try "what if I learned SQL", or "what if I had an MBA".')
    request = _read(turn, command, query.imagined)
    if not request.change:
        return _unchanged(turn, request)
    words = lists.described(request.change)
    steering = replace(query.steering, what_if=request.on(query.steering.what_if, query.profile))
    turn.change(f"the what-if {words}", steering=steering)
    return Changed(f"{words[0].upper()}{words[1:]},", "career", request.ignored)


def profile_edit(turn: Turn, command: ProfileEdit) -> Reply | Changed:
    query = turn.query()
    if not command.add and not command.remove:
        return profile_show(turn)
    request = _read(turn, command, query.profile)
    if not request.change:
        return _unchanged(turn, request)
    lead = _done(request.change)
    # What has become true, or untrue, is no longer a what-if.
    settled = {key_of(entity) for entity in (*request.change.added, *request.change.removed)}
    imagined = query.steering.what_if
    open_ones = (
        tuple(e for e in side if key_of(e) not in settled) for side in (imagined.added, imagined.removed)
    )
    turn.change(
        f"your profile {lists.described(request.change)}",
        facts=request.on(turn.own.facts, _card(turn)),
        steering=replace(query.steering, what_if=Edits(*open_ones)),
    )
    changed = (*request.change.added, *request.change.removed)
    if not lists.has_others(turn):
        return Changed(lead, "career", request.ignored)
    interests = all(entity.kind is Kind.INTEREST for entity in changed)
    shown = turn.conversation.shown
    careers = (shown is None or shown.view == "talks") and bool(
        names.outlook(turn).panels or turn.sources.onet
    )
    half: Literal["people", "career"] | None = "people" if interests else "career" if careers else None
    private = ("Only you see this, unless you put it on your card.",) * turn.first_time("private facts")
    return Changed(lead, half, request.ignored + private, (turn.button("Put on my card", Plain("share")),))


def correction(turn: Turn) -> ProfileEdit | None:
    """ "It's Nationwide, not Pricing", where the profile has Pricing."""
    wrong, right = correction_in(turn.said) or ("", "")
    if not wrong or not names.items_named(wrong, turn.profile):
        return None
    return ProfileEdit((right,) if right else (), (wrong,))


def keep(turn: Turn) -> Reply:
    steering = turn.own.steering
    if not steering.what_if:
        return say('There is no what-if to keep. Try "what if I learned SQL".')
    words = lists.described(steering.what_if)
    facts = _Request(steering.what_if, ()).on(turn.own.facts, _card(turn))
    # Its additions keep the weight that they had in the what-if, or the list would slip back.
    weights = {**steering.item_weights, **imagined_weights(turn.query())}
    kept = replace(steering, what_if=Edits(), item_weights=weights)
    turn.change(f"keeping your profile {words}", facts=facts, steering=kept)
    buttons = [turn.button("My profile", Plain("profile_show")), turn.button("Undo", Plain("undo"))]
    if lists.has_others(turn):
        buttons.append(turn.button("Put on my card", Plain("share")))
    return say(
        f"{_done(steering.what_if)} Your list stays as it is, and only you see this.",
        buttons=buttons,
    )


def drop(turn: Turn) -> Reply | Changed:
    steering = turn.own.steering
    if not steering.what_if:
        return say("There is no what-if to drop.", buttons=[turn.button("Roles for me", Jobs())])
    turn.change("dropping the what-if", steering=replace(steering, what_if=Edits()))
    return Changed(f"Dropped the what-if ({lists.described(steering.what_if)}).", "career")


def profile_show(turn: Turn) -> Reply:
    query, me = turn.query(), turn.me
    buttons = [*lists.what_if_buttons(turn), turn.button("Roles for me", Jobs())]
    if lists.has_others(turn):
        buttons.append(turn.button("Who should I meet?", Meet()))
    heading = Text(", ".join(filter(None, (me.name, me.affiliation))), "heading") if me else None
    written = len(turn.index.works_of(me.key, PAPER)) if me else 0
    papers = f"Your card has {counted(written, 'paper')}." if written else None
    status = note(standing(turn) if lists.has_others(turn) else "")
    if not query.profile and not query.steering.what_if:
        turn.ask("career")
        empty = "It lists no jobs, skills or interests" if papers else "Your profile is empty"
        return say(
            heading, papers, f"{empty}. Tell me what you do or care about, or send me your CV.", status
        )
    private = listed([names.label(entity) for entity in turn.own.facts.added], 5)
    if private and lists.has_others(turn):
        buttons.append(turn.button("Put on my card", Plain("share")))
    return say(
        heading,
        clipped(me.bio, 300) if me else None,
        reasons.grouped(query.profile, 25, dict(query.steering.item_weights)),
        papers,
        _inferred(turn, query.profile),
        f"What-if: {lists.described(query.steering.what_if)}." if query.steering.what_if else None,
        note(f"Only you see {private}." if private and lists.has_others(turn) else ""),
        status,
        note('To correct it, say "I know SQL", "remove Excel" or "my degree matters less".'),
        buttons=buttons,
    )


def _done(change: Edits) -> str:
    """It names each addition's kind, which may be a guess."""
    added = [f"{names.label(e)} ({_NOUNS.get(e.kind, e.kind)})" for e in change.added]
    did = {"Added": added, "Removed": list(dict.fromkeys(map(names.label, change.removed)))}
    return " ".join(f"{verb} {listed(labels, 6)}." for verb, labels in did.items() if labels)


def _inferred(turn: Turn, profile: Sequence[Entity]) -> str | None:
    """For a bare title, the skills that usually go with it."""
    roles = [entity for entity in profile if entity.kind is Kind.ROLE]
    if not roles or any(entity.kind is Kind.SKILL for entity in profile) or not (onet := turn.sources.onet):
        return None
    skills = [entity.text for entity in onet.inferred_skills(roles[0].text)]
    return (
        f"Inferred from your title by O*NET: {listed(skills[:6])}. Tell me which you have."
        if skills
        else None
    )


def _card(turn: Turn) -> tuple[Entity, ...]:
    return turn.query(own=replace(turn.own, facts=Edits())).profile


def _read(turn: Turn, command: WhatIf | ProfileEdit, profile: tuple[Entity, ...]) -> _Request:
    stated = distinct(entity for entity in profile if not entity.inferred)
    wanted = names.entities_for(turn, command.add)
    if len(stated) + len(wanted) > MOST_ITEMS:
        raise KithError(f"A profile holds up to {MOST_ITEMS} items. Remove some before you add more.")
    ignored = []
    if command.add and not wanted:
        ignored.append(f"I found no job, skill or degree in {quoted(', '.join(command.add))}.")
    if already := [names.label(entity) for entity in wanted if key_of(entity) in stated]:
        ignored.append(f"Your profile already has {listed(already, 5)}.")
    removed: dict[str, Entity] = {}
    for text in command.remove:
        found = names.items_named(text, profile)
        if len(found) > 1:
            labels = [names.label(entity) for entity in found.values()][:MOST_CHOICES]
            again = [
                replace(command, remove=tuple(each if t == text else t for t in command.remove))
                for each in labels
            ]
            buttons = [turn.button(clipped(each, 40), c) for each, c in zip(labels, again, strict=True)]
            raise Unclear(
                say(f"{quoted(text)} could be {listed(labels, last='or')}. Which one?", buttons=buttons)
            )
        if not found:
            ignored.append(f"{quoted(text)} is not in your profile.")
        removed |= found
    added = tuple(entity for entity in wanted if key_of(entity) not in stated)
    if len(added) == len(removed) == 1 and correction_in(turn.said):
        added = (replace(added[0], kind=next(iter(removed.values())).kind),)  # it takes the other's place
    return _Request(Edits(added, tuple(removed.values())), tuple(ignored))


def _unchanged(turn: Turn, request: _Request) -> Reply:
    buttons = [turn.button("My profile", Plain("profile_show")), turn.button("Roles for me", Jobs())]
    return say(" ".join([*request.ignored, "I changed nothing."]), buttons=buttons)
