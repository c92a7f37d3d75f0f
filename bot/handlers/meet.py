"""Lists of people to meet: the first page, the next, and the list again after a change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.commands import Meet, Plain, Talks, Why
from bot.messages import Button, Card, Picture, Reply
from bot.reasons import reason
from bot.references import place_of
from bot.replies import extended, item, note, say
from bot.turn import LONGEST_PAGE, PAGE, Turn, page_size
from bot.wording import clipped, counted, listed, move
from charts.specs import Bar, StackedBars
from core.query import SIGNALS, Filters, Signal, Subject, Suggestion
from core.rank.people.evidence import Evidence
from core.rank.people.ranking import VARIED_DEPTH, Ranking, best_connected, rank, reranked

MOVES_TRACKED = 30  # anyone from further down is marked "new"
SWITCHES: Mapping[Signal, str] = {
    "academic": "Academic needs a paper, a talk or a bio of yours",
    "social": 'Social needs a co-author, or someone you know ("I know Jane Doe")',
    "interest": 'Interest needs a topic ("I\'m interested in …") or a bookmark that others share',
}


def ranking_for(turn: Turn, command: Meet, count: int) -> Ranking:
    query = turn.query(count, Filters(command.topic or "", command.affiliation or "", command.unknown))
    ranking = rank(turn.index, query)
    return best_connected(turn.index, query) if knows_nothing(ranking) else ranking


def current(turn: Turn) -> Meet:
    """The request behind the list that the user is looking at."""
    shown, listing = turn.conversation.shown, turn.listing
    return (
        listing
        if shown and shown.view == "people" and shown.subjects and isinstance(listing, Meet)
        else Meet()
    )


def lacking(ranking: Ranking) -> list[Signal]:
    """The signals that are left out for want of the asker's own data, and not for want of a match."""
    asker = ranking.asker
    has = {"academic": len(asker.words[0]), "social": asker.circle.any(), "interest": asker.interests}
    return [signal for signal in ranking.missing if not has[signal]]


def knows_nothing(ranking: Ranking) -> bool:
    filters = ranking.asker.query.filters
    if filters.topic or filters.affiliation or ranking.missing != SIGNALS:
        return False
    return len(lacking(ranking)) == len(SIGNALS)


def first_page(turn: Turn, command: Meet, ranking: Ranking) -> Reply:
    found = ranking.suggestions
    if not found:
        return _nobody(turn, command, ranking)
    turn.show("people", (suggestion.subject for suggestion in found), command)
    lead = f"{counted(len(found), 'person', 'people')} to meet{_scope(command, ranking)}:"
    if knows_nothing(ranking):
        lead = "I know little about you yet, so here are well-connected people to start with:"
    reply = _page(turn, ranking, found, 1, lead, turn.button("Weights", Plain("weights_show")))
    capped = (command.count or 0) > LONGEST_PAGE
    return extended(
        reply, note(_acquaintances(turn, ranking)), note(f"I list {LONGEST_PAGE} at a time." * capped)
    )


def more(turn: Turn) -> Reply:
    command, shown = current(turn), turn.conversation.shown
    earlier = shown.subjects if shown else ()
    if not earlier and isinstance(listing := turn.listing, Meet):
        command = listing  # the search found nobody, and "more" is still about it
    size = page_size(command.count)
    ranking = ranking_for(turn, command, len(earlier) + size)
    found = [suggestion for suggestion in ranking.suggestions if suggestion.subject not in earlier][:size]
    if not found:
        return say(
            f"That is everyone I can suggest{_scope(command, ranking)}.", buttons=_wider(turn, command)
        )
    turn.show("people", (*earlier, *(suggestion.subject for suggestion in found)), command)
    return _page(turn, ranking, found, len(earlier) + 1, f"More people{_scope(command, ranking)}:")


def refreshed(turn: Turn, lead: str) -> Reply:
    """The list after a change, with who moved."""
    command = current(turn)
    undo = turn.button("Undo", Plain("undo"))
    ranking = ranking_for(turn, command, page_size(command.count))
    found = ranking.suggestions
    if not found:
        reply = _nobody(turn, command, ranking)
        return say(lead, *reply.parts, buttons=(undo, *reply.buttons))
    earlier = reranked(ranking, turn.query(MOVES_TRACKED, ranking.asker.query.filters, turn.before))
    before = [] if knows_nothing(earlier) else [suggestion.subject for suggestion in earlier.suggestions]
    now = [suggestion.subject for suggestion in found]
    risen = sum(subject not in before[:place] for place, subject in enumerate(now, 1))
    scope = _scope(command, ranking)
    if not before:
        outcome = f"People to meet{scope}:"
    elif set(now).isdisjoint(before[: len(now)]):
        outcome = f"A whole new list{scope}:"
    elif now == before[: len(now)]:
        outcome = f"Your top {len(now)}{scope} keep their order.{_further_down(earlier, ranking)}"
    else:
        outcome = (
            f"{counted(risen, 'person', 'people')}{scope} moved up:" if risen else f"Your list{scope} now:"
        )
    turn.show("people", now, command)
    return _page(turn, ranking, found, 1, f"{lead} {outcome}", undo, before=before)


