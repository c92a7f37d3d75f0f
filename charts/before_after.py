"""What a change did to a list: a line from each entry's old rank to its new one."""

from math import inf

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import BeforeAfter, Move
from charts.text import block_height, block_width, fit, line
from charts.theme import Colour

_RADIUS = 20
_SLOPE = 120


def draw(canvas: Canvas, chart: BeforeAfter) -> None:
    moves = [move for move in chart.moves if move.before or move.after]
    if not moves:
        parts.note(canvas, "Nothing to compare yet.")
        return
    ranks = sorted({rank for move in moves for rank in (move.before, move.after)}, key=lambda at: at or inf)
    width = max(2 * _RADIUS, *(line(str(rank), theme.SMALL_STRONG).width + 12 for rank in ranks if rank))
    before = theme.LEFT + width / 2
    after = before + width + _SLOPE
    _headings(canvas, chart.headings, after - width / 2)

    # Both sides share one row for each rank, so a line climbs exactly when its entry rose.
    starts: dict[int | None, float] = {}
    ends: list[tuple[Move, float]] = []
    for rank in ranks:
        if rank is None:
            _outside(canvas, after + width / 2 + 14)
        starts[rank] = canvas.y + 26
        rows = [(move, _row(canvas, move, after + width / 2 + 14)) for move in moves if move.after == rank]
        if rows:
            starts[rank] = rows[0][1]
        else:
            canvas.y += 52
        ends += rows

    for move, y in sorted(ends, key=lambda end: _is_gain(end[0])):
        colour = _colour(move)
        pen = Pen(colour, 6) if _is_gain(move) else Pen(colour.tint(0.45), 3)
        canvas.curve([(before + width / 2 - 2, starts[move.before]), (after - width / 2 + 2, y)], pen)
    for move, y in ends:
        _rank(canvas, move.after, after, y, width, _colour(move), _is_gain(move))
    for rank in dict.fromkeys(move.before for move in moves):
        _rank(canvas, rank, before, starts[rank], width, theme.MUTED, False)


def _mark(move: Move) -> str:
    if move.before is None or move.after is None:
        return "new" if move.after else "out"
    places = move.before - move.after
    return f"{'▲' if places > 0 else '▼'}{abs(places)}" if places else ""


def _colour(move: Move) -> Colour:
    return parts.move_colour(_mark(move))


def _is_gain(move: Move) -> bool:
    return (move.after or inf) < (move.before or inf)


def _headings(canvas: Canvas, headings: tuple[str, str], after: float) -> None:
    first = fit(headings[0], theme.SMALL_STRONG, after - theme.LEFT - 16, 2)
    second = fit(headings[1], theme.SMALL_STRONG, theme.RIGHT - after, 2)
    canvas.y += max(block_height(first), block_height(second))
    for heading, x in ((first, theme.LEFT), (second, after)):
        canvas.write(heading, x, canvas.y - block_height(heading) / 2, theme.MUTED)
    canvas.y += 8


def _outside(canvas: Canvas, left: float) -> None:
    text = (line("outside the list", theme.SMALL),)
    y = canvas.y + 20
    pen = Pen(theme.FAINT, 2, (6, 6))
    canvas.stroke([(theme.LEFT, y), (left - 10, y)], pen)
    canvas.write(text, left, y, theme.MUTED)
    canvas.stroke([(left + block_width(text) + 10, y), (theme.RIGHT, y)], pen)
    canvas.y += 38


def _row(canvas: Canvas, move: Move, left: float) -> float:
    """Write one entry and return its middle."""
    style = theme.SMALL_STRONG if _is_gain(move) else theme.SMALL
    room = theme.RIGHT - left - parts.badge_room(_mark(move))
    text = fit(move.label, style, room, 2, f"No. {move.after}" if move.after else "(…)")
    height = max(52, block_height(text) + 12)
    middle = canvas.y + height / 2
    canvas.write(text, left, middle, theme.INK if move.after else theme.MUTED)
    parts.badge(canvas, _mark(move), middle)
    canvas.y += height
    return middle


def _rank(
    canvas: Canvas, rank: int | None, x: float, y: float, width: float, colour: Colour, solid: bool
) -> None:
    canvas.box(
        (x - width / 2, y - _RADIUS), width, 2 * _RADIUS, colour if solid else colour.tint(0.13), _RADIUS
    )
    canvas.write(line(str(rank or "–"), theme.SMALL_STRONG), x, y, theme.PAPER if solid else colour, "centre")
