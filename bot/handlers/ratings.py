"""Stars, "not interested", and the weights that Kith offers when the stars point elsewhere."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from bot import actions, reasons, references
from bot.commands import Answer, Change, Command, Jobs, Meet, Mute, Plain, Rate, Weigh
from bot.handlers import meet
from bot.handlers.career import has_others, names
from bot.messages import Button, Card, Reply
from bot.replies import Changed, extended, note, say
from bot.turn import Turn
from bot.wording import clipped, listed
from core.arrays import strongest
from core.query import SIGNALS, Rating, Signal, Subject
from core.rank import learn
from core.rank.people.evidence import Evidence
from core.rank.people.ranking import Ranking
from core.records import Kind

TUNING, OFFER = "tuning", "offer"  # the kinds of question that are put here
LEARNED_FROM = 40  # ratings; older ones keep only their stars
PAUSE = 3  # further ratings after an offer that was not taken
ROUND = 10  # ratings, after which tuning says where it stands
TYPICAL_OF = 20  # people at the top of the list
LIKED: Mapping[Signal, str] = {
    "academic": "close to your topic",
    "social": "near your circle",
    "interest": "who share your interests",
}


def rate(turn: Turn, command: Rate) -> Reply | Changed:
    if command == Rate(tuning=True):
        return tune(turn)
    subject = references.find(turn, command, references.pointed(command))
    name = references.name_of(turn, subject)
    if command.stars is None or not 1 <= command.stars <= 5:
        return say(f"How many stars for {name}, from 1 to 5?", buttons=_stars(turn, subject))
    earlier = next((each for each in turn.own.ratings if each.subject == subject), None)
    if earlier and earlier.stars == command.stars:
        return say(f"Nothing changed: {name} has that rating already.")
    shown = turn.conversation.shown.subjects if turn.conversation.shown else ()
    place = shown.index(subject) + 1 if subject in shown and not command.tuning else None
    # Someone who was dismissed is in no ranking any more, so the earlier rating knows best.
    rating = earlier or Rating(subject, command.stars, place, _signals(turn, subject))
    kept = [*(each for each in turn.own.ratings if each is not earlier), replace(rating, stars=command.stars)]
    older = [replace(each, signals={}) for each in kept[:-LEARNED_FROM]]
    turn.change("a rating", ratings=(*older, *kept[-LEARNED_FROM:]))

    lead = f"I won't suggest {name} again." if command.stars == 1 else f"{command.stars} stars for {name}."
    if command.tuning:
        return _offering(turn, say(lead), keep_tuning=True) or tune(turn, lead)
    if command.stars == 1:
        return Changed(lead)
    buttons = [turn.button("Undo", Plain("undo"))] + [tune_button(turn)] * (subject.kind == "person")
    return say(f"{lead} Only you see that.", buttons=buttons)


def tune_button(turn: Turn) -> Button:
    return turn.button("Tune by rating", Rate(tuning=True))


def tune(turn: Turn, lead: str = "") -> Reply:
    if not has_others(turn):
        return say(
            'Rate a few roles, as in "5 stars for 2". When your stars point to one of your jobs or skills, '
            "I will offer to change its weight.",
            buttons=[turn.button("Roles for me", Jobs("roles"))],
        )
    ranking = meet.ranking_for(turn, Meet(), TYPICAL_OF)
    used = list(_typical(ranking))
    if len(used) < 2:
        return say(
            lead,
            "There is nothing to tune yet: I need data for two of the three signals.",
            "; ".join(meet.SWITCHES[signal] for signal in meet.lacking(ranking)) + ".",
        )
    rated = turn.index.rows_of(each.subject.key for each in turn.own.ratings if each.subject.kind == "person")
    found = learn.most_telling({signal: ranking.signals[signal] for signal in used}, rated)
    person = found and turn.person(int(turn.index.keys[found[1]]))
    done = turn.button("Done", Meet(), 2)
    if not found or not person:
        return say(lead, "You have rated everyone I could ask about.", buttons=[done])
    subject = Subject("person", person.key)
    detail = reasons.because(turn, ranking, Evidence(ranking.asker, person), found[0])
    turn.focus_on(subject)
    turn.ask(TUNING)
    enough = lead and len(rated) % ROUND == 0
    return say(
        f"{lead or 'Rate a few different people, and I will see what you go for.'} Would you like to meet:",
        Card(person.name, subtitle=references.place_of(person), detail=detail),
        note(
            "Your stars give me no clear reason to change your weights now. Go on, or stop." if enough else ""
        ),
        buttons=[*_stars(turn, subject, tuning=True), done],
    )


def while_tuning(turn: Turn, command: Command) -> Command:
    """ "4" and "4 stars" are about the person on offer, "stop" ends the round, and a shrug is asked again."""
    if turn.said.strip() in ("1", "2", "3", "4", "5"):
        return Rate(stars=int(turn.said), tuning=True)
    if isinstance(command, Rate) and command == Rate(stars=command.stars):
        return replace(command, tuning=True)
    if command == Mute() and len(turn.said.split()) == 1 and not re.match("/|mute", turn.said, re.IGNORECASE):
        return Answer("no")
    return Answer("yes") if command == Plain("none") else command


def with_offer(turn: Turn, reply: Reply) -> Reply:
    """After the turn's last request, so that an offer never holds up the second rating of a message."""
    newest = turn.own.ratings[-1:]
    undone = len(turn.conversation.undo) and turn.conversation.undo[-1].label != "a rating"
    if (
        turn.recent.question
        or undone
        or not set(map(_stated, newest)) - set(map(_stated, turn.before.ratings))
    ):
        return reply
    return _offering(turn, reply) or reply


