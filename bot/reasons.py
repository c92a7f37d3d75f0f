"""Puts evidence into words: one true, specific reason for each signal, and a line to open with."""

from collections.abc import Container, Mapping
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.turn import Turn
from bot.wording import counted, listed, quoted
from core.arrays import cells
from core.corpus import BIO, PAPER, TALK
from core.query import SIGNALS, Signal
from core.rank.people.evidence import Evidence, joint
from core.rank.people.ranking import Ranking
from core.rank.topics import Topic
from core.records import Kind, Slot, Talk
from core.store import works

# True of anyone with that signal, and safe when its real cause is private: a bookmark, a connection.
_GENERAL: Mapping[Signal, str] = {
    "academic": "their work uses words like yours",
    "social": "near you in this community's network",
    "interest": "has interests close to yours",
}
_INVERTED: Mapping[Signal, str] = {
    "academic": "works on other things than you",
    "social": "far from your circle",
    "interest": "has other interests than you",
}


def reason(turn: Turn, ranking: Ranking, evidence: Evidence, used: Container[str] = ()) -> str:
    """The most telling fact: about the topic asked for, or else behind the largest part of the score.

    A fact that was `used` higher up the list gives way to the next, which tells the two people apart.
    """
    if ranking.topic and (found := _on_topic(turn, evidence, ranking.topic)):
        return found
    if ranking.missing == SIGNALS and ranking.shares:
        others = cells(evidence.index.corpus.ties, evidence.row)[0]
        here = (evidence.index.attending & evidence.asker.nameable)[others].sum()
        return f"has worked with {counted(int(here), 'attendee')}"
    parts = {signal: values[evidence.row] for signal, values in ranking.parts.items() if values[evidence.row]}
    order = sorted(parts, key=lambda signal: -parts[signal])
    repeated = None
    for signal in order:
        if (found := _specific(turn, evidence, signal)) and found not in used:
            return found
        repeated = repeated or found
    if repeated:
        return repeated
    return because(turn, ranking, evidence, order[0]) if order else own_topics(evidence) or "is attending"


def because(turn: Turn, ranking: Ranking, evidence: Evidence, signal: Signal) -> str:
    on_topic = (
        ranking.topic and signal == "academic" and _on_topic(turn, evidence, ranking.topic, name_it=True)
    )
    return on_topic or _specific(turn, evidence, signal) or _GENERAL[signal]


def _specific(turn: Turn, evidence: Evidence, signal: Signal) -> str | None:
    if signal in evidence.asker.query.steering.inverted:
        if signal == "social" and evidence.mutuals:
            return f"only loosely tied to you, through {names(evidence, evidence.mutuals[:1])}"
        theirs = evidence.own_topics(2)
        return _INVERTED[signal] + (f"; works on {listed(theirs)}" if theirs else "")
    match signal:
        case "academic":
            return _through_words(turn, evidence)
        case "social":
            return _through_people(evidence)
        case "interest":
            return _through_interests(turn, evidence)


def own_topics(evidence: Evidence) -> str | None:
    topics = evidence.own_topics(3)
    return f"works on {listed(topics)}" if topics else None


def names(evidence: Evidence, rows: list[int], most: int = 2) -> str:
    return listed([person.name for row in rows if (person := evidence.index.people[row])], most)


def _through_words(turn: Turn, evidence: Evidence) -> str | None:
    if shared := evidence.shared_topics(2):
        return f"also works on {listed(shared)}"
    work = evidence.nearest_work()
    return f"{_made(turn, work)}, their closest to your work" if work else None


def _made(turn: Turn, work: tuple[int, int]) -> str:
    return f"{'wrote' if work[0] == PAPER else 'is giving'} {quoted(title_of(turn, *work), 100)}"


def _through_people(evidence: Evidence) -> str | None:
    asker, index = evidence.asker, evidence.index
    if mutuals := evidence.mutuals:
        first = mutuals[0]
        theirs = joint(index, evidence.row, first).papers
        if not asker.coauthors[first]:
            return f"{'writes' if theirs else 'speaks'} with {names(evidence, [first])}, whom you know"
        shared = [row for row in mutuals if asker.coauthors[row]]
        verb = "write" if theirs and joint(index, asker.row, first).papers else "work"
        return f"you both {verb} with {names(evidence, shared, 1 if len(shared) > 2 else 2)}"
    route = next(iter(evidence.routes(1, longest=4)), None)
    if route is None or len(route) < 3:
        return None
    near = f"your {'co-author' if asker.coauthors[route[0]] else 'contact'} {names(evidence, route[:1])}"
    if len(route) == 3:
        return f"works with {names(evidence, route[1:2])}, who works with {near}"
    return f"four steps from you, through {near}"


