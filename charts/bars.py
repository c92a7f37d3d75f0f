"""A ranked list as stacked bars. Each name stands above its bar, where it has the whole width."""

from itertools import accumulate, pairwise

from charts import parts, theme
from charts.canvas import Canvas
from charts.specs import Bar, StackedBars
from charts.text import fit, line
from charts.theme import Colour

_THICKNESS = 22
_REST = {"other", "others", "everything else", "the rest"}


def draw(canvas: Canvas, chart: StackedBars) -> None:
    if not chart.bars:
        parts.note(canvas, "Nothing to rank yet.")
        return
    colours = _colours(chart.series)
    names = (*chart.legend, *chart.series[len(chart.legend) :])
    keys = [parts.Key(name, colour) for name, colour in zip(names, colours, strict=False)]
    rest = [key for key in keys if key.fill == theme.FAINT]
    if len(rest) > 1:
        keys = [*(key for key in keys if key not in rest), parts.Key("other", theme.FAINT)]
    parts.legend(canvas, keys)

    left = theme.LEFT + max(line(str(bar.rank), theme.STRONG).width for bar in chart.bars) + 16
    best = max(sum(bar.values) for bar in chart.bars)
    for bar in chart.bars:
        middle = canvas.y + 18
        canvas.write(line(str(bar.rank), theme.STRONG), left - 16, middle, theme.MUTED, "right")
        parts.badge(canvas, bar.move, middle)
        room = theme.RIGHT - left - parts.badge_room(bar.move)
        canvas.write(fit(bar.label, theme.BODY, room, stand_in=f"No. {bar.rank}"), left, middle)
        canvas.y += 38
        canvas.box((left, canvas.y), theme.RIGHT - left, _THICKNESS, theme.WASH, 4)
        if sum(bar.values) > 0:
            _stack(canvas, bar, colours, left, (theme.RIGHT - left) * (sum(bar.values) / best))
        canvas.y += _THICKNESS + 14
    canvas.y -= 14


def _colours(series: tuple[str, ...]) -> list[Colour]:
    """Grey is for the remainder, and for more items than there are colours to tell apart."""
    free = iter(theme.ITEMS)
    return [
        theme.SIGNALS.get(name) or (theme.FAINT if name in _REST else next(free, theme.FAINT))
        for name in series
    ]


def _stack(canvas: Canvas, bar: Bar, colours: list[Colour], left: float, length: float) -> None:
    """The bar is as long as the score, so a negative part shortens the others."""
    gains = [max(0.0, value) for value in bar.values]
    edges = [round(left + length * (total / sum(gains))) for total in accumulate(gains, initial=0.0)]
    for (start, end), colour in zip(pairwise(edges), colours, strict=False):
        if end > start:
            gap = 2 if end - start > 4 and end < edges[-1] else 0
            canvas.box((start, canvas.y), end - start - gap, _THICKNESS, colour, 4)
