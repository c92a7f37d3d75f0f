"""The list after a change: what rose, what fell, and a picture of before and after."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.commands import Jobs, Plain, Similar, Why
from bot.conversation import View
from bot.handlers.career import goals, lists, names, pictures
from bot.messages import Picture, Reply
from bot.replies import extended, prefaced, say
from bot.turn import LONGEST_PAGE, PAGE, Turn, page_size
from bot.wording import clipped, listed, move
from charts.specs import BeforeAfter, Move
from core.entities.profile import key_of
from core.query import Subject
from core.rank.careers import lookup
from core.rank.careers.outlook import KINDS, SUBJECTS, Outlook, Prospects, Ranking
from core.records import Kind

DEPTH = 50  # a similar person from further down than this counts as new
Ranks = Mapping[Subject, int]


class _Moves(NamedTuple):
    top: list[Move]
    risen: list[Move]  # of the top
    further: list[Move]  # the largest rise below it, if none of the top rose
    left: list[Move]


class _TargetRanks(Ranks):
    """Looked up on request: a ranking has thousands of entries, and a reply needs a few."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking

    def __getitem__(self, subject: Subject) -> int:
        if (rank := self._ranking.rank(subject.key)) is None:
            raise KeyError(subject)
        return rank

    def __iter__(self) -> Iterator[Subject]:
        return (Subject(SUBJECTS[self._ranking.kind], int(key)) for key in self._ranking.keys)

    def __len__(self) -> int:
        return len(self._ranking.keys)


def refreshed(turn: Turn, lead: str) -> Reply:
    """A lead that ends in a comma is continued; any other is followed by a new sentence."""
    listing = turn.listing
    count = page_size(listing.count if isinstance(listing, Jobs | Similar) else None)
    now = names.outlook(turn).prospects()
    view = _view(turn, now.outlook)
    undo = [turn.button("Undo", Plain("undo"))] if turn.conversation.undo else []
    blocked = lists.obstacle(turn, now, view)
    suggestions = [] if blocked else lists.ranked(turn, now, view, count)
    if not suggestions:
        reply = blocked or lists.nothing_fits(turn, now, view)
        return extended(prefaced(reply, f"{lead[:-1]}:" if lead.endswith(",") else lead), buttons=undo)

    then = now.outlook.under(turn.query(own=turn.before)).prospects()
    top = [suggestion.subject for suggestion in suggestions]
    before, after = _ranks(turn, then, view), _ranks(turn, now, view)
    goal = goals.pursued(turn, now)
    if goal and now.query.steering.what_if:
        turn.show(view, top, listing)
    else:
        lists.remember(turn, view, top, count)
    if goal:
        turn.focus_on(goal)

    risen = _risen(top, before, after) if before else []
    page = dict(enumerate(suggestions, 1))
    cards = lists.cards(now, page, dict.fromkeys(risen, _added(then, now)))
    summary, picture = lists.LEADS[view], None
    if before:
        order = list(islice(before, max(count, *(before.get(subject, 0) for subject in top))))
        cards = [replace(card, move=move(s, after[s], order)) for card, s in zip(cards, top, strict=True)]

        def moves(subjects: Sequence[Subject]) -> list[Move]:
            names_now = (
                now.outlook.name(KINDS[view], s.key) if view in KINDS else names.name_of(turn, s)
                for s in subjects
            )
            return [
                Move(n, before.get(s), after.get(s)) for s, n in zip(subjects, names_now, strict=True) if n
            ]

        further = [] if risen else _risen(list(islice(after, count, LONGEST_PAGE)), before, after)[:1]
        left = [subject for subject in order[:count] if subject not in top]
        summary, picture = _news(then, now, goal, _Moves(*map(moves, (top, risen, further, left))))
    asked = next(iter(risen), top[0])
    return say(
        _continued(lead, summary),
        *cards,
        picture or pictures.bars(now, page, "this list"),
        lists.footnote(turn, now, view, suggestions),
        buttons=[
            *lists.what_if_buttons(turn),
            turn.button(f"Why {after[asked]}", Why(subject=asked)),
            *([turn.button("More", Plain("more"))] if len(after) > count else []),
            *([] if before else lists.other_lists(turn, now, view)),
            *undo,
        ],
        items=lists.items(turn, suggestions),
    )


