import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from charts import theme
from charts.render import render, warm_up
from charts.specs import (
    Bar,
    BeforeAfter,
    Flow,
    Gap,
    Move,
    Mutual,
    Mutuals,
    Path,
    StackedBars,
    Stop,
    ThreeColumns,
    Words,
)
from charts.text import fit, line
from tests.charts.seeing import area, pixels, places, texts
from tests.charts.strategies import AWKWARD, LONG_NAME


def bars(series, *rows):
    return StackedBars("Title", series, tuple(Bar(rank, "Ivo", row) for rank, row in enumerate(rows, 1)))


def test_specs_need_no_matplotlib():
    code = "import sys, charts.specs; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_many_threads_draw_the_same_bytes_as_one():
    charts = [Gap(name, 9, ((name, 2),)) for name in AWKWARD]
    charts += [Words("Title", name, 0.3, ((name, 1),), (("ranking", 2), (name, 1)), ()) for name in AWKWARD]
    warm_up()
    alone = [render(chart) for chart in charts]
    line.cache_clear()
    fit.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(render, charts * 2)) == alone * 2


@pytest.mark.parametrize("signal", theme.SIGNALS)
def test_a_signal_keeps_its_colour_wherever_it_stands(signal):
    for chart in (bars((signal,), (1,)), bars(("Python", "SQL", signal), (0, 0, 1))):
        assert area(chart, theme.SIGNALS[signal]) > 10_000
    assert area(bars(tuple("abcdefghijk"), (1,) * 11), theme.SIGNALS[signal]) == 0


def test_bars_are_in_proportion_to_their_numbers():
    chart = bars(("academic", "social"), (0.8, 0), (0, 0.2))
    widest = [
        (pixels(chart) == colour).all(axis=2).sum(axis=1).max() for colour in (theme.ACADEMIC, theme.SOCIAL)
    ]
    assert widest[0] / widest[1] == pytest.approx(4, rel=0.02)


def test_a_long_title_is_wrapped_whole():
    title = f"You reach {LONG_NAME} through {LONG_NAME} and two others"
    assert title.replace(" ", "") in "".join(texts(Path(title, ()))).replace(" ", "")


def test_routes_merge_at_a_shared_stop_but_not_at_a_namesake():
    ivo, noor = Stop("Ivo", "3 papers", key=1), Stop("Noor", "1 talk")
    first = (ivo, Stop("Mei", "1 paper"), noor)
    shared = Path("Title", (first, (ivo, Stop("Sam", "2 papers"), noor)))
    assert [len(places(shared, name)) for name in ("You", "Ivo", "Mei", "Sam", "Noor")] == [1] * 5
    heights = [places(shared, name)[0][1] for name in ("You", "3 papers", "Ivo", "1 paper", "Mei", "Noor")]
    assert heights == sorted(heights)
    assert len(places(Path("Title", (first, (replace(ivo, key=2), *first[1:]))), "Ivo")) == 2


@pytest.mark.parametrize("count", [1, *range(3, 15), 60])
def test_the_strongest_mutual_is_central_and_all_are_named_or_counted(count):
    chart = Mutuals("Title", "Noor", tuple(Mutual(f"Person {n}", count - n, 1) for n in range(count)))
    named = [text for text in texts(chart) if text.startswith("Person")]
    assert places(chart, "Person 0")[0][0] == pytest.approx(360, abs=1)
    assert len(named) == count or f"And {count - len(named)} more in common." in texts(chart)


def test_words_show_the_percentage_and_each_cloud_under_its_heading():
    chart = Words("Title", "Noor", 0.337, (("audits", 1),), (("ranking", 1),), (("bandits", 1),))
    order = ("34%", "Only you", "audits", "Both of you", "ranking", "Only Noor", "bandits")
    heights = [places(chart, text)[0][1] for text in order]
    assert heights == sorted(heights)


def test_a_heavier_flow_is_a_thicker_line():
    def ink(weight):
        flows = (Flow(0, 0, weight), Flow(1, 1, 1))
        chart = ThreeColumns("Title", ("a", "b", "c"), ("C", "R"), ("Ivo", "Mei"), (), flows, ())
        _, y = places(chart, "C")[0]
        return (pixels(chart)[int(y) - 20 : int(y) + 20, 220] < 255).any(axis=1).sum()

    assert ink(0) == 0 < ink(0.3) < ink(1)


def test_before_and_after_marks_every_kind_of_move():
    moves = (Move("Rose", 9, 4), Move("Left", 3, None), Move("Came", None, 2), Move("Fell", 1, 3))
    chart = BeforeAfter("Title", ("Now", "With C++"), moves)
    for label, mark in {"Rose": "▲5", "Left": "out", "Came": "new", "Fell": "▼2"}.items():
        assert places(chart, label)[0][1] == pytest.approx(places(chart, mark)[0][1], abs=1)
    assert sorted(("Rose", "Left", "Came", "Fell"), key=lambda label: places(chart, label)[0][1]) == [
        *("Came", "Fell", "Rose", "Left")
    ]


def test_a_better_rank_reaches_further():
    near, far = (Gap("Title", 20, (("C++", rank),)) for rank in (2, 15))
    assert {"Now: rank 20", "+ C++", "rank 2"} <= set(texts(near))
    assert area(near, theme.RISE) > 2 * area(far, theme.RISE)
