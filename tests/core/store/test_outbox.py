from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete, insert

from core.records import Address, Letter
from core.store import outbox
from core.store.db import Database
from core.store.outbox import Route, State
from core.store.tables.accounts import accounts

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
SLACK = Route("slack", "T1")
NO_GAP = timedelta(0)
TERMINAL_ACCOUNT = 41


def after(seconds):
    return NOON + timedelta(seconds=seconds)


@pytest.fixture
def database(kith):
    database = kith.database
    addresses = [Address("slack", "T1", f"U{n}") for n in range(1, 41)] + [Address("terminal", "", "me")]
    with database.write() as store:
        store.execute(insert(accounts), [address._asdict() for address in addresses])
    return database


@pytest.fixture
def store(database):
    with database.write() as store:
        yield store


def test_posting_twice_sends_once(store):
    for _ in range(2):
        outbox.post(store, Letter("claim", 1, 7), NOON)
        outbox.post_many(store, [Letter("claim", 1, 7)], NOON)
    held = outbox.claim(store, SLACK, NOON, NO_GAP)
    assert (held.letter, held.address) == (Letter("claim", 1, 7), Address("slack", "T1", "U1"))
    outbox.mark(store, held, State.SENT)
    outbox.post(store, Letter("claim", 1, 7), NOON)
    assert outbox.claim(store, SLACK, after(999), NO_GAP) is None
    assert outbox.tally(store, "claim", 7) == {State.SENT: 1}


def test_a_letter_waits_for_its_time_and_its_route(store):
    outbox.post_many(store, [Letter("round", 1, 1), Letter("round", TERMINAL_ACCOUNT, 1)], after(10))
    assert outbox.next_turn(store, SLACK, NOON) is None
    assert outbox.claim(store, SLACK, NOON, NO_GAP) is None
    assert outbox.claim(store, Route("slack", "T2"), after(10), NO_GAP) is None
    assert outbox.claim(store, SLACK, after(10), NO_GAP).letter.account == 1
    assert outbox.claim(store, SLACK, after(10), NO_GAP) is None


def test_the_pace_holds_and_a_rest_only_lengthens_it(store):
    outbox.post_many(store, [Letter("round", account, 1) for account in (1, 2, 3)], NOON)
    assert outbox.claim(store, SLACK, NOON, timedelta(seconds=2))
    outbox.rest(store, SLACK, after(1))
    assert outbox.next_turn(store, SLACK, NOON) == after(2)
    assert outbox.claim(store, SLACK, after(1.9), NO_GAP) is None
    outbox.rest(store, SLACK, after(30))
    assert outbox.claim(store, SLACK, after(29), NO_GAP) is None
    assert outbox.claim(store, SLACK, after(30), NO_GAP)


def test_two_letters_to_one_chat_are_a_second_apart(store):
    outbox.post_many(store, [Letter("claim", 1, 1), Letter("claim", 1, 2), Letter("claim", 2, 1)], NOON)
    assert [outbox.claim(store, SLACK, NOON, NO_GAP).letter.account for _ in range(2)] == [1, 2]
    assert outbox.claim(store, SLACK, after(1), NO_GAP) is None
    assert outbox.claim(store, SLACK, after(2), NO_GAP).letter == Letter("claim", 1, 2)


def test_a_notice_overtakes_a_broadcast(store):
    outbox.post_many(store, [Letter("round", account, 1) for account in range(1, 30)], NOON)
    outbox.post(store, Letter("claim", 35, 1), after(5))
    assert outbox.claim(store, SLACK, after(5), NO_GAP).letter.kind == "claim"


def test_a_dead_holders_letter_is_due_again_and_its_late_word_is_ignored(store):
    outbox.post(store, Letter("claim", 1, 1), NOON)
    dead = outbox.claim(store, SLACK, NOON, NO_GAP)
    assert outbox.claim(store, SLACK, after(59), NO_GAP) is None
    alive = outbox.claim(store, SLACK, NOON + outbox.LEASE, NO_GAP)
    outbox.mark(store, alive, State.SENT)
    outbox.mark(store, dead, State.FAILED)
    assert outbox.tally(store, "claim", 1) == {State.SENT: 1}


def test_failures_are_limited_but_postponements_are_not(store):
    outbox.post(store, Letter("claim", 1, 1), NOON)
    for hour in range(10):
        outbox.postpone(store, outbox.claim(store, SLACK, after(hour * 3600), NO_GAP), NOON)
    tries = 0
    while held := outbox.claim(store, SLACK, now := after((10 + tries) * 3600), NO_GAP):
        outbox.back_off(store, held, now)
        tries += 1
        assert outbox.next_turn(store, SLACK, now) is None
    assert tries == 5
    assert outbox.tally(store, "claim", 1) == {State.FAILED: 1}


def test_late_letters_expire_and_the_next_good_one_is_claimed(store):
    outbox.post_many(store, [Letter("round", account, 1, after(60)) for account in (1, 2)], NOON)
    outbox.post_many(store, [Letter("round", 3, 1, after(600))], NOON)
    assert outbox.claim(store, SLACK, after(60), NO_GAP).letter.account == 3
    assert outbox.tally(store, "round", 1) == {State.EXPIRED: 2, State.WAITING: 1}


def test_cancelling_stops_what_has_not_left_and_reports_what_has(store):
    outbox.post_many(store, [Letter("round", account, 1) for account in (1, 2, 3)], NOON)
    outbox.post(store, Letter("round", 4, 2), after(100))
    leaving, refused = (outbox.claim(store, SLACK, NOON, NO_GAP) for _ in range(2))
    assert outbox.cancel(store, "round", 1) == 3
    outbox.mark(store, leaving, State.SENT)
    outbox.postpone(store, refused, NOON)
    assert outbox.tally(store, "round", 1) == {State.SENT: 1, State.CANCELLED: 2}
    assert outbox.tally(store, "round", 2) == {State.WAITING: 1}


def test_the_terminal_takes_its_due_letters_once(store):
    fresh, stale, future = (
        Letter("claim", TERMINAL_ACCOUNT, about, after(seconds)) for about, seconds in enumerate((99, 1, 99))
    )
    outbox.post_many(store, [fresh, stale, Letter("claim", 1, 0)], NOON)
    outbox.post(store, future, after(50))
    assert outbox.take_for(store, TERMINAL_ACCOUNT, after(5)) == [fresh]
    assert outbox.take_for(store, TERMINAL_ACCOUNT, after(5)) == []
    assert outbox.tally(store, "claim", stale.about) == {State.EXPIRED: 1}


def test_letters_go_with_their_account(store):
    outbox.post(store, Letter("claim", 1, 1), NOON)
    store.execute(delete(accounts).where(accounts.c.key == 1))
    assert not outbox.tally(store, "claim", 1)


def test_rival_couriers_never_hold_the_same_letter(database, kith):
    with database.write() as store:
        outbox.post_many(store, [Letter("round", account, 1) for account in range(1, 41)], NOON)

    def courier(_):
        own, taken = Database(kith.settings.database_url), []
        while True:
            with own.write() as store:
                held = outbox.claim(store, SLACK, NOON, NO_GAP)
            if held is None:
                own.close()
                return taken
            taken.append(held.letter.account)

    with ThreadPoolExecutor(3) as pool:
        assert sorted(key for taken in pool.map(courier, range(3)) for key in taken) == list(range(1, 41))
