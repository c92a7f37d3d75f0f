"""Undo, More, Keep and Drop mean "the latest". Their buttons carry a stamp, so an old one cannot misfire."""

from dataclasses import replace
from zlib import crc32

from bot import actions
from bot.commands import Plain
from bot.messages import Reply
from bot.turn import Turn
from core.errors import KithError


def _stamp(turn: Turn, intent: str) -> int | None:
    state, what_if = turn.conversation, turn.own.steering.what_if
    meant = {"undo": state.undo, "more": state.shown, "keep": what_if, "drop": what_if}
    return crc32(repr(meant[intent]).encode()) if intent in meant else None


def stamped(turn: Turn, reply: Reply) -> Reply:
    buttons = []
    for button in reply.buttons:
        command, stamp = actions.decode(button.action), _stamp(turn, button.action)
        if stamp is None or not isinstance(command, Plain):
            buttons.append(button)
        elif command.intent != "undo" or turn.conversation.undo:
            buttons.append(replace(button, action=actions.encode(replace(command, stamp=stamp))))
    return replace(reply, buttons=tuple(buttons))


def check(turn: Turn, command: Plain) -> None:
    if command.stamp not in (None, _stamp(turn, command.intent)):
        raise KithError(f'That button is from an earlier reply. For the latest, say "{command.intent}".')
