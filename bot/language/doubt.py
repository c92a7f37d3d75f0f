"""How much of a message a reading leaves unexplained. An off-topic request leaves its subject over."""

from bot.commands import Command, slots
from bot.language.lexicon import command_words, form_in, frame, pattern, table
from bot.language.phrase import Phrase, Word

_ELSEWHERE = {"meal", "venue", "device", "money", "weather", "site", "family", "world"}
# What an unexplained word takes from the classifier's margin.
_ELSEWHERE_COST, _FOREIGN_COST, _MISPLACED_COST = 0.55, 0.4, 0.1
_NO_SLOT_COST = 0.2  # with no slot filled, the wording is all the evidence there is
_UNPROVEN_COST = 0.6
_RULED_OUT = 9.0
_ASIDE_SHARE = 0.2  # outside the clause that makes the request, people say all sorts of things


def is_elsewhere(word: Word) -> bool:
    """Whether it is about food, travel, gadgets, money or the like."""
    return word.concept in _ELSEWHERE


def _content(phrase: Phrase) -> list[Word]:
    return [word for word in phrase.words if word.norm[0].isalpha() and not word.fits("<glue>|<chatter>")]


def foreign(phrase: Phrase) -> list[Word]:
    """The words that none of Kith's requests is made of."""
    return [word for word in _content(phrase) if word.norm not in command_words() or is_elsewhere(word)]


def _cost(word: Word, clause: Phrase, label: str, in_slots: str) -> float:
    if form_in(frame(label), word.norm):
        return 0
    if clause.source[word.start : word.end].removesuffix("'s") in in_slots:
        if not is_elsewhere(word) or (word.capital and word.concept != "world"):
            return 0
        if word.concept == "world":  # a city may be where people are from, but is no entry in a list
            return 0 if label in {"meet", "talks", "bookmark", "profile_edit", "what_if"} else _RULED_OUT
        # Someone may work on "music", but nobody works on "the projector".
        is_a_thing = label != "bookmark" and clause.has(f"(?:the|an?|my|this) {word.norm}")
        return (
            _RULED_OUT
            if is_a_thing or (label == "profile_edit" and not clause.has("<fact_statement>"))
            else _FOREIGN_COST
        )
    if is_elsewhere(word):
        return _ELSEWHERE_COST
    if word.concept == "person" and label.endswith("_me"):
        return _RULED_OUT  # "let Tomas back in" is not about the asker
    cost = _MISPLACED_COST if word.norm in command_words() else _FOREIGN_COST
    return cost + _NO_SLOT_COST * (
        in_slots == "{}" and label not in {"meet", "jobs", "similar", "thanks", "greet"}
    )


def _masked(word: Word) -> str:
    if word.concept == "person":
        return "PERSON"
    return (
        "NAME" if word.is_proper and not word.fits("<other_app>|<month>|slack|telegram|gdpr") else word.norm
    )


def _is_vetoed(label: str, phrase: Phrase) -> bool:
    shape = " ".join(map(_masked, phrase.words))
    return any(
        pattern(veto).search(shape) for labels, veto in table("vetoes").items() if label in labels.split()
    )


def doubt(label: str, command: Command, phrase: Phrase) -> float:
    if _is_vetoed(label, phrase):
        return _RULED_OUT
    in_slots = str(slots(command))
    costs = [
        [_cost(word, clause, label, in_slots) for word in _content(clause)]
        for clause in phrase.split("<clause_break>")
    ]
    main = max(costs, key=lambda clause: (clause.count(0), -sum(clause)), default=[])
    aside = sum(map(sum, costs)) - sum(main)
    return (
        sum(main)
        + _ASIDE_SHARE * aside
        + _UNPROVEN_COST * (not phrase.has(table("expected").get(label, ".*")))
    )
