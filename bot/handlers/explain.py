"""Why someone was suggested, in RelExplorer's four views, and how to approach them."""

from bot import reasons
from bot.commands import Introduce, Mark, Rate, Why, WhyView
from bot.handlers import meet
from bot.messages import Button, Card, Part, Picture, Reply
from bot.replies import item, note, say
from bot.turn import PAGE, Turn
from bot.wording import clipped, counted, listed, quoted
from charts.specs import Mutual, Mutuals, Path, Stop, Words
from core.corpus import PAPER
from core.query import Subject
from core.rank.people.asker import Asker
from core.rank.people.evidence import Evidence, joint
from core.rank.people.variety import Pick
from core.records import Person
from core.store import works
from core.text import name_words

Parts = list[str | Part | None]
PAPERS_SHOWN = 8
VIEWS: dict[str, WhyView] = {
    "Path": "path",
    "Mutuals": "mutual",
    "Words": "words",
    "Papers": "papers",
    "What do I say?": "opener",
}


def why(turn: Turn, command: Why, person: Person) -> Reply:
    if turn.me and person.key == turn.me.key and command.view != "papers":
        return say('That is you. Say "my profile" to see what I hold.')
    if command.view is None:
        return _score(turn, person)
    evidence = Evidence(Asker(turn.index, turn.query()), person)
    view = {"path": _path, "mutual": _mutuals, "words": _words, "papers": _papers, "opener": _opener}[
        command.view
    ]
    return say(*view(turn, evidence), buttons=next_steps(turn, person, command.view))


def next_steps(turn: Turn, person: Person, seen: str | None = None) -> list[Button]:
    subject = Subject("person", person.key)
    views = [
        turn.button(label, Why(subject=subject, view=view))
        for label, view in VIEWS.items()
        if view != seen
        and (seen, view) != ("path", "opener")
        and (view != "papers" or turn.index.works_of(person.key, PAPER))
    ]
    acts = [turn.button("Introduce me", Introduce(subject=subject))] if person.attending else []
    if person.key not in turn.own.known:
        acts.append(turn.button("Already know", Mark(subject=subject, intent="know")))
    if person.key not in turn.own.followed:
        acts.append(turn.button("Follow", Mark(subject=subject, intent="follow")))
    if person.attending and seen is None:
        acts.append(turn.button("Rate", Rate(subject=subject)))
    return views + acts


def _score(turn: Turn, person: Person) -> Reply:
    ranking = meet.ranking_for(turn, meet.current(turn), PAGE)
    evidence = Evidence(ranking.asker, person)
    placed = ranking.place(evidence.row)
    if placed is None:
        return say(
            _why_not(turn, evidence), _best_picture(evidence, "social"), buttons=next_steps(turn, person)
        )
    place, pick = placed
    suggestion = ranking.suggestion(pick)
    parts = {signal: value for signal in ranking.shares if (value := suggestion.contributions[signal])}
    order = sorted(parts, key=lambda signal: -parts[signal])
    shown = turn.conversation.shown
    seen = shown.subjects if shown else ()
    # A broadcast numbers its own few, and a second number for the same person would confuse.
    elsewhere = suggestion.subject in seen and seen.index(suggestion.subject) + 1 != place
    ranked = "" if elsewhere else f" is number {place} for you"
    lead = f"{person.name}{ranked}: {reasons.reason(turn, ranking, evidence)}."
    if meet.knows_nothing(ranking) or not order:
        return say(lead, buttons=next_steps(turn, person), items=[item(suggestion, person.id)])
    lines = [
        Card(
            f"{signal.title()} {parts[signal]:.2f}",
            detail=reasons.because(turn, ranking, evidence, signal)
            + (_likeness(evidence) if signal == "social" else ""),
        )
        for signal in order
    ]
    return say(
        lead,
        *lines,
        note(f"These add up to the score, {sum(round(part, 2) for part in parts.values()):.2f}."),
        note(_cost_of_variety(evidence, pick)),
        reasons.speaking(turn, person.key),
        _best_picture(evidence, order[0]),
        buttons=next_steps(turn, person),
        items=[item(suggestion, person.id)],
    )


def _cost_of_variety(evidence: Evidence, pick: Pick) -> str:
    if not pick.behind or round(pick.kept, 2) == 1:
        return ""
    people = [person.name for row in pick.behind if (person := evidence.index.people[row])]
    return (
        f"For variety each part is cut by {1 - pick.kept:.0%}: {evidence.person.name} shares an employer, "
        f"a paper or a job title with {listed(people, 3)}, higher in your list."
    )


def _why_not(turn: Turn, evidence: Evidence) -> str:
    asker, name = evidence.asker, evidence.person.name
    if asker.coauthors[evidence.row]:
        return f"I don't suggest {name}: you have {_tie(evidence, asker.row, evidence.row)} together already."
    if asker.circle[evidence.row]:
        return f"I don't suggest {name}: you know them already."
    if not evidence.person.attending:
        return f"I don't suggest {name}: they are not attending."
    if Subject("person", evidence.person.key) in asker.query.dismissed:
        return f"I don't suggest {name}: you said you are not interested."
    return f"{name} is not in this list: nothing that it is ranked or filtered by ties you to them."


def _best_picture(evidence: Evidence, signal: str) -> Picture | None:
    drawers = (_path_picture, _words_picture) if signal == "social" else (_words_picture, _path_picture)
    return next((picture for draw in drawers if (picture := draw(evidence))), None)


def _tie(evidence: Evidence, first: int | None, second: int) -> str:
    papers, talks = joint(evidence.index, first, second)
    return counted(papers, "paper") if papers else counted(talks, "talk") if talks else "you know them"


