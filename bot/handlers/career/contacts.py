"""Answers "who do I know at Stripe" from the user's own LinkedIn connections."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import Jobs, Meet, PathTo, Plain
from bot.handlers.career import names
from bot.messages import Card, Reply
from bot.replies import item, say
from bot.turn import Turn, page_size
from bot.wording import clipped, counted, listed
from core.query import Subject
from core.rank.careers import Sources, lookup
from core.rank.careers.evidence import voters
from core.rank.careers.outlook import Outlook
from core.records import Kind


def contacts_at(turn: Turn, command: Meet, seen: Sequence[Subject] = ()) -> Reply | None:
    """Those most like the user come first. None leaves the question to the community, if there is one."""
    if not turn.account.contacts_revision or not command.affiliation or command.unknown:
        return None
    sources, place = turn.sources, clipped(command.affiliation, 60)
    if sources.contacts is None:
        return None
    outlook = Outlook(Sources(None, sources.contacts, sources.onet), turn.query())
    prospects, companies = outlook.prospects(), lookup.containing(outlook, Kind.COMPANY, command.affiliation)
    there = sorted(
        (v for key in companies for v in voters(prospects, Kind.COMPANY, key)), key=lambda v: -v[1]
    )
    fresh = [subject for subject, _ in there if subject not in seen]
    if not fresh:
        if seen or (sources.community and sources.community.rows):
            return None
        total = counted(len(sources.contacts.by_key), "LinkedIn connection")
        return say(
            f"None of your {total} is at {place}.",
            buttons=[turn.button("Companies for me", Jobs("companies"))],
        )
    page = fresh[: page_size(command.count)]
    turn.show("contacts", [*seen, *page], command)
    employers = [outlook.name(Kind.COMPANY, key) or "" for key in companies]
    people = [sources.contacts.by_key[subject.key] for subject in page]
    buttons = [turn.button("More", Plain("more"))] if len(fresh) > len(page) else []
    return say(
        f"You have {counted(len(there), 'LinkedIn connection')} at {listed(employers, 2)}:",
        *(
            Card(
                clipped(c.name, 80),
                rank,
                clipped(f"{c.title}, {c.company}" if companies[1:] else c.title, 120),
            )
            for rank, c in enumerate(people, len(seen) + 1)
        ),
        buttons=[*buttons, turn.button("What would get me in?", PathTo(employers[0]))],
        items=[item(replace(prospects.resemblance(s), name=names.name_of(turn, s) or "")) for s in page],
    )
