"""Two people's words (RelExplorer's TextAnalyzer): two overlapping clouds, with the shared words between."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from charts import theme
from charts.canvas import Canvas, Pen
from charts.fonts import can_draw
from charts.specs import Words
from charts.text import Line, fit, line
from charts.theme import Colour, Style

Placed = tuple[Line, float, float]  # a phrase and its centre

_MOST_SHARED, _MOST_OWN = 14, 10
_PADDING = 18
_ROOM = theme.SPAN - 2 * _PADDING
_WORD_GAP = 20  # wider than a space, so that neighbours do not read as one phrase


def draw(canvas: Canvas, chart: Words) -> None:
    _meter(canvas, min(1.0, max(0.0, chart.similarity)))
    other = fit(chart.other, theme.SMALL_STRONG, _ROOM - 100, stand_in="them")[0].text
    bands = (
        ("Only you", _cloud(chart.yours[:_MOST_OWN], 36, bold=False), theme.YOURS),
        ("Both of you", _cloud(chart.both[:_MOST_SHARED], 48, bold=True), theme.ACADEMIC),
        (f"Only {other}", _cloud(chart.theirs[:_MOST_OWN], 36, bold=False), theme.THEIRS),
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


def _band(canvas: Canvas, heading: str, cloud: list[Placed], colour: Colour) -> None:
    canvas.write(line(heading, theme.SMALL_STRONG), theme.LEFT + _PADDING + 4, canvas.y + 28, theme.MUTED)
    if not cloud:
        cloud, colour = [(line("no words to show", theme.SMALL), 0, 0)], theme.MUTED
    top = min(y - word.style.leading / 2 for word, _, y in cloud)
    bottom = max(y + word.style.leading / 2 for word, _, y in cloud)
    for word, x, y in cloud:
        canvas.write(word, theme.MIDDLE + x, canvas.y + 48 + y - top, colour, "centre")
    canvas.y += 48 + bottom - top + _PADDING


def _cloud(phrases: tuple[tuple[str, float], ...], largest: int, bold: bool) -> list[Placed]:
    """Each phrase, heaviest first, takes the free spot nearest the centre."""
    phrases = tuple(phrase for phrase in phrases if can_draw(phrase[0]))
    weights = [weight for _, weight in phrases]
    xs, ys, distance = _spots()
    cloud: list[Placed] = []
    for phrase, weight in phrases:
        spread = max(weights) - min(weights)
        share = (weight - min(weights)) / spread if spread else 0.4
        word = _sized(phrase, theme.SMALL.size + round((largest - theme.SMALL.size) * share), bold)
        free = np.tile(np.abs(xs) <= (_ROOM - word.width) / 2, (len(ys), 1))
        for other, x, y in cloud:
            beside = np.abs(xs - x) >= (word.width + other.width) / 2 + _WORD_GAP
            free[np.abs(ys - y) < (word.style.leading + other.style.leading) / 2 + 1] &= beside
        row, column = divmod(int(np.where(free, distance, np.inf).argmin()), len(xs))
        cloud.append((word, xs[column], ys[row]))
    return cloud


def _sized(phrase: str, size: int, bold: bool) -> Line:
    """A phrase too long for its size is set smaller before it is cut."""
    [whole] = fit(phrase, Style(size, bold), 3 * _ROOM)
    if whole.width <= _ROOM:
        return whole
    return fit(phrase, Style(max(theme.SMALL.size, size * (_ROOM - 12) // whole.width), bold), _ROOM)[0]


@cache
def _spots() -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """A grid high enough for every phrase to have a line of its own. Distances favour a wide, low cloud."""
    xs, ys = np.arange(-300.0, 301, 10), np.arange(-520.0, 521, 4)
    return xs, ys, np.hypot(xs, 4 * ys[:, None])
