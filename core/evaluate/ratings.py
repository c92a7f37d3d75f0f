"""Breese's R-score from users' stars. Ratings are private, so only means over several users come out."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from core.evaluate import metrics
from core.evaluate.results import Row, Table, TooLittleData
from core.query import Rating

FEWEST_USERS = 5
TOP_STARS = 5
LISTS = {"person": "people", "role": "roles", "company": "companies"}


def evaluate(users: Iterable[Sequence[Rating]]) -> list[Table]:
    """`users` holds each user's ratings. One that was given outside a list has no place, and is left out."""
    everyone = list(users)
    rows: list[Row] = []
    too_few = []
    for kind, name in LISTS.items():
        placed = ([(r.place, r.stars) for r in own if r.place and r.subject.kind == kind] for own in everyone)
        raters = [rated for rated in placed if rated]
        if len(raters) < FEWEST_USERS:
            too_few.append(name)
            continue
        rows.append(
            {
                "list": name,
                "users": len(raters),
                "stars": fmean(fmean(stars for _, stars in rated) for rated in raters),
                "r_score": fmean(map(metrics.r_score, raters)),
                "best_possible": fmean(
                    metrics.r_score((place, TOP_STARS) for place, _ in rated) for rated in raters
                ),
            }
        )
    if not rows:
        raise TooLittleData(
            f"Too few ratings. They are private, so a figure needs {FEWEST_USERS} users who rated entries "
            "of the same kind of list."
        )
    note = "Means over users. The best possible score is for five stars at the places that they rated."
    if too_few:
        note += f" Too few users rated {' or '.join(too_few)}: it takes {FEWEST_USERS}."
    return [Table("ratings", "Breese's R-score of users' ratings", rows, note)]
