"""Social favours those whose co-authors write about what the asker's do."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from core.words.circles import DIMENSIONS, circles
from tests.core.rank.people.test_formulas import items, load

# c and d are equally near to a, and none of the three has a title. Only their other co-authors differ.
TWO_LABS = [
    *(("", 2026, pair) for pair in ("ab", "bc", "bd", "ax", "cy", "dz")),
    *(("parsing", 2026, author) for author in "xy"),
    ("speech", 2026, "z"),
]


def test_social_is_the_geometric_mean_of_nearness_and_likeness(kith, tmp_path):
    load(kith, tmp_path, "acd", TWO_LABS)
    found = items(kith, "a")
    assert {key: item["parts"]["social"] for key, item in found.items()} == pytest.approx(
        {"c": 1, "d": math.sqrt(0.05 / 1.05)}, rel=1e-4
    )
    (everyone,) = (line for line in kith.json("recommend", "people", "--all") if line["person"] == "a")
    assert [item["score"] for item in everyone["items"]] == pytest.approx([found[p]["score"] for p in "cd"])


def test_a_like_circle_with_no_path_to_it_earns_nothing(kith, tmp_path):
    load(kith, tmp_path, "acde", [*TWO_LABS, ("", 2026, "ew"), ("parsing", 2026, "w")])
    assert items(kith, "a").keys() == {"c", "d"}


def test_someone_with_no_titles_around_them_is_judged_by_nearness_alone(kith, tmp_path):
    load(kith, tmp_path, "acd", TWO_LABS[:-1])
    assert items(kith, "a")["d"]["score"] == pytest.approx(1 / math.sqrt(1.05), rel=1e-4)


def test_knowing_someone_brings_their_topics_into_the_circle(kith, tmp_path):
    load(kith, tmp_path, "acde", [*TWO_LABS, ("speech", 2026, "e")])
    user = kith.user("a")
    before = user.say("who should I meet").reply.items[1]
    after = user.say("I know Person E", "who should I meet").reply.items[1]
    assert before.id == after.id == "d"
    assert after.score > 2 * before.score


@given(st.integers(0, 1000), st.sampled_from([(6, 9), (DIMENSIONS + 20, 30)]))
def test_the_short_vectors_keep_the_cosines(seed, shape):
    """They are exact wherever there are few people, or few words."""
    counts = np.random.default_rng(seed).poisson(0.3, shape).astype(np.float32)
    alone, nobody = (
        sparse.eye_array(shape[0], dtype=np.float32, format="csr"),
        sparse.csr_array((shape[0],) * 2),
    )
    short = circles(alone, nobody, sparse.csr_array(counts), np.arange(shape[0]))
    whole = np.sqrt(counts) * (np.log((1 + counts.any(axis=1).sum()) / (1 + (counts > 0).sum(axis=0))) + 0.1)
    whole /= np.maximum(np.linalg.norm(whole, axis=1, keepdims=True), 1e-9)
    np.testing.assert_allclose(short @ short.T, whole @ whole.T, atol=5e-3)
