"""A chart in, a PNG out."""

from threading import Lock
from typing import assert_never

from charts import bars, before_after, columns, curves, exposure, gap, measures, mutuals, parts, path, words
from charts.canvas import Canvas
from charts.specs import (
    Bar,
    BeforeAfter,
    Chart,
    Curves,
    Exposure,
    Gap,
    Measures,
    Mutuals,
    Path,
    StackedBars,
    ThreeColumns,
    Words,
)

_LOCK = Lock()  # FreeType's fonts hold the text being set, and threads make drawing no faster


def render(chart: Chart) -> bytes:
    """The same chart always gives the same bytes, from any thread."""
    with _LOCK:
        return lay_out(chart).png()


def warm_up() -> None:
    """Load the fonts and the PNG writer now, so that the first reply does not wait for them."""
    render(StackedBars("Kith", ("academic",), (Bar(1, "Kith", (1,)),)))


def lay_out(chart: Chart) -> Canvas:
    canvas = Canvas()
    parts.title(canvas, chart.title)
    match chart:
        case StackedBars():
            bars.draw(canvas, chart)
        case Path():
            path.draw(canvas, chart)
        case Mutuals():
            mutuals.draw(canvas, chart)
        case Words():
            words.draw(canvas, chart)
        case ThreeColumns():
            columns.draw(canvas, chart)
        case BeforeAfter():
            before_after.draw(canvas, chart)
        case Gap():
            gap.draw(canvas, chart)
        case Exposure():
            exposure.draw(canvas, chart)
        case Curves():
            curves.draw(canvas, chart)
        case Measures():
            measures.draw(canvas, chart)
        case _:
            assert_never(chart)
    return canvas
