"""Lines of text: drawn once, measured by their pixels, and wrapped or shortened to fit.

Text goes straight to FreeType, so `$` never starts mathematics.
"""

import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

from matplotlib.ft2font import LoadFlags
from PIL import Image

from charts import glyphs
from charts.fonts import drawable, font_for
from charts.theme import CONDENSED, Style

_LEFT_TO_RIGHT = "\u200e"


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    style: Style
    mask: Image.Image  # as high as the style's leading

    @property
    def width(self) -> int:
        return self.mask.width


Block = tuple[Line, ...]


def block_width(block: Block) -> int:
    return max((each.width for each in block), default=0)


def block_height(block: Block) -> int:
    return sum(each.style.leading for each in block)


@lru_cache(maxsize=1024)
def line(text: str, style: Style) -> Line:
    """Kith's own words, or text that `drawable` has passed."""
    return Line(text, style, (glyphs.mask_of if glyphs.SIMPLE.fullmatch(text) else _shaped)(text, style))


def _shaped(text: str, style: Style) -> Image.Image:
    font = font_for(text, style.bold)
    font.set_size(style.size, 72)
    # A sentence that opens with an Arabic or Hebrew name still reads from the left.
    mixed = not text.isascii() and any(unicodedata.bidirectional(each) == "L" for each in text)
    font.set_text(_LEFT_TO_RIGHT * mixed + text, flags=LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap()
    ink = Image.fromarray(font.get_image())
    ascent = (font.get_width_height()[1] - font.get_descent()) // 64
    top = ascent - style.baseline + 1
    mask = ink.crop((0, top, ink.width, top + style.leading))
    return mask.resize((round(mask.width * CONDENSED), mask.height))


@lru_cache(maxsize=512)
def fit(text: str, style: Style, width: float, lines: int = 1, stand_in: str = "(…)") -> Block:
    """Anyone's text, wrapped to the width. What the last line cannot hold becomes an ellipsis."""
    rest = drawable(text, stand_in)
    block: list[Line] = []
    while rest and len(block) < lines:
        end = _longest_start(rest, style, width, "")
        if end == len(rest):
            block.append(line(rest, style))
        elif len(block) == lines - 1:
            end = _longest_start(rest, style, width, "…")
            block.append(line(rest[:end].rstrip(" ,;:.-") + "…", style))
        else:
            space, hyphen = rest.rfind(" ", 0, end + 1), rest.rfind("-", 1, end) + 1
            end = space if space > end / 2 else max(space, hyphen) or end
            block.append(line(rest[:end], style))
        rest = rest[end:].lstrip()
    return tuple(block)


def rough_width(text: str, style: Style) -> float:
    """The sum of the characters' widths, which costs far less than drawing them."""
    return sum(_advance(character, style) for character in text)


def _longest_start(text: str, style: Style, width: float, ending: str) -> int:
    """How many characters fit before the ending. The rough width guesses, and drawing checks."""

    def too_wide(end: int) -> bool:
        return line(text[:end] + ending, style).width > width

    used, guess = rough_width(ending, style), 0
    while guess < len(text) and (used := used + _advance(text[guess], style)) <= width - 1:
        guess += 1
    if not too_wide(guess):
        # Joined letters, as in Arabic, are narrower than their sum.
        return len(text) if used < width * 1.5 and not text.isascii() and not too_wide(len(text)) else guess
    return max(1, bisect_left(range(guess), True, key=too_wide) - 1)


@lru_cache(maxsize=8192)
def _advance(character: str, style: Style) -> float:
    font = font_for(character, style.bold)
    font.set_size(style.size, 72)
    font.set_text(character, flags=LoadFlags.NO_HINTING)
    return font.get_width_height()[0] / 64 * CONDENSED
