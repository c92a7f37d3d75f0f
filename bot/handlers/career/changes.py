"""The list after a change: what rose, what fell, and a picture of before and after."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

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
from core.rank.careers.outlook import SUBJECTS, Outlook, Prospects
from core.records import Kind

DEPTH = 50  # a similar person from further down than this counts as new
Ranks = Mapping[Subject, int]


def refreshed(turn: Turn, lead: str) -> Reply:
    """A lead that ends in a comma is continued; any other is followed by a new sentence."""
    shown, listing = turn.conversation.shown, turn.listing
    view: View = shown.view if shown and shown.view in ("companies", "similar") else "roles"
    count = page_size(listing.count if isinstance(listing, Jobs | Similar) else None)
    now = names.outlook(turn).prospects()
    undo = [turn.button("Undo", Plain("undo"))] if turn.conversation.undo else []
    blocked = lists.obstacle(turn, now, view)
    suggestions = [] if blocked else lists.ranked(turn, now, view, count)
    if not suggestions:
        reply = blocked or lists.nothing_fits(turn, now, view)
        return extended(prefaced(reply, f"{lead[:-1]}:" if lead.endswith(",") else lead), buttons=undo)

    then = Outlook(turn.sources, turn.query(own=turn.before)).prospects()
    before, after = _ranks(turn, then, view), _ranks(turn, now, view)
    top = [suggestion.subject for suggestion in suggestions]
    goal = goals.pursued(turn, now)
    if goal and now.query.steering.what_if:
        turn.show(view, top, listing)
    else:
        lists.remember(turn, view, top, count)
    if goal:
        turn.focus_on(goal)

    def moved(subject: Subject) -> Move:
        target = now.outlook.name(lists.KINDS[view], subject.key) if view in lists.KINDS else None
        return Move(target or names.name_of(turn, subject) or "", before.get(subject), after.get(subject))

    added = {key_of(e) for e in now.query.imagined} - {key_of(e) for e in then.query.imagined}
    risen = _risen(top, before, after) if before else []
    further = _risen(list(after)[count:LONGEST_PAGE], before, after)[:1] if before and not risen else []
    cards = lists.cards(now, dict(enumerate(suggestions, 1)), dict.fromkeys(risen, added))
    picture = pictures.bars(now, dict(enumerate(suggestions, 1)), "this list")
    summary = lists.LEADS[view]
    if before:
        order = list(before)[: 2 * LONGEST_PAGE]
        cards = [replace(card, move=move(s, after[s], order)) for card, s in zip(cards, top, strict=True)]
        left = [m for s in order[:count] if s not in top and (m := moved(s)).label]
        # A goal stays in view, however far down it is, so that a promised rank can be seen to come true.
        progress, among = _progress(then, now, goal)
        told = {m: _in_words(m) + among for m in progress} | {
            m: _in_words(m) for m in map(moved, risen) if among or m not in progress
        }
        news = list(told.values())[:2] or [_in_words(moved(subject)) for subject in further]
        summary = listed(news) if told else _no_news(now, added, left, len(top), news)
        if drawn := [*([] if among else progress), *map(moved, [*risen, *further])]:
            moves = dict.fromkeys([*map(moved, top[: 2 * PAGE]), drawn[0], *left[:PAGE]])
            title = _in_words(drawn[0])
            picture = Picture(BeforeAfter(title, ("Before", "After"), tuple(moves)), f"{title}.")
        summary += "."
    asked = next(iter(risen), top[0])
    return say(
        _continued(lead, summary),
        *cards,
        picture,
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


def _progress(then: Prospects, now: Prospects, goal: Subject | None) -> tuple[list[Move], str]:
    """The goal's move, if it made one, and the words for the list that it was on."""
    if goal is None:
        return [], ""
    kind, key = Kind(goal.kind), goal.key
    ranked = lookup.standings(now, kind, key)
    before = Outlook(ranked.outlook.sources, then.query).prospects() if ranked is not now else then
    step = Move(
        now.outlook.name(kind, key) or "", before.ranking(kind).rank(key), ranked.ranking(kind).rank(key)
    )
    return [step] if step.after and step.after != step.before else [], goals.AMONG_OCCUPATIONS * (
        ranked is not now
    )


def _continued(lead: str, words: str) -> str:
    if lead.endswith(","):
        return f"{lead} {words}"
    return ("\n\n" if "\n" in lead else " ").join([lead, words[0].upper() + words[1:]]).strip()


def _ranks(turn: Turn, prospects: Prospects, view: View) -> Ranks:
    if view in lists.KINDS:
        kind = lists.KINDS[view]
        order = [Subject(SUBJECTS[kind], key) for key in prospects.ranking(kind).keys.tolist()]
    else:
        order = [suggestion.subject for suggestion in lists.ranked(turn, prospects, view, DEPTH)]
    return {subject: rank for rank, subject in enumerate(order, 1)}


def _risen(subjects: Sequence[Subject], before: Ranks, after: Ranks) -> list[Subject]:
    """The largest rise first: from 4 to 1 is more than from 14 to 10."""
    rises = {subject: before.get(subject, len(before) + DEPTH) / after[subject] for subject in subjects}
    return sorted(
        (subject for subject in subjects if rises[subject] > 1), key=lambda subject: -rises[subject]
    )


def _in_words(moved: Move) -> str:
    step = f"goes from {moved.before} to {moved.after}" if moved.before else f"enters at {moved.after}"
    return f"{clipped(moved.label, 60)} {step}"


def _no_news(
    now: Prospects, added: set[str], left: Sequence[Move], count: int, further: Sequence[str]
) -> str:
    if left:
        return f"{clipped(left[0].label, 60)} leaves the list"
    unknown = [item.label for item in now.items if item.key in added and not now.counts(item)]
    if unknown and len(unknown) == len(added):
        return f"nothing moves, because no career that I know of has {listed(unknown, 3, 'or')}"
    same = f"your top {count} keep their order" if count > 1 else "your list stays as it was"
    if further:
        return f"{same}. Further down, {further[0]}"
    return f"{same}: the rest of your profile outweighs it" if added else same
