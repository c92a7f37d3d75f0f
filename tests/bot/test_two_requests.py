"""One message that holds two requests."""

from bot.handlers import marks
from core.errors import KithError
from core.store import audit


def test_a_refused_second_request_does_not_change_whom_her_means(meetup):
    ada = meetup.user("ada")
    ada.say("who is Noor Haddad")
    heard = ada.say("weight social higher and introduce me to Pia Lindqvist")
    assert "I left out the second request" in heard.text
    assert "Social 70" in ada.say("show my weights").text.replace(":", "")

    ada.say("who is Noor Haddad and introduce me to Pia Lindqvist")
    assert "You follow Noor Haddad" in ada.say("follow her").text


def test_what_a_second_request_wrote_before_it_failed_is_taken_back(meetup, monkeypatch):
    def fail_late(turn, command):
        audit.record(turn.store, turn.here.key, turn.now, turn.account.key, "did half of it")
        turn.change("half of it", followed=frozenset(turn.index.rows))
        raise KithError("It did not work out.")

    ada = meetup.user("ada", organizer=True)
    monkeypatch.setattr(marks, "mark", fail_late)
    heard = ada.say("weight social higher and follow Noor Haddad")
    assert "I left out the second request. It did not work out." in heard.text
    assert "did half of it" not in ada.say("audit log").text
    assert "Noor" not in ada.say("who am I following").text
    assert "weights" in ada.say("undo").text
