"""The list after a change: what rose, what fell, and a picture of before and after."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands import Plain, Why
from bot.conversation import View
from bot.handlers.career import lists, names, pictures
from bot.messages import Picture, Reply
from bot.replies import extended, prefaced, say
from bot.turn import LONGEST_PAGE, PAGE, Turn
from bot.wording import clipped, listed, move
from charts.specs import BeforeAfter, Move
from core.entities.profile import key_of
from core.query import Subject
from core.rank.careers.outlook import SUBJECTS, Outlook, Prospects

DEPTH = 50  # a similar person from further down than this counts as new


def refreshed(turn: Turn, lead: str) -> Reply:
    shown, focus = turn.conversation.shown, turn.conversation.focus
    view: View = shown.view if shown and shown.view in ("companies", "similar") else "roles"
    count = min(max(len(shown.subjects), PAGE), LONGEST_PAGE) if shown and shown.view == view else PAGE
    now, then = (
        names.outlook(turn).prospects(),
        Outlook(turn.sources, turn.query(own=turn.before)).prospects(),
    )
    undo = [turn.button("Undo", Plain("undo"))] if turn.conversation.undo else []
    blocked = lists.obstacle(turn, now, view)
    suggestions = [] if blocked else lists.ranked(turn, now, view, count)
    if not suggestions:
        return extended(prefaced(blocked or lists.nothing_fits(turn, now, view), lead), buttons=undo)

    before, after = _order(turn, then, view), _order(turn, now, view)
    lists.remember(turn, view, after[:count], PAGE)
    # A goal stays in view, however far down it is, so that a promised rank can be seen to come true.
    goal = [focus] if focus and focus.kind in SUBJECTS.values() and focus in after else []
    for subject in goal:
        turn.focus_on(subject)
    moves = {
        subject: Move(name, _rank(subject, before), _rank(subject, after))
        for subject in dict.fromkeys([*after[:count], *goal, *before[:count]])
        if (
            name := now.outlook.name(lists.KINDS[view], subject.key)
            if view in lists.KINDS
            else names.name_of(turn, subject)
        )
    }
    added = {key_of(entity) for entity in now.query.imagined} - {
        key_of(entity) for entity in then.query.imagined
    }
    cards = [lists.card(now, rank, s, sorted(added)) for rank, s in enumerate(suggestions, 1)]
    picture = pictures.bars(now, dict(enumerate(suggestions, 1)), "this list")
    if not before:
        summary = "The careers most like yours:" if view == "similar" else f"The {view} that fit you best:"
    else:
        cards = [
            replace(c, move=move(s.subject, c.rank or 0, before))
            for c, s in zip(cards, suggestions, strict=True)
        ]
        told = _news([moves[s] for s in goal], [moves[s] for s in after[:count]])
        summary = f"{listed(told)}." if told else _no_news(now, added, list(moves.values()), count)
        if told:
            chart = BeforeAfter(told[0], ("Before", "After"), tuple(moves.values())[: 2 * PAGE + 1])
            picture = Picture(chart, summary)
    riser = max(suggestions, key=lambda s: (moves[s.subject].before or DEPTH) - (moves[s.subject].after or 0))
    return say(
        f"{lead} {summary}".strip(),
        *cards,
        picture,
        lists.footnote(turn, now, view, suggestions),
        buttons=[
            *lists.what_if_buttons(turn),
            turn.button(f"Why {moves[riser.subject].after}", Why(subject=riser.subject)),
            *([turn.button("More", Plain("more"))] if len(after) > count else []),
            *undo,
        ],
        items=lists.items(turn, suggestions),
    )


def _order(turn: Turn, prospects: Prospects, view: View) -> list[Subject]:
    if view not in lists.KINDS:
        return [suggestion.subject for suggestion in lists.ranked(turn, prospects, view, DEPTH)]
    kind = lists.KINDS[view]
    return [Subject(SUBJECTS[kind], key) for key in prospects.ranking(kind).keys.tolist()]


def _rank(subject: Subject, order: Sequence[Subject]) -> int | None:
    return order.index(subject) + 1 if subject in order else None


def _news(goal: Sequence[Move], top: Sequence[Move]) -> list[str]:
    """The goal's move, then the largest rises."""
    risen = [each for each in top if each.after and (each.before is None or each.before > each.after)]
    risen.sort(key=lambda each: (each.after or 0) / (each.before or 1000))
    return [
        f"{clipped(each.label, 60)} "
        + (f"goes from {each.before} to {each.after}" if each.before else f"enters at {each.after}")
        for each in list(dict.fromkeys([*(each for each in goal if each.before != each.after), *risen]))[:2]
    ]


def _no_news(now: Prospects, added: set[str], moves: Sequence[Move], count: int) -> str:
    if gone := [each.label for each in moves if each.after is None]:
        return f"{clipped(gone[0], 60)} leaves the list."
    unknown = [item.label for item in now.items if item.key in added and not now.counts(item)]
    if unknown:
        return f"Nothing moved, because no career that I know of has {listed(unknown, 3, 'or')}."
    return f"Your top {min(count, len(moves))} keep their order: the rest of your profile outweighs this."
