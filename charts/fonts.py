"""Which font draws which character, so that no picture shows a box in place of a letter."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, FontPath, fontManager, get_font, weight_dict
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray

_BUNDLED = Path(get_data_path())
_JOINERS = "\u200c\u200d"  # invisible, but Persian and Indic spelling needs them
_INVISIBLE = re.compile("[\ufe00-\ufe0f]")  # variation selectors, which follow emoji
_MISSING = "\0"
_MISSING_WORDS = re.compile(r"[^\s(]*\0(?:\S*\0)?\w*(?: \w*\0(?:\S*\0)?\w*)*")
_LONGEST = 400  # characters: more than any label has room for


def font_for(text: str, bold: bool) -> FT2Font:
    """Matplotlib's own DejaVu Sans, backed by the installed fonts that this text needs."""
    needed = () if text.isascii() else (_font_with(character, bold) for character in text)
    return get_font(list(dict.fromkeys([_main_font(bold), *filter(None, needed)])))


def drawable(text: str, stand_in: str = "(…)") -> str:
    """The text on one line. Symbols that no font has are dropped; such words become the stand-in."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text[:_LONGEST] + "…" * (len(text) > _LONGEST)))
    text = " ".join("".join(map(_drawable_character, text)).split())
    return _MISSING_WORDS.sub(lambda _: stand_in, text) if text.strip(_JOINERS + " ") else stand_in


def can_draw(text: str) -> bool:
    return _MISSING not in drawable(text, _MISSING)


@lru_cache(maxsize=8192)
def _drawable_character(character: str) -> str:
    if character.isspace() or character in _JOINERS:
        return character
    category = unicodedata.category(character)[0]
    if category == "C":  # controls, direction overrides, private use
        return ""
    if _font_with(character, False):
        return character
    return _MISSING if category in "LMN" else ""


@cache
def _main_font(bold: bool) -> FontPath:
    return FontPath(str(_BUNDLED / "fonts" / "ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"), 0)


@lru_cache(maxsize=8192)
def _font_with(character: str, bold: bool) -> FontPath | None:
    for path in (_main_font(bold), _main_font(False), *_installed()):
        if (_characters(path) == ord(character)).any():
            return path
    return None


@cache
def _characters(path: FontPath) -> NDArray[np.int32]:
    """Kept, because a machine can have more fonts than matplotlib holds open."""
    try:
        return np.fromiter(get_font(path).get_charmap(), np.int32)
    except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
        return np.empty(0, np.int32)


@cache
def _installed() -> tuple[FontPath, ...]:
    """One face of each installed family, plain sans-serif first."""

    def oddness(font: FontEntry) -> tuple[bool, int, bool, str]:
        weight = weight_dict[font.weight] if isinstance(font.weight, str) else font.weight
        return font.style != "normal", abs(weight - 400), "Sans" not in font.name, font.fname

    families: dict[str, FontPath] = {}
    for font in sorted(fontManager.ttflist, key=oddness):
        # Other bundled fonts hold mathematics, last-resort fonts boxes, and colour fonts no outlines.
        if _BUNDLED not in Path(font.fname).parents and not re.search("Last ?Resort|Colou?r", font.name):
            families.setdefault(font.name, FontPath(font.fname, font.index))
    return tuple(dict.fromkeys(families.values()))
