"""Introductions need both sides."""

import pytest

from bot.handlers.introductions import asking


@pytest.fixture
def ada(meetup):
    return meetup.on_slack("UADA", "Ada", "ada@example.org")


@pytest.fixture
def tomas(meetup):
    user = meetup.on_telegram(42, "Tomas")
    user.say(meetup.json("invite", "tomas")[0]["code"])
    return user


def test_handles_pass_only_after_a_yes(meetup, ada, tomas):
    assert "@tg42" not in ada.say("introduce me to Tomas Berg and say coffee at four?").everything
    (request,) = tomas.letters()
    assert "coffee at four" in request.text
    assert "@uada" not in request.everything
    assert "@uada" in tomas.say("yes").text
    (answer,) = ada.letters()
    assert "@tg42" in answer.text
    assert answer.reply.together_with is None


def test_on_slack_it_opens_a_group_message(meetup, ada):
    noor = meetup.on_slack("UNOOR", "Noor", "noor@example.org")
    meetup.engine.enrol([noor.identity])
    ada.say("introduce me to Noor Haddad")
    noor.press("Accept", of=noor.letters()[0])
    assert ada.letters()[0].reply.together_with == noor.identity.address


def test_it_becomes_a_connection_that_is_never_named_to_others(meetup, ada, tomas):
    ivo = meetup.user("ivo")
    assert "tomas" not in ivo.say("only social").ids
    ada.say("introduce me to Tomas Berg")
    tomas.say("accept")
    assert "tomas" not in ada.say("who should I meet").ids
    assert "tomas" in ivo.say("who should I meet").ids
    for question in (
        "why Tomas Berg",
        "how am I connected to Tomas Berg",
        "mutual co-authors with Tomas Berg",
    ):
        assert "Ada" not in ivo.say(question).everything
    assert "Ada Quill" in tomas.say("how am I connected to Ivo Marek").text


def test_a_refusal_is_silent_and_final(meetup, ada, tomas):
    def as_ada_sees_it(name):
        lines = ada.say("show my introductions").text.splitlines()
        said = ada.say(f"introduce me to {name}").text.replace(name, "X")
        return [line.partition(": ")[2] for line in lines if name in line], said

    ada.say("introduce me to Tomas Berg", "introduce me to Sam Okafor")
    tomas.press("Decline", of=tomas.letters()[0])
    for _ in range(3):
        assert ada.letters() == []
        assert as_ada_sees_it("Tomas Berg") == as_ada_sees_it("Sam Okafor")
        assert tomas.letters() == []
        assert "Ada" not in tomas.say("hello").text
        meetup.wait(days=8)


@pytest.mark.parametrize("taking_back", ["withdraw my request", "undo", "hide me", "block Tomas Berg"])
def test_a_request_that_was_taken_back_cannot_be_accepted(ada, tomas, taking_back):
    ada.say("introduce me to Tomas Berg")
    (request,) = tomas.letters()
    ada.say(taking_back)
    assert "no longer open" in tomas.press("Accept", of=request).text


def test_a_request_expires(meetup, ada, tomas):
    ada.say("introduce me to Tomas Berg")
    (request,) = tomas.letters()
    meetup.wait(days=8)
    assert "no longer open" in tomas.press("Accept", of=request).text


def test_only_the_recipient_can_accept(meetup, ada, tomas):
    ada.say("introduce me to Tomas Berg")
    (request,) = tomas.letters()
    for other in (ada, meetup.user("sam")):
        assert "no longer open" in other.press("Accept", of=request).text


def test_a_request_waits_for_someone_who_joins_later(meetup, ada):
    ada.say("introduce me to Lena Vogt")
    lena = meetup.user("lena")
    assert "Ada Quill" in lena.say("hello").text
    assert "Ada Quill" not in lena.say("hello").text


def test_asking_each_other_is_consent(ada, tomas):
    ada.say("introduce me to Tomas Berg")
    assert "@uada" in tomas.say("introduce me to Ada Quill").text


def test_a_letter_never_takes_the_yes_meant_for_another_question(meetup, ada, tomas):
    tomas.say("delete my data")
    ada.say("introduce me to Tomas Berg")
    tomas.letters()
    assert "@uada" not in tomas.say("yes").text
    assert "tomas" in [person["id"] for person in meetup.json("people")]


def test_daily_caps(meetup, ada, monkeypatch):
    for number in range(asking.RECEIVED_A_DAY):
        assert "I'll ask" in meetup.user(guest=f"Fan {number}").say("introduce me to Noor Haddad").text
    assert "no more requests" in ada.say("introduce me to Noor Haddad").text
    monkeypatch.setattr(asking, "SENT_A_DAY", 2)
    assert "limit" in ada.say(*(f"introduce me to {name}" for name in ("Sam", "Omar", "Lena"))).text
    meetup.wait(days=1, minutes=1)
    assert "I'll ask" in ada.say("introduce me to Noor Haddad").text


