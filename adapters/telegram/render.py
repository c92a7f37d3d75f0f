"""A reply as Telegram's HTML. Lengths count the characters that show, not the markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import InlineKeyboardMarkupLimit, MessageLimit

from adapters import layout
from bot.messages import Button, Card, Reply, Text

PHONE_WIDTH = 36  # the characters that a row of buttons can show before Telegram cuts their labels
LABEL = 64
PARTS = 50  # formatting stops after 100 entities, and Telegram adds its own for links
TAGS = {"heading": "b", "note": "i"}


@dataclass(frozen=True, slots=True)
class Message:
    html: str
    fits_caption: bool
    keyboard: InlineKeyboardMarkup | None


def messages(reply: Reply) -> list[Message]:
    """The reply's words in as few messages as fit, with the buttons under the last."""
    parts = layout.fitted(layout.wording(reply), MessageLimit.MAX_TEXT_LENGTH)
    pages = layout.pack(parts, _size, MessageLimit.MAX_TEXT_LENGTH, PARTS)
    return [
        Message(
            _page(page),
            sum(map(_size, page)) <= MessageLimit.CAPTION_LENGTH,
            _keyboard(reply.buttons) if page is pages[-1] else None,
        )
        for page in pages
    ]


def _size(part: Text | Card) -> int:
    return len(layout.plain(part)) + len("\n\n")


def _page(parts: Sequence[Text | Card]) -> str:
    html = _html(parts[0])
    for before, part in pairwise(parts):
        html += ("\n" if isinstance(before, Card) and isinstance(part, Card) else "\n\n") + _html(part)
    return html


def _html(part: Text | Card) -> str:
    if isinstance(part, Card):
        name, rest = layout.card_lines(part)
        return f"<b>{escape(name, quote=False)}</b>{escape(rest, quote=False)}"
    text, tag = escape(part.text, quote=False), TAGS.get(part.style)
    return f"<{tag}>{text}</{tag}>" if tag else text


def _keyboard(buttons: Sequence[Button]) -> InlineKeyboardMarkup | None:
    shown = buttons[: InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER]
    rows = [
        [
            InlineKeyboardButton(layout.shorten(button.label, LABEL), callback_data=button.action)
            for button in row
        ]
        for row in layout.button_rows(
            shown, width=PHONE_WIDTH, most=InlineKeyboardMarkupLimit.BUTTONS_PER_ROW
        )
    ]
    return InlineKeyboardMarkup(rows) if rows else None
