"""Several Kiths on one database. They share nothing in memory, as if they were processes."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier, Event

import pytest
from sqlalchemy import func, select

from bot.engine import APOLOGY, OUTAGE
from bot.messages import Incoming, Said
from core.store import accounts, broadcasts, communities, people
from core.store.broadcasts import Stage
from core.store.tables import metadata
from tests.support.fair import Fair
from tests.support.kith import Heard, Kith, User


@pytest.fixture
def rivals(kith):
    with ExitStack() as stack:
        others = [stack.enter_context(Kith(kith.folder)) for _ in range(3)]
        for other in others:
            other.now = kith.now
        yield others


def at_once(rivals, act):
    start = Barrier(len(rivals))

    def run(rival):
        rival.engine.warm_up()
        start.wait()
        return act(rival)

    with ThreadPoolExecutor(len(rivals)) as pool:
        return list(pool.map(run, rivals))


def count(kith, table):
    with kith.database.read() as store:
        return store.scalar(select(func.count()).select_from(metadata.tables[table]))


def test_an_event_that_reaches_everyone_is_acted_on_once(meetup, rivals):
    ada = meetup.on_slack("UADA", "Ada", "ada@example.org")
    for number in range(5):
        event = Incoming(ada.identity, f"event {number}", Said("thanks"))
        (reply,) = filter(None, at_once(rivals, lambda rival, event=event: rival.engine.handle(event)))
        assert Heard(reply).text not in (APOLOGY, OUTAGE)


def test_first_contact_makes_one_account_and_one_welcome(meetup, rivals):
    for number in range(5):
        identity = meetup.on_slack(f"U{number}", "Ada", "ada@example.org").identity
        heard = at_once(rivals, lambda rival, identity=identity: User(rival, identity).say("thanks"))
        assert sum("delete my data" in each.text for each in heard) == 1
    assert count(meetup, "accounts") == count(meetup, "members") == 5


def test_no_change_of_one_user_is_lost(meetup, rivals):
    ada = meetup.user("ada")
    topics = {
        rival: [f"topic{letter}{n}" for n in "abcde"] for rival, letter in zip(rivals, "xyz", strict=True)
    }
    at_once(rivals, lambda r: User(r, ada.identity).say(*(f"I'm interested in {each}" for each in topics[r])))
    held = json.dumps(json.loads(ada.say("export my data").file))
    assert [topic for each in topics.values() for topic in each if topic not in held] == []


def test_everyone_learns_of_every_hide_in_whatever_order_they_commit(meetup, rivals):
    hiding = dict(zip(rivals, map(meetup.user, ("noor", "tomas", "sam")), strict=True))
    ada = meetup.user("ada")

    def flicker(rival):
        for words in ("hide me", "show me") * 3 + ("hide me",):
            User(rival, hiding[rival].identity).say(words)

    at_once(rivals, flicker)
    for rival in rivals:
        listed = User(rival, ada.identity).say("who should I meet").ids
        assert listed and not {"noor", "tomas", "sam"} & set(listed)


def test_enrolling_in_any_order_links_each_member_once(meetup, rivals):
    names = ("ada", "ivo", "noor", "sam", "omar", "tomas", "lena")
    members = [meetup.on_slack(name.upper(), name, f"{name}@example.org").identity for name in names]
    at_once(rivals, lambda rival: rival.engine.enrol(members[:: -1 if rival is rivals[0] else 1]))
    assert count(meetup, "accounts") == len(names)


def test_a_code_admits_one_of_those_who_send_it(meetup, rivals):
    code = meetup.json("invite", "tomas")[0]["code"]
    at_once(rivals, lambda rival: rival.on_telegram(rivals.index(rival), "Tomas").say(code))
    with meetup.database.read() as store:
        assert store.scalar(select(func.count(metadata.tables["members"].c.person))) == 1


def test_two_who_ask_for_each_other_are_introduced(meetup, rivals):
    asks = {rivals[0]: (meetup.user("ada"), "Tomas Berg"), rivals[1]: (meetup.user("tomas"), "Ada Quill")}
    heard = at_once(rivals[:2], lambda r: User(r, asks[r][0].identity).say(f"introduce me to {asks[r][1]}"))
    assert sum("You are introduced" in each.text for each in heard) == count(meetup, "introductions") == 1


def test_a_broadcast_is_drafted_planned_and_confirmed_once(kith, rivals):
    fair = Fair(kith)
    bosses = {rival: rival.user(guest=f"Boss {n}", organizer=True) for n, rival in enumerate(rivals)}
    at_once(rivals, lambda rival: bosses[rival].say("send everyone 3 suggestions"))
    assert sum(at_once(rivals, lambda rival: rival.engine.work())) == 1
    with kith.database.read() as store:
        *replaced, plan = broadcasts.of_community(store, communities.choose(store, None).key)
    assert [each.stage for each in replaced] == [Stage.CANCELLED] * 2
    assert (plan.stage, plan.attempts) == (Stage.PREVIEWED, 1)
    (preview,) = (letter for boss in bosses.values() for letter in boss.letters())
    heard = at_once(rivals, lambda rival: bosses[rival].press("Confirm broadcast", preview))
    assert sum("Confirmed." in each.text for each in heard) == 1
    kith.wait(minutes=1)
    assert len(fair.deliver()) == 12


def test_a_read_is_one_snapshot(meetup):
    noor = meetup.user("noor")
    with meetup.database.read() as store:
        community = communities.choose(store, None)
        noor.say("hide me")
        assert communities.choose(store, None) == community
        assert people.listings(store, community, since=community.revision) == {}


def test_on_postgres_a_turn_does_not_wait_for_another_users(on_postgres, meetup):
    ada, noor = meetup.user("ada"), meetup.user("noor")
    with ThreadPoolExecutor(1) as pool, meetup.database.write() as store:
        accounts.find(store, noor.identity.address, lock=True)
        assert "I'll ask Noor" in pool.submit(ada.say, "introduce me to Noor Haddad").result().text


def test_a_turn_that_ends_in_a_deadlock_is_played_again(on_postgres, meetup, monkeypatch):
    ada, touch, reached, plays = meetup.user("ada"), communities.touch, Event(), []

    def watched(*arguments, **options):
        plays.append(reached.set())
        return touch(*arguments, **options)

    with ThreadPoolExecutor(1) as pool:
        with meetup.database.write(patience=60) as store:
            store.exec_driver_sql("SET LOCAL deadlock_timeout = '60s'")  # so that the turn is the one to lose
            touch(store, communities.choose(store, None).key)
            monkeypatch.setattr(communities, "touch", watched)
            turn = pool.submit(ada.say, "hide me")
            assert reached.wait(60)
            accounts.find(store, ada.identity.address, lock=True)
        assert "You are hidden" in turn.result().text
    assert len(plays) == 2
    assert "ada" not in meetup.user("tomas").say("who should I meet").ids


def test_two_accounts_of_one_person_lose_none_of_each_others_changes(meetup, rivals):
    first, second = (rival.on_slack(f"U{n}", "Ada", "ada@example.org") for n, rival in enumerate(rivals[:2]))
    steps = {first.kith: (first, "yes"), second.kith: (second, "hide me")}
    for topic in ("zeppelins", "bassoons", "origami", "glaciers", "falconry"):
        second.say("show me")
        first.say(f"I'm interested in {topic}", "put that on my card")
        at_once(rivals[:2], lambda rival: steps[rival][0].say(steps[rival][1]))
        with meetup.database.read() as store:
            key = people.find(store, communities.choose(store, None), "ada").key
            card, _, shown = people.own_card(store, key)
        assert topic in repr(card).lower() and shown is False
