"""Puts evidence into words: one true, specific reason for each signal, and a line to open with."""

from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.turn import Turn
from bot.wording import clipped, counted, listed, quoted
from core.arrays import cells
from core.corpus import BIO, PAPER, TALK
from core.entities.resolve import is_job_title
from core.index import stems_in
from core.query import SIGNALS, Signal
from core.rank.people.evidence import Evidence, joint
from core.rank.people.ranking import Ranking
from core.rank.topics import Topic
from core.records import Kind, Person, Slot, Talk
from core.store import works
from core.words.terms import stem, tokens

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
# Two titles that share only such a word are not alike.
_RANKS = stems_in(
    "senior sr junior jr lead head chief principal staff associate assistant deputy vp manager director"
)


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
    return because(turn, ranking, evidence, order[0]) if order else _introduced(evidence)


def because(turn: Turn, ranking: Ranking, evidence: Evidence, signal: Signal) -> str:
    on_topic = (
        ranking.topic and signal == "academic" and _on_topic(turn, evidence, ranking.topic, name_it=True)
    )
    return on_topic or _specific(turn, evidence, signal) or _GENERAL[signal]


def _specific(turn: Turn, evidence: Evidence, signal: Signal) -> str | None:
    if signal in evidence.asker.query.steering.inverted:
        if signal == "social" and evidence.mutuals:
            return f"only loosely tied to you, through {names(evidence, evidence.mutuals[:1])}"
        theirs = _subjects(evidence, evidence.own_topics(2))
        return _INVERTED[signal] + (f"; works on {listed(theirs)}" if theirs else "")
    match signal:
        case "academic":
            return _through_words(turn, evidence)
        case "social":
            return _through_people(evidence)
        case "interest":
            return _through_interests(turn, evidence)


def own_topics(evidence: Evidence) -> str | None:
    topics = _subjects(evidence, evidence.own_topics(3))
    return f"works on {listed(topics)}" if topics else None


def _introduced(evidence: Evidence) -> str:
    """For someone with whom the asker shares nothing that Kith knows of."""
    person = evidence.person
    interests = clipped(", ".join(person.interests[:2]), 80)
    facts = [clipped(person.title, 60), interests and f"interested in {interests}"]
    return own_topics(evidence) or (
        "someone new: " + ", ".join(filter(None, facts)) if any(facts) else "is attending"
    )


def _has_written(evidence: Evidence, person: Person) -> bool:
    return bool(person.bio) or any(evidence.index.works_of(person.key, kind) for kind in (PAPER, TALK))


def _subjects(evidence: Evidence, topics: Sequence[str]) -> list[str]:
    """A job title is indexed with someone's work, but nobody "works on data scientist"."""
    if not _has_written(evidence, evidence.person):
        return []
    title = stems_in(evidence.person.title)
    return [t for t in topics if not (stems_in(t) <= title and (is_job_title(t) or stems_in(t) & _RANKS))]


def _as_typed(evidence: Evidence, topics: Sequence[str]) -> list[str]:
    """In the asker's own spelling. Of "dialogue systems", the last word alone is no reason."""
    typed = [entity.text.split() for entity in evidence.asker.query.imagined if entity.kind is Kind.INTEREST]
    spelling = {stems_in(word): word for words in typed for word in words}
    heads = {stems_in(words[-1]) for words in typed if len(words) > 1}
    heads -= {stems_in(words[0]) for words in typed if len(words) == 1}
    return [
        " ".join(spelling.get(stems_in(word), word) for word in topic.split())
        for topic in topics
        if stems_in(topic) not in heads
    ]


def _own_titles(evidence: Evidence) -> list[frozenset[str]]:
    asker = evidence.asker
    me = asker.index.people[asker.row] if asker.row is not None else None
    roles = [entity.text for entity in asker.query.imagined if entity.kind is Kind.ROLE]
    return [stems_in(title) for title in [me.title if me else "", *roles[:1]] if title]


def _through_job(evidence: Evidence) -> str | None:
    theirs, title = stems_in(evidence.person.title), clipped(evidence.person.title, 60)
    mine = _own_titles(evidence)
    if theirs and theirs in mine:
        return f"same role as you: {title}"
    if any(theirs & own - _RANKS for own in mine):
        return f"a role close to yours: {title}"
    shared = [word for word in tokens(title) if any(stem(word) in own for own in mine)]
    return f"{title}, with {quoted(shared[0])} in the title like you" if shared else None


def names(evidence: Evidence, rows: list[int], most: int = 2) -> str:
    return listed([person.name for row in rows if (person := evidence.index.people[row])], most)


def _through_words(turn: Turn, evidence: Evidence) -> str | None:
    if shared := _subjects(evidence, evidence.shared_topics(2)):
        return f"also works on {listed(shared)}"
    job, work = _through_job(evidence), evidence.nearest_work()
    me = evidence.index.person(evidence.asker.query.person or 0)
    if work and not (job and me and not _has_written(evidence, me)):
        return f"{_made(turn, work)}, their closest to your work"
    if job or _has_written(evidence, evidence.person) or not evidence.person.title:
        return job
    return f"a role close to your work: {clipped(evidence.person.title, 60)}"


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
    query, title = evidence.asker.query, evidence.person.title
    stated = query.bookmarks or any(entity.kind is Kind.INTEREST for entity in query.imagined)
    yours = "your interests" if stated else "what you do"
    if words := _as_typed(evidence, _subjects(evidence, evidence.interest_topics(2))):
        return f"works on {listed(words)}, close to {yours}"
    if kindred := evidence.kindred_items:
        return f"lists {clipped(kindred[0].text, 80)}, close to {yours}"
    fitting = not stems_in(title).isdisjoint(evidence.asker.interests)
    return _through_job(evidence) or (f"a role close to {yours}: {clipped(title, 60)}" if fitting else None)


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
    if work and topic.stated_in(evidence.person.title):
        return f"their role: {clipped(evidence.person.title, 60)}"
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
    # A lone word may be filler.
    shared = [topic for topic in _subjects(evidence, evidence.shared_topics(3)) if " " in topic]
    if shared and len(evidence.asker.words[0]):
        lines.append(f"I work on {shared[0]} too.")
    elif interests or shared:
        lines.append(f"I'm interested in {(interests or _as_typed(evidence, shared))[0]} too.")
    elif evidence.person.title and stems_in(evidence.person.title) in _own_titles(evidence):
        lines.append("We have the same role, and I'd like to compare notes.")
    elif len(lines) == 1 and evidence.person.interests:
        lines.append(f"I saw {quoted(evidence.person.interests[0], 60)} among your interests.")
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
