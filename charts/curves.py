"""A line for each ranker, named at its end, where no legend has to be looked up."""

from itertools import cycle

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import Curves
from charts.text import fit, line

_HEIGHT = 400
_LEFT, _RIGHT = theme.LEFT + 78, theme.RIGHT - 232
_GRIDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25)  # from one level to the next


def draw(canvas: Canvas, chart: Curves) -> None:
    highest = max(max(values) for _, values in chart.lines)
    grid = next(step for step in _GRIDS if highest <= 4 * step or step == _GRIDS[-1])
    levels = max(1, int(-(-highest // grid)))
    floor = canvas.y + 16 + _HEIGHT

    def height(value: float) -> float:
        return floor - _HEIGHT * value / (levels * grid)

    for level in range(levels + 1):
        y = height(level * grid)
        canvas.stroke([(_LEFT, y), (_RIGHT, y)], Pen(theme.WASH if level else theme.FAINT))
        canvas.write(line(f"{level * grid:.0%}", theme.SMALL), _LEFT - 16, y, theme.MUTED, "right")
    across = [_LEFT + (_RIGHT - _LEFT) * n / max(len(chart.steps) - 1, 1) for n in range(len(chart.steps))]
    for x, step in zip(across, chart.steps, strict=True):
        canvas.write(line(str(step), theme.SMALL), x, floor + 28, theme.MUTED, "centre")

    ends = _apart([height(values[-1]) for _, values in chart.lines], floor)
    colours = [colour for colour, _ in zip(cycle(theme.ITEMS[1:]), chart.lines[1:])] + [theme.ITEMS[0]]
    for place, ((name, values), colour) in enumerate(zip(chart.lines, colours, strict=True)):
        last = place == len(colours) - 1
        points = list(zip(across, map(height, values), strict=True))
        canvas.stroke(points, Pen(colour, 7 if last else 4))
        for point in points:
            canvas.disc(point, 8 if last else 6, colour)
        canvas.curve([points[-1], (_RIGHT + 34, ends[place])], Pen(colour, 2))
        canvas.disc((_RIGHT + 34, ends[place]), 7, colour)
        style = theme.SMALL_STRONG if last else theme.SMALL
        value = line(f"{values[-1]:.0%}", style)
        canvas.write(value, theme.RIGHT, ends[place], align="right")
        canvas.write(fit(name, style, theme.RIGHT - _RIGHT - 58 - value.width), _RIGHT + 50, ends[place])
    canvas.y = floor + 50
    parts.note(canvas, chart.caption)


def _apart(heights: list[float], floor: float) -> list[float]:
    """Moves the names as little as it takes for each to have a line of its own above the floor."""
    order = sorted(range(len(heights)), key=heights.__getitem__)
    moved, free = list(heights), 0.0
    for above, place in enumerate(order):
        lowest = floor - (len(order) - 1 - above) * theme.SMALL.leading
        moved[place] = min(max(heights[place], free), lowest)
        free = moved[place] + theme.SMALL.leading
    return moved
