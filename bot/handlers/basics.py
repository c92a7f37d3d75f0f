"""Help, greetings, and what to say when a message is not understood."""

from collections.abc import Sequence

from bot.commands import Jobs, Meet, Plain, Talks
from bot.handlers.career.lists import has_others
from bot.language.parse import Reading
from bot.messages import Button, Reply, Text
from bot.replies import say
from bot.turn import Turn
from bot.wording import listed, quoted

_PEOPLE = """“who should I meet”, “who works on fairness”, “people I don't know”
“why #2”, “who could introduce me to Noor”, “introduce me”
“weight social higher”, “more variety”, “5 stars for #1”
“I know Noor”, “what's on about robots”"""
_CAREER = """“I'm a data analyst and I know SQL”, or send your CV
“which roles suit me”, “what if I learned C++”, “smaller companies”
“what would I need to become a data scientist”"""
_YOU = """“my profile”, “my weights”, “saved”, “more”, “undo”, “reset”
{hide}“mute until Monday”, “export my data”, “delete my data”"""
_ORGANIZER = """Send me an attendee list or a programme
“send everyone 3 suggestions tomorrow at 9”, “stats”
“claims”, “ban …”, “merge … and …”, “audit log”
The host invites, prints lists and erases people with kith invite, kith broadcast and kith erase"""


def starters(turn: Turn) -> list[Button]:
    buttons = [turn.button("Who should I meet?", Meet())] if has_others(turn) else []
    buttons.append(turn.button("Roles for me", Jobs("roles")))
    if turn.community and turn.index.talks:
        buttons.append(turn.button("Talks", Talks()))
    return buttons


def help_(turn: Turn) -> Reply:
    sections = {
        "People": _PEOPLE * has_others(turn),
        "Career": _CAREER,
        "You": _YOU.format(hide="“hide me”, " * has_others(turn)),
    }
    sections["Organizing"] = _ORGANIZER * turn.is_organizer
    parts = [part for name, lines in sections.items() if lines for part in (Text(name, "heading"), lines)]
    return say("Tell me in your own words. For example:", *parts, buttons=starters(turn))


def greet(turn: Turn) -> Reply:
    name = turn.mine.person.name if turn.mine else turn.account.name
    meeting = f"whom to meet in {turn.here.title} and " if has_others(turn) else ""
    words = f"Hello, {name}. I'm Kith. I can tell you {meeting}where your career could go, and show you why."
    return say(words, buttons=[*starters(turn), turn.button("Help", Plain("help"))])


def thanks(turn: Turn) -> Reply:
    return say("You're welcome.", buttons=starters(turn))


def nothing_asked(turn: Turn, *, agreed: bool) -> Reply:
    """ "Wait, no" may be regret. That is too little to act on, so the ways back are offered again."""
    back = [] if agreed else [b for b in turn.recent.offered if b.label in ("Undo", "Withdraw", "Drop")]
    ways = listed([quoted(button.label.lower()) for button in back], last="or")
    return say(
        "I have no question open, so I changed nothing."
        + f" To take the last step back, say {ways}." * bool(back),
        buttons=back or starters(turn),
    )


def not_understood(turn: Turn, readings: Sequence[Reading] = ()) -> Reply:
    nearest = [
        turn.button(reading.label, reading.command)
        for reading in readings
        if reading.command.intent != "help"
    ]
    offer = "people to meet and career moves" if has_others(turn) else "career moves"
    return say(
        f"I didn't catch that, so I changed nothing. I can suggest {offer}."
        + " Did you mean one of these?" * bool(nearest),
        buttons=[*(nearest or starters(turn)), turn.button("Help", Plain("help"))],
    )
