"""Putting imported records right: a paper that is not mine, one person twice, two people as one."""

from functools import partial

from rapidfuzz import fuzz

from bot.commands import Disown, Merge
from bot.errands import errand
from bot.messages import Reply
from bot.replies import say
from bot.turn import Turn
from bot.wording import clipped, listed, quoted
from core.apart import apart_if
from core.errors import KithError
from core.importing.report import describe
from core.records import Paper, Person
from core.store import merges, people, works
from core.text import name_words

MOST_CHOICES = 6


def own_record(turn: Turn) -> Person:
    """Papers are on a card for all to see, so saying "I am Jane" is not enough to change them."""
    if turn.here and turn.mine:
        return turn.mine.person
    raise KithError(
        "I can change the papers on your card only once your account is linked to it. "
        "Send me your invitation code, or ask an organizer to approve you."
    )


def disown(turn: Turn, command: Disown) -> Reply:
    me = own_record(turn)
    papers = works.papers_by_key(turn.store, works.keys_by(turn.store, me.key)[0])
    if not papers:
        return say("Your card has no papers, so there is none to take off.")
    wanted = set(name_words(command.target or ""))
    fitting = [paper for paper in papers if paper.id == command.target]
    fitting = fitting or [paper for paper in papers if wanted and wanted == set(name_words(paper.title))]
    fitting = fitting or [paper for paper in papers if wanted and wanted <= set(name_words(paper.title))]
    if len(fitting) != 1:
        return _which(turn, fitting or papers, command.target or "")
    merges.disown(turn.store, turn.here.key, me.key, fitting[0].key)
    return say(
        f"I took {quoted(fitting[0].title)} off your card, and no import will put it back. "
        "If it is yours after all, send me its BibTeX entry."
    )


def _which(turn: Turn, papers: list[Paper], typed: str) -> Reply:
    closest = sorted(papers, key=lambda paper: -fuzz.partial_ratio(typed.lower(), paper.title.lower()))
    buttons = [
        turn.button(f"{number}. {clipped(paper.title, 40)}", Disown(target=paper.id))
        for number, paper in enumerate(closest[:MOST_CHOICES], 1)
    ]
    return say("Which paper is not yours? Pick one, or give more words of its title.", buttons=buttons)


def merge(turn: Turn, command: Merge) -> Reply:
    if not command.targets:
        raise KithError("Say whom, by name or id: “merge Wei Wang and W. Wang”, or “split Wei Wang”.")
    targets = command.targets[:1] if command.intent == "split" else command.targets
    find = apart_if(people.is_large(turn.store, turn.here.key), merges.find)
    keys = errand(f"find {targets}", partial(find, turn.services.database, turn.here.key, targets))
    if command.intent == "split":
        parted = merges.split(turn.store, turn.here, keys, turn.now, turn.account.key)
        turn.reload()
        return say(f"They are separate people again: {listed([describe(each) for each in parted])}.")
    kept = merges.merge(turn.store, turn.here, keys, turn.now, turn.account.key)
    turn.reload()
    back = turn.button("Split again", Merge("split", (kept.id,)))
    return say(f"They are now one person: {describe(kept)}.", buttons=[back])
