"""Deciding what a phrase asks for: one request, two, or nothing that is clear enough to act on."""

from bot.commands import Command, Rate, slots
from bot.language.classifier import scores
from bot.language.clauses import MOST_CLAUSES, clauses, core, halves
from bot.language.doubt import doubt, foreign
from bot.language.intents import NONE, command_for, is_refused
from bot.language.lexicon import lists
from bot.language.phrase import Phrase
from bot.language.slots import weights

COURTESIES = ("no", "yes", "thanks", "greet")
LIKELY = -0.6  # the classifier's margin that is enough to act on a whole message,
SURE = -0.1  # and on a part of one
# Their wording is so ordinary that much else resembles it.
_STRICTER = {
    "about": -0.05,
    "more": -0.3,
    "help": -0.3,
    "profile_edit": -0.35,
    "path_to": -0.45,
    "yes": -0.45,
}
_RUNNER_UP = 0.4  # when the best reading fails, one that is worse by more than this is no remedy


def best(phrase: Phrase, floor: float) -> Command:
    """The best-scoring label whose slots the phrase holds, and which leaves little of it unexplained."""
    if weights.asks_for_spread(phrase):
        return weights.weigh(phrase) or NONE
    if phrase.has("^<tuning>$"):
        return Rate(tuning=True)
    margins = scores(phrase)
    for place, (label, margin) in enumerate(margins.items()):
        if margin < floor or label == "none":
            break
        command = None if place and label in COURTESIES else command_for(label, phrase)
        if command == NONE:
            break
        needed = max(floor, margins["none"], _STRICTER.get(label, floor))
        if command and margin - doubt(label, command, phrase) >= needed:
            return command
        floor = max(floor, margin - _RUNNER_UP)
    return NONE


def is_request(command: Command) -> bool:
    return command != NONE and command.intent not in COURTESIES


def _is_second_request(first: Command, second: Command, said: Phrase) -> bool:
    if first.intent != second.intent:
        continues = second.intent in lists("continuations").get(first.intent, ())
        return not continues or weights.asks_for_spread(said)
    things = {(slots(command).get("target"), slots(command).get("rank")) for command in (first, second)}
    is_named = any(word.is_proper for word in said.words) or "rank" in slots(second)
    return is_named and len(things - {(None, None)}) == 2  # "follow Noor and follow Tomas"


def _two(phrase: Phrase) -> tuple[Command, Command | None] | None:
    for left, right in halves(phrase):
        if right.has("^<aside>") or not is_request(second := best(right, SURE)):
            continue
        if is_request(first := best(left, SURE)) and _is_second_request(first, second, right):
            if first.intent in lists("preambles").get(second.intent, ()):
                return command_for(second.intent, phrase) or second, None
            return first, second
    return None


def _is_vague(command: Command, message: Phrase) -> bool:
    """In "..., can you help me?" the request is about whatever came before it."""
    is_bare = command.intent in {"help", "more", "why"} and not slots(command)
    return is_bare and len(foreign(message)) > (command.intent != "help")


def _in_a_clause(phrase: Phrase, whole: Command) -> Command:
    """A request can drown in a long preamble, so each clause is tried alone, the last one first."""
    parts = clauses(phrase)
    for part in reversed(parts) if len(parts) > 1 else ():
        if len(part) > 2 or ((whole != NONE or phrase.has("^do not")) and not part.has("^stop$")):
            command = best(part, SURE)
            if (
                is_request(command)
                and not is_refused(command.intent, phrase)
                and not _is_vague(command, phrase)
            ):
                return command
    return whole


def _is_aside(clause: Phrase) -> bool:
    is_sentence = len(clause) > 2 and clause.has("<glue>")
    has_slot = clause.has_term or any(word.is_proper for word in clause.words) or clause.has("<relevant>")
    return is_sentence and not has_slot and not is_request(best(core(clause), LIKELY))


def _without_asides(phrase: Phrase) -> Phrase:
    """What stands between the rambling at either end, so that none of that is read as a slot."""
    parts = phrase.split("<clause_break>")
    kept = [part for part in parts if not _is_aside(part)] if 1 < len(parts) <= MOST_CLAUSES else []
    if not kept:
        return phrase
    rest = core(phrase[len(phrase.upto(kept[0])) : len(phrase) - len(phrase.past(kept[-1]))])
    is_enough = 0 < len(rest) < len(phrase) and is_request(command := best(rest, LIKELY / 2))
    return (
        rest
        if is_enough and not _is_vague(command, phrase) and not is_refused(command.intent, phrase)
        else phrase
    )


def requests_in(phrase: Phrase) -> tuple[Command, Command | None]:
    if phrase.has("<note_cue>") and (noted := best(phrase, LIKELY)).intent == "introduce":
        return noted, None
    phrase = _without_asides(phrase)
    if both := _two(phrase):
        return both
    whole = best(phrase, LIKELY)
    return whole if is_request(whole) else _in_a_clause(phrase, whole), None
