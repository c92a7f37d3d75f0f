"""Two people's words (RelExplorer's TextAnalyzer): two overlapping clouds, with the shared words between."""

from math import sqrt
from typing import TypeVar

from charts import theme
from charts.canvas import Canvas, Pen
from charts.fonts import can_draw
from charts.specs import Words
from charts.text import Line, fit, line
from charts.theme import Colour, Style

T = TypeVar("T")
Cloud = list[list[Line]]  # rows of phrases

_MOST_SHARED, _MOST_OWN = 14, 10
_MOST_ROWS = 6
_PADDING = 18
_ROOM = theme.SPAN - 2 * _PADDING
_WORD_GAP = 24  # wider than a space, so that neighbours do not read as one phrase


def draw(canvas: Canvas, chart: Words) -> None:
    _meter(canvas, min(1.0, max(0.0, chart.similarity)))
    other = fit(chart.other, theme.SMALL_STRONG, _ROOM - 100, stand_in="them")[0].text
    bands = (
        ("Only you", _cloud(chart.yours[:_MOST_OWN], 34, bold=False), theme.YOURS),
        ("Both of you", _cloud(chart.both[:_MOST_SHARED], 44, bold=True), theme.ACADEMIC),
        (f"Only {other}", _cloud(chart.theirs[:_MOST_OWN], 34, bold=False), theme.THEIRS),
    )
    edges = [canvas.y]
    for heading, cloud, colour in bands:
        _band(canvas, heading, cloud, colour)
        edges.append(canvas.y)
    for top, bottom, colour in ((edges[0], edges[2], theme.YOURS), (edges[1], edges[3], theme.THEIRS)):
        canvas.box((theme.LEFT, top), theme.SPAN, bottom - top, colour.tint(0.07), 30)
    canvas.box(
        (theme.LEFT, edges[1]), theme.SPAN, edges[2] - edges[1], theme.PAPER, 30, Pen(theme.ACADEMIC, 3)
    )


def _meter(canvas: Canvas, similarity: float) -> None:
    percent = "<1%" if 0 < similarity < 0.005 else f"{similarity:.0%}"
    number, caption = line(percent, Style(44, bold=True)), line("similar", theme.BODY)
    middle = canvas.y + 24
    canvas.write(number, theme.LEFT, middle, theme.ACADEMIC)
    canvas.write(caption, theme.LEFT + number.width + 10, middle + 6, theme.MUTED)
    left = theme.LEFT + number.width + caption.width + 30
    canvas.box((left, middle - 2), theme.RIGHT - left, 18, theme.WASH, 9)
    if similarity:
        canvas.box((left, middle - 2), max(4, (theme.RIGHT - left) * similarity), 18, theme.ACADEMIC, 9)
    canvas.y += 70


def _band(canvas: Canvas, heading: str, cloud: Cloud, colour: Colour) -> None:
    canvas.write(line(heading, theme.SMALL_STRONG), theme.LEFT + _PADDING + 4, canvas.y + 28, theme.MUTED)
    if not cloud:
        cloud, colour = [[line("no words to show", theme.SMALL)]], theme.MUTED
    canvas.y += 48
    for number, row in enumerate(cloud):
        height = max(word.style.leading for word in row) + 4
        x = theme.MIDDLE - _width(row) / 2
        for place, word in enumerate(row):
            # Neighbours sit at different heights, which keeps a row from reading as a sentence.
            drift = min(6, (height - word.style.leading) // 2) * (-1) ** (number + place)
            canvas.write(word, x, canvas.y + height / 2 + drift, colour)
            x += word.width + _WORD_GAP
        canvas.y += height
    canvas.y += _PADDING - 4


def _cloud(phrases: tuple[tuple[str, float], ...], largest: int, bold: bool) -> Cloud:
    """Each phrase, heaviest first, joins the innermost row with room. The lightest may find none."""
    phrases = tuple(phrase for phrase in phrases if can_draw(phrase[0]))
    weights = [weight for _, weight in phrases]
    words = []
    for phrase, weight in phrases:
        spread = max(weights) - min(weights)
        share = (weight - min(weights)) / spread if spread else 0.4
        words.append(_sized(phrase, theme.SMALL.size + round((largest - theme.SMALL.size) * share), bold))
    area = sum((word.width + _WORD_GAP) * word.style.leading for word in words)
    room = min(_ROOM, sqrt(7 * area))  # a few words huddle; they do not stretch into one line
    rows: Cloud = [[] for _ in range(_MOST_ROWS)]
    for word in words:
        next((row for row in rows if not row or _width([*row, word]) <= room), []).append(word)
    return _first_in_the_middle([_first_in_the_middle(row) for row in rows if row])


def _width(row: list[Line]) -> int:
    return sum(word.width + _WORD_GAP for word in row) - _WORD_GAP


def _first_in_the_middle(things: list[T]) -> list[T]:
    return things[1::2][::-1] + things[::2]


def _sized(phrase: str, size: int, bold: bool) -> Line:
    """A phrase too long for its size is set smaller before it is cut."""
    [whole] = fit(phrase, Style(size, bold), 3 * _ROOM)
    if whole.width <= _ROOM:
        return whole
    return fit(phrase, Style(max(theme.SMALL.size, size * (_ROOM - 12) // whole.width), bold), _ROOM)[0]
