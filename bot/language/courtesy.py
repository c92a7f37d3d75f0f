"""Weighing a "yes", "no", "hello" or "thanks" against the rest of its message."""

from bot.commands import Command, slots
from bot.language.clauses import core
from bot.language.doubt import foreign
from bot.language.intents import NONE, bare
from bot.language.phrase import Phrase
from bot.language.requests import COURTESIES, SURE, best, is_request


def _is_chatter(said: str, request: Phrase) -> bool:
    """Whether the rest of the message, which Kith did not understand, only dresses up the courtesy."""
    if request.has("^<asking>") and not request.has("^do not"):
        return False
    strange = len(foreign(request))
    match said:
        case "no":
            return strange <= 1 or request.has("<refusal>")
        case "thanks":
            return strange <= 1 or request.has("<praise>|helpful|useful|helped")
        case "greet":
            return len(request) == 1
    return not strange


def with_courtesy(phrase: Phrase, request: Phrase, command: Command) -> Command:
    """`request` is the phrase without its courtesies, and `command` what that asks for."""
    said = next((name for name in COURTESIES if phrase.has(f"<says_{name}>")), None)
    if (
        said
        and command.intent in COURTESIES
        and len(rest := core(request.trim("<agree>|no|,"))) < len(request)
    ):
        asked = best(rest, SURE) if rest else NONE  # "yes keep that" has no comma to cut at
        command = asked if is_request(asked) else command
    if said == "thanks" and phrase.has("^<gratitude>") and is_request(command) and not slots(command):
        command = command if best(request, SURE) != NONE else bare(said)  # the surer part of the message
    if (said, command.intent) in {("yes", "delete_me"), ("no", "yes")}:
        command = bare(str(said))  # "yes, delete my data" answers "are you sure?" and does not ask anew
    elif said == "yes" and request.has("^(?:go on|carry on|continue)$"):
        command = bare(said)
    elif said and (command == NONE or request.has("^<praise>$")) and len(request) < len(phrase):
        command = bare(said) if _is_chatter(said, request) else command
    # A yes confirms things that cannot be undone, so the least hedge voids it.
    return NONE if command.intent == "yes" and phrase.without("<firm_yes>").has("<hedge>") else command
