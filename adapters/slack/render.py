"""A reply as Block Kit. Text is `plain_text` unless it holds nothing that Slack would obey."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from adapters import layout
from bot.messages import Button, Card, Reply, Text

Block = dict[str, Any]

SECTION = 3000
HEADER = 150
LABEL = 75
ALT_TEXT = 2000
NOTIFICATION = 4000
ROW = 25
MESSAGE_BLOCKS = 50
HOME_BLOCKS = 100
BUTTON_BLOCKS = 20
ROOM_FOR_PICTURES = 4
SLIDER = "slider"  # begins the block id of a numbered row
MARKUP = re.compile(r"[*_~`<>@]|:\S+:")  # mrkdwn has no escape for most of these


@dataclass(frozen=True, slots=True)
class Message:
    text: str  # for notifications and screen readers
    words: tuple[Block, ...]
    buttons: tuple[Block, ...] = ()

    def blocks(self, pictures: Sequence[Block] = ()) -> list[Block]:
        return [*self.words, *pictures[:ROOM_FOR_PICTURES], *self.buttons]


def escape(text: str) -> str:
    """Slack decodes these three entities and no others."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def messages(reply: Reply) -> list[Message]:
    """The reply's words in as few messages as fit, with the buttons under the last."""
    buttons = _actions(reply.buttons)
    pages = layout.pack(
        layout.fitted(layout.wording(reply), SECTION),
        lambda part: len(layout.plain(part)) + 1,
        room=NOTIFICATION,
        most=MESSAGE_BLOCKS - ROOM_FOR_PICTURES - len(buttons),
    )
    return [
        Message(_notification(page), tuple(map(_block, page)), buttons if page is pages[-1] else ())
        for page in pages
    ]


def home(reply: Reply, news: Sequence[Text] = ()) -> Block:
    """The Home tab, under any word about the last press. Sliders stand above the list that they move."""
    parts = layout.fitted([*news, *layout.wording(reply)], SECTION)
    buttons = _actions(reply.buttons)
    sliders = [block for block in buttons if block["block_id"].startswith(SLIDER)]
    others = [block for block in buttons if block not in sliders]
    words = [_block(part) for part in parts[: HOME_BLOCKS - len(buttons)]]
    list_start = next((at for at, part in enumerate(parts) if isinstance(part, Card)), len(parts))
    if list_start and _is_heading(parts[list_start - 1]):
        list_start -= 1
    return {"type": "home", "blocks": [*words[:list_start], *sliders, *words[list_start:], *others]}


def image(file_id: str, alt: str) -> Block:
    return {
        "type": "image",
        "slack_file": {"id": file_id},
        "alt_text": layout.shorten(alt or "Chart", ALT_TEXT),
    }


def _is_heading(part: Text | Card) -> bool:
    return isinstance(part, Text) and part.style == "heading"


def _notification(page: Sequence[Text | Card]) -> str:
    text = escape("\n".join(map(layout.plain, page)))
    return re.sub(r"&\w*$", "", text[:NOTIFICATION])  # a cut may have gone through an entity


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def _block(part: Text | Card) -> Block:
    text = layout.plain(part)
    if isinstance(part, Card):
        name, rest = layout.card_lines(part)
        marked = escape(f"*{name.strip()}*{rest}")
        if len(marked) <= SECTION and "\n" not in name and not MARKUP.search(text):
            return {"type": "section", "text": {"type": "mrkdwn", "text": marked, "verbatim": True}}
    elif part.style == "note":
        return {"type": "context", "elements": [_plain(text)]}
    elif part.style == "heading" and len(text) <= HEADER:
        return {"type": "header", "text": _plain(text)}
    return {"type": "section", "text": _plain(text)}


def _actions(buttons: Sequence[Button]) -> tuple[Block, ...]:
    rows = layout.button_rows(buttons, width=ROW * LABEL, most=ROW)  # Slack wraps a row by itself
    return tuple(
        {
            "type": "actions",
            "block_id": f"{SLIDER if row[0].row else 'choices'}-{number}",
            "elements": [
                {
                    "type": "button",
                    "action_id": f"kith-{number}-{position}",
                    "text": _plain(layout.shorten(button.label, LABEL)),
                    "value": button.action,
                }
                for position, button in enumerate(row)
            ],
        }
        for number, row in enumerate(rows[:BUTTON_BLOCKS])
    )
