"""Sets Latin text from letters that are each drawn only once, which is several times quicker than shaping it.

Such text needs no joining, reordering or second font. Kerning is all there is to it.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.ft2font import Kerning, LoadFlags
from numpy.typing import NDArray
from PIL import Image

from charts.fonts import font_for
from charts.theme import CONDENSED, Style

SIMPLE = re.compile("[ -~¡-¬®-ɏ‐-‧→▲▼★]+")
_EM = 128  # pixels of the drawing from which every size is reduced
_MARGIN = 0.5  # ems of room on each side of a letter, for what overhangs
_ABOVE, _HEIGHT = 1.25, 1.75  # ems of that drawing: above its baseline, and in all
_THIRDS = 3  # letters are placed to a third of a pixel


class _Drawing(NamedTuple):
    image: Image.Image
    advance: float  # in ems


def mask_of(text: str, style: Style) -> Image.Image:
    """For text that `SIMPLE` matches. It is as high as the style's leading, and as wide as its ink."""
    em, places, pen = style.size * CONDENSED * _THIRDS, [], 0.0
    for character, following in zip(text, f"{text[1:]} ", strict=True):
        places.append(round(pen * em))
        pen += _advance(character, following, style.bold)
    columns = np.zeros((round((pen + 3 * _MARGIN) * em), style.leading), np.uint8)
    for character, place in zip(text, places, strict=True):
        offset, letter = _letter(character, style)
        room = columns[place + offset : place + offset + len(letter)]
        np.maximum(room, letter, out=room)
    wide = Image.fromarray(columns.T)
    left, _, right, _ = wide.getbbox() or (0, 0, 0, 0)
    return wide.crop((left - _THIRDS, 0, right + _THIRDS, style.leading)).reduce((_THIRDS, 1))


@lru_cache(maxsize=8192)
def _letter(character: str, style: Style) -> tuple[int, NDArray[np.uint8]]:
    """The first column that has ink, and the columns from there on, a row each."""
    image, scale = _drawing(character, style.bold).image, _EM / style.size
    across = scale / (CONDENSED * _THIRDS)
    width, top = int(image.width / across), _ABOVE * _EM - style.baseline * scale
    box = (0, top, width * across, top + style.leading * scale)
    small = image.resize((width, style.leading), Image.Resampling.BOX, box)
    left, _, right, _ = small.getbbox() or (0, 0, 0, 0)
    return left, np.asarray(small).T[left:right].copy()


@cache
def _drawing(character: str, bold: bool) -> _Drawing:
    font = font_for("", bold)
    font.set_size(_EM, 72)
    glyph = font.load_char(ord(character), LoadFlags.NO_HINTING)
    advance, left, top = glyph.linearHoriAdvance / 65536, glyph.horiBearingX / 64, glyph.horiBearingY / 64
    font.set_text(character, flags=LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap()
    ink = Image.fromarray(font.get_image())
    image = Image.new("L", (round(advance + 2 * _MARGIN * _EM), round(_HEIGHT * _EM)))
    image.paste(ink.crop(ink.getbbox()), (int(_MARGIN * _EM + left), int(_ABOVE * _EM - top)))
    return _Drawing(image, advance / _EM)


@lru_cache(maxsize=8192)
def _advance(character: str, following: str, bold: bool) -> float:
    """In ems, with the kerning of the pair."""
    font = font_for("", bold)
    first, second = font.get_char_index(ord(character)), font.get_char_index(ord(following))
    kerning = font.get_kerning(first, second, Kerning.UNSCALED) / font.units_per_EM
    return _drawing(character, bold).advance + kerning