def _stated(rating: Rating) -> tuple[Subject, int]:
    return rating.subject, rating.stars


def _offering(turn: Turn, reply: Reply, *, keep_tuning: bool = False) -> Reply | None:
    ratings = turn.own.ratings
    if len(ratings) < turn.conversation.next_offer_at:
        return None
    offer = sliders_offer(turn) if ratings[-1].subject.kind == "person" else _item_offer(turn)
    if offer is None:
        return None
    words, change = offer
    turn.conversation = replace(turn.conversation, next_offer_at=len(ratings) + PAUSE)
    answers = turn.ask(OFFER, "Yes, change it", "No thanks")
    assert turn.recent.question is not None
    turn.recent = replace(turn.recent, question=replace(turn.recent.question, action=actions.encode(change)))
    onward = [turn.button("Keep rating", Rate(tuning=True))] * keep_tuning
    return extended(reply, words, buttons=[*answers, *onward])


def accepted(turn: Turn, action: str) -> Weigh:
    turn.conversation = replace(turn.conversation, next_offer_at=0)
    command = actions.decode(action)
    assert isinstance(command, Weigh)
    return command


def sliders_offer(turn: Turn) -> tuple[str, Weigh] | None:
    if turn.community is None or len(turn.own.ratings) < learn.FEWEST_RATINGS:
        return None
    steering, typical = turn.own.steering, _typical(meet.ranking_for(turn, Meet(), TYPICAL_OF))
    sliders = learn.better_sliders(steering, turn.own.ratings, typical)
    if sliders is None:
        return None
    moves = {s: sliders[s] - steering.sliders[s] for s in SIGNALS if sliders[s] != steering.sliders[s]}
    main, *others = sorted(moves, key=lambda signal: -moves[signal])
    liked = f"unlike you on {main}" if main in steering.inverted else LIKED[main]
    rest = f", with {listed([f'{signal} at {sliders[signal]}' for signal in others])}" if others else ""
    words = f"You liked people {liked}. Raise {main} to {sliders[main]}{rest}?"
    return words, Weigh(tuple(Change(signal, "set", sliders[signal]) for signal in moves))


def _item_offer(turn: Turn) -> tuple[str, Weigh] | None:
    kind = turn.own.ratings[-1].subject.kind
    if kind not in ("role", "company"):
        return None
    labels = {item.key: item.label for item in names.outlook(turn).prospects().items}
    found = learn.better_item_weight(turn.own.steering, turn.own.ratings, labels)
    if found is None:
        return None
    label, weight, what = labels[found[0]], found[1], "roles" if kind == "role" else "companies"
    feeling, verb = ("liked", "Raise") if weight == learn.LIKED_ITEM else ("did not like", "Lower")
    words = f"You {feeling} {what} that come from {clipped(label, 40)}. {verb} it to {weight}?"
    return words, Weigh((Change(label, "set", weight),))


def _signals(turn: Turn, subject: Subject) -> dict[str, float]:
    if subject.kind == "person":
        ranking, row = meet.ranking_for(turn, Meet(), TYPICAL_OF), turn.index.rows[subject.key]
        values = {str(signal): float(ranking.signals[signal][row]) for signal in _typical(ranking)}
    elif subject.kind in ("role", "company"):
        prospects = names.outlook(turn).prospects()
        scored = prospects.suggestion(Kind(subject.kind), subject.key)
        parts = scored.contributions
        values = {
            item.key: parts[item.label] / scored.score for item in prospects.items if item.label in parts
        }
    else:
        return {}
    # All are zero for a co-author or anyone else who is no candidate, and that says nothing about taste.
    return {name: round(value, 3) for name, value in values.items()} if any(values.values()) else {}


def _typical(ranking: Ranking) -> dict[Signal, float]:
    """The mean, over the top of the list, of each signal that has data."""
    rows = strongest(ranking.total, TYPICAL_OF)
    used = [signal for signal in ranking.signals if signal not in ranking.missing and len(rows)]
    return {signal: float(np.mean(ranking.signals[signal][rows])) for signal in used}


def _stars(turn: Turn, subject: Subject, *, tuning: bool = False) -> list[Button]:
    return [turn.button(f"{n} ★", Rate(subject=subject, stars=n, tuning=tuning), 1) for n in range(1, 6)]
