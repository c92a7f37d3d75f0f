"""How much of a message a reading leaves unexplained. An off-topic request leaves its subject over."""

from bot.commands import Command, slots
from bot.language.lexicon import command_words, frame, pattern
from bot.language.phrase import Phrase, Word

_ELSEWHERE = {"meal", "venue", "device", "money", "weather", "site", "family"}
_ELSEWHERE_COST, _FOREIGN_COST, _MISPLACED_COST = 0.4, 0.22, 0.05  # in the classifier's margins
_MOST = 0.9  # so that a clear request survives any amount of rambling


def is_elsewhere(word: Word) -> bool:
    """Whether it is about food, travel, gadgets, money or the like."""
    return word.concept in _ELSEWHERE


def _content(phrase: Phrase) -> list[Word]:
    return [
        w for w in phrase.words if w.norm[0].isalpha() and not pattern("<glue>|<chatter>").fullmatch(w.norm)
    ]


def foreign(phrase: Phrase) -> list[Word]:
    """The words that none of Kith's requests is made of."""
    return [word for word in _content(phrase) if word.norm not in command_words() or is_elsewhere(word)]


def doubt(label: str, command: Command, phrase: Phrase) -> float:
    in_slots = str(slots(command))
    cost = 0.0
    for word in _content(phrase):
        if word.norm in frame(label):
            continue
        if phrase.source[word.start : word.end].removesuffix("'s") in in_slots:
            cost += _FOREIGN_COST * (is_elsewhere(word) and not word.capital)
        elif is_elsewhere(word):
            cost += _ELSEWHERE_COST
        else:
            cost += _MISPLACED_COST if word.norm in command_words() else _FOREIGN_COST
    return min(cost, _MOST)
