"""Text to a command. When unsure it gives `none`, with the nearest readings for buttons."""

from dataclasses import dataclass
from typing import Any

from bot.commands import Command, Link, slots
from bot.language.classifier import scores
from bot.language.clauses import clauses, core, halves
from bot.language.doubt import doubt, foreign
from bot.language.followups import follow_up
from bot.language.intents import NONE, bare, command_for, is_refused
from bot.language.lexicon import lists, table
from bot.language.phrase import Phrase
from bot.language.tokens import read
from core.codes import find_code

LONGEST_MESSAGE = 600  # characters; beyond it the text is a document, not a request
_LIKELY = -0.65  # the classifier's margins: enough to act on a whole message,
_SURE = -0.1  # to act on a part of one,
_NEAR = -0.85  # and to offer a button
_BENEFIT_OF_DOUBT = 0.15
_COURTESIES = {"yes", "no", "greet", "thanks"}


@dataclass(frozen=True, slots=True)
class Reading:
    label: str
    command: Command


@dataclass(frozen=True, slots=True)
class Understanding:
    command: Command
    then: Command | None = None
    readings: tuple[Reading, ...] = ()

    def as_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"intent": self.command.intent, "slots": slots(self.command)}
        if self.then:
            record["then"] = Understanding(self.then).as_record()
        return record


def _best(phrase: Phrase, floor: float) -> Command:
    """The best-scoring label whose slots the phrase holds, and which leaves little of it unexplained."""
    margins = scores(phrase)
    for label, margin in margins.items():
        if margin < floor or margin < margins["none"] - _BENEFIT_OF_DOUBT:
            break
        if label != "none" and (command := command_for(label, phrase)):
            if command == NONE or margin - doubt(label, command, phrase) >= max(floor, margins["none"]):
                return command
            floor = max(floor, margin - _BENEFIT_OF_DOUBT)  # a far worse reading is no remedy
    return NONE


def _is_request(command: Command) -> bool:
    return command != NONE and command.intent not in _COURTESIES


def _two_requests(phrase: Phrase, whole: Command) -> Understanding | None:
    if phrase.has("<note_cue>") and whole.intent == "introduce":
        return None
    for left, right in halves(phrase):
        if right.has("^<aside>") or not _is_request(second := _best(right, _SURE)):
            continue
        first = _best(left, _SURE)
        if not _is_request(first) or second.intent in lists("continuations").get(first.intent, ()):
            continue
        if first.intent in lists("preambles").get(second.intent, ()):
            return Understanding(command_for(second.intent, phrase) or second)
        if first.intent != second.intent or (
            first != second and first.intent in lists("continuations")["twice"]
        ):
            return Understanding(first, second)
    return None


def _readings(phrase: Phrase) -> tuple[Reading, ...]:
    found = []
    for label, margin in scores(phrase).items():
        if margin > _NEAR and label in table("buttons"):
            command = command_for(label, phrase)
            if command and command.intent == label:
                said = [value for value in slots(command).values() if isinstance(value, str)]
                text = ": ".join([table("buttons")[label], *said[:1]])
                found.append(Reading(text if len(text) <= 40 else f"{text[:39]}…", command))
    return tuple(found[:3])


def _understand(phrase: Phrase) -> Understanding:
    command = _best(phrase, _LIKELY)
    if both := _two_requests(phrase, command):
        return both
    if command == NONE and len(parts := clauses(phrase)) > 1:
        # A request can drown in a long preamble: look at each clause alone, the last one first.
        requests = (_best(part, _SURE) for part in reversed(parts) if len(part) > 2)
        command = next((c for c in requests if _is_request(c) and not is_refused(c.intent, phrase)), NONE)
    return Understanding(command, readings=_readings(phrase) if command == NONE else ())


def _with_courtesy(phrase: Phrase, request: Phrase, understood: Understanding) -> Understanding:
    """Weighs a "yes", "no", "hello" or "thanks" against the rest of the message."""
    said = next((c for c in ("no", "yes", "thanks", "greet") if phrase.has(f"<says_{c}>")), None)
    intent = understood.command.intent
    if said is None:
        return understood
    if intent == "delete_me" and said == "yes":  # the answer to "are you sure?", not a new request
        return Understanding(bare(said))
    if intent in _COURTESIES and len(rest := core(request.trim("<agree>|no|,"))) < len(request):
        command = _best(rest, _SURE) if rest else NONE
        return (
            Understanding(command) if _is_request(command) and command.intent != "delete_me" else understood
        )
    is_chatter = not request.has("^<asking>") and len(foreign(request)) <= 1
    if intent == "none" and (is_chatter or (said == "no" and request.has("<refusal>"))):
        is_hedged = said == "yes" and phrase.has("not|never|no|but|wait|if")
        return (
            understood if is_hedged or (said == "greet" and len(request) > 2) else Understanding(bare(said))
        )
    return understood


def parse(text: str, previous: Command | None = None) -> Understanding:
    """`previous` is the last command acted on, which a fragment such as "and Rust?" continues."""
    text = text.strip()
    if len(text) > LONGEST_MESSAGE:
        return Understanding(NONE)
    if code := find_code(text):
        return Understanding(Link(code))
    if text.startswith("/"):
        name, _, rest = text[1:].partition(" ")
        name = name.partition("@")[0].lower()  # in a group, Telegram sends /help@kith_bot
        if name in table("menu") and (name == "start" or not rest):
            return Understanding(bare(table("menu")[name]))
        text = f"{name} {rest}"
    phrase = read(text)
    if previous and (command := follow_up(phrase, previous)):
        return Understanding(command)
    if not (request := core(phrase)):
        return Understanding(bare("help") if set(text) == {"?"} else NONE)
    return _with_courtesy(phrase, request, _understand(request))


def warm_up() -> None:
    """Loads the word lists and the weights, and compiles the rules, ahead of the first message."""
    phrase = read("who wrks on fairness at Acme, and why")
    _understand(phrase)
    for label in scores(phrase):
        command_for(label, phrase)
