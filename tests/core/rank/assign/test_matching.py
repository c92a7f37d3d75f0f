"""The choice of pairs, held against an exact solver on rooms that are small enough for one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from core.rank.assign.matching import Demand, match


@st.composite
def rooms(draw, largest=14):
    """Wishes, and who may meet. Some rooms are nearly closed, and in some nobody wishes for anything."""
    size, chance = draw(st.integers(1, largest)), np.random.default_rng(draw(st.integers(0, 10**6)))
    allowed = np.triu(chance.random((size, size)) < draw(st.sampled_from([0.2, 0.35, 0.6, 1])), 1)
    wishes = chance.random((size, size)) * chance.random(size) ** 2
    wishes *= chance.random((size, size)) < draw(st.sampled_from([0, 0.3, 1]))
    return wishes, allowed | allowed.T


def solve(wishes, allowed, demand):
    pairs = match(sparse.csr_array(wishes * allowed), lambda person: allowed[person], demand)
    assert allowed[tuple(pairs.T)].all()
    assert len({frozenset(pair) for pair in pairs.tolist()}) == len(pairs)
    return pairs, np.bincount(pairs.ravel(), minlength=len(allowed))


def optimum(worth, allowed, most, least=0):
    """None if no choice gives everyone `least`."""
    first, second = np.nonzero(np.triu(allowed))
    if not len(first):
        return None if np.any(least) else 0
    people = np.arange(len(allowed))[:, None]
    loads = LinearConstraint((people == first) | (people == second), least, most)
    result = milp(-worth[first, second], constraints=loads, integrality=1, bounds=(0, 1))
    return -result.fun if result.success else None


@settings(max_examples=150)
@given(rooms(), st.integers(1, 4))
def test_as_many_pairs_are_made_as_can_be_and_at_most_one_person_has_an_extra(room, count):
    wishes, allowed = room
    pairs, loads = solve(wishes, allowed, Demand(count))
    most = round(optimum(np.ones_like(wishes), allowed, count))
    if loads.max() > count:
        assert sorted(loads) == [count] * (len(loads) - 1) + [count + 1] and len(loads) * count % 2
    else:
        assert len(pairs) == most


@settings(max_examples=40)
@given(st.integers(8, 150), st.integers(1, 6), st.integers(0, 99))
def test_in_an_open_room_everyone_gets_the_count_however_alike_their_wishes(size, count, seed):
    wishes = np.zeros((size, size))
    wishes[:, :5] = np.random.default_rng(seed).random((size, 5))  # everyone wants the same five
    _, loads = solve(wishes, ~np.eye(size, dtype=bool), Demand(count))
    assert sorted(loads) == [count] * (size - 1) + [count + size * count % 2]


@settings(max_examples=100)
@given(rooms(), st.integers(1, 3), st.integers(1, 6), st.integers(1, 6))
def test_two_groups_meet_only_each_other_and_share_the_load_as_evenly_as_they_can(room, count, cap, few):
    wishes, allowed = room
    smaller = np.arange(len(allowed)) < min(few, len(allowed) // 2)
    allowed = allowed & (smaller != smaller[:, None])
    pairs, loads = solve(wishes, allowed, Demand(count, smaller, cap))
    limits, ones = np.where(smaller, cap, count), np.ones_like(wishes)
    assert (loads <= limits).all() and len(pairs) == round(optimum(ones, allowed, limits))
    if len(pairs):
        lighter = np.where(smaller, loads[smaller].max() - 1, count)
        assert round(optimum(ones, allowed, lighter)) < len(pairs)
        assert optimum(ones, allowed, limits, smaller * (loads[smaller].min() + 1)) is None


def test_a_hundred_students_are_shared_by_seven_mentors_up_to_the_cap():
    smaller = np.arange(107) < 7
    wishes = np.random.default_rng(0).random((107, 107)) * np.where(np.arange(107) == 0, 9, 1)
    allowed = smaller != smaller[:, None]
    _, loads = solve(wishes, allowed, Demand(1, smaller, cap=20))
    assert set(loads[:7]) == {14, 15} and set(loads[7:]) == {1}
    _, loads = solve(wishes, allowed, Demand(2, smaller, cap=10))
    assert set(loads[:7]) == {10} and sorted(loads[7:]) == [0] * 30 + [1] * 70


def test_when_most_are_colleagues_the_few_others_are_shared_out():
    staff = np.arange(200) < 140
    allowed = ~(staff & staff[:, None]) & ~np.eye(200, dtype=bool)
    _, loads = solve(np.random.default_rng(0).random((200, 200)), allowed, Demand(3))
    assert set(loads[staff]) == {1, 2} and set(loads[~staff]) == {3}


@pytest.mark.parametrize(("size", "count"), [(60, 1), (80, 3), (100, 6)])
def test_the_summed_score_is_close_to_the_best_possible(size, count):
    chance = np.random.default_rng(size)
    topics = chance.dirichlet([0.2] * 8, size)
    wishes, allowed = topics @ topics.T * chance.pareto(3, size), ~np.eye(size, dtype=bool)
    pairs, _ = solve(wishes, allowed, Demand(count))
    worth = wishes + wishes.T
    assert worth[tuple(pairs.T)].sum() >= 0.99 * optimum(worth, allowed, count, count)


def test_the_same_room_gives_the_same_pairs():
    room = np.random.default_rng(0).random((51, 51)).round(1), ~np.eye(51, dtype=bool)
    assert solve(*room, Demand(3))[0].tolist() == solve(*room, Demand(3))[0].tolist()
