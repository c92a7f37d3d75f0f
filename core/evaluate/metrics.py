"""Measures of ranked lists, and paired tests between two rankers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import log2
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

DONT_CARE = 2  # stars; this and the half-life are LinkedVis's
HALF_LIFE = 1.5
RESAMPLES = 2_000


class Outcome(NamedTuple):
    """The statistic is positive where the second ranker's values are higher. `p` is two-sided."""

    statistic: float | None
    p: float | None


def mean(values: Collection[float]) -> float | None:
    return fmean(values) if values else None


def recall(ranked: Sequence[int], wanted: Collection[int]) -> float:
    return sum(each in wanted for each in ranked) / len(wanted)


def ndcg(ranked: Sequence[int], wanted: Collection[int], length: int) -> float:
    gain = sum(1 / log2(place + 2) for place, each in enumerate(ranked) if each in wanted)
    return gain / sum(1 / log2(place + 2) for place in range(min(length, len(wanted))))


def gini(counts: Collection[int], catalogue: int) -> float:
    """0 if all of the catalogue is shown equally often, and near 1 if one entry takes every place."""
    shown = np.sort([*counts, *[0] * (catalogue - len(counts))])
    if not shown.any():
        return 0.0
    return float((2 * np.arange(1, len(shown) + 1) - len(shown) - 1) @ shown / (len(shown) * shown.sum()))


def r_score(rated: Iterable[tuple[int, int]]) -> float:
    """Breese's utility of one user's (place, stars), as LinkedVis's equation 2 has it.

    A user rates entries of many lists, so the ratings of one place are averaged.
    """
    gains = defaultdict(list)
    for place, stars in rated:
        gains[place].append(max(stars - DONT_CARE, 0))
    return float(sum(fmean(found) * 0.5 ** ((place - 1) / HALF_LIFE) for place, found in gains.items()))


def wilcoxon(first: ArrayLike, second: ArrayLike) -> Outcome:
    """The signed-rank test's Z. People for whom the two rankers tie are left out, as is usual."""
    gains = np.subtract(second, first).round(12)  # or rounding would break ties between equal fractions
    if not gains.any():
        return Outcome(None, None)
    z = float(stats.wilcoxon(gains, alternative="greater", method="approx").zstatistic)
    return Outcome(z, float(2 * stats.norm.sf(abs(z))))


def paired_t(first: ArrayLike, second: ArrayLike) -> Outcome:
    gains = np.subtract(second, first).round(12)
    if not np.ptp(gains):
        return Outcome(None, None)
    result = stats.ttest_1samp(gains, 0)
    return Outcome(float(result.statistic), float(result.pvalue))


def interval(values: ArrayLike, seed: int) -> tuple[float, float]:
    """The 95% bootstrap interval of a mean. Given each person's difference, it is the paired one."""
    found, generator = np.asarray(values), np.random.default_rng(seed)
    means = [generator.choice(found, len(found)).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return low, high
