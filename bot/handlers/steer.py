"""The sliders, the weights on profile items, papers and people, and taking changes back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bot import references
from bot.commands import SMALL_COMPANIES, VARIETY, Change, Meet, Plain, Weigh
from bot.handlers import career, ratings
from bot.handlers.career.lists import described
from bot.messages import Button, Reply, Text
from bot.replies import Changed, note, say
from bot.turn import Turn
from bot.wording import clipped, listed, quoted
from core.corpus import PAPER
from core.entities.resolve import resolve
from core.query import NEUTRAL_WEIGHT, SIGNALS, Signal, Steering, Subject
from core.records import Kind
from core.store import works
from core.words.terms import terms

STEPS = {"small": 10, None: 20, "large": 40}
MEANINGS = {
    "academic": "likeness of papers, talks and bios",
    "social": "nearness through co-authors and people you know, more so on like topics",
    "interest": "shared interests, bookmarks and follows",
}
SPREADS = {VARIETY: "variety", SMALL_COMPANIES: "small_companies"}  # and their fields in `Steering`

Table = Literal["item_weights", "paper_weights", "person_weights", "contact_weights"]


@dataclass
class _Outcome:
    steering: Steering
    said: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    half: Literal["people", "career"] | None = None


def weigh(turn: Turn, command: Weigh) -> Reply | Changed:
    if not command.changes:
        return weights(turn)
    outcome = _Outcome(turn.own.steering)
    _move_sliders(outcome, [change for change in command.changes if change.target in SIGNALS])
    buttons = []
    for change in command.changes:
        if change.target in SPREADS:
            _move_spread(turn, outcome, change)
        elif change.target not in SIGNALS and not _weigh_other(turn, outcome, command, change):
            outcome.ignored.append(
                f"{quoted(change.target)} is not a slider, a person, or in your profile or papers."
            )
            if turn.community and change.change in ("up", "only"):
                buttons.append(
                    turn.button(f"People on {clipped(change.target, 20)}", Meet(topic=change.target))
                )
    lead = " ".join(outcome.said)
    if not turn.change("the change of weights", steering=outcome.steering):
        shown = turn.button("Weights", Plain("weights_show"))
        return say(" ".join(["Nothing changed.", *outcome.ignored]), buttons=[*buttons, shown])
    return Changed(lead, outcome.half, tuple(outcome.ignored), tuple(buttons))


def _moved(value: int, change: Change) -> int:
    match change.change:
        case "up" | "down":
            value += STEPS[change.amount] * (1 if change.change == "up" else -1)
        case "set":
            value = value if change.value is None else change.value
        case "off":
            value = 0
        case "only":
            value = 100
        case "invert":
            value = value or NEUTRAL_WEIGHT
    return min(max(value, 0), 100)


def _move_sliders(outcome: _Outcome, changes: list[Change]) -> None:
    if not changes:
        return
    old = outcome.steering
    sliders, inverted = dict(old.sliders), set(old.inverted)
    if any(change.change == "only" for change in changes):
        sliders = dict.fromkeys(SIGNALS, 0)
    for signal in SIGNALS:
        for change in (change for change in changes if change.target == signal):
            sliders[signal] = _moved(sliders[signal], change)
            if change.change == "invert":
                inverted ^= {signal}
            elif sliders[signal] == old.sliders[signal]:
                outcome.ignored.append(f"{signal.title()} is already at {sliders[signal]}.")
            elif change.value is not None and change.value != sliders[signal]:
                outcome.ignored.append("A weight runs from 0 to 100.")
    if not any(sliders.values()):
        outcome.ignored.append("That would turn all three signals off, and I need one to rank by.")
        return
    changed = [s for s in SIGNALS if sliders[s] != old.sliders[s] or (s in inverted) != (s in old.inverted)]
    if changed:
        outcome.steering = replace(old, sliders=sliders, inverted=frozenset(inverted))
        outcome.half = "people"
        moves = ", ".join(_slider_move(signal, old, outcome.steering) for signal in changed)
        rest = ", ".join(_slider(signal, outcome.steering) for signal in SIGNALS if signal not in changed)
        outcome.said.append(moves[0].upper() + moves[1:] + (f" ({rest})." if rest else "."))


def _move_spread(turn: Turn, outcome: _Outcome, change: Change) -> None:
    label, name = change.target.capitalize(), SPREADS[change.target]
    old = getattr(outcome.steering, name)
    if change.change == "invert":
        outcome.ignored.append(f"Only the three sliders can be inverted, not {change.target}.")
    elif (new := _moved(old, change)) == old:
        plain = ": the best matches come first, whatever their size" * (name != "variety" and not old)
        outcome.ignored.append(f"{label} is already at {old}{plain}.")
    else:
        moved: dict[str, Any] = {name: new}
        outcome.steering = replace(outcome.steering, **moved)
        outcome.said.append(f"{label} {old} → {new}.")
        shown = turn.conversation.shown
        if change.target == SMALL_COMPANIES:
            outcome.half = outcome.half or "career"
        elif shown and shown.view == "talks":
            outcome.half = "people"


def _slider(signal: Signal, steering: Steering) -> str:
    return f"{signal} {steering.sliders[signal]}{' inverted' * (signal in steering.inverted)}"


def _slider_move(signal: Signal, old: Steering, new: Steering) -> str:
    if signal in new.inverted - old.inverted:
        return f"{signal} is now inverted: less alike ranks higher"
    if signal in old.inverted - new.inverted:
        return f"{signal} is no longer inverted"
    return f"{signal} {old.sliders[signal]} → {new.sliders[signal]}{' (inverted)' * (signal in new.inverted)}"


def _weigh_other(turn: Turn, outcome: _Outcome, command: Weigh, change: Change) -> bool:
    found = _weighable(turn, command, change)
    if found is None:
        return False
    table, keys, label = found
    if change.change == "invert":
        outcome.ignored.append(f"Only the three sliders can be inverted, not {label}.")
        return True
    chosen: dict[Any, int] = dict(getattr(outcome.steering, table))
    old = chosen.get(keys[0], NEUTRAL_WEIGHT)
    new = _moved(old, change)
    if change.change == "only" and table == "item_weights":
        spared = {item[0] for c in command.changes if (item := career.find_item(turn, c.target))}
        chosen |= dict.fromkeys({resolve(e.kind, e.text).key for e in turn.query().imagined} - spared, 0)
        outcome.said.append("The rest of your profile is off.")
    elif new == old:
        outcome.ignored.append(f"{label} is already at {old}.")
        return True
    chosen |= dict.fromkeys(keys, new)
    kept: Any = {key: weight for key, weight in chosen.items() if weight != NEUTRAL_WEIGHT}
    outcome.steering = replace(outcome.steering, **{table: kept})
    outcome.said.append(f"{label[0].upper()}{label[1:]} {old} → {new}.")
    if table == "item_weights":
        kinds = {e.kind for e in turn.query().imagined if resolve(e.kind, e.text).key == keys[0]}
        outcome.half = outcome.half or ("people" if Kind.INTEREST in kinds else "career")
    elif table != "person_weights":
        outcome.half = outcome.half or ("people" if table == "paper_weights" else "career")
    return True


def _weighable(turn: Turn, command: Weigh, change: Change) -> tuple[Table, list[Any], str] | None:
    """Which weights a target means: a profile item, one or more of the user's papers, or a person."""

    def again(subject: Subject) -> Weigh:
        return Weigh(tuple(replace(c, subject=subject) if c is change else c for c in command.changes))

    subject = change.subject
    if subject is None and (rank := references.typed_rank(change.target)):
        subject = references.ranked(turn, rank)
    elif subject is None and change.target.lower() in ("her", "him", "them"):
        subject = turn.conversation.focus
    if subject is None:
        about_paper = "paper" in change.target.lower()
        if not about_paper and (item := career.find_item(turn, change.target)):
            return "item_weights", [item[0]], item[1]
        is_person = not about_paper and references.people_named(turn, change.target).exact
        if not is_person and (papers := _own_papers(turn, change.target)):
            label = f"your {len(papers)} such papers" if len(papers) > 1 else quoted(min(papers.values()), 50)
            return "paper_weights", list(papers), label
        subject = references.named(turn, change.target, again)
    name = subject and references.name_of(turn, subject)
    if subject is None or name is None or subject.kind not in ("person", "contact"):
        return None
    return "person_weights" if subject.kind == "person" else "contact_weights", [subject.key], name


