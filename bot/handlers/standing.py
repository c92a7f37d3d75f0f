"""Whether others can see a user, and whether Kith may write to them, in words."""

from bot.admission import is_muted
from bot.turn import Turn


def is_listed(turn: Turn) -> bool:
    return turn.mine is not None and turn.mine.person.key not in turn.index.hidden


def standing(turn: Turn) -> str:
    if is_listed(turn):
        seen = f"Others in {turn.here.title} can see your card."
    else:
        seen = "You are hidden from others." if turn.mine else "You have no card, so nobody can look you up."
    if turn.claimed and not turn.mine:
        seen = "Until you are verified, that card stays as the organizers have it."
    return seen + " You have muted my unprompted messages." * is_muted(turn.account, turn.now)
