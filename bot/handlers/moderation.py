"""What organizers do about members: approve claims, ban, and read the log."""

from bot import admission
from bot.commands import Ban, Decide, Meet
from bot.messages import Button, Reply
from bot.references import described
from bot.replies import say
from bot.turn import Turn
from bot.wording import clipped, counted, quoted
from core.errors import KithError
from core.records import Account, Claim
from core.store import accounts, audit, members
from core.text import name_words

CLAIMS_SHOWN = 5
LOG_LINES = 15


def account_label(account: Account) -> str:
    return f"{account.name} ({account.address.platform} {account.handle or account.address.user})"


def _claim_words(turn: Turn, claim: Claim) -> str | None:
    account, person = accounts.get(turn.store, claim.account), turn.person(claim.person)
    if account is None or person is None:
        return None
    taken = " Another account is already verified as that person." * bool(
        members.of_person(turn.store, person.key)
    )
    return f"{account_label(account)} says they are {described(person)}.{taken}"


def _verdicts(turn: Turn, claim: Claim, suffix: str = "", row: int = 0) -> list[Button]:
    return [
        turn.button(f"Approve{suffix}", Decide("approve", key=claim.key), row),
        turn.button(f"Reject{suffix}", Decide("reject", key=claim.key), row),
    ]


def claim_notice(turn: Turn, claim: Claim) -> Reply | None:
    words = _claim_words(turn, claim)
    advice = "Approve only if you know that to be true: it hands over that person's settings and data."
    return say(words, advice, buttons=_verdicts(turn, claim)) if words and turn.is_organizer else None


def verdict_notice(turn: Turn, *, approved: bool) -> Reply | None:
    if not approved:
        return say("An organizer could not confirm who you are. Ask them for an invitation code.")
    if turn.mine is None:
        return None
    words = f"An organizer has confirmed that you are {turn.mine.person.name}."
    return say(words, buttons=[turn.button("Who should I meet?", Meet())])


def claims(turn: Turn, waiting: list[Claim] | None = None) -> Reply:
    waiting = members.open_claims(turn.store, turn.here.key) if waiting is None else waiting
    found = [(claim, words) for claim in waiting if (words := _claim_words(turn, claim))]
    if not found:
        return say("No claim is waiting.")
    page = list(enumerate(found[:CLAIMS_SHOWN], 1))
    return say(
        f"{counted(len(found), 'claim')} waiting:",
        *(f"{place}. {words}" for place, (_, words) in page),
        buttons=[
            button for place, (claim, _) in page for button in _verdicts(turn, claim, f" {place}", place)
        ],
    )


def decide(turn: Turn, command: Decide) -> Reply:
    """A button names one claim. Typed words must too, or the claims are shown instead."""
    if command.key is not None:
        claim = members.claim(turn.store, command.key)
        if claim is None or claim.community != turn.here.key:
            return say("That claim is no longer waiting here.")
    else:
        waiting = members.open_claims(turn.store, turn.here.key)
        wanted = set(name_words(command.target or ""))
        fitting = [
            claim
            for claim in waiting
            if _fits(turn, wanted, accounts.get(turn.store, claim.account), claim.person)
        ]
        if len(fitting) != 1:
            return claims(turn, fitting or waiting)
        claim = fitting[0]
    words = _claim_words(turn, claim)
    if words is None:
        return say("That claim is no longer waiting here.")
    admission.settle(turn.store, claim, turn.account.key, turn.now, approved=command.intent == "approve")
    if claim.account == turn.account.key:
        turn.restart()
    return say(f"{'Approved' if command.intent == 'approve' else 'Rejected'}: {words}")


def _fits(turn: Turn, wanted: set[str], account: Account | None, person_key: int | None) -> bool:
    person = turn.person(person_key) if person_key else None
    names = [account.name, account.handle, account.address.user] if account else []
    names.append(person.name if person else "")
    if not wanted or not wanted.issubset(name_words(" ".join(names))):  # rules nearly everyone out at once
        return False
    return any(wanted.issubset(name_words(name)) for name in names)


def ban(turn: Turn, command: Ban) -> Reply:
    pool = [
        member
        for member in members.of_community(turn.store, turn.here.key)
        if member.banned == command.remove and member.account != turn.account.key and not member.organizer
    ]
    every = {account.key: account for account in accounts.in_community(turn.store, turn.here.key)}
    if command.key is not None:
        fitting = [member for member in pool if member.account == command.key]
    else:
        wanted = set(name_words(command.target or ""))
        fitting = [m for m in pool if _fits(turn, wanted, every.get(m.account), m.person)]
    found = [account for member in fitting if (account := every.get(member.account))]
    verb = "Unban" if command.remove else "Ban"
    if not found:
        whom = f" called {quoted(command.target)}" if command.target else " by that name"
        raise KithError(f"I have no {'banned' if command.remove else 'ordinary'} member{whom}.")
    if len(found) > 1:
        buttons = [
            turn.button(f"{verb} {clipped(account_label(a), 50)}", Ban(None, command.remove, a.key))
            for a in found[:5]
        ]
        return say(f"{counted(len(found), 'account')} fit. Which one?", buttons=buttons)
    admission.set_ban(
        turn.store, turn.here, found[0].key, turn.account.key, turn.now, banned=not command.remove
    )
    back = turn.button(
        "Ban again" if command.remove else "Unban", Ban(None, not command.remove, found[0].key)
    )
    return say(f"{verb}ned {account_label(found[0])}.", buttons=[back])


def log(turn: Turn) -> Reply:
    entries = audit.latest(turn.store, turn.here.key, LOG_LINES)
    lines = [
        " ".join(
            filter(None, [f"{entry.at:%d %b %H:%M}", entry.actor, entry.act, entry.account, entry.detail])
        )
        for entry in entries
    ]
    return (
        say("The latest acts, newest first (UTC):", "\n".join(lines))
        if lines
        else say("Nothing is logged yet.")
    )
