"""What people say that is no request in Kith's own words."""

import re

import pytest


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("im too nervous to just walk up", "opening line"),
        ("i dont have any papers", "You need none"),
        ("can other people see me?", "can see your card"),
        ("who can see my email", "No other user"),
        ("what happens to my papers?", "co-authors keep"),
        ("only message me once a day", '"mute"'),
        ("did they answer?", "No introduction is waiting"),
        ("whats the pay like", "nothing about pay"),
        ("i got laid off last week and honestly dont know what to do", "send your CV"),
        ("book me a taxi", "didn't catch"),
    ],
)
def test_a_remark_gets_an_answer_and_changes_nothing(meetup, said, answer):
    ada = meetup.user("ada")
    assert answer in ada.say(said).text
    assert len(set(ada.last.labels)) == len(ada.last.labels)
    assert "nothing to undo" in ada.say("undo").text


def test_the_profile_says_whether_one_is_hidden_or_muted(meetup):
    ada = meetup.user("ada")
    assert "can see your card" in ada.say("my profile").text
    assert "2 papers" in ada.last.text
    assert "You are hidden from others. You have muted" in ada.say("hide me", "mute", "am I hidden now?").text


def test_sharing_ones_profile_asks_first(meetup):
    heard = meetup.user("ada").say("I'm interested in robotics", "share my profile")
    assert "Yes, on my card" in heard.labels


def test_asking_after_an_introduction_shows_it(meetup):
    heard = meetup.user("ada").say("introduce me to Tomas Berg", "did he reply?")
    assert "waiting for an answer" in heard.text


def test_regret_is_offered_the_way_back(meetup):
    ada = meetup.user("ada")
    assert ada.say("introduce me to Tomas Berg", "wait no").labels == ["Withdraw"]
    assert "withdrawn" in ada.say("withdraw").text
    ada.say("social higher", "no")
    assert "Social 50" in (ada.press("Undo") and ada.say("my weights")).text


def test_saving_an_entry_of_a_list_of_talks_bookmarks_it(meetup):
    ada = meetup.user("ada")
    assert "Bookmarked" in ada.say("talks about robots", "save the first one").text
    assert "Hall A" in ada.say("where is it").text
    assert "You follow" in ada.say("who should I meet", "save the first one").text


def test_in_a_round_of_tuning_a_shrug_goes_on_and_stop_does_not_mute(meetup):
    ada = meetup.user("ada")
    assert "3 if you cannot tell" in ada.say("tune my weights", "dunno").text
    assert "4 stars for" in ada.say("4").text
    assert "not muted" in ada.say("stop", "unmute").text
    assert "Muted" in ada.say("tune my weights", "mute").text


def test_a_third_request_is_not_dropped_in_silence(meetup):
    ada = meetup.user("ada")
    assert (
        "two requests at a time" not in ada.say("who should I meet", "5 stars for 1 and 4 stars for 2").text
    )
    assert "two requests at a time" in ada.say("give 1 four stars, 2 two stars and 3 four stars").text


def test_why_gives_both_halves_of_social(meetup):
    assert re.search(
        r"Social .*Ivo Marek.*topics are \d+% alike", meetup.user("ada").say("why Noor Haddad").text
    )
