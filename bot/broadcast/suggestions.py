"""What each recipient reads: names, a reason and an opening line for each, and where to find them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.broadcast.audience import obstacle
from bot.commands import Introduce, Mark, Mute, Why
from bot.messages import Card, Part, Reply, Text
from bot.reasons import opening_line, reason, speaking
from bot.replies import item, note, say
from bot.turn import Turn
from bot.wording import clipped, counted
from core.query import Query
from core.rank.people.evidence import Evidence
from core.rank.people.ranking import Ranking, rank
from core.records import UNNAMED, Person
from core.store import broadcasts
from core.store.broadcasts import Round


def public(query: Query) -> Query:
    """Only what every member may see, for words that anyone but the recipient will read."""
    return replace(query, bookmarks=frozenset(), connections=frozenset())


def reasons(turn: Turn, ranking: Ranking, others: Sequence[Person]) -> list[str]:
    found: list[str] = []
    for other in others:
        found.append(reason(turn, ranking, Evidence(ranking.asker, other), found))
    return found


def partners_now(turn: Turn, plan: Round, person: int) -> list[Person]:
    """Someone's partners, less those who have since hidden, muted, left or been banned."""
    keys = broadcasts.partners(turn.store, plan.key, person)
    inboxes = broadcasts.inboxes(turn.store, plan.community, [person, *keys])
    when = max(plan.send_at or turn.now, turn.now)
    present = {
        key: found
        for key in (person, *keys)
        if (found := turn.person(key)) and found.attending and key not in turn.index.hidden
        if obstacle(inboxes.get(key, []), when) in (None, "bounced")
    }
    return [present[key] for key in keys if key in present] if person in present else []


def cards(turn: Turn, ranking: Ranking, others: Sequence[Person]) -> Iterator[Part]:
    for place, (other, why) in enumerate(zip(others, reasons(turn, ranking, others), strict=True), 1):
        opener = f"To open with: {opening_line(turn, Evidence(ranking.asker, other))}"
        yield Card(other.name, place, clipped(other.affiliation or other.title, 48), detail=why)
        yield Text("\n".join(filter(None, [speaking(turn, other.key), opener])), "note")


def message(turn: Turn, plan: Round) -> Reply | None:
    """The reader's own message; None if nobody is left to name."""
    if turn.mine is None:
        return None
    query = turn.query()
    others = [
        other
        for other in partners_now(turn, plan, turn.mine.person.key)
        if other.key not in query.known and ("person", other.key) not in query.dismissed
    ]
    if not others:
        return None
    ranking = rank(turn.index, query)
    scored = {each.subject.key: each for each in ranking.at(turn.index.rows_of(o.key for o in others))}
    subjects = [scored[other.key].subject for other in others]
    turn.show("people", subjects)
    buttons = [
        turn.button(f"{label} {place}", command, place)
        for place, subject in enumerate(subjects, 1)
        for label, command in (
            ("Why", Why(subject=subject)),
            ("Introduce", Introduce(subject=subject)),
            ("Already know", Mark(subject=subject, intent="know")),
        )
    ]
    place = "" if turn.here.name == UNNAMED else f" at {turn.here.name}"
    hello = (
        "I'm Kith, the organizers' bot for finding people to meet. I hold your entry in the attendee list "
        'and your published work. Say "hide me" to be left out, or "delete me" to be erased.'
    )
    return say(
        f"{counted(len(others), 'person', 'people')} to meet{place}. You are on their list too:",
        *cards(turn, ranking, others),
        note("" if turn.account.greeted else hello),
        buttons=[*buttons, turn.button("Mute", Mute())],
        items=[item(scored[other.key], other.id) for other in others],
    )
