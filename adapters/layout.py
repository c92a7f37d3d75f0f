"""Cutting a reply to a platform's sizes. Text is cut before any markup is added."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from bot.messages import Button, Card, Picture, Reply, Text

Piece = TypeVar("Piece")
BREAKS = ("\n\n", "\n", ". ", ", ", " ")  # best first


def wording(reply: Reply) -> list[Text | Card]:
    """The parts that are words. Where there are none, a picture's description or a prompt stands in."""
    said = [part for part in reply.parts if isinstance(part, Text | Card) and plain(part).strip()]
    described = [Text(part.alt) for part in reply.parts if isinstance(part, Picture) and part.alt.strip()]
    return [*(said or described or ([Text("What next?")] if reply.buttons else []))]


def card_lines(card: Card) -> tuple[str, str]:
    """A card's bold beginning, and the rest."""
    name = card.title if card.rank is None else f"{card.rank}. {card.title}"
    extras = ((", ", card.subtitle), (" ", card.move), ("\n", card.detail))
    return name, "".join(before + text for before, text in extras if text)


def plain(part: Text | Card) -> str:
    return part.text if isinstance(part, Text) else "".join(card_lines(part))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def split(text: str, limit: int) -> list[str]:
    """Pieces of at most `limit`, each ending at the best break in its second half."""
    pieces, start = [], 0
    while len(text) - start > limit:
        found = ((text.rfind(mark, start + limit // 2, start + limit), mark) for mark in BREAKS)
        end = next((at + len(mark) for at, mark in found if at >= 0), start + limit)
        pieces.append(text[start:end])
        start = end
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def fitted(parts: Iterable[Text | Card], limit: int) -> list[Text | Card]:
    """The same words in parts of at most `limit`."""
    result: list[Text | Card] = []
    for part in parts:
        if len(text := plain(part)) <= limit:
            result.append(part)
        else:
            style = part.style if isinstance(part, Text) else "plain"
            result += [Text(piece, style) for piece in split(text, limit)]
    return result


def pack(pieces: Iterable[Piece], size: Callable[[Piece], int], room: int, most: int) -> list[list[Piece]]:
    """Consecutive groups, each of at most `most` pieces whose sizes fit in `room`."""
    groups: list[list[Piece]] = []
    used = 0
    for piece in pieces:
        if not groups or len(groups[-1]) == most or used + size(piece) > room:
            groups.append([])
            used = 0
        groups[-1].append(piece)
        used += size(piece)
    return groups


def button_rows(buttons: Sequence[Button], *, width: int, most: int) -> list[list[Button]]:
    """A numbered row stays together. Row 0 wraps once its labels pass `width` characters."""
    rows: dict[int, list[Button]] = {}
    for button in buttons:
        rows.setdefault(button.row, []).append(button)
    return [
        line
        for row in rows.values()
        for line in pack(row, lambda button: 0 if button.row else len(button.label) + 3, width, most)
    ]
