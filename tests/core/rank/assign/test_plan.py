"""Plans for the fictional community, and the scores that they rest on."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.demo import store_demo
from core.query import SIGNALS, Filters, Steering, Subject
from core.rank.assign.matching import Demand
from core.rank.assign.plan import Rules, Seat, make_plan
from core.rank.people.evidence import joint
from core.rank.people.ranking import rank
from core.rank.people.room import Room, card_query
from core.records import Entity, Kind
from tests.support.kith import Kith


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    with Kith(tmp_path_factory.mktemp("demo")) as kith:
        with kith.database.write() as store:
            community, _ = store_demo(store, 120)
        return kith.engine.services.catalog.index(community.key)


def seats_of(index, people, changes):
    return [Seat(p, replace(card_query(index, p), **changes.get(p.key, {}))) for p in people]


def partners(plan):
    return {key: {other.subject.key for other in others} for key, others in plan.lists.items()}


def someone_steers(data, people):
    keys = st.frozensets(st.sampled_from([person.key for person in people]), max_size=4)
    steering = Steering(
        {signal: data.draw(st.sampled_from([0, 20, 100])) for signal in SIGNALS},
        data.draw(st.frozensets(st.sampled_from(SIGNALS), max_size=1)),
        person_weights=dict.fromkeys(data.draw(keys), 90),
    )
    return {
        "steering": steering,
        "profile": (Entity(Kind.INTEREST, data.draw(st.sampled_from(["fairness", "search", "zzz"]))),),
        "dismissed": frozenset(Subject("person", key) for key in data.draw(keys)),
        **{name: data.draw(keys) for name in ("known", "followed", "unseen")},
    }


@settings(max_examples=25)
@given(st.data())
def test_a_room_is_ranked_as_each_asker_alone_would_be(index, data):
    people = index.listed()
    person, filters = data.draw(st.sampled_from(people)), Filters(unknown=data.draw(st.booleans()))
    steered = replace(card_query(index, person), filters=filters, **someone_steers(data, people))
    queries = [card_query(index, people[0]), steered]
    room = Room(index)
    for query, parts, listed in zip(queries, room.parts(queries), room.suggestions(queries), strict=True):
        alone = rank(index, query)
        assert parts.sum(axis=0) == pytest.approx(alone.total[room.rows], abs=1e-5)
        assert [s.score for s in listed] == pytest.approx([s.score for s in alone.suggestions], abs=1e-5)


@settings(max_examples=30)
@given(st.data(), st.integers(1, 4))
def test_every_pair_is_mutual_and_new_and_whoever_is_short_is_named(index, data, count):
    people = index.listed()[data.draw(st.integers(0, 60)) :][: data.draw(st.integers(1, 40))]
    keys = st.sampled_from([person.key for person in people])
    changes = {key: someone_steers(data, people) for key in data.draw(st.lists(keys, max_size=3))}
    earlier = data.draw(st.lists(st.tuples(keys, keys), max_size=30))
    seats = seats_of(index, people, changes)
    plan = make_plan(index, seats, Rules(index, seats, earlier), Demand(count))

    met = partners(plan)
    for person, query in ((seat.person, seat.query) for seat in seats):
        for other in map(index.person, met[person.key]):
            assert other != person and person.key in met[other.key]
            assert joint(index, index.rows[person.key], index.rows[other.key]) == (0, 0)
            assert other.affiliation != person.affiliation or not other.affiliation
            assert other.key not in query.known | query.unseen | query.connections
            assert ("person", other.key) not in query.dismissed and (person.key, other.key) not in earlier
    assert set(plan.short) == {key for key, others in met.items() if len(others) < count}
    assert list(plan.planned) == np.bincount([len(others) for others in met.values()]).tolist()


@pytest.mark.parametrize("wishes", [400, 4])
def test_a_listed_score_is_the_recipients_own_even_beyond_their_shortlist(index, wishes, monkeypatch):
    monkeypatch.setattr("core.rank.assign.plan.WISHES", wishes)
    seats = seats_of(index, index.listed(), {})
    plan = make_plan(index, seats, Rules(index, seats), Demand(3))
    assert not plan.short and plan.plain[0] > 0 and len(plan.plain) > len(plan.planned)
    for seat in seats:
        total, listed = rank(index, seat.query).total, plan.lists[seat.person.key]
        expected = [total[index.rows[other.subject.key]] for other in listed]
        assert [other.score for other in listed] == pytest.approx(sorted(expected, reverse=True), abs=1e-5)


def test_either_sides_weights_can_bring_a_pair_about(index):
    people = index.listed()[:30]
    seats = seats_of(index, people, {})
    rules, changed = Rules(index, seats), 0
    before = partners(make_plan(index, seats, rules, Demand(1)))
    for person in people[:10]:
        opposite = {person.key: {"steering": Steering(inverted=frozenset(SIGNALS))}}
        after = partners(make_plan(index, seats_of(index, people, opposite), rules, Demand(1)))
        changed += after[person.key] != before[person.key]
    assert changed >= 5


def test_colleagues_are_paired_only_on_request(index):
    people = [replace(person, affiliation="Lumen Labs") for person in index.listed()[:20]]
    seats = seats_of(index, people, {})
    assert make_plan(index, seats, Rules(index, seats), Demand(2)).short == {p.key: 0 for p in people}
    assert not make_plan(index, seats, Rules(index, seats, colleagues=True), Demand(2)).short
    everyone = list(combinations([person.key for person in people], 2))
    assert make_plan(index, seats, Rules(index, seats, everyone, colleagues=True), Demand(2)).planned == [20]
