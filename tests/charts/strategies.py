"""Charts of every kind, with the most awkward labels and numbers that users bring."""

from hypothesis import strategies as st

from charts import specs

LONG_NAME = "María de los Ángeles Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh, Univ"
AWKWARD = [
    LONG_NAME,
    "W" * 80,
    "i" * 80,
    "",
    " \n\t",
    "Noor Haddad",
    "Nguyễn Thị Ánh",
    "王小明, Lanxiu University",
    "अनिल कुमार",
    "נועה כהן",
    "محمد بن عبد الله بن عبد العزيز بن عبد الرحمن بن فيصل بن تركي بن عبد الله",
    "$50k-$70k $$",
    "🦄 Sam 🧑‍🔬",
    "Z" + "\u0301\u0316" * 30,
]

labels = st.sampled_from(AWKWARD) | st.text(max_size=80) | st.text("Wm il-", max_size=80)
titles = st.lists(labels, max_size=3).map(" and ".join)
ranks = st.integers(1, 6) | st.integers(1, 30_000)
weights = st.sampled_from([0.0, 1.0]) | st.floats(0, 1000)
counts = st.integers(0, 3) | st.integers(0, 500)


def up_to(most, elements, least=0):
    """Left alone, hypothesis seldom builds a long list."""
    return st.integers(least, most).flatmap(lambda size: st.tuples(*[elements] * size))


@st.composite
def stacked_bars(draw):
    series = draw(st.just(("academic", "social", "interest")) | up_to(11, labels))
    values = st.tuples(*[weights | st.floats(-1, 0)] * len(series))
    bars = st.builds(specs.Bar, ranks, labels, values, st.sampled_from(["", "▲3", "▼12000", "new"]))
    return specs.StackedBars(draw(titles), series, draw(up_to(20, bars)))


@st.composite
def paths(draw):
    stops = st.builds(specs.Stop, labels, labels, st.booleans())
    steps = [st.sampled_from(draw(st.tuples(stops, stops, stops))) for _ in range(draw(st.integers(0, 5)))]
    return specs.Path(draw(titles), draw(up_to(3, st.tuples(*steps, st.just(draw(stops))))))


@st.composite
def three_columns(draw):
    items, people, targets = (draw(up_to(8, labels)) for _ in range(3))

    def flows(sources, ends):
        if not (sources and ends):
            return ()
        places = (st.integers(0, len(column) - 1) for column in (sources, ends))
        return draw(up_to(20, st.builds(specs.Flow, *places, weights)))

    marked = st.frozensets(st.integers(0, 7))
    return specs.ThreeColumns(
        *(draw(titles), draw(st.tuples(labels, labels, labels)), items, people, targets),
        *(flows(items, people), flows(people, targets), draw(marked), draw(marked)),
    )


def _shares(columns, most):
    return up_to(most, st.tuples(labels, st.tuples(*[st.floats(0, 1)] * columns)), least=1)


_mutuals = st.builds(specs.Mutual, labels, counts, counts, st.booleans())
_phrases = up_to(16, st.tuples(labels, weights))
_people = st.integers(0, 3) | st.integers(0, 300)
_moves = st.builds(specs.Move, labels, st.none() | ranks, st.none() | ranks)

CHARTS = {
    specs.StackedBars: stacked_bars(),
    specs.Path: paths(),
    specs.Mutuals: st.builds(specs.Mutuals, titles, labels, up_to(14, _mutuals) | up_to(60, _mutuals)),
    specs.Words: st.builds(specs.Words, titles, labels, st.floats(0, 1), _phrases, _phrases, _phrases),
    specs.ThreeColumns: three_columns(),
    specs.BeforeAfter: st.builds(specs.BeforeAfter, titles, st.tuples(labels, labels), up_to(20, _moves)),
    specs.Exposure: st.builds(
        specs.Exposure, titles, st.tuples(labels, labels), up_to(400, _people), up_to(21, _people)
    ),
    specs.Curves: st.builds(specs.Curves, titles, labels, st.just((1, 3, 5, 10, 20)), _shares(5, 8)),
    specs.Measures: st.builds(specs.Measures, titles, st.tuples(labels, labels), _shares(2, 12)),
    specs.Gap: st.builds(specs.Gap, titles, st.none() | ranks, up_to(8, st.tuples(labels, ranks))),
}