def _own_papers(turn: Turn, typed: str) -> Mapping[int, str]:
    """The user's papers whose title, venue or year has all the typed words."""
    if turn.me is None:
        return {}
    wanted = {term for term in terms(typed) if " " not in term} - {"paper", "work", "publication"}
    years = set(re.findall(r"\b\d{4}\b", typed))
    return {
        paper.key: paper.title
        for paper in works.papers_by_key(turn.store, turn.index.works_of(turn.me.key, PAPER))
        if (wanted or years)
        and wanted <= set(terms(f"{paper.title}. {paper.venue}"))
        and years <= {str(paper.year)}
    }


def _signals_in_use(turn: Turn) -> tuple[Signal, ...]:
    """They rank people, so they mean nothing to someone who is alone."""
    return SIGNALS if career.has_others(turn) else ()


def slider_buttons(turn: Turn) -> list[Button]:
    return [
        turn.button(f"{target.title()} {sign}", Weigh((Change(target, direction),)), row)
        for row, target in enumerate((*_signals_in_use(turn), VARIETY), 1)
        for sign, direction in _DIRECTIONS.items()
    ]


_DIRECTIONS: Mapping[str, Literal["down", "up"]] = {"−": "down", "+": "up"}


def slider_lines(turn: Turn) -> str:
    steering = turn.own.steering
    lines = [
        f"{_slider(signal, steering).capitalize()}: {MEANINGS[signal]}" for signal in _signals_in_use(turn)
    ]
    lines.append(f"Variety {steering.variety}: fewer people from one lab, and less common roles")
    if steering.small_companies:
        lines.append(f"Small companies {steering.small_companies}: big employers count less")
    return "\n".join(lines)