def _view(turn: Turn, outlook: Outlook) -> View:
    """The list in view, unless the change can only move another."""
    shown, was, now = turn.conversation.shown, turn.before.steering, turn.own.steering
    only_size = now != was and replace(now, small_companies=was.small_companies) == was
    if only_size and (now.small_companies > was.small_companies or lists.has_companies(outlook)):
        return "companies"
    if shown and shown.view == "similar" and now != was and replace(now, variety=was.variety) == was:
        return "roles"
    return shown.view if shown and shown.view in ("companies", "similar") else "roles"


def _news(then: Prospects, now: Prospects, goal: Subject | None, moves: _Moves) -> tuple[str, Picture | None]:
    """A goal comes first, however far down it is, so that a promised rank can be seen to come true."""
    told = {step: _in_words(step) for step in moves.risen}
    drawn = [*moves.risen, *moves.further]
    if goal:
        kind = Kind(goal.kind)
        after = lookup.standings(now, kind, goal.key)
        before = then if after is now else Outlook(after.outlook.sources, then.query).prospects()
        ranks = (prospects.ranking(kind).rank(goal.key) for prospects in (before, after))
        step = Move(now.outlook.name(kind, goal.key) or "", *ranks)
        if step.after not in (None, step.before):
            told.pop(step, None)
            told = {step: _in_words(step) + goals.AMONG_OCCUPATIONS * (after is not now), **told}
            drawn = [step, *drawn] if after is now else drawn
    summary = f"{listed(list(told.values())[:2]) or _no_news(then, now, moves)}."
    if not drawn:
        return summary, None
    title, lines = _in_words(drawn[0]), dict.fromkeys([*moves.top[: 2 * PAGE], drawn[0], *moves.left[:PAGE]])
    return summary, Picture(BeforeAfter(title, ("Before", "After"), tuple(lines)), f"{title}.")


def _added(then: Prospects, now: Prospects) -> set[str]:
    return set(map(key_of, now.query.imagined)) - set(map(key_of, then.query.imagined))


def _continued(lead: str, words: str) -> str:
    if lead.endswith(","):
        return f"{lead} {words}"
    return ("\n\n" if "\n" in lead else " ").join([lead, words[0].upper() + words[1:]]).strip()


def _ranks(turn: Turn, prospects: Prospects, view: View) -> Ranks:
    if view in KINDS:
        return _TargetRanks(prospects.ranking(KINDS[view]))
    return {subject: rank for rank, subject in enumerate(lists.nearest(turn, prospects, DEPTH), 1)}


def _risen(subjects: Sequence[Subject], before: Ranks, after: Ranks) -> list[Subject]:
    """The largest rise first: from 4 to 1 is more than from 14 to 10."""
    rises = {subject: before.get(subject, len(before) + DEPTH) / after[subject] for subject in subjects}
    return sorted(
        (subject for subject in subjects if rises[subject] > 1), key=lambda subject: -rises[subject]
    )


def _in_words(moved: Move) -> str:
    step = f"goes from {moved.before} to {moved.after}" if moved.before else f"enters at {moved.after}"
    return f"{clipped(moved.label, 60)} {step}"


def _no_news(then: Prospects, now: Prospects, moves: _Moves) -> str:
    added = _added(then, now)
    if moves.left:
        return f"{clipped(moves.left[0].label, 60)} leaves the list"
    unknown = [item.label for item in now.items if item.key in added and not now.counts(item)]
    if unknown and len(unknown) == len(added):
        return f"nothing moves, because no career that I know of has {listed(unknown, 3, 'or')}"
    count = len(moves.top)
    same = f"your top {count} keep their order" if count > 1 else "your list stays as it was"
    if moves.further:
        return f"{same}. Further down, {_in_words(moves.further[0])}"
    if now.query.steering.small_companies > then.query.steering.small_companies:
        return f"{same}: no company that is smaller by this measure fits you well enough to pass them"
    return f"{same}: the rest of your profile outweighs it" if added else same
