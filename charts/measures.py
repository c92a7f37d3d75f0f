"""A row for each ranker, with a bar for each measure. Each column has a scale of its own, from zero."""

from charts import theme
from charts.canvas import Canvas
from charts.specs import Measures
from charts.text import fit, line

_NAMES = 170  # the width of their column
_ROW, _THICKNESS = 46, 26


def draw(canvas: Canvas, chart: Measures) -> None:
    width = (theme.SPAN - _NAMES) / len(chart.headings)
    lefts = [theme.LEFT + _NAMES + width * column for column in range(len(chart.headings))]
    for left, heading in zip(lefts, chart.headings, strict=True):
        canvas.write(fit(heading, theme.SMALL, width - 30, 2), left, canvas.y + 30, theme.MUTED)
    canvas.y += 66
    highest = [max(column) or 1 for column in zip(*(values for _, values in chart.rows), strict=True)]
    room = width - line("100.0%", theme.SMALL_STRONG).width - 14
    for name, values in chart.rows:
        middle, focused = canvas.y + _ROW / 2, name == chart.focus
        style, colour = (theme.SMALL_STRONG, theme.RISE) if focused else (theme.SMALL, theme.FAINT)
        canvas.write(fit(name, style, _NAMES - 14), theme.LEFT, middle)
        for left, value, best in zip(lefts, values, highest, strict=True):
            length = max(room * (value / best), 2)
            canvas.box((left, middle - _THICKNESS / 2), length, _THICKNESS, colour, 4)
            canvas.write(line(f"{value:.1%}", style), left + length + 8, middle)
        canvas.y += _ROW
    canvas.y -= 10