def weights(turn: Turn) -> Reply:
    steering = turn.own.steering
    items = {resolve(e.kind, e.text).key: e.text for e in turn.query().imagined}
    others = [(items.get(key), weight) for key, weight in steering.item_weights.items()]
    for paper in works.papers_by_key(turn.store, steering.paper_weights):
        others.append((quoted(paper.title, 50), steering.paper_weights[paper.key]))
    others += [
        (references.name_of(turn, Subject("person", k)), w) for k, w in steering.person_weights.items()
    ]
    others += [
        (references.name_of(turn, Subject("contact", k)), w) for k, w in steering.contact_weights.items()
    ]
    weighed = [f"{label} {weight}" for label, weight in sorted(others, key=lambda pair: -pair[1]) if label]
    among_people = career.has_others(turn)
    buttons = slider_buttons(turn) + [turn.button("Reset", Plain("reset"))] * (steering != Steering())
    examples = '"social to 70", "only academic"' if among_people else '"more variety"'
    if offer := ratings.sliders_offer(turn):
        buttons.append(turn.button("Follow my ratings", offer[1]))
    return say(
        Text("Your weights", "heading"),
        slider_lines(turn),
        f"Also ({NEUTRAL_WEIGHT} is neutral): {listed(weighed, 12)}." if weighed else None,
        f"What-if: {described(steering.what_if)}." if steering.what_if else None,
        offer and offer[0],
        note(f'Say {examples}, "smaller companies" or "my PhD matters less".'),
        buttons=buttons + [ratings.tune_button(turn)] * among_people,
    )


def reset(turn: Turn) -> Reply | Changed:
    had_what_if = bool(turn.own.steering.what_if)
    if not turn.change("the reset", steering=Steering()):
        return say("Nothing changed: your weights are at their defaults.", buttons=slider_buttons(turn))
    sliders = ", ".join(_slider(signal, turn.own.steering) for signal in SIGNALS)
    if turn.before.steering.sliders == turn.own.steering.sliders:
        sliders = "normal"
    return Changed(f"Weights are back to {sliders}{', and the what-if is dropped' * had_what_if}.")


def undo(turn: Turn) -> Reply | Changed:
    if not turn.conversation.undo:
        return say("There is nothing to undo.")
    *earlier, step = turn.conversation.undo
    turn.conversation = replace(turn.conversation, own=step.undo(turn.own), undo=tuple(earlier))
    now, was = turn.own.steering, turn.before.steering
    lead = f"Undid {step.label}."
    if (now.sliders, now.inverted) != (was.sliders, was.inverted):
        return Changed(f"{lead} Back to {', '.join(_slider(signal, now) for signal in SIGNALS)}.", "people")
    if set(step.before) <= {"shown", "muted_until", "card", "carded"} or "card" in step.before:
        return say(lead)
    return Changed(lead)
