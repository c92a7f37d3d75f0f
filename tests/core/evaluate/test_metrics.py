import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.evaluate import metrics


def test_r_score_is_linkedvis_equation_2():
    assert metrics.r_score([(1, 5), (2, 2), (3, 1), (4, 4)]) == pytest.approx(3 + 2 / 2 ** (3 / 1.5))
    assert metrics.r_score([(1, 5), (1, 3)]) == 2


def test_wilcoxon_ranks_the_differences_and_drops_ties():
    # The differences 1, 2, -3, 4, 5 have positive ranks that sum to 12, against a mean of 7.5.
    z = 4.5 / math.sqrt(5 * 6 * 11 / 24)
    before, after = [0, 0, 3, 0, 0, 0.1 + 0.2], [1, 2, 0, 4, 5, 0.3]
    assert metrics.wilcoxon(before, after) == pytest.approx((z, math.erfc(z / math.sqrt(2))))
    assert metrics.wilcoxon(after, before).statistic == pytest.approx(-z)


def test_paired_t_is_the_mean_difference_over_its_error():
    assert metrics.paired_t([1, 1, 1], [2, 3, 4]).statistic == pytest.approx(2 * math.sqrt(3))
    assert metrics.paired_t([1], [2]) == (None, None)


@given(st.lists(st.integers(1, 50), min_size=1, max_size=12), st.integers(0, 5))
def test_gini_is_half_the_relative_mean_difference(counts, unseen):
    whole = counts + [0] * unseen
    expected = sum(abs(a - b) for a in whole for b in whole) / (2 * len(whole) * sum(whole))
    assert metrics.gini(counts, len(whole)) == pytest.approx(expected)


def test_the_interval_is_about_two_standard_errors_wide():
    assert metrics.interval([0, 1] * 200, seed=0) == pytest.approx((0.451, 0.549), abs=0.006)
