"""Gives a letter its words at the moment of sending, so that a later mute, hide or delete still wins."""

from datetime import datetime

from bot.admission import is_muted
from bot.handlers import moderation
from bot.messages import Reply
from bot.turn import Services, Turn
from core.records import Letter
from core.store import members
from core.store.db import Transaction


def compose(services: Services, store: Transaction, now: datetime, letter: Letter) -> Reply | None:
    def turn_in(community: int | None = None) -> Turn | None:
        turn = Turn.begin(services, store, now, letter.account, community)
        return turn if turn and turn.community and not is_muted(turn.account, now) else None

    match letter.kind:
        case "claim":
            claim = members.claim(store, letter.about)
            turn = claim and turn_in(claim.community)
            return moderation.claim_notice(turn, claim) if claim and turn else None
        case "claim_approved" | "claim_rejected":
            turn = turn_in()
            return turn and moderation.verdict_notice(turn, approved=letter.kind == "claim_approved")
    raise ValueError(f"unknown kind of letter: {letter.kind}")