def test_later_it_asks_once_whether_they_met(meetup, ada, tomas):
    ada.say("introduce me to Tomas Berg")
    tomas.say("accept")
    assert tomas.letters() == []
    meetup.wait(days=1, minutes=1)
    (question,) = tomas.letters()
    tomas.press("We met", of=question)
    assert "5 stars for Ada Quill" in tomas.press("5 ★").text
    meetup.wait(days=3)
    assert tomas.letters() == []


def test_a_guest_cannot_pass_for_an_attendee(meetup, tomas):
    fake = meetup.on_slack("U7", "Noor Haddad")
    fake.say("I'm an engineer at KTH", "put it on my card", "yes", "introduce me to Tomas Berg")
    assert "not verified" in tomas.letters()[0].text


def test_a_guests_block_ends_their_request(meetup, tomas):
    meetup.on_slack("U7", "Gil").say("introduce me to Tomas Berg", "block Tomas Berg")
    assert tomas.letters() == []


def test_yes_still_works_after_a_detour_or_a_stale_question(meetup, ada, tomas):
    tomas.say("delete my data")
    meetup.wait(hours=3)
    ada.say("introduce me to Tomas Berg")
    tomas.letters()
    assert "@uada" in tomas.say("yes").text
    meetup.user("sam").say("introduce me to Tomas Berg")
    assert "Sam Okafor" in tomas.say("hello", "help", "yes").text
    assert "You are introduced" in tomas.say("yes").text


def test_someone_hidden_must_come_back_before_accepting(ada, tomas):
    ada.say("introduce me to Tomas Berg")
    assert "@uada" not in tomas.say("hide me", "accept").text
    assert "@uada" in tomas.say("show me", "accept").text


def test_unlinking_takes_the_handle_out_of_introductions(ada, tomas):
    ada.say("introduce me to Tomas Berg")
    tomas.say("accept", "unlink", "yes")
    assert "@tg42" not in ada.say("show my introductions").text
    assert "@uada" not in tomas.say("show my introductions").text


@pytest.fixture
def besieged(meetup, tomas):
    """Tomas, with three requests in view. One is from a guest who shares a name with an attendee."""
    for user in (meetup.user("ivo"), meetup.user("noor"), meetup.user(guest="Sam")):
        user.say("introduce me to Tomas Berg")
    assert "3 requests" in tomas.say("hello").text
    return tomas


def test_answering_one_request_leaves_the_others_their_numbers(besieged):
    assert "Declined Ivo Marek" in besieged.say("decline 1").text
    assert "Declined Sam" in besieged.say("decline 3").text
    assert besieged.last.labels == ["Accept 2", "Decline 2"]


def test_all_requests_can_be_declined_at_once(besieged):
    assert "3 requests" in besieged.say("no thanks").text
    besieged.say("decline all of them")
    assert "would like" not in besieged.say("/saved").text


@pytest.mark.parametrize(
    "said", ["decline all except Noor", "accept all but Noor", "accept them all", "decline, that is all"]
)
def test_an_exception_or_a_blanket_yes_answers_nobody(besieged, said):
    assert besieged.say(said, "/saved").text.count("would like") == 3


def test_blocking_by_name_means_whoever_is_asking_and_not_a_namesake(besieged):
    assert "Declined Sam" in besieged.say("block Sam").text
    assert "Blocked Noor Haddad" in besieged.say("block Noor").text
    assert "Sam" not in besieged.say("/saved").text


@pytest.mark.parametrize(("asker", "told"), [("ivo", "Blocked Ivo Marek"), (None, "Declined Guest")])
def test_after_a_request_him_is_whoever_asks(meetup, tomas, asker, told):
    tomas.say("who is Omar Zayed")
    meetup.user(asker).say("introduce me to Tomas Berg")
    assert "would like" in tomas.say("hello").text
    assert told in tomas.say("block him").text


def test_a_refusal_outlives_the_erasure_of_the_asker(meetup, tomas):
    first = meetup.user(guest="Kim").say("introduce me to Tomas Berg").text
    tomas.press("Decline", of=tomas.letters()[0])
    assert "declined introduction still holds" in meetup.user(guest="Kim").say("delete my data").text
    meetup.user(guest="Kim").say("yes")
    assert meetup.user(guest="Kim").say("introduce me to Tomas Berg").text == first
    assert not tomas.letters()
    assert "Kim" not in tomas.say("hello").text
    meetup.user(guest="Lee").say("introduce me to Tomas Berg")
    assert tomas.letters()
