"""The plots of an evaluation's tables. Each title says what its numbers show."""

from collections.abc import Sequence

from charts.specs import Chart, Curves, Measures
from core.evaluate import careers
from core.evaluate.results import Row, Table


def plots(table: Table) -> dict[str, Chart]:
    """By the name of the file."""
    name, rows = table.name, table.rows
    if name == "people":
        found = _against(rows, "recall@10", ["paper"], "of new co-authors")
        reached = _against(rows, "coverage", ["paper"], "of attendees", verb="suggests")
        return {
            "people-accuracy": _measures(
                found, rows, {"recall@10": "New co-authors in the top ten", "far_recall@10": "Far ones only"}
            ),
            "people-coverage": _measures(
                reached,
                rows,
                {"coverage": "Attendees in some list", "top_person_share": "Lists with the top person"},
            ),
        }
    if name in careers.PLURALS.values():
        lines = tuple(
            (str(row["model"]), _values(row, [f"hit@{cutoff}" for cutoff in careers.CUTOFFS]))
            for row in rows
            if row["model"] in careers.MODELS
        )
        found = _against(rows, "hit@20", ["O", "T", "OS", "TS"], f"of hidden {name}")
        caption = "Length of the list. The figures are for 20."
        rarest = min(rows, key=lambda row: _values(row, ["popularity"]))["model"]
        return {
            f"{name}-accuracy": Curves(found, caption, careers.CUTOFFS, lines),
            f"{name}-diversity": _measures(
                f"The least common {name} come from “{rarest}”",
                rows,
                {"hit@10": "Found in the top ten", "popularity": "Popularity (top 20)"},
            ),
        }
    return {}


def _values(row: Row, columns: Sequence[str]) -> tuple[float, ...]:
    return tuple(float(row[column] or 0) for column in columns)


def _against(rows: Sequence[Row], column: str, rivals: Sequence[str], what: str, verb: str = "finds") -> str:
    values = {row["model"]: _values(row, [column])[0] for row in rows}
    best = max(rivals, key=values.__getitem__)
    rival = "the paper" if best == "paper" else best
    return f"The default {verb} {values['default']:.0%} {what}, and {rival} {values[best]:.0%}"


def _measures(title: str, rows: Sequence[Row], headings: dict[str, str]) -> Measures:
    """A measure that nobody could be tested on gets no column."""
    columns = [column for column in headings if rows[0][column] is not None]
    bars = tuple((str(row["model"]), _values(row, columns)) for row in rows)
    return Measures(title, tuple(headings[column] for column in columns), bars, "default")
