"""Changes of weight: "papers up, bookmarks to forty", "social matters more than papers"."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

from bot.commands import Change, Command, Weigh
from bot.language.phrase import Phrase
from bot.language.slots import variety
from bot.language.slots.names import named
from bot.language.slots.numbers import first_number
from core.query import SIGNALS


def _value(phrase: Phrase) -> int | None:
    said = phrase.find("to (?P<x><number>)") or phrase.without(
        r"(?:by|#|number|\+|plus|minus) <number>|<not_a_count>"
    )
    number = first_number(said)
    if number is None:
        return (
            100
            if phrase.has("<maximum>")
            else 50
            if phrase.has("(?:to|at) half|halfway|half weight|^half <signal>$")
            else None
        )
    is_fraction = number <= 1 and "." in said.find("<number>").line
    return min(100, round(number * 100 if is_fraction else number))


def _amount(phrase: Phrase) -> Literal["small", "large"] | None:
    if phrase.without("(?:the|that) [a-z]+ bit").has("<small>"):
        return "small"
    return "large" if phrase.has("<large>") and not phrase.has("(?<!way )(?<!far )too much") else None


def _negated(phrase: Phrase) -> Change | None:
    if phrase.has("<lack>") or (phrase.has("<off>") and not phrase.has("<matters>")):
        return Change("", "up")  # "not enough social", "stop ignoring my papers"
    if phrase.has("<excess>|<softened>"):
        return Change("", "down")
    if phrase.has("<up>|<down>|<invert>") and not phrase.has("any more|<matters>"):
        return None  # "don't raise social" asks for nothing
    return Change("", "off")


def direction(phrase: Phrase) -> Change | None:
    """The change that the words ask for, still without a target."""
    if phrase.has("interests? me"):
        return None
    if (value := _value(phrase)) is not None:
        return Change("", "set", value)
    if phrase.has("not|never|no longer|stop") and not phrase.has("nothing|else"):
        return _negated(phrase)
    if phrase.has("<invert>|reverse|reversed|negative|against"):
        return Change("", "invert")
    if phrase.has("<only>") and not phrase.has("<small>"):
        return Change("", "only")
    if phrase.has("<lack>|<excess>"):
        return Change(
            "", "up" if phrase.has("<lack>") else "down", amount=_amount(phrase.without("too little"))
        )
    if phrase.has("<off>|no|<dropped>"):
        return Change("", "off")
    if phrase.has(r"<down>|drop|cut|trim|shave|minus"):
        return Change("", "down", amount=_amount(phrase))
    return Change("", "up", amount=_amount(phrase)) if phrase.has(r"<up>|<matters>|\+") else None


def _targets(phrase: Phrase) -> list[str]:
    signals = [word.concept for word in phrase.words if word.concept in SIGNALS]
    item = named(phrase, "weigh")
    is_owned = (
        bool(item) and phrase.upto(item).has("my$|^(?:weight|weigh|upweight|downweight)$") and not signals
    )
    is_named = any(word.is_term or word.capital or (word.is_novel and not signals) for word in item.words)
    if not (is_named or is_owned):
        return [signal for signal in dict.fromkeys(signals) if signal]
    whole = phrase[len(phrase.upto(item)) :]
    if paper := phrase.find("(?:my|the) (?P<x>(?:[^ ]+ )?(?:paper|thesis) (?:on|about) .+)").before(
        "<item_end>"
    ):
        return [paper.typed]
    whole = whole[: len(item) + len(whole[len(item) :].before("<item_end>"))]
    return [(whole.trim("<item_lead>", "<item_tail>") or item).typed]


def _segments(clause: Phrase) -> list[Phrase]:
    """ "papers up social down" and "more social less papers" have no commas to cut at."""
    signals = clause.spans("<signal>")
    moves = clause.spans("<up>|<down>|<off>|<number>|no|only|half")
    if len(signals) < 2 or len(moves) < 2 or len(_targets(clause)) < 2:
        return [clause]
    leading = moves[0] < signals[0] and moves[-1] < signals[-1]
    cuts = [end for _, end in signals[:-1]] if leading else [start for start, _ in signals[1:]]
    return [clause[start:end] for start, end in pairwise([0, *cuts, len(clause)])]


def _compared(clause: Phrase) -> list[Change]:
    first, second = clause.before("<than>"), clause.after("<than>")
    if not (_targets(first) and _targets(second)):
        return []
    lead = direction(first) or Change("", "up")
    if lead.change not in {"up", "down"}:
        lead = Change("", "down" if lead.change == "off" else "up")
    other = Change("", "down" if lead.change == "up" else "up")
    return [replace(way, target=t) for way, side in ((lead, first), (other, second)) for t in _targets(side)]


def _by_place(phrase: Phrase) -> Change | None:
    """In "weight 3 higher" the number is a place in the last list, and no value."""
    place = phrase.find("^(?:weight|weigh) (?:# |number )?(?P<x>[1-9][0-9]?) (?!percent|%)[^ ]+")
    way = direction(phrase.past(place)) if place and not _targets(phrase.past(place)) else None
    return way and replace(way, target=place.line)


def _clauses(phrase: Phrase) -> list[Phrase]:
    return phrase.before("(?<= )(?:so that|so i|because|since)").split(
        ",|and|(?<!nothing )but|while|then|plus|or"
    )


def _spread(clause: Phrase) -> Change | None:
    return variety.wish(clause, direction(clause.without("<spread>"))) if clause.has("<spread>") else None


def asks_for_spread(phrase: Phrase) -> bool:
    """These few wishes are told by rule: "smaller companies" has the very words of a request for a list."""
    if not phrase.has("<spread>"):
        return False
    others = [clause for clause in _clauses(phrase) if not _spread(clause)]
    return len(others) < len(_clauses(phrase)) and all(direction(c) or not c.has_name for c in others)


def weigh(phrase: Phrase) -> Command | None:
    if phrase.has("^(?:what|which|how|why|is|are|does)(?! about| if)") and not phrase.has(",|to me|is what"):
        return None  # a question about the weights changes none
    if listed := _by_place(phrase):
        return Weigh((listed,))
    changes: list[Change] = []
    waiting: list[str] = []
    last: Change | None = None
    for clause in _clauses(phrase):
        if spread := _spread(clause):
            changes.append(spread)
            continue
        if compared := _compared(clause):
            changes += compared
            continue
        for segment in _segments(clause):
            targets, way = _targets(segment), direction(segment)
            if segment.has("^not") and last and len(segment) < 4 and targets:
                way = Change("", "down")
            if segment.has("<unchanged>") and not (way and way.change == "set"):
                continue
            if way is None:
                waiting += targets
                continue
            if not targets and not waiting and changes and way.change == "set":
                changes[-1] = replace(way, target=changes[-1].target)  # "raise social, say to 70"
            changes += [replace(way, target=target) for target in waiting + targets]
            waiting, last = [], way
    if last:
        changes += [replace(last, target=target) for target in waiting]
    return Weigh(tuple({change.target: change for change in changes}.values())) if changes else None
