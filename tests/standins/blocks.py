"""Block Kit as Slack checks it and as a reader sees it."""

import re

from tests.standins.server import Shown, require

KEYS = {
    "section": {"text"},
    "header": {"text"},
    "context": {"elements"},
    "actions": {"elements"},
    "image": {"slack_file", "alt_text", "title"},
    "divider": set(),
}


def read_blocks(blocks, shown: Shown, picture_of, pings, most=50):
    """Fill `shown` from the blocks. One breach rejects them all."""
    require(isinstance(blocks, list) and len(blocks) <= most, "invalid_blocks")
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    require(len(ids) == len(set(ids)) and all(len(each) <= 255 for each in ids), "invalid_blocks")
    lines, buttons, rows, pictures = [], {}, [], []
    for block in blocks:
        kind = block.get("type")
        require(kind in KEYS and block.keys() <= KEYS[kind] | {"type", "block_id"}, "invalid_blocks")
        if kind == "section":
            lines.append(_text(block.get("text"), 3000, pings))
        elif kind == "header":
            lines.append(_text(block.get("text"), 150))
        elif kind == "context":
            require(1 <= len(block["elements"]) <= 10, "invalid_blocks")
            lines += [_text(element, 3000, pings) for element in block["elements"]]
        elif kind == "actions":
            row = _buttons(block)
            rows.append([label for label, _ in row])
            buttons |= row
        elif kind == "image":
            require(1 <= len(block.get("alt_text", "")) <= 2000, "invalid_blocks")
            pictures.append(picture_of(block["slack_file"]["id"]))
    shown.text, shown.buttons, shown.rows, shown.pictures = "\n".join(lines), buttons, rows, pictures


def decode(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def read_mrkdwn(text, pings, *, verbatim):
    """Markup is obeyed, so text that was not kept from it does not show as typed."""
    pings += re.findall(r"<[!@][^>]*>", text)
    if not verbatim:
        pings += re.findall(r"@(?:here|channel|everyone)\b", text)
    text = re.sub(r"<[^>|]*\|?([^>]*)>", r"\1", text)
    text = re.sub(r"(?<!\w)([*_~`])(\S(?:[^\n]*?\S)??)\1(?!\w)", r"\2", text)
    return decode(re.sub(r":[a-z_+][\w+-]*:", "🙂", text))


def _text(text, limit, pings=None):
    """Only `plain_text` is allowed where no `pings` are given."""
    require(isinstance(text, dict) and 1 <= len(text.get("text", "")) <= limit, "invalid_blocks")
    if text["type"] == "plain_text":
        require(text.keys() <= {"type", "text", "emoji"}, "invalid_blocks")
        return text["text"]
    require(pings is not None and text["type"] == "mrkdwn", "invalid_blocks")
    require(text.keys() <= {"type", "text", "verbatim"}, "invalid_blocks")
    return read_mrkdwn(text["text"], pings, verbatim=text.get("verbatim", False))


def _buttons(block):
    elements = block["elements"]
    require(1 <= len(elements) <= 25, "invalid_blocks")
    require(len({element["action_id"] for element in elements}) == len(elements), "invalid_blocks")
    for element in elements:
        require(element.keys() <= {"type", "text", "action_id", "value", "style"}, "invalid_blocks")
        require(element["type"] == "button" and len(element["action_id"]) <= 255, "invalid_blocks")
        require(1 <= len(element["value"]) <= 2000, "invalid_blocks")
    return [(_text(each["text"], 75), {**each, "block_id": block.get("block_id", "b")}) for each in elements]