def _through_interests(turn: Turn, evidence: Evidence) -> str | None:
    shared = evidence.shared_items
    if interests := [entity.text for entity in shared if entity.kind is Kind.INTEREST]:
        return f"shares your interest in {listed(interests[:2])}"
    if talks := evidence.bookmarked_talks:
        return f"gives {quoted(evidence.index.talks[talks[0]].title, 60)}, which you bookmarked"
    for entity in [e for e in evidence.asker.query.imagined if e.kind is Kind.INTEREST][:8]:
        topic, wanted = Topic(evidence.index, entity.text), evidence.asker.item_weights.get(entity, 1)
        if wanted and (found := _on_topic(turn, evidence, topic, name_it=True)):
            return found
    if followed := evidence.followed_coauthors:
        return f"works with {names(evidence, followed[:1])}, whom you follow"
    if shared:
        return f"also has {listed([entity.text for entity in shared[:3]])} on their card"
    if words := evidence.interest_topics(2):
        return f"works on {listed(words)}, close to your interests"
    kindred = evidence.kindred_items
    return f"lists {kindred[0].text}, close to your interests" if kindred else None


def _on_topic(turn: Turn, evidence: Evidence, topic: Topic, *, name_it: bool = False) -> str | None:
    work = evidence.work_on(topic)
    if work and work[0] != BIO:
        on = f", on {topic.label}" if name_it else ""
        return _made(turn, work) + on
    for entity in evidence.person.entities:
        if topic.stated_in(entity.text):
            return (
                f"is interested in {entity.text}" if entity.kind is Kind.INTEREST else f"lists {entity.text}"
            )
    return f"mentions {topic.label} on their card" if work else None


def title_of(turn: Turn, kind: int, key: int) -> str:
    if kind == TALK:
        return turn.index.talks[key].title
    return next((paper.title for paper in works.papers_by_key(turn.store, [key])), "")


def opening_line(turn: Turn, evidence: Evidence) -> str:
    """Only what is true of the asker: it never claims that they have read a paper or heard a talk."""
    lines = [f"Hi {evidence.person.name}!"]
    if evidence.mutuals and not evidence.asker.circle[evidence.row]:
        lines.append(f"I think we both know {names(evidence, evidence.routes(1)[0][:1])}.")
    if work := evidence.nearest_work():
        kind = "paper" if work[0] == PAPER else "talk"
        lines.append(f"Your {kind} {quoted(title_of(turn, *work), 90)} caught my eye.")
    interests = [entity.text for entity in evidence.shared_items if entity.kind is Kind.INTEREST]
    shared = [topic for topic in evidence.shared_topics(3) if " " in topic]  # a lone word may be filler
    if shared and len(evidence.asker.words[0]):
        lines.append(f"I work on {shared[0]} too.")
    elif interests or shared:
        lines.append(f"I'm interested in {(interests or shared)[0]} too.")
    return " ".join([*lines, "Do you have ten minutes?" if len(lines) > 1 else "What brings you here?"])


def start_at_venue(slot: Slot, timezone: str) -> datetime | None:
    """Unless the host has set a zone, the programme's own offset knows best."""
    if slot.start and slot.start.tzinfo and timezone != "UTC":
        return slot.start.astimezone(ZoneInfo(timezone))
    return slot.start


def when_and_where(talk: Talk, timezone: str) -> str:
    places = []
    for slot in talk.slots[:2]:
        start = start_at_venue(slot, timezone)
        when = f"{start:%a} {start.day} {start:%b %H:%M}" if start else ""
        places.append(", ".join(filter(None, [when, slot.room])))
    return "; ".join(filter(None, places))


def speaking(turn: Turn, person: int) -> str | None:
    """Where someone can be found: their first talk."""
    for key in turn.index.works_of(person, TALK):
        if talk := turn.index.talks.get(key):
            place = when_and_where(talk, turn.here.timezone)
            return f"Speaking: {quoted(talk.title, 70)}" + (f" ({place})" if place else "")
    return None
