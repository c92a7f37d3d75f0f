"""Latin text is set from stored letters, and must look as FreeType would have set it."""

import numpy as np
import pytest
from PIL import ImageFilter

from charts import glyphs, theme
from charts.text import line


def blurred(mask, size):
    return np.asarray(mask.crop(mask.getbbox()).resize(size).filter(ImageFilter.BoxBlur(1))).ravel()


@pytest.mark.parametrize("style", [theme.TITLE, theme.SMALL])
@pytest.mark.parametrize("text", ["Noor Haddad, KTH", "AVATAR To Wa", "Ångström Łódź", "“C++” ▲2 → 70%…"])
def test_stored_letters_look_like_shaped_text(text, style):
    stored, shaped = line(text, style).mask, line(f"{text}\u200c", style).mask
    assert abs(stored.width - shaped.width) <= 3
    assert np.allclose(stored.getbbox()[1::2], shaped.getbbox()[1::2], atol=1)
    assert np.corrcoef(blurred(stored, shaped.size), blurred(shaped, shaped.size))[0, 1] > 0.9


def test_every_simple_character_leaves_ink():
    simple = [each for each in map(chr, range(0x2700)) if glyphs.SIMPLE.fullmatch(each) and each != " "]
    assert len(simple) > 500
    assert [each for each in simple if not line(each, theme.STRONG).mask.getbbox()] == []
