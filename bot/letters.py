"""Gives a letter its words at the moment of sending, so that a later mute, hide or delete still wins."""

from dataclasses import replace
from datetime import datetime

from bot.admission import is_muted
from bot.conversation import dump, load_conversation, load_recent
from bot.handlers import broadcast, moderation
from bot.handlers.introductions import answering
from bot.messages import Reply
from bot.replies import extended, note
from bot.turn import Services, Turn
from core.records import Letter
from core.store import accounts, introductions, members
from core.store.db import Transaction

# These answer something that the user asked for, so a mute does not stop them.
_ANSWERS = frozenset({"claim_approved", "claim_rejected", "introduction_accepted"})
_INTRODUCTIONS = {
    "introduction": answering.request_notice,
    "introduction_accepted": answering.accepted_notice,
    "introduction_met": answering.met_notice,
}


def compose(
    services: Services, store: Transaction, now: datetime, letter: Letter
) -> tuple[Turn, Reply] | None:
    write = broadcast.compose if letter.kind.startswith("broadcast") else _notice
    composed = write(services, store, now, letter)
    if composed is None:
        return None
    turn, reply = composed
    if turn.here.key != turn.account.community:
        reply = extended(
            reply, note(f'This is from {turn.here.name}: say "switch to {turn.here.name}" first.')
        )
    return turn, reply


def _notice(
    services: Services, store: Transaction, now: datetime, letter: Letter
) -> tuple[Turn, Reply] | None:
    claim = members.claim(store, letter.about) if letter.kind == "claim" else None
    request = introductions.get(store, letter.about) if letter.kind in _INTRODUCTIONS else None
    about = claim or request
    turn = Turn.begin(services, store, now, letter.account, about.community if about else None)
    if (
        turn is None
        or turn.community is None
        or (is_muted(turn.account, now) and letter.kind not in _ANSWERS)
    ):
        return None
    reply = None
    if claim:
        reply = moderation.claim_notice(turn, claim)
    elif request:
        reply = _INTRODUCTIONS[letter.kind](turn, request)
    elif letter.kind in ("claim_approved", "claim_rejected"):
        reply = moderation.verdict_notice(turn, approved=letter.kind == "claim_approved")
    return (turn, reply) if reply else None


def remember(store: Transaction, composed: Turn, reply: Reply) -> None:
    """A letter is now the last thing that its reader saw, so "#2" and "yes" refer to it.

    If it lands while another question is open, a "yes" could mean either, so it answers neither.
    """
    found = accounts.find(store, composed.account.key, lock=True)
    if found is None or composed.member is None or found[0].community != composed.member.community:
        return
    conversation, recent = load_conversation(found[1]), load_recent(found[1])
    if reply.items:
        conversation = replace(conversation, shown=composed.conversation.shown, focus=None)
        recent = replace(recent, listing=composed.recent.listing)
    if reply.buttons:
        asked = (
            None
            if recent.question and recent.question.expires_at >= composed.now
            else composed.recent.question
        )
        recent = replace(recent, question=asked).offering(reply.buttons)
    accounts.change(store, composed.account.key, **dump(conversation, recent)._asdict())
