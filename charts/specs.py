"""One type a picture, holding labels and numbers only. A title states the picture's point."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bar:
    rank: int
    label: str
    values: tuple[float, ...]  # one for each series
    move: str = ""  # "▲3", "▼1" or "new"


@dataclass(frozen=True, slots=True)
class StackedBars:
    """A ranked list. The series "academic", "social" and "interest" always have their own colours."""

    title: str
    series: tuple[str, ...]
    bars: tuple[Bar, ...]
    legend: tuple[str, ...] = ()  # what to call the series, if not by their names: "social 60"


@dataclass(frozen=True, slots=True)
class Stop:
    name: str
    tie: str  # to the stop before: "3 papers"
    attending: bool = False
    key: int = 0  # keeps two people of one name from merging into one stop


@dataclass(frozen=True, slots=True)
class Path:
    """Routes from "You" to one person, best first. All are equally long and end with that person."""

    title: str
    routes: tuple[tuple[Stop, ...], ...]


@dataclass(frozen=True, slots=True)
class Mutual:
    name: str
    yours: int  # papers and talks with the asker; 0 for someone the asker simply knows
    theirs: int
    attending: bool = False


@dataclass(frozen=True, slots=True)
class Mutuals:
    title: str
    other: str
    mutuals: tuple[Mutual, ...]  # strongest first


@dataclass(frozen=True, slots=True)
class Words:
    """Each list holds (phrase, weight), heaviest first, and may be empty."""

    title: str
    other: str
    similarity: float  # 0 to 1
    yours: tuple[tuple[str, float], ...]
    both: tuple[tuple[str, float], ...]
    theirs: tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class Flow:
    source: int
    target: int
    weight: float


@dataclass(frozen=True, slots=True)
class ThreeColumns:
    """Profile items → similar people → roles or companies. Flows hold positions in those columns."""

    title: str
    headings: tuple[str, str, str]
    items: tuple[str, ...]
    people: tuple[str, ...]
    targets: tuple[str, ...]
    item_flows: tuple[Flow, ...]
    target_flows: tuple[Flow, ...]
    imagined: frozenset[int] = frozenset()  # items that a what-if added
    inferred: frozenset[int] = frozenset()
    focus: int = 0  # the target whose lines stand out


@dataclass(frozen=True, slots=True)
class Move:
    """Ranks count from 1; None is outside the list."""

    label: str
    before: int | None
    after: int | None


@dataclass(frozen=True, slots=True)
class BeforeAfter:
    title: str
    headings: tuple[str, str]
    moves: tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Gap:
    """The additions that bring a goal nearest, each with the rank it would give the goal."""

    title: str
    rank_now: int | None
    additions: tuple[tuple[str, int], ...]


@dataclass(frozen=True, slots=True)
class Exposure:
    """How many people are in 0, 1, 2… lists: if everyone got their own top few, and under the plan."""

    title: str
    headings: tuple[str, str]
    plain: tuple[int, ...]
    planned: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Curves:
    """Shares, from 0 to 1, at a few steps: a line for each ranker. The last one stands out."""

    title: str
    caption: str
    steps: tuple[int, ...]
    lines: tuple[tuple[str, tuple[float, ...]], ...]


@dataclass(frozen=True, slots=True)
class Measures:
    """Rankers side by side: a column of bars for each of one or two measures, all shares from 0 to 1."""

    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, tuple[float, ...]], ...]
    focus: str = ""  # the row that stands out


Chart = StackedBars | Path | Mutuals | Words | ThreeColumns | BeforeAfter | Gap | Exposure | Curves | Measures
