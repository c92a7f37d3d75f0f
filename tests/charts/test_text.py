import os
import subprocess
import sys

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from charts.specs import Bar, StackedBars
from charts.text import fit, line
from charts.theme import BODY
from tests.charts.seeing import texts

RARE = "\U00017000\U00017001"  # Tangut, which hardly a machine has a font for


def shown(label):
    return texts(StackedBars("Title", (), (Bar(3, label, ()),)))[-1]


def shape(text):
    return np.asarray(line(text, BODY).mask).astype(int)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("$50k-$70k $$", "$50k-$70k $$"),
        ("Two\nlines\t here", "Two lines here"),
        ("\u202eIvo\0", "Ivo"),
        ("Zoe\u0308", "Zoë"),
        ("Sam \U0001cd00", "Sam"),
        (f"{RARE} {RARE}, KTH", "No. 3, KTH"),
        (f"Wang ({RARE})", "Wang (No. 3)"),
        ("", "No. 3"),
    ],
)
def test_a_label_shows_what_can_be_drawn_and_its_rank_for_the_rest(label, expected):
    assert shown(label) == expected


def test_dollars_take_up_room_like_any_letter():
    assert line("$x$", BODY).width > 2.5 * line("x", BODY).width


def test_a_label_too_long_ends_in_an_ellipsis():
    [cut] = fit("Featherstonehaugh " * 5000, BODY, 300)
    assert cut.text.endswith("…") and 270 < cut.width <= 300


def test_hebrew_runs_from_the_right():
    ink = shape("\u05dc\u05d9\u05d9\u05d9\u05d9")  # only the first letter is tall
    _, columns = np.nonzero(ink[: np.nonzero(ink)[0].min() + 2])
    assert columns.min() > ink.shape[1] / 2


def test_a_sentence_that_opens_with_a_hebrew_name_reads_from_the_left():
    rows, columns = np.nonzero(shape("\u05d9\u05d9\u05d9\u05d9\u05d9\u05d9 g"))  # only the g hangs low
    assert columns[rows == rows.max()].min() > columns.max() / 2


def test_arabic_letters_join():
    ink = shape("سلم").max(axis=0) > 60
    assert ink[np.argmax(ink) : len(ink) - np.argmax(ink[::-1])].all()


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font where Linux looks for one")
def test_an_installed_font_draws_what_the_default_cannot(tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 700))
    pen.lineTo((1900, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "wedge"])
    font.setupCharacterMap({ord(letter): "wedge" for letter in RARE})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "wedge": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (500, 0), "wedge": (2000, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Wedge Sans", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts" / "wedge.ttf")

    code = f"from charts import text, theme; print(text.fit({RARE!a}, theme.BODY, 600, 1, '?')[0].width)"
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path)}
    width = subprocess.check_output([sys.executable, "-W", "error", "-c", code], env=environment)
    assert int(width) == pytest.approx(3.9 * BODY.size * 0.9, abs=4)
