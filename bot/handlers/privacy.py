"""What others see of a user, and leaving: the card, hide, mute, export and delete."""

from datetime import UTC, datetime
from functools import partial

from bot import export
from bot.admission import is_muted
from bot.commands import Mute, Plain
from bot.handlers.career import has_others
from bot.handlers.standing import is_listed, standing
from bot.messages import Button, File, Reply
from bot.replies import note, say
from bot.times import moment, spoken
from bot.turn import NO_COMMUNITY, Turn
from bot.wording import listed
from core.errors import KithError
from core.records import Edits
from core.store import members, privacy

FOR_EVER = datetime(9000, 1, 1, tzinfo=UTC)
AFTER_ERASURE = (
    "If you erase your data, co-authors keep joint papers, without your name. Only one-way hashes and a "
    "random token remain, so that no import or backup brings you back, and any ban or declined introduction "
    "still holds."
)


def first_contact(turn: Turn) -> str:
    holds = "your card, your chat name" if turn.mine else "your chat name"
    unlisted = turn.community is not None and turn.community.opt_in and not turn.own.shown
    listing = '"show me" to join the lists' if unlisted else '"hide me" to leave the lists'
    leaving = (
        f'{listing}, "export my data" for a copy,' if has_others(turn) else '"export my data" for a copy,'
    )
    return (
        f"I keep {holds} and what you tell me; what you type stays private.\n"
        f'Say {leaving} or "delete my data" to erase it all.'
    )


def who_sees_what(turn: Turn) -> Reply:
    return say(
        standing(turn),
        "No other user sees your CV, email, ratings or weights, or what you tell me about yourself "
        "unless you put it on your card. Your chat handle goes only to the other side of an accepted "
        "introduction, and to organizers who settle a claim or a ban. Whoever hosts this Kith holds its "
        "database.",
        buttons=[
            turn.button("My profile", Plain("profile_show")),
            turn.button("Export my data", Plain("export_me")),
        ],
    )


def _undo(turn: Turn) -> list[Button]:
    return [turn.button("Undo", Plain("undo"))]


def hide(turn: Turn) -> Reply:
    if turn.community is None:
        return say("You are in no community, so nobody can see you.")
    if not turn.change("hiding you", shown=False):
        return say('You are hidden already. Say "show me" to come back.')
    if turn.mine:
        text = f"You are hidden in {turn.here.title}: from everyone's lists, look-ups and paths."
    elif turn.claimed:
        text = "I can't hide a card until I know that it is yours. I'll hide it once you are verified."
    else:
        text = "This account has no card here. If it is linked to one later, I'll hide that."
    elsewhere = len(members.of_account(turn.store, turn.account.key)) > 1
    return say(
        text,
        note("Your other communities are not affected: switch, and say it again there." * elsewhere),
        buttons=[turn.button("Show me again", Plain("show_me"))],
    )


def show(turn: Turn) -> Reply:
    if turn.member is None:
        raise KithError(NO_COMMUNITY)
    if turn.mine is None and turn.own.shown is False:
        turn.change("showing you", shown=None)
        return say('You are no longer hidden. You have no card here yet: say "show me" once more to get one.')
    if turn.mine is None or not turn.mine.person.attending:
        turn.change("showing you", shown=True, carded=True)
        name = turn.mine.person.name if turn.mine else turn.account.name
        return say(f"You now have a card in {turn.here.title}, as {name}.", buttons=_undo(turn))
    if turn.mine.person.key not in turn.index.hidden:
        return say("You are visible already.")
    turn.change("showing you", shown=True)
    return say(f"Others in {turn.here.title} can see you now.", buttons=_undo(turn))


def _shareable(turn: Turn) -> Edits:
    """The private facts of the last change, or else all of them."""
    facts = turn.own.facts
    old = turn.conversation.undo[-1].undo(turn.own).facts if turn.conversation.undo else facts
    return _without(facts, old) or facts


def _without(edits: Edits, other: Edits) -> Edits:
    return Edits(
        tuple(entity for entity in edits.added if entity not in other.added),
        tuple(entity for entity in edits.removed if entity not in other.removed),
    )


def ask_to_share(turn: Turn) -> Reply:
    edits = _shareable(turn)
    if not edits:
        return say('You have told me nothing that is not on your card. Try "I\'m interested in …".')
    lines = [
        f"Show {listed([e.text for e in edits.added], 40)} to everyone in {turn.here.title}?"
        if edits.added
        else "",
        f"Take {listed([e.text for e in edits.removed], 40)} off your card?" if edits.removed else "",
        f"You would get a card as {turn.account.name}." if turn.mine is None else "",
    ]
    return say(" ".join(filter(None, lines)), buttons=turn.ask("share", "Yes, on my card", "Keep private"))


def share(turn: Turn) -> Reply:
    edits, own = _shareable(turn), turn.own
    turn.change(
        "the change to your card",
        card=Edits(edits.apply(own.card.added), own.card.removed + edits.removed),
        facts=_without(own.facts, edits),
        carded=own.carded or turn.mine is None or not turn.mine.person.attending,
        shown=own.shown if own.shown is not None or not turn.here.opt_in else True,
    )
    return say(
        "Your card is updated"
        + (
            ', but you are hidden. Say "show me" to appear.'
            if own.shown is False
            else ", and counts for others from now on."
        ),
        note("Your other private facts stay private: say it again to add them too." * bool(turn.own.facts)),
        buttons=_undo(turn),
    )


def mute(turn: Turn, command: Mute) -> Reply:
    timezone = turn.community.timezone if turn.community else "UTC"
    until = moment(command.until, turn.now, timezone).astimezone(UTC) if command.until else FOR_EVER
    turn.change("muting", muted_until=until)
    length = f"until {spoken(until, timezone)}" if command.until else 'until you say "unmute"'
    return say(
        f"Muted {length}. I will only answer when you write.",
        note('Requests to meet you wait until then. To get none, say "hide me".' * is_listed(turn)),
        buttons=[turn.button("Unmute", Plain("unmute"))],
    )


def unmute(turn: Turn) -> Reply:
    if not is_muted(turn.account, turn.now):
        return say("You are not muted.")
    turn.change("unmuting", muted_until=None)
    return say("Unmuted. I may write to you with suggestions and introductions again.", buttons=_undo(turn))


def export_me(turn: Turn) -> Reply:
    held = export.of_account(turn.services, turn.store, turn.account.key)
    others = [key for key in turn.own_accounts if key != turn.account.key]
    if others:
        held["other_accounts"] = [export.of_account(turn.services, turn.store, key) for key in others]
    data = export.as_json(held)
    return say("Here is everything I hold on you.", File("kith-export.json", data))


def ask_to_delete(turn: Turn) -> Reply:
    cards = any(member.person for member in members.of_account(turn.store, turn.account.key))
    held = (
        "your card, your name on papers and talks, and all you have told me"
        if cards
        else "this account and all you have told me"
    )
    unproved = "To erase an imported card too, first prove it is yours with a code, or ask the organizer."
    return say(
        f"Erase {held}? This cannot be undone.",
        note(unproved if has_others(turn) and turn.mine is None else ""),
        note(AFTER_ERASURE if has_others(turn) else ""),
        buttons=turn.ask("delete", "Yes, erase everything", "Keep my data"),
    )


def delete(turn: Turn) -> Reply:
    erased = privacy.erase_user(turn.store, turn.account.key)
    turn.after_commit.append(partial(turn.services.clear_traces, erased))
    return say("Everything is erased. If you write again, I start from nothing.")
