"""How often people are suggested: two histograms on one scale, everyone's own top few above the plan."""

from itertools import pairwise

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import Exposure
from charts.text import fit, line
from charts.theme import Colour

_TALLEST = 150
_COLUMNS = 7


def draw(canvas: Canvas, chart: Exposure) -> None:
    if not any(chart.plain + chart.planned):
        parts.note(canvas, "Nobody takes part.")
        return
    edges = _edges(len(chart.planned), max(len(chart.plain), len(chart.planned)))
    labels = [str(start) if end == start + 1 else f"{start}–{end - 1}" for start, end in pairwise(edges)]
    panels = [[sum(counts[a:b]) for a, b in pairwise(edges)] for counts in (chart.plain, chart.planned)]
    scale = _TALLEST / max(map(max, panels))
    for heading, people, colour in zip(chart.headings, panels, (theme.FAINT, theme.RISE), strict=True):
        canvas.write(fit(heading, theme.STRONG, theme.SPAN), theme.LEFT, canvas.y + 18)
        canvas.y += 76 + max(people) * scale
        _histogram(canvas, labels, people, scale, colour)
    canvas.y -= 10
    parts.note(canvas, "People, by the number of lists that they are in")


def _edges(planned: int, end: int) -> list[int]:
    """Where each column starts. Nobody's list has one to itself, and the long tail shares one or two."""
    if end <= _COLUMNS:
        return list(range(end + 1))
    width = -(-max(planned - 1, 4) // (_COLUMNS - 3))
    edges = [0, *range(1, max(planned, 5) + width, width)]
    return [edge for edge in (*edges, 2 * edges[-1]) if edge < end] + [end]


def _histogram(canvas: Canvas, labels: list[str], people: list[int], scale: float, colour: Colour) -> None:
    floor, width = canvas.y, min(theme.SPAN / len(labels) - 24, 90)
    for place, (x, label, count) in enumerate(zip(parts.lanes(len(labels)), labels, people, strict=True)):
        if count:
            height = max(count * scale, 3)
            canvas.box((x - width / 2, floor - height), width, height, colour if place else theme.FALL, 4)
            number = line(f"{count:,}", theme.SMALL_STRONG)
            canvas.write(number, x, floor - height - 18, theme.INK if place else theme.FALL, "centre")
        text = fit(label, theme.SMALL, theme.SPAN / len(labels) - 2)
        canvas.write(text, x, floor + 20, theme.MUTED, "centre")
    canvas.stroke([(theme.LEFT, floor + 1), (theme.RIGHT, floor + 1)], Pen(theme.FAINT))
    canvas.y = floor + 54