def _further_down(earlier: Ranking, ranking: Ranking) -> str:
    """The first riser below the page, so that a change is seen to have done something."""
    was = {each.subject: place for place, each in enumerate(earlier.top(VARIED_DEPTH), 1)}
    for place, suggestion in enumerate(ranking.top(MOVES_TRACKED), 1):
        if was.get(suggestion.subject, 0) > place:
            return f" Further down, {suggestion.name} goes from {was[suggestion.subject]} to {place}."
    return ""


def _page(
    turn: Turn,
    ranking: Ranking,
    found: Sequence[Suggestion],
    start: int,
    lead: str,
    *buttons: Button,
    before: Sequence[Subject] = (),
) -> Reply:
    cards: list[Card] = []
    bars, items = [], []
    for place, suggestion in enumerate(found, start):
        if person := turn.person(suggestion.subject.key):
            moved = move(suggestion.subject, place, before) if before else ""
            detail = reason(turn, ranking, Evidence(ranking.asker, person), [card.detail for card in cards])
            cards.append(Card(person.name, place, place_of(person), moved, detail))
            bars.append(
                Bar(place, person.name, tuple(suggestion.contributions[s] for s in ranking.shares), moved)
            )
            items.append(item(suggestion, person.id))
    whys = [turn.button(f"Why {n}", Why(subject=s.subject)) for n, s in enumerate(found[:PAGE], start)]
    onward = [turn.button("More", Plain("more"))] if (ranking.total > 0).sum() >= start + len(found) else []
    sliders, earlier = turn.own.steering.sliders, turn.before.steering.sliders
    asked = [
        s for s in ranking.missing if sliders[s] and start == 1 and (not before or sliders[s] != earlier[s])
    ]
    missing = [_switch(ranking, signal) for signal in asked]
    return say(
        lead,
        *cards,
        note(f"Left out for now: {'; '.join(missing)}." if missing else ""),
        _picture(turn, ranking, bars),
        buttons=(*whys[: 2 if before else 3], *onward, *buttons),
        items=items,
    )


def _switch(ranking: Ranking, signal: Signal) -> str:
    return SWITCHES[signal] if signal in lacking(ranking) else f"{signal.title()} ties you to nobody new here"


def _picture(turn: Turn, ranking: Ranking, bars: Sequence[Bar]) -> Picture | None:
    if not any(any(bar.values) for bar in bars):
        return None
    series, inverted = tuple(ranking.shares), turn.own.steering.inverted
    main = series[max(range(len(series)), key=lambda place: bars[0].values[place])]
    title = f"{bars[0].label} {'leads' if bars[0].rank == 1 else 'is next'}, mostly on {main}"
    legend = tuple(f"{s}{' (inverted)' * (s in inverted)} {share:.0%}" for s, share in ranking.shares.items())
    return Picture(StackedBars(title, series, tuple(bars), legend), f"{title}. The mix is {listed(legend)}.")


def _scope(command: Meet, ranking: Ranking) -> str:
    words = [
        f"on {clipped(ranking.topic.label, 60)}" if ranking.topic else "",
        f"from {clipped(command.affiliation, 60)}" if command.affiliation else "",
        "outside your circle" if command.unknown else "",
    ]
    return "".join(f" {word}" for word in words if word)


def _acquaintances(turn: Turn, ranking: Ranking) -> str:
    """The other half of "who do I know at Stripe"."""
    asker, place = ranking.asker, ranking.asker.query.filters.affiliation
    if not place or asker.query.filters.unknown:
        return ""
    rows = turn.index.rows_of(turn.index.directory.working_at(place))
    known = [turn.index.people[row] for row in rows[(asker.circle & asker.nameable)[rows]].tolist()]
    return (
        f"You already know {listed([person.name for person in known if person], 4)} there." if known else ""
    )


def _nobody(turn: Turn, command: Meet, ranking: Ranking) -> Reply:
    turn.show("people", (), command)
    if scope := _scope(command, ranking):
        return say(
            f"I found nobody{' else' * bool(_acquaintances(turn, ranking))}{scope}.",
            _acquaintances(turn, ranking),
            buttons=_wider(turn, command),
        )
    if turn.here.opt_in and len(turn.index.listed()) <= bool(turn.own.shown):
        return say('This community lists only those who say "show me", and nobody else has yet.')
    if not turn.index.attending.any():
        return say("Nobody is listed here yet. An organizer can add people by sending me the attendee list.")
    if usable := [
        signal for signal in SIGNALS if signal not in ranking.missing and signal not in ranking.shares
    ]:
        text = f"I have nothing to rank by: I have data only for {listed(usable)}, which you have turned off."
        return say(text, buttons=[turn.button("Reset weights", Plain("reset"))])
    return say(
        "I have nobody to suggest yet.",
        note("; ".join(_switch(ranking, signal) for signal in ranking.missing) + "." * bool(ranking.missing)),
        buttons=[turn.button("Talks", Talks())] if turn.index.talks else [],
    )


def _wider(turn: Turn, command: Meet) -> list[Button]:
    """One button for each filter that could be lifted."""
    options = {
        "Any topic": replace(command, topic=None),
        "Any affiliation": replace(command, affiliation=None),
        "Include my circle": replace(command, unknown=False),
    }
    return [turn.button(label, wider) for label, wider in options.items() if wider != command]
