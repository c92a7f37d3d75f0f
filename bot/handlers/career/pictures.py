"""The career pictures, drawn from the numbers that made the scores."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.messages import Picture
from bot.wording import clipped, listed
from charts.specs import Bar, Flow, StackedBars, ThreeColumns
from core.query import Suggestion
from core.rank.careers.network import TARGET_KINDS, held
from core.rank.careers.outlook import Prospects
from core.records import Kind

SERIES = 4
MOST_BARS = 10
COLUMN = 5


def bars(prospects: Prospects, ranked: Mapping[int, Suggestion], noun: str) -> Picture:
    """A list, by rank, split by the profile items that contribute most."""
    ranked = dict(list(ranked.items())[:MOST_BARS])
    leading = _leading(prospects, list(ranked.values()), SERIES)
    rest = any(name not in leading for suggestion in ranked.values() for name in suggestion.contributions)

    def values(suggestion: Suggestion) -> tuple[float, ...]:
        named = [suggestion.contributions.get(name, 0) for name in leading]
        return (*named, max(0, suggestion.score - sum(named))) if rest else tuple(named)

    title = f"What counts most for {noun}: {clipped(leading[0], 40)}"
    chart = StackedBars(
        title,
        (*leading, "the rest") if rest else tuple(leading),
        tuple(Bar(rank, suggestion.name, values(suggestion)) for rank, suggestion in ranked.items()),
    )
    return Picture(chart, f"{title}. The bars are split by {listed(leading)}.")


def columns(
    prospects: Prospects, title: str, people: Sequence[Suggestion], kind: Kind, targets: Sequence[int]
) -> Picture | None:
    """Profile items → these people → those of the targets that they hold. None if they hold none."""
    people = people[:COLUMN]
    jobs = [held(prospects.outlook.sources.career(person.subject), kind) for person in people]
    keys = [key for key in dict.fromkeys(targets) if any(key in job for job in jobs)][:COLUMN]
    items = _leading(prospects, people, COLUMN)
    if not keys or not items:
        return None
    imagined = {item.label for item in prospects.items if item.imagined}
    stated = {item.label for item in prospects.items if not all(e.inferred for e in item.entities)}
    names = tuple(prospects.outlook.name(kind, key) or "" for key in keys)
    chart = ThreeColumns(
        title,
        ("You", "People like you", "Roles" if kind is Kind.ROLE else "Companies"),
        tuple(items),
        tuple(person.name for person in people),
        names,
        tuple(
            Flow(source, target, person.contributions[name])
            for source, name in enumerate(items)
            for target, person in enumerate(people)
            if name in person.contributions
        ),
        tuple(
            Flow(source, target, person.score)
            for source, person in enumerate(people)
            for target, key in enumerate(keys)
            if key in jobs[source]
        ),
        frozenset(place for place, name in enumerate(items) if name in imagined),
        frozenset(place for place, name in enumerate(items) if name not in stated),
    )
    return Picture(
        chart, f"{title}: {listed(items, 3)} lead through {listed(chart.people, 3)} to {listed(names, 3)}."
    )


def their_targets(prospects: Prospects, title: str, people: Sequence[Suggestion]) -> Picture | None:
    """The three columns, ending in these people's best ranked roles or, with hardly any, companies."""
    careers = [prospects.outlook.sources.career(person.subject) for person in people[:COLUMN]]
    news = {
        kind: {key for career in careers for key in held(career, kind)} - prospects.own(kind)
        for kind in TARGET_KINDS
    }
    kind = Kind.ROLE if len(news[Kind.ROLE]) >= min(len(news[Kind.COMPANY]), 2) else Kind.COMPANY
    return columns(prospects, title, people, kind, prospects.ranking(kind).keys.tolist())


def _leading(prospects: Prospects, suggestions: Sequence[Suggestion], count: int) -> list[str]:
    """The items that contribute most, largest first. What a what-if added always gets one of the places."""
    totals = Counter[str]()
    for suggestion in suggestions:
        totals.update(suggestion.contributions)
    imagined, order = (
        {item.label for item in prospects.items if item.imagined},
        [n for n, _ in totals.most_common()],
    )
    chosen = sorted(order, key=lambda name: name != order[0] and name not in imagined)[:count]
    return [name for name in order if name in chosen]
