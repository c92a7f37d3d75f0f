"""Time each kind of picture against pyplot: `python -m benchmarks.pictures [FOLDER]`.

pyplot is handed the finished layout, and draws the same shapes and words at the same size. The ranked list
is also drawn the usual way, with `barh` and a tight layout. Kith's caches of lines are emptied before each
picture, except under "again". Times are CPU times. With a folder, the pictures are saved there.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from timeit import repeat

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch

from charts import specs, text, theme
from charts.canvas import Canvas
from charts.render import lay_out, render, warm_up
from core.demo import generate
from core.demo.vocabulary import topics, tracks

plt.switch_backend("agg")

ROUNDS = 25
FIRST_PICTURE = """
import time, numpy
start = time.process_time()
from charts.render import warm_up
imported = time.process_time()
warm_up()
print(f"Import (after numpy) {imported - start:.2f} s, warm-up {time.process_time() - imported:.3f} s")
"""


def examples() -> list[specs.Chart]:
    """One full picture of each kind, with the demo's names and made-up numbers."""
    random = Random(0)
    people = generate().people[1::7]
    other, *names = (person.name for person in people)
    roles = tuple(track.roles[1] for track in tracks().values())[:7]
    skills = ("Python", "PhD", "C++", "Machine Learning", "SQL", "Linux")

    def phrases(topic: str) -> tuple[tuple[str, float], ...]:
        words = topics()[topic].problems + topics()[topic].methods
        return tuple((word, 1 / place) for place, word in enumerate(words, 2))

    def flows(sources: int, targets: int) -> tuple[specs.Flow, ...]:
        pairs = [(source, target) for source in range(sources) for target in range(targets)]
        return tuple(specs.Flow(*pair, random.random() ** 2) for pair in random.sample(pairs, 18))

    bars = tuple(
        specs.Bar(
            rank, f"{person.name}, {person.affiliation}", (0.4 / rank, 0.3, 0.2 / rank), "▲2" * (rank < 3)
        )
        for rank, person in enumerate(people[:8], 1)
    )
    routes = tuple(
        (
            specs.Stop(names[n // 2], "3 papers", True),
            specs.Stop(names[n + 2], "1 talk"),
            specs.Stop(other, "1 paper"),
        )
        for n in range(3)
    )
    mutuals = tuple(specs.Mutual(name, 7 - n, 9 - n, n % 3 == 0) for n, name in enumerate(names[:7]))
    moves = tuple(map(specs.Move, roles, (1, None, 2, 9, 3, 4, 5), (1, 2, 3, 4, 5, 6, None)))
    clouds = map(phrases, ("fairness", "recommender systems", "search"))
    columns = (skills, tuple(names[:6]), roles[:5], flows(6, 6), flows(6, 5))
    return [
        specs.StackedBars(f"{other} leads your list", tuple(theme.SIGNALS), bars),
        specs.Path(f"You reach {other} through {names[0]}", routes),
        specs.Mutuals(f"You and {other} have 7 co-authors in common", other, mutuals),
        specs.Words("You both write about cold-start ranking", other, 0.34, *clouds),
        specs.ThreeColumns(f"Python leads to {roles[0]}", ("You", "People like you", "Roles"), *columns),
        specs.BeforeAfter(f"With C++, {roles[1]} enters at 2", ("Now", "With C++"), moves),
        specs.Gap(f"Python brings {roles[0]} nearest", 14, tuple(zip(skills, range(2, 14, 2), strict=True))),
    ]


def pyplot_copy(canvas: Canvas) -> bytes:
    figure, axes = plt.subplots(figsize=(theme.WIDTH / 72, canvas.height / 72), dpi=72)
    figure.subplots_adjust(0, 0, 1, 1)
    axes.set(xlim=(0, theme.WIDTH), ylim=(canvas.height, 0))
    axes.axis("off")
    for path, fill, pen in canvas.shapes:
        face, edge = _hex(fill), _hex(pen.colour if pen else None)
        axes.add_artist(PathPatch(path, facecolor=face, edgecolor=edge, linewidth=pen.width if pen else 0))
    for label in canvas.labels:
        size, bold = label.line.style
        look = {"size": size * 0.9, "weight": "bold" if bold else "normal", "color": _hex(label.colour)}
        axes.text(label.left, label.top + size, label.line.text, look)
    return _saved(figure)


def pyplot_ms(chart: specs.Chart) -> float:
    """Wall time, and the better of two tries: pyplot is spared its first use of a font or a word."""
    canvas = lay_out(chart)
    return 1000 * min(repeat(partial(pyplot_copy, canvas), number=1, repeat=2))


def usual_bars_ms(chart: specs.StackedBars) -> float:
    """As `pyplot_ms`, but pyplot lays the list out itself, as in any ordinary program."""
    return 1000 * min(repeat(partial(pyplot_bars, chart, lay_out(chart).height), number=1, repeat=2))


def pyplot_bars(chart: specs.StackedBars, height: int) -> bytes:
    figure, axes = plt.subplots(figsize=(theme.WIDTH / 100, height / 100), dpi=100)
    left = np.zeros(len(chart.bars))
    for series, values in zip(chart.series, np.transpose([bar.values for bar in chart.bars]), strict=True):
        axes.barh([f"{bar.rank}. {bar.label}" for bar in chart.bars], values, left=left, label=series)
        left += values
    axes.invert_yaxis()
    axes.set_title(chart.title)
    axes.legend()
    figure.tight_layout()
    return _saved(figure)


def _hex(colour: theme.Colour | None) -> str:
    return f"#{bytes(colour).hex()}" if colour else "none"


def _saved(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png")
    plt.close(figure)
    return file.getvalue()


def afresh(chart: specs.Chart) -> bytes:
    text.line.cache_clear()
    text.fit.cache_clear()
    return render(chart)


def compare(name: str, chart: specs.Chart, baseline: Callable[[], bytes]) -> None:
    ways = (partial(afresh, chart), partial(render, chart), baseline)
    sizes = [len(draw()) / 1000 for draw in ways]
    times = np.zeros((ROUNDS, len(ways)))
    for turn, way in np.ndindex(times.shape):
        start = time.process_time()
        ways[way]()
        times[turn, way] = (time.process_time() - start) * 1000
    ours, again, theirs = np.median(times, axis=0)
    figures = (ours, np.percentile(times[:, 0], 95), again, theirs, theirs / ours, sizes[0], sizes[2])
    print(f"{name:20}", *(f"{figure:9.1f}" for figure in figures))


def main() -> None:
    warm_up()
    charts = examples()
    print(
        " " * 20, *(f"{head:>9}" for head in ("ms", "p95", "again", "pyplot ms", "times", "KB", "pyplot KB"))
    )
    for chart in charts:
        name, canvas = type(chart).__name__, lay_out(chart)
        if isinstance(chart, specs.StackedBars):
            compare(f"{name} (barh)", chart, partial(pyplot_bars, chart, canvas.height))
        compare(name, chart, partial(pyplot_copy, canvas))
        if sys.argv[1:]:
            Path(sys.argv[1], f"{name}.png").write_bytes(render(chart))
    print(subprocess.check_output([sys.executable, "-c", FIRST_PICTURE], text=True), end="")


if __name__ == "__main__":
    main()
