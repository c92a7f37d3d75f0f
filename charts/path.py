"""How you reach someone, from the top down (RelExplorer's SocialViz). Routes merge at a shared stop."""

from dataclasses import replace
from itertools import combinations, permutations

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.specs import Path, Stop
from charts.text import block_height, block_width, fit

Route = tuple[Stop, ...]

_YOU = Stop("You", "")
_MOST_ROUTES = 3
_BEST, _OTHER = Pen(theme.SOCIAL, 7), Pen(theme.FAINT, 3)
_ATTENDING = parts.Key("attending", theme.SOCIAL.tint(0.2), Pen(theme.SOCIAL, 3))
_ABSENT = parts.Key("not attending", theme.PAPER, Pen(theme.FAINT, 2))


def draw(canvas: Canvas, chart: Path) -> None:
    routes = [(_YOU, *route) for route in chart.routes[:_MOST_ROUTES] if route]
    if not routes:
        parts.note(canvas, "No chain of people joins you yet.")
        return
    between = {stop.attending for route in routes for stop in route[1:-1]}
    parts.legend(canvas, [key for key, here in ((_ATTENDING, True), (_ABSENT, False)) if here in between])
    best = routes[0]
    arranged = min(permutations(routes), key=_crossings)
    for step in range(len(best)):
        if step:
            _ties(canvas, arranged, best, step)
        _stops(canvas, _places(arranged, step), step, last=step == len(best) - 1)
    if len(set(routes)) > 1:
        canvas.y += 18
        parts.note(canvas, "The thick line is the strongest route.")


def _who(stop: Stop) -> Stop:
    return replace(stop, tie="")


def _places(routes: tuple[Route, ...], step: int) -> dict[Stop, float]:
    people = dict.fromkeys(_who(route[step]) for route in routes)
    return dict(zip(people, parts.lanes(len(people)), strict=True))


def _links(routes: tuple[Route, ...], step: int) -> dict[tuple[float, float], str]:
    """The ties that lead to a step, by where they start and end."""
    above, below = _places(routes, step - 1), _places(routes, step)
    return {(above[_who(route[step - 1])], below[_who(route[step])]): route[step].tie for route in routes}


def _crossings(routes: tuple[Route, ...]) -> int:
    return sum(
        (one[0] - other[0]) * (one[1] - other[1]) < 0
        for step in range(1, len(routes[0]))
        for one, other in combinations(_links(routes, step), 2)
    )


def _ties(canvas: Canvas, routes: tuple[Route, ...], best: Route, step: int) -> None:
    """Every tie passes through a lane of its own, which holds its label."""
    links = _links(routes, step)
    strongest = _places(routes, step - 1)[_who(best[step - 1])], _places(routes, step)[_who(best[step])]
    lanes = dict(zip(sorted(links), parts.lanes(len(links)), strict=True))
    texts = {ends: fit(tie, theme.SMALL, theme.SPAN / len(links) - 24, 2, "") for ends, tie in links.items()}
    above, below = (46 if any(ends[side] != x for ends, x in lanes.items()) else 20 for side in (0, 1))
    height = max(map(block_height, texts.values()))
    top, bottom = canvas.y + above, canvas.y + above + height
    for ends in sorted(links, key=lambda ends: ends == strongest):
        x, text = lanes[ends], texts[ends]
        pen = _BEST if ends == strongest else _OTHER
        spare = (height - block_height(text)) / 2
        canvas.curve([(ends[0], canvas.y), (x, top + spare)], pen, downwards=True)
        canvas.curve([(x, bottom - spare), (ends[1], bottom + below)], pen, downwards=True)
        canvas.write(text, x, (top + bottom) / 2, theme.INK if ends == strongest else theme.MUTED, "centre")
    canvas.y = bottom + below


def _stops(canvas: Canvas, places: dict[Stop, float], step: int, last: bool) -> None:
    end = last or step == 0
    style = theme.STRONG if end else theme.BODY if len(places) < 3 else theme.SMALL
    room = theme.SPAN / len(places) - 14
    names = [fit(stop.name, style, room - 20, 2, "This person" if last else "Someone") for stop in places]
    height = max(map(block_height, names)) + 22
    for (stop, x), name in zip(places.items(), names, strict=True):
        width = min(room, max(block_width(name) + 56, 150))
        _, fill, pen = _ATTENDING if stop.attending else _ABSENT
        if end:
            fill, pen = theme.THEIRS if last else theme.YOURS, None
        canvas.box((x - width / 2, canvas.y), width, height, fill, 18, pen)
        canvas.write(name, x, canvas.y + height / 2, theme.PAPER if end else theme.INK, "centre")
    canvas.y += height
