"""Wishes about the spread of a list: "more variety", "these are all alike", "smaller companies"."""

from dataclasses import replace

from bot.commands import SMALL_COMPANIES, VARIETY, Change
from bot.language.phrase import Phrase

_MORE, _LESS = Change("", "up"), Change("", "down")


def wish(clause: Phrase, way: Change | None) -> Change | None:
    """`way` is the direction that the clause would give a slider.

    Every word must be accounted for, because diversity is also something that people work on.
    """
    if clause.without("<spread>|<about_spread>"):
        return None
    if clause.has("<not_about_spread>"):
        return None
    for target, wanted, opposite in (
        (SMALL_COMPANIES, "<small_firms>", "<big_firms>"),
        (VARIETY, "<variety>", "<sameness>"),
    ):
        if clause.has(f"{wanted}|{opposite}"):
            found = _direction(clause, way, clause.has(wanted), target)
            return found and replace(found, target=target)
    return None


def _direction(clause: Phrase, way: Change | None, wanted: bool, target: str) -> Change | None:
    rest, amount = clause.without("<spread>"), way.amount if way else None
    if rest.has("<refusal> (?:<up>|<down>)") and not rest.has("want|need"):
        return None  # "don't raise variety" asks for nothing
    against = clause.has("too(?!$)") or rest.has(
        "<excess>|<down>|<off>|no|not|never|stop|drop|without|avoid|enough with|tired of"
    )
    against = against and not rest.has("<lack>")
    if not wanted:
        # Sameness is only ever a complaint, but big companies can be asked for.
        return replace(_MORE if against or target == VARIETY else _LESS, amount=amount)
    if way and way.change == "set":
        return way
    if rest.has("^(?:there is|there are|this has|it has) no|lacks?"):
        return _MORE
    if way and way.change == "off":
        return way
    return replace(_LESS if against else _MORE, amount=amount)
