"""A database that is down, locked or full."""

import secrets
from contextlib import contextmanager

import pytest
from sqlalchemy import event

from adapters.terminal import Terminal
from bot.engine import OUTAGE
from bot.messages import Incoming, Said
from core.store import accounts, communities, people
from tests.support.kith import Heard
from tests.support.outages import down, locked


@pytest.fixture(autouse=True)
def impatience(meetup, monkeypatch):
    monkeypatch.setattr("core.store.db.PATIENCE", 0.3)
    monkeypatch.setattr("core.store.drafts.PATIENCE", 0.3)


@pytest.fixture(params=["locked", "down"])
def outage(request, meetup, postgres_server):
    if request.param == "down":
        return down(request.getfixturevalue("on_postgres"))
    return locked(meetup)


def hear(user, words):
    return Heard(user.kith.engine.handle(Incoming(user.identity, secrets.token_hex(8), Said(words)))).text


def test_users_get_an_apology_lose_nothing_and_are_served_again(meetup, outage, caplog):
    ada = meetup.user("ada")
    before = ada.say("only social", "who should I meet").ids
    with outage:
        assert hear(ada, "reset weights") == OUTAGE
        assert Heard(meetup.engine.home(ada.identity)).text == OUTAGE
    assert ada.say("who should I meet").ids == before
    assert meetup.database.name in caplog.text and "Traceback" not in caplog.text


def test_an_event_that_got_the_apology_is_not_taken_as_handled(meetup, outage):
    hide = Incoming(meetup.user("ada").identity, "redelivered", Said("hide me"))
    with outage:
        assert Heard(meetup.engine.handle(hide)).text == OUTAGE
    assert "You are hidden" in Heard(meetup.engine.handle(hide)).text


def test_the_terminal_apologises_and_keeps_its_letters(meetup, outage):
    with meetup.database.read() as store:
        place = communities.choose(store, None)
        noor = people.find(store, place, "noor")
    terminal = Terminal(meetup.engine, place, noor)
    meetup.user("ada").say("introduce me to Noor Haddad")
    with outage:
        assert Heard(terminal.send("help").reply).text == OUTAGE
        terminal.send("/press More")
    assert "would like to meet you" in Heard(terminal.send("thanks").reply).text


def test_every_command_says_one_line(meetup, outage, tmp_path):
    meetup.user("ada")
    commands = [
        ("import", tmp_path / "people.csv"),
        ("community", "--timezone", "Europe/Berlin"),
        ("chat", "--as", "ada"),
        ("erase", "ada", "--yes"),
        ("ban", "ada"),
        ("merge", "wei-1", "wei-2"),
        ("organizer", "ada"),
        ("doctor",),
    ]
    with outage:
        for command in commands:
            result = meetup.run(*command, input="", fails=True)
            assert len(result.stderr.splitlines()) == 1, command
            assert meetup.database.name in result.output, command


def test_it_is_known_whether_the_database_answers(on_postgres, meetup):
    with locked(meetup):
        assert meetup.database.is_answering()
    with down(on_postgres):
        assert not meetup.database.is_answering()
    assert meetup.database.is_answering()


def test_a_restart_between_two_turns_goes_unnoticed(on_postgres, meetup):
    ada = meetup.user("ada")
    before = ada.say("who should I meet").ids
    with down(on_postgres):
        pass
    assert ada.say("who should I meet").ids == before


def test_a_locked_row_holds_up_only_its_user(on_postgres, meetup):
    ada, noor = meetup.user("ada"), meetup.user("noor")
    with meetup.database.write() as store:
        accounts.find(store, ada.identity.address, lock=True)
        assert hear(ada, "hide me") == OUTAGE
        assert noor.say("who should I meet").ids


def test_a_queue_does_not_wait_out_the_lock_user_by_user(meetup, monkeypatch):
    ada, write, waits = meetup.user("ada"), meetup.database.backend.write, []
    monkeypatch.setattr(meetup.database.backend, "write", lambda w, **o: waits.append(w) or write(w, **o))
    with locked(meetup):
        assert [hear(ada, "thanks") for _ in range(3)] == [OUTAGE] * 3
    ada.say("thanks", "thanks")
    assert waits == [0.3, 0.1, 0.1, 0.1, 0.3]


@contextmanager
def full(database):
    def limit(connection, _record):
        connection.execute("PRAGMA max_page_count = 1")  # which SQLite raises to the present size

    database.close()
    event.listen(database.engine, "connect", limit)
    yield
    event.remove(database.engine, "connect", limit)
    database.close()


def test_a_full_file_takes_whole_turns_or_none(on_sqlite, meetup, caplog):
    ada, kept = meetup.user("ada"), []
    with full(meetup.database):
        while hear(ada, f"I'm interested in {(topic := 'topic' + secrets.token_hex(12))}") != OUTAGE:
            kept.append(topic)
            assert len(kept) < 300
    held = ada.say("export my data").file.decode()
    assert all(each in held for each in kept) and topic not in held
    assert "Free some space" in caplog.text


def test_a_picture_that_cannot_be_saved_costs_only_the_picture(meetup):
    (meetup.folder / "cache").mkdir(exist_ok=True)
    (meetup.folder / "cache" / "terminal").touch()
    (reply,) = meetup.json("chat", "--as", "ada", input="who should I meet\n")
    assert reply["items"] and not reply["images"] and "could not save" in reply["text"]
