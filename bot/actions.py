"""Commands as the short strings that buttons carry, such as `why{"subject":["person",12]}`."""

import hashlib
from functools import cache

from pydantic import TypeAdapter, ValidationError

from bot.commands import COMMAND_TYPES, Command

KEPT = "*"  # starts the token of a command that is too long for a button, and is kept in the database


@cache
def _adapter(intent: str) -> TypeAdapter[Command]:
    return TypeAdapter(COMMAND_TYPES[intent])


def encode(command: Command) -> str:
    given = _adapter(command.intent).dump_json(command, exclude_defaults=True, exclude={"intent"}).decode()
    return command.intent + ("" if given == "{}" else given)


def decode(action: str) -> Command | None:
    """None for data that Kith did not write: Telegram lets a client send any."""
    intent, _, rest = action.partition("{")
    if intent not in COMMAND_TYPES:
        return None
    try:
        return _adapter(intent).validate_json(f'{{"intent":"{intent}"' + (f",{rest}" if rest else "}"))
    except ValidationError:
        return None


def token(action: str) -> str:
    return KEPT + hashlib.sha256(action.encode()).hexdigest()[:20]
