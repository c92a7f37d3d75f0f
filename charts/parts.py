"""What several pictures share: the title, a legend, a note, and the badge of a move."""

from collections.abc import Iterable
from typing import NamedTuple

from charts import theme
from charts.canvas import Canvas, Pen
from charts.text import Block, block_height, block_width, fit
from charts.theme import Colour, Style

_SWATCH = 22


class Key(NamedTuple):
    """One entry of a legend."""

    text: str
    fill: Colour | None
    pen: Pen | None = None


def title(canvas: Canvas, text: str) -> None:
    """A long title is set smaller, so that it leaves the screen to the picture."""
    block = fit(text, theme.TITLE, theme.SPAN, 4)
    if len(block) > 3:
        block = fit(text, theme.STRONG, theme.SPAN, 20)
    elif len(block) == 2 and block[1].width < theme.SPAN / 4:  # a lone word looks lost on its line
        narrower = fit(text, theme.TITLE, theme.SPAN * 3 / 4, 4)
        block = narrower if len(narrower) == 2 else block
    _paragraph(canvas, block, theme.INK)
    canvas.y += 16


def note(canvas: Canvas, text: str, style: Style = theme.SMALL) -> None:
    _paragraph(canvas, fit(text, style, theme.SPAN, 3), theme.MUTED)


def legend(canvas: Canvas, keys: Iterable[Key]) -> None:
    x, row = float(theme.RIGHT), theme.SMALL.leading + 6
    top = canvas.y
    for key in keys:
        text = fit(key.text, theme.SMALL, theme.SPAN / 2 - _SWATCH - 24)
        width = _SWATCH + 9 + block_width(text)
        if x + width > theme.RIGHT:
            x = theme.LEFT
            canvas.y += row
        middle = canvas.y - row / 2
        canvas.box((x, middle - _SWATCH / 2), _SWATCH, _SWATCH, key.fill, 6, key.pen)
        canvas.write(text, x + _SWATCH + 9, middle, theme.MUTED)
        x += width + 26
    if canvas.y > top:
        canvas.y += 14


def move_colour(move: str) -> Colour:
    return {"▲": theme.RISE, "▼": theme.FALL, "n": theme.NEW, "o": theme.FALL}.get(move[:1], theme.MUTED)


def badge_room(move: str) -> int:
    """What a row's text must leave free for its badge."""
    return block_width(_badge_text(move)) + 32 if move else 0


def badge(canvas: Canvas, move: str, middle: float) -> None:
    """Draw "▲3", "▼1", "new" or "out" at the right margin."""
    if move:
        width = badge_room(move) - 10
        canvas.box((theme.RIGHT - width, middle - 15), width, 30, move_colour(move).tint(0.13), 15)
        canvas.write(_badge_text(move), theme.RIGHT - width / 2, middle, move_colour(move), "centre")


def lanes(count: int) -> list[float]:
    """The centres of so many equal columns."""
    return [theme.LEFT + theme.SPAN * (place + 0.5) / count for place in range(count)]


def _paragraph(canvas: Canvas, block: Block, colour: Colour) -> None:
    canvas.write(block, theme.LEFT, canvas.y + block_height(block) / 2, colour)
    canvas.y += block_height(block)


def _badge_text(move: str) -> Block:
    return fit(move, theme.SMALL_STRONG, 100)
