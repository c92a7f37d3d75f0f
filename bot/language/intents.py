"""From a label to its command: the slots are read, and negation and opposites are settled by rule."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from bot.commands import COMMAND_TYPES, Answer, Command, Decide, Plain, Similar
from bot.language.lexicon import table
from bot.language.phrase import Phrase
from bot.language.slots import facts, organizing, pointing, searches, titles, weights
from bot.language.slots.numbers import count

NONE = Plain("none")
_READERS: dict[str, Callable[[Phrase], Command | None]] = {
    "meet": searches.meet,
    "jobs": searches.jobs,
    "talks": searches.talks,
    "path_to": searches.path_to,
    "similar": lambda phrase: Similar(count(phrase)),
    "weigh": weights.weigh,
    "what_if": facts.what_if,
    "profile_edit": facts.profile_edit,
    "why": pointing.why,
    "about": pointing.about,
    "introduce": pointing.introduce,
    "know": partial(pointing.mark, "know"),
    "follow": partial(pointing.mark, "follow"),
    "block": partial(pointing.mark, "block"),
    "bookmark": titles.bookmark,
    "rate": pointing.rate,
    "disown": titles.disown,
    "identify": pointing.identify,
    "mute": organizing.mute,
    "broadcast": organizing.broadcast,
    "switch": organizing.switch,
    "ban": organizing.ban,
    "merge": partial(organizing.merge, "merge"),
    "split": partial(organizing.merge, "split"),
    "approve": partial(organizing.decide, "approve"),
    "reject": partial(organizing.decide, "reject"),
    "accept": partial(organizing.decide, "accept"),
    "decline": partial(organizing.decide, "decline"),
    "withdraw": partial(organizing.decide, "withdraw"),
}


def bare(intent: str) -> Command:
    """The command with none of its slots given."""
    kind = cast(Any, COMMAND_TYPES[intent])
    return cast(Command, kind(intent) if kind in {Plain, Answer, Decide} else kind())


def _opposite(label: str, phrase: Phrase) -> str:
    """A classifier sees the same words in both of a pair, so it only chooses the pair."""
    for off, on in (("mute", "unmute"), ("hide_me", "show_me")):
        if label in {off, on}:
            return on if phrase.has(f"<is_{on}>") else off if phrase.has(f"<is_{off}>") else label
    return label


def is_refused(label: str, phrase: Phrase) -> bool:
    """Whether the message says not to do this: "don't delete my data"."""
    verbs = table("verbs").get(label)
    return verbs is not None and phrase.has(f"<refusal> (?:{verbs})")


def command_for(label: str, phrase: Phrase) -> Command | None:
    """None when the phrase lacks what such a request must hold."""
    if label in {"show_me", "unmute"} and is_refused(label, phrase):
        return NONE
    label = _opposite(label, phrase)
    if is_refused(label, phrase):
        return NONE
    if label in table("verbs") and phrase.has("^<enquiry>"):
        return None  # "did you delete my data?" asks about the act, not for it
    required = table("required").get(label)
    if required and not phrase.has(required):
        return None
    return _READERS[label](phrase) if label in _READERS else bare(label)
