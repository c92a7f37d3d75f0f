"""People in common as bubbles, the strongest in the middle (RelExplorer's SocialBubble)."""

from dataclasses import dataclass
from math import hypot

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import Mutual, Mutuals
from charts.text import Block, Line, block_height, fit, line

# Bubbles in each row, for each number of people. More than the last could not be named on a phone.
_ROWS = (
    *((1,), (2,), (3,), (3, 1), (1, 3, 1), (2, 3, 1), (2, 3, 2), (3, 3, 2), (3, 3, 3)),
    *((2, 2, 3, 2, 1), (2, 2, 3, 2, 2), (3, 2, 3, 2, 2), (3, 2, 3, 2, 3)),
)
_CELL = theme.SPAN / 3
_SMALLEST, _LARGEST = 36, 70
_RING = Pen(theme.SOCIAL, 5)


@dataclass(frozen=True, slots=True)
class _Bubble:
    name: Block
    counts: tuple[Line, Line]
    radius: float
    attending: bool


def draw(canvas: Canvas, chart: Mutuals) -> None:
    shown = chart.mutuals[: len(_ROWS)]
    if not shown:
        parts.note(canvas, "Nobody in common yet.")
        return
    other = fit(chart.other, theme.SMALL, 220, stand_in="them")[0].text
    keys = [parts.Key("with you", theme.YOURS), parts.Key(f"with {other}", theme.THEIRS)]
    if any(mutual.attending for mutual in shown):
        keys.append(parts.Key("attending", None, Pen(_RING.colour, 4)))
    parts.legend(canvas, keys)

    rows = _ROWS[len(shown) - 1]
    seats = [(row, place - (size - 1) / 2) for row, size in enumerate(rows) for place in range(size)]
    outwards = sorted(seats, key=lambda seat: hypot(0.8 * (seat[0] - (len(rows) - 1) // 2), seat[1]))
    strongest = max(map(_strength, shown))
    seated = {seat: _bubble(mutual, strongest) for seat, mutual in zip(outwards, shown, strict=True)}
    for row in range(len(rows)):
        _row(canvas, {place: seated[at, place] for at, place in seats if at == row})

    more = len(chart.mutuals) - len(shown)
    known = any(not (mutual.yours and mutual.theirs) for mutual in shown)
    canvas.y += 4
    parts.note(canvas, "Numbers are papers and talks together" + ("; ✓ is a contact." if known else "."))
    if more:
        parts.note(canvas, f"And {more:,} more in common.", theme.SMALL_STRONG)


def _strength(mutual: Mutual) -> float:
    return float((max(mutual.yours, 1) * max(mutual.theirs, 1)) ** 0.25)


def _bubble(mutual: Mutual, strongest: float) -> _Bubble:
    yours, theirs = (
        line("99+" if count > 99 else str(count or "✓"), theme.SMALL_STRONG)
        for count in (mutual.yours, mutual.theirs)
    )
    radius = max(_SMALLEST, _LARGEST * _strength(mutual) / strongest, yours.width + 14, theirs.width + 14)
    name = fit(mutual.name, theme.SMALL, _CELL - 14, 2, "Someone")
    return _Bubble(name, (yours, theirs), radius, mutual.attending)


def _row(canvas: Canvas, bubbles: dict[float, _Bubble]) -> None:
    y = canvas.y + max(bubble.radius for bubble in bubbles.values()) + 8
    for place, bubble in bubbles.items():
        x, radius = theme.MIDDLE + place * _CELL, bubble.radius
        if bubble.attending:
            canvas.disc((x, y), radius + 5.5, None, _RING)
        canvas.disc((x, y), radius, theme.THEIRS)
        canvas.left_half_disc((x, y), radius, theme.YOURS)
        canvas.stroke([(x, y - radius - 1), (x, y + radius + 1)], Pen(theme.PAPER, 3))
        for side, count in zip((-1, 1), bubble.counts, strict=True):
            canvas.write(count, x + side * radius * 0.48, y, theme.PAPER, "centre")
        bottom = y + radius + 10 + block_height(bubble.name)
        canvas.write(bubble.name, x, bottom - block_height(bubble.name) / 2, align="centre")
        canvas.y = max(canvas.y, bottom + 12)
