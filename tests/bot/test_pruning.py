"""What is pruned, and what must outlive it."""

import pytest
from sqlalchemy import select

from bot.pruning import prune
from core.store import accounts, pruning
from core.store.outbox import State
from core.store.tables import metadata
from tests.support.fair import Fair


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(pruning, "BATCH", 5)
    monkeypatch.setattr(pruning, "DIALOGUES_A_BATCH", 1)


def pass_time(kith, days):
    kith.wait(days=days)
    while prune(kith.database, kith.now):
        pass


def column(kith, table, name):
    with kith.database.read() as store:
        return store.scalars(select(metadata.tables[table].c[name])).all()


def test_each_kind_goes_at_its_own_age(meetup):
    ada = meetup.user("ada", organizer=True)
    ada.upload("more.csv", b"name,email,interests\nNia Novak,nia@example.org,robotics\n")
    with meetup.database.write() as store:
        accounts.keep_actions(
            store, accounts.find(store, ada.identity.address)[0].key, {"*1": "help"}, meetup.now
        )
    ada.say("introduce me to Noor Haddad")
    meetup.user("noor").say("decline")
    meetup.user("tomas"), ada.say("introduce me to Tomas Berg")
    tables = {"previews": "key", "events": "digest", "letters": "key", "actions": "token"}
    for days, kept in [(0, 4), (2, 3), (2, 2), (25, 2), (2, 1), (58, 1), (2, 0)]:
        pass_time(meetup, days)
        assert [name for name, key in tables.items() if column(meetup, name, key)] == [*tables][4 - kept :]


def test_an_idle_user_loses_undo_and_keeps_their_choices(meetup):
    ada, noor, sam = users = [meetup.user(name) for name in ("ada", "noor", "sam")]
    steered = [user.say("only social", "who should I meet").ids for user in users]
    pass_time(meetup, 20)
    sam.say("thanks")
    pass_time(meetup, 11)
    assert ["nothing to undo" in user.say("undo").text.lower() for user in users] == [True, True, False]
    assert [user.say("who should I meet").ids for user in (ada, noor)] == steered[:2]
    ada.say("only academic")
    pass_time(meetup, 31)
    assert "nothing to undo" in ada.say("undo").text.lower()


def test_a_refusal_stays_final_when_its_note_is_gone(meetup):
    ada, noor = meetup.user("ada"), meetup.user("noor")
    ada.say("introduce me to Noor Haddad and say coffee at four?")
    assert noor.letters() and "Declined" in noor.say("decline").text
    pass_time(meetup, 400)
    assert column(meetup, "introductions", "note") == [""]
    assert "I'll ask Noor" in ada.say("introduce me to Noor Haddad").text and not noor.letters()


def test_a_broadcast_keeps_its_report_and_pairs_and_is_not_sent_again(kith):
    fair = Fair(kith)
    preview = fair.preview()
    fair.organizer.press("Confirm broadcast")
    with kith.database.write() as store:
        letters = metadata.tables["letters"]
        keys = store.scalars(select(letters.c.key).filter_by(state=State.WAITING).order_by("key")).all()
        for key, state in zip(keys, (State.FAILED, State.UNDELIVERABLE), strict=False):
            store.execute(letters.update().filter_by(key=key).values(state=state))
    messages = fair.deliver()
    assert kith.engine.work() and fair.organizer.letters()

    def records():
        exports = [kith.run("export", person).stdout.count('"name"') for person in messages]
        return fair.organizer.say("broadcast status").text, kith.json("broadcast", "status"), exports

    kith.wait(days=31)
    before = records()
    pass_time(kith, 0)
    assert column(kith, "letters", "state") == [State.UNDELIVERABLE]  # it still keeps that account out
    assert records() == before and "10 delivered" in before[0]
    assert "already been sent" in fair.organizer.press("Confirm broadcast", preview).text
    assert not fair.deliver()
    again = {frozenset((who, other)) for who, heard in fair.send().items() for other in heard.ids}
    assert again and not again & {frozenset((who, other)) for who in messages for other in messages[who].ids}


def test_a_letter_that_is_still_wanted_is_kept(kith):
    fair = Fair(kith)
    fair.preview("send everyone 3 suggestions in 20 days")
    fair.organizer.press("Confirm broadcast")
    pass_time(kith, 19)
    kith.wait(days=1, minutes=1)
    assert len(fair.deliver()) == 12
