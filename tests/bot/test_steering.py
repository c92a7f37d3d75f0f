"""Weights, undo, and state that outlives a process."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.messages import Incoming, Pressed, Said
from tests.support.kith import Kith
from tests.support.meetup import write_meetup


@pytest.fixture
def ada(meetup):
    return meetup.user("ada")


def sliders(user):
    lines = user.say("show my weights").text.splitlines()[1:4]
    return [int(line.split()[1].rstrip(":")) for line in lines]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("weight social higher", [30, 70, 20]),
        ("social a bit lower", [30, 40, 20]),
        ("weight academic a lot higher", [70, 50, 20]),
        ("set interest to 85", [30, 50, 85]),
        ("don't care about bookmarks", [30, 50, 0]),
        ("only academic", [100, 0, 0]),
        ("papers up, bookmarks to forty", [50, 50, 40]),
    ],
)
def test_sliders(ada, message, expected):
    assert ada.say(message).charts
    assert sliders(ada) == expected


def test_a_slider_moves_the_list_and_marks_the_moves(ada):
    assert ada.say("who should I meet").ids[0] != "tomas"
    heard = ada.say("set academic to 100")
    assert heard.ids[0] == "tomas"
    assert "30 → 100" in heard.text
    assert heard.charts[0].bars[0].move.startswith("▲")


def test_inverted_social_puts_the_far_before_the_near(ada):
    heard = ada.say("only social", "invert social", "show me 20 people to meet")
    assert heard.ids.index("tomas") < heard.ids.index("omar")


def test_a_change_that_changes_nothing_says_why(ada):
    assert "already at 100" in ada.say("only social", "weight social higher").text
    assert "all three" in ada.say("turn social off").text
    assert "not a slider" in ada.say("weight volcanoes higher").text
    assert sliders(ada) == [0, 100, 0]


def test_a_signal_without_data_is_left_out_and_explained(meetup):
    heard = meetup.user("tomas").say("weight social higher")
    assert "Social needs" in heard.text
    assert heard.reply.items[0].score == pytest.approx(1)


def test_weights_on_a_person_and_on_a_paper(ada):
    assert "noor" in ada.say("only social").ids
    assert ada.say("set Ivo Marek to 0").ids[0] == "sam"
    assert "tomas" in ada.say("only academic").ids
    assert "tomas" not in ada.say("set my cold-start papers to 0").ids


def test_weights_and_the_last_list_survive_a_restart(meetup):
    first, _ = meetup.json("chat", "--as", "ada", input="only academic\nhelp\n")
    why, undone = meetup.json("chat", "--as", "Ada Quill", input="why #1\nundo\n")
    assert why["items"][0]["id"] == first["items"][0]["id"]
    assert "academic 30" in undone["text"]


def test_each_user_has_their_own_weights(meetup, ada):
    ada.say("only academic")
    assert sliders(meetup.user("noor")) == [30, 50, 20]


def test_a_repeated_event_acts_once(meetup, ada):
    event = Incoming(ada.identity, "Ev1", Said("weight social higher"))
    assert meetup.engine.handle(event)
    assert meetup.engine.handle(event) is None
    assert sliders(ada) == [30, 70, 20]


def test_turns_from_two_processes_lose_no_change(meetup, ada):
    ada.say("set social to 0")
    with Kith(meetup.folder) as other, ThreadPoolExecutor(4) as pool:
        engines = [meetup.engine, other.engine] * 4
        events = [Incoming(ada.identity, str(n), Said("social a bit higher")) for n in range(8)]
        list(pool.map(lambda engine, event: engine.handle(event), engines, events))
    assert sliders(ada)[1] == 80


def test_two_requests_in_one_message(ada):
    heard = ada.say("only academic, then who should I meet")
    assert heard.ids[0] == "tomas"
    assert sliders(ada) == [100, 0, 0]


@pytest.mark.parametrize(
    "data", ["", "why{", 'why{"subject":["person",99999]}', "*feed", 'weigh{"changes":3}']
)
def test_a_button_that_kith_never_made_changes_nothing(ada, data):
    assert not ada.send(Pressed(data)).ids
    assert "nothing to undo" in ada.say("undo").text


def test_a_message_past_the_limit_is_refused(ada):
    assert "too long" in ada.say("a " * 20_000).text


CHANGES = [
    "weight social higher",
    "only academic",
    "invert social",
    "set Ivo Marek to 10",
    "I know Noor Haddad",
    "follow Sam Okafor",
    "block Tomas Berg",
    "not interested in Omar Zayed",
    "bookmark the keynote",
    "I know Python",
    "what if I learned C++",
    "keep",
    "hide me",
    "mute",
    "reset",
]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(CHANGES), min_size=1, max_size=5))
def test_undo_restores_exactly(tmp_path_factory, messages):
    folder = tmp_path_factory.mktemp("undo")
    with Kith(folder) as kith:
        kith.run("import", *write_meetup(folder))
        ada, tomas = kith.user("ada"), kith.user("tomas")
        tomas.say("bookmark the keynote")

        def state():
            lists = [user.say("show me 20 people to meet").reply.items for user in (ada, tomas)]
            return lists, ada.say("export my data").file

        states = [state()]
        for message in messages:
            ada.say(message)
            if (now := state()) != states[-1]:
                states.append(now)
        for expected in reversed(states[:-1]):
            ada.say("undo")
            assert state() == expected
        assert "nothing to undo" in ada.say("undo").text


@pytest.mark.parametrize(
    ("first", "label", "since"),
    [("weight social higher", "Undo", "hide me"), ("show me 2 people to meet", "More", "what's on")],
)
def test_an_old_button_for_the_latest_thing_does_not_hit_a_newer_one(ada, first, label, since):
    old = ada.say(first)
    ada.say(since)
    assert "earlier reply" in ada.press(label, of=old).text
    fresh = ada.say("reset", first)
    ada.say("why #1")
    assert ada.press(label, of=fresh).ids