def _path_picture(evidence: Evidence) -> Picture | None:
    found, people, name = evidence.routes(3), evidence.index.people, evidence.person.name
    if not found:
        return None
    stops = tuple(
        tuple(
            Stop(person.name, _tie(evidence, earlier, row), person.attending, person.key)
            for earlier, row in zip([evidence.asker.row, *route], route, strict=False)
            if (person := people[row])
        )
        for route in found
    )
    through = listed([stop.name for stop in stops[0][:-1]])
    title = f"You reach {name} through {through}" if through else f"You know {name} directly"
    if len(stops[0]) > 3:
        title = f"{name} is {len(stops[0])} steps from you"
    return Picture(Path(title, stops), " → ".join(["You", *(stop.name for stop in stops[0])]))


def _path(turn: Turn, evidence: Evidence) -> Parts:
    picture = _path_picture(evidence)
    if picture is None:
        return _opener(turn, evidence)
    return [picture.alt + ".", *_opener(turn, evidence), picture]


def _likeness(evidence: Evidence) -> str:
    """The half of Social that no path shows."""
    corpus, mine = evidence.index.corpus, evidence.asker.circle_topics
    theirs = corpus.circle_rows[evidence.row] if evidence.row < len(corpus.circle_rows) else 0
    if not theirs or not mine.any():
        return ""
    return f"; your circles' topics are {max(float(corpus.circles[theirs] @ mine), 0):.0%} alike"


def _opener(turn: Turn, evidence: Evidence) -> Parts:
    return [
        _introducer(evidence),
        f"You could say: {quoted(reasons.opening_line(turn, evidence), 400)}",
        reasons.speaking(turn, evidence.person.key),
    ]


def _introducer(evidence: Evidence) -> str:
    found, name = evidence.routes(1), evidence.person.name
    if not found and not evidence.index.works_of(evidence.person.key, PAPER):
        return f'Say hello yourself, or say "introduce me" and I will ask {name} first.'
    if not found:
        advice = (
            ""
            if evidence.asker.circle.any()
            else ' Tell me whom you know ("I know Jane Doe") and I may find one.'
        )
        return f"I see no chain of co-authors to {name}, so say hello, or let me introduce you.{advice}"
    route = found[0]
    if len(route) == 1:
        return f"You need no introduction to {name}."
    helper = reasons.names(evidence, route[:1])
    here = "is attending" if evidence.index.attending[route[0]] else "is not attending, but could write"
    if len(route) == 2:
        return f"Ask {helper} to introduce you: {helper} has {_tie(evidence, *route)} with {name} and {here}."
    return f"Nobody you know has worked with {name}. Start with {helper}, who {here}."


def _mutuals(turn: Turn, evidence: Evidence) -> Parts:
    index, name = evidence.index, evidence.person.name
    mutuals = tuple(
        Mutual(
            person.name,
            sum(joint(index, evidence.asker.row, row)),
            sum(joint(index, evidence.row, row)),
            person.attending,
        )
        for row in evidence.mutuals
        if (person := index.people[row])
    )
    if not mutuals:
        path = _path_picture(evidence)
        return [
            f"You and {name} have no co-author in common.",
            path and f"The nearest chain: {path.alt}.",
            path,
        ]
    title = f"You and {name} have {counted(len(mutuals), 'person', 'people')} in common"
    words = f"{title}: {listed([mutual.name for mutual in mutuals], 6)}."
    strongest = f"The strongest link is {mutuals[0].name}." if len(mutuals) > 1 else None
    return [words, strongest, Picture(Mutuals(title, name, mutuals), words)]


def _words_picture(evidence: Evidence) -> Picture | None:
    both, (yours, theirs) = evidence.shared_phrases(10), evidence.separate_phrases(7)
    if not both:
        return None
    name = evidence.person.name
    title = f"You and {name} meet on {both[0][0]}"
    chart = Words(title, name, evidence.similarity, tuple(yours), tuple(both), tuple(theirs))
    shared = listed([phrase for phrase, _ in both[:5]])
    return Picture(chart, f"Your words and {name}'s are {evidence.similarity:.0%} alike. You share {shared}.")


def _words(turn: Turn, evidence: Evidence) -> Parts:
    name, theirs = evidence.person.name, evidence.own_phrases(16)
    if picture := _words_picture(evidence):
        only = [phrase for phrase, _ in evidence.separate_phrases(3)[1]]
        return [picture.alt, f"Only {name} writes about {listed(only)}." if only else None, picture]
    if not theirs:
        return [f"I have no paper, talk or bio by {name} to compare."]
    words = (
        f"You have no words in common. {name} writes about {listed([phrase for phrase, _ in theirs[:5]])}."
    )
    return [
        words,
        Picture(Words(f"{name} writes about {theirs[0][0]}", name, 0, (), (), tuple(theirs)), words),
    ]


def _papers(turn: Turn, evidence: Evidence) -> Parts:
    name = evidence.person.name
    papers = works.papers_by_key(turn.store, turn.index.works_of(evidence.person.key, PAPER))
    if not papers:
        return [f"I have no papers by {name}.", reasons.speaking(turn, evidence.person.key)]
    series = set(name_words(turn.here.series or turn.index.corpus.series))
    ours = {paper.key for paper in papers if series and series <= set(name_words(paper.venue))}
    cards = [
        Card(
            "★ " * (paper.key in ours) + clipped(paper.title, 110),
            subtitle=" ".join(filter(None, [clipped(paper.venue, 30), str(paper.year or "")])),
        )
        for paper in papers[:PAPERS_SHOWN]
    ]
    marked = f", {len(ours)} in this conference series (★)" if ours else ""
    newest = f". The newest {PAPERS_SHOWN}:" if len(papers) > PAPERS_SHOWN else ":"
    return [f"{name} has {counted(len(papers), 'paper')}{marked}{newest}", *cards]
