"""How far each addition would carry a goal, on a track from its rank now to first place."""

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import Gap
from charts.text import fit, line

_KNOB = 13
_START, _END = theme.LEFT + _KNOB, theme.RIGHT - _KNOB


def draw(canvas: Canvas, chart: Gap) -> None:
    now = f"Now: rank {chart.rank_now}" if chart.rank_now else "Now: not on your list"
    if not chart.additions:
        parts.note(canvas, f"{now}. No single addition brings it nearer.")
        return
    canvas.write(line(now, theme.SMALL), theme.LEFT, canvas.y + 15, theme.MUTED)
    canvas.write(line("First place", theme.SMALL), theme.RIGHT, canvas.y + 15, theme.MUTED, "right")
    canvas.y += 30

    ranks = [rank for _, rank in chart.additions]
    start = chart.rank_now or max(ranks) * 1.25 + 1
    last = max(start, *ranks, 2)

    def position(rank: float) -> float:
        return _START + (_END - _START) * (last - rank) / (last - 1)

    for addition, rank in chart.additions:
        colour = theme.RISE if rank == min(ranks) else theme.RISE.tint(0.55)
        result = line(f"rank {rank}", theme.STRONG)
        canvas.write(result, theme.RIGHT, canvas.y + 34, theme.RISE, "right")
        canvas.write(
            fit(f"+ {addition}", theme.BODY, theme.SPAN - result.width - 20), theme.LEFT, canvas.y + 34
        )
        y = canvas.y + 68
        canvas.box((_START, y - 5), _END - _START, 10, theme.WASH, 5)
        canvas.stroke([(position(start), y), (position(rank), y)], Pen(colour, 10))
        canvas.disc((position(start), y), 9, theme.PAPER, Pen(theme.MUTED, 3))
        canvas.disc((position(rank), y), _KNOB, colour)
        canvas.y = y + _KNOB
