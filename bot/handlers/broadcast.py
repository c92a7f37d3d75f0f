"""An organizer's broadcast in chat: ask, preview, test, confirm, follow and cancel."""

import re
from dataclasses import replace
from datetime import datetime

from bot.broadcast import audience, rounds, suggestions, views
from bot.broadcast.rounds import DRAFTS, plan_due
from bot.broadcast.views import stats
from bot.commands import Broadcast, Decide
from bot.messages import Button, Part, Reply, Text
from bot.replies import extended, note, prefaced, say
from bot.times import moment, spoken
from bot.turn import Services, Turn
from bot.wording import counted
from core.records import Letter
from core.store import broadcasts
from core.store.broadcasts import PREVIEW, SUGGESTIONS, Round, Stage, Terms
from core.store.db import Transaction

__all__ = ["compose", "decide", "plan_due", "request", "stats"]

NONE_YET = 'Start one with "send everyone 3 suggestions tomorrow at 9".'
_CAP = re.compile(
    r"\b(?:at most|max(?:imum)?(?: of)?|cap(?:ped)?(?: at| of)?|no more than|up to) (\d{1,4})\b"
)
_COLLEAGUES = re.compile(
    r"\b(?:includ(?:e|ing)|allow(?:ing)?|even) (?:colleagues|co-?workers)\b"
    r"|\b(?:colleagues|co-?workers) (?:are )?(?:too|included|allowed|ok|okay|fine)\b"
)
_NEGATION = re.compile(r"\b(?:no|not|never|without|don['’]?t)(?: \w+)? $")


def _terms(turn: Turn, command: Broadcast) -> Terms:
    """ "At most 4" caps the smaller of two groups. Without groups it can only be the count."""
    said = turn.said.lower()
    limit = int(found[1]) if (found := _CAP.search(said)) else None
    count = limit if command.count is None and not command.groups else command.count
    wish = _COLLEAGUES.search(said)
    colleagues = bool(wish and not _NEGATION.search(said[: wish.start()]))
    return audience.terms_for(
        turn.index, count, command.groups, limit if command.groups else None, colleagues
    )


def request(turn: Turn, command: Broadcast) -> Reply:
    zone = turn.here.timezone
    terms = _terms(turn, command)
    when = moment(command.when, turn.now, zone) if command.when else turn.now
    earlier = broadcasts.of_community(turn.store, turn.here.key)
    plan = rounds.draft(turn, turn.account.key, terms, when)
    notes = [f"It replaces draft {old.key}." for old in earlier if old.stage in DRAFTS]
    notes += [f"Broadcast {old.key} still stands." for old in earlier if old.stage is Stage.SCHEDULED]
    if plan.send_at and zone == "UTC":
        notes.append("I read the time as UTC, as the host has not set the venue's time zone.")
    return say(
        f"I'm planning broadcast {plan.key}, with {counted(terms.count, 'suggestion')} each"
        f"{f', for {spoken(when, zone)}' if plan.send_at else ''}. The preview follows in a moment.",
        note(" ".join(notes)),
    )


def decide(turn: Turn, command: Decide) -> Reply:
    """A button names its broadcast. Typed words mean the only one that they can."""
    every = broadcasts.of_community(turn.store, turn.here.key, lock=True)
    live = [plan for plan in every if plan.stage in (*DRAFTS, Stage.SCHEDULED)]
    if command.key is not None:
        meant = [plan for plan in every if plan.key == command.key]
    elif command.intent in ("broadcast_confirm", "broadcast_test"):
        meant = live[-1:] or every[-1:]
    else:
        meant = live or every[-1:]
    if not meant:
        return say(f"There is no {'such ' * bool(every)}broadcast here. {NONE_YET}")
    plan = meant[0]
    if command.intent == "broadcast_status" or len(meant) > 1:
        reply = _status(turn, meant)
        return reply if command.intent == "broadcast_status" else prefaced(reply, "Which one?")
    if command.intent == "broadcast_test":
        return _test(turn, plan)
    if command.intent == "broadcast_cancel":
        return views.status(turn, rounds.cancel(turn, turn.account.key, plan))
    if command.key is None and plan.stage is Stage.PREVIEWED and plan.organizer != turn.account.key:
        return prefaced(_status(turn, [plan]), "Someone else drafted this, so look at it first.")
    plan = rounds.confirm(turn, turn.account.key, plan)
    return extended(prefaced(_status(turn, [plan]), "Confirmed."), note("I'll report when it has gone out."))


def compose(
    services: Services, store: Transaction, now: datetime, letter: Letter
) -> tuple[Turn, Reply] | None:
    plan = broadcasts.get(store, letter.about)
    turn = Turn.begin(services, store, now, letter.account, plan.community) if plan else None
    if plan is None or turn is None or turn.community is None:
        return None
    if letter.kind == SUGGESTIONS:
        reply = None if plan.stage is Stage.CANCELLED else suggestions.message(turn, plan)
    elif not turn.is_organizer:
        reply = None
    elif letter.kind == PREVIEW:
        reply = _status(turn, [plan]) if plan.stage is Stage.PREVIEWED else None
    else:
        reply = views.status(turn, plan)
    return (turn, reply) if reply else None


def _buttons(turn: Turn, plan: Round, suffix: str = "") -> list[Button]:
    test, cancel = Decide("broadcast_test", key=plan.key), Decide("broadcast_cancel", key=plan.key)
    options = {}
    if plan.can_be_confirmed:
        options = {"Send me a test": test, "Confirm broadcast": Decide("broadcast_confirm", key=plan.key)}
    elif plan.stage is Stage.SCHEDULED:
        options = {"Broadcast status": Decide("broadcast_status", key=plan.key)}
    if options or plan.stage is Stage.PLANNING:
        options["Cancel broadcast"] = cancel
    return [turn.button(label + suffix, command) for label, command in options.items()]


def _status(turn: Turn, plans: list[Round]) -> Reply:
    parts: list[Part] = []
    buttons = []
    for plan in plans:
        parts += views.status(turn, plan).parts
        if plan.can_be_confirmed:
            parts.append(Text('Nothing is sent until you press the button or say "confirm broadcast".'))
        buttons += _buttons(turn, plan, f" {plan.key}" * (len(plans) > 1))
    return say(*parts, buttons=buttons)


def _test(turn: Turn, plan: Round) -> Reply:
    if plan.stage not in (Stage.PREVIEWED, Stage.SCHEDULED):
        return _status(turn, [plan])
    seen = plan.organizer == turn.account.key
    onward = _buttons(turn, plan)[1:] if seen else []
    if own := suggestions.message(turn, plan):
        reply = prefaced(own, note("A test, to you alone. This is your own message:"))
        return replace(reply, buttons=(*reply.buttons, *onward))
    if sample := list(views.samples(turn, plan, 1)):
        lead = (
            "A test, to you alone. You are not in this plan, so here is someone else's, without its buttons."
        )
        return say(note(lead), *sample, buttons=onward)
    return _status(turn, [plan])
