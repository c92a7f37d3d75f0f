"""Who may see what."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import MetaData

from bot.messages import Pressed
from tests.support.kith import Kith
from tests.support.meetup import write_meetup


def everything_stored(kith):
    """Every cell of every table that the database has, so that a new table cannot be forgotten."""
    with kith.database.read() as store:
        schema = MetaData()
        schema.reflect(store)
        return {name: repr(store.execute(table.select()).all()) for name, table in schema.tables.items()}


def test_first_contact_says_what_is_held_once_and_still_answers(meetup):
    ada = meetup.user("ada")
    first = ada.say("who should I meet")
    assert first.ids
    assert "delete my data" in first.text
    assert "delete my data" not in ada.say("who should I meet").text


@pytest.mark.parametrize("leaving", ["hide me", "block Ada Quill"])
@pytest.mark.parametrize("question", ["who is {}", "why {}", "introduce me to {}", "follow {}", "I am {}"])
def test_hidden_blocked_and_absent_look_the_same(meetup, leaving, question):
    ada = meetup.user("ada")
    ada.say("hello")
    meetup.user("noor").say(leaving)
    gone, absent = (
        ada.say(question.format(name)).everything.replace(name, "X")
        for name in ("Noor Haddad", "Yuki Brandt")
    )
    assert re.sub(r"action='[^']*'", "", gone) == re.sub(r"action='[^']*'", "", absent)


def test_hiding_reaches_paths_mutuals_talks_and_old_buttons_at_once(meetup):
    ada, ivo = meetup.user("ada"), meetup.user("ivo")
    old = ada.say("why Ivo Marek")
    ivo.say("hide me")
    meetup.user("noor").say("hide me")
    for message in (
        "who should I meet",
        "mutual co-authors with Sam Okafor",
        "how am I connected to Omar Zayed",
        "what's on",
    ):
        assert not re.search("Ivo|Noor", ada.say(message).everything)
    assert "Ivo" not in ada.press("Path", of=old).everything
    ivo.say("show me")
    assert "Ivo" in ada.press("Path", of=old).everything


def test_a_block_works_both_ways_and_can_be_lifted(meetup):
    ada, tomas = meetup.user("ada"), meetup.user("tomas")
    assert "tomas" not in ada.say("block Tomas Berg").ids
    assert "ada" not in tomas.say("who should I meet").ids
    assert "tomas" in ada.say("unblock Tomas Berg").ids
    assert "ada" in tomas.say("who should I meet").ids


def test_a_typed_fact_is_private_until_its_owner_shares_it(meetup):
    ada, sam = meetup.user("ada"), meetup.user("sam")
    sam.say("I know COBOL", "I'm interested in beekeeping")
    assert not ada.say("who works on beekeeping").ids
    sam.say("put it on my card", "yes")
    assert ada.say("who works on beekeeping").ids == ["sam"]
    assert "COBOL" not in ada.say("who is Sam Okafor").text
    meetup.run("import", *write_meetup(meetup.folder))
    assert ada.say("who works on beekeeping").ids == ["sam"]
    sam.say("undo")
    assert not ada.say("who works on beekeeping").ids


def test_an_opt_in_community_lists_only_those_who_ask(meetup):
    ada = meetup.user("ada")
    assert ada.say("who should I meet").ids
    meetup.run("community", "--opt-in")
    assert not ada.say("who should I meet").ids
    meetup.user("noor").say("show me")
    assert ada.say("who should I meet").ids == ["noor"]
    assert "Ivo" not in ada.last.everything


def test_a_mute_stops_letters_until_its_date(meetup):
    noor = meetup.user("noor")
    noor.say("mute for 2 days")
    meetup.user("ada").say("introduce me to Noor Haddad")
    assert noor.letters() == []
    meetup.wait(days=3)
    meetup.user("tomas").say("introduce me to Noor Haddad")
    assert len(noor.letters()) == 1


def test_the_export_holds_what_the_user_gave(meetup):
    ada = meetup.user("ada")
    ada.say(
        "I know Python", "follow Sam Okafor", "block Tomas Berg", "bookmark the keynote", "set social to 77"
    )
    mine = json.loads(ada.say("export my data").file)
    for expected in (
        "Python",
        "Sam Okafor",
        "Tomas Berg",
        "Keynote",
        "77",
        "ada@example.org",
        "ranking for music",
    ):
        assert expected in json.dumps(mine)
    assert "sam@example.org" not in json.dumps(mine)
    assert meetup.json("export", "ada@example.org")[0]["accounts"] == [mine]


@pytest.mark.parametrize("between", [["no"], ["ok", "help"], ["help", "yes"], ["hmm what", "yes"]])
def test_deleting_needs_a_yes_to_that_very_question(meetup, between):
    ada = meetup.user("ada")
    question = ada.say("delete my data")
    ada.say(*between)
    assert "expired" in ada.press("Yes, erase everything", of=question).text
    assert "ada" in [person["id"] for person in meetup.json("people")]


def test_the_question_expires(meetup):
    ada = meetup.user("ada")
    ada.say("delete my data")
    meetup.wait(hours=1)
    ada.say("yes")
    assert "ada" in [person["id"] for person in meetup.json("people")]


@pytest.mark.parametrize("by_host", [False, True])
def test_after_deletion_no_table_or_file_holds_the_person(meetup, by_host):
    tomas = meetup.on_slack("UTOMAS", "Tomas Berg", "tomas@example.org")
    second_account = meetup.on_telegram(5, "Tomas B")
    second_account.say(meetup.json("invite", "tomas")[0]["code"])
    meetup.run("invite", "tomas")
    ada, organizer = meetup.user("ada"), meetup.user(guest="Olga", organizer=True)
    tomas.say(
        "I know COBOL", "I'm interested in beekeeping", "put it on my card", "yes", "bookmark the keynote"
    )
    tomas.say("block Sam Okafor", "introduce me to Ada Quill and say xyzzy")
    ada.say(
        "accept", "follow Tomas Berg", "set Tomas Berg to 90", "5 stars for Tomas Berg", "who is Tomas Berg"
    )
    meetup.user(guest="Mallory").say("I am Tomas Berg")
    meetup.user("noor").say("introduce me to Tomas Berg", "block Tomas Berg")
    organizer.say("ban Tomas Berg", "unban Tomas Berg")
    traces = re.compile("tomas|berg|spotify|cobol|beekeeping|xyzzy|podcasts", re.IGNORECASE)
    assert sum(bool(traces.search(cells)) for cells in everything_stored(meetup).values()) >= 4

    if by_host:
        meetup.run("erase", "tomas", "--yes")
    else:
        tomas.say("delete my data", "yes")
    assert {name for name, cells in everything_stored(meetup).items() if traces.search(cells)} == set()
    ada.say("who should I meet")
    for path in meetup.folder.rglob("*"):
        assert not (path.is_file() and traces.search(path.read_bytes().decode("latin-1"))), path

    meetup.run("import", *write_meetup(meetup.folder))
    assert "Tomas Berg" not in [person["name"] for person in meetup.json("people")]


def test_co_authors_keep_the_papers(meetup):
    meetup.user("noor").say("delete my data", "yes")
    ada = meetup.user("ada")
    ada.say("why Ivo Marek")
    assert "Measuring fairness audits" in ada.press("Papers").text


def test_a_purge_leaves_nothing_of_the_community(meetup):
    meetup.user("ada").say("bookmark the keynote", "introduce me to Noor Haddad")
    meetup.run("purge", input="n\n", fails=True)
    assert meetup.json("people")
    meetup.run("purge", "--yes")
    filled = {name for name, cells in everything_stored(meetup).items() if cells != "[]"}
    assert filled == {"alembic_version", "events"}
    assert not list(meetup.settings.cache_folder.rglob("*.npz"))


SECRETS = [
    "I know Zyzzyvascript",
    "I'm interested in quokkas",
    "what if I learned Xylography",
    "follow Omar Zayed",
    "I know Wei Chen",
    "bookmark warehouse robots that listen",
]
ASKED = [
    "who should I meet",
    "show me 20 people to meet",
    "more",
    "why #1",
    "why #2",
    "who is #1",
    "how am I connected to Omar Zayed",
    "mutual co-authors with Sam Okafor",
    "anyone from KTH",
    "who works on fairness",
    "who is Sam Okafor",
    "who is nor hadad",
    "I know #1",
    "follow #2",
    "introduce me to #1",
    "what's on",
    "people with careers like mine",
    "which roles suit me",
    "which companies suit me",
    "show my saved people",
    "show my weights",
    "export my data",
    "undo",
    "yes",
]
STEPS = st.one_of(
    st.tuples(st.just("ada"), st.sampled_from(ASKED) | st.integers(0, 60)),
    st.tuples(st.just("sam"), st.sampled_from(SECRETS)),
    st.tuples(st.just("noor"), st.sampled_from(["hide me", "block Ada Quill", "introduce me to Ada Quill"])),
)


@settings(max_examples=30)
@given(st.lists(STEPS, min_size=12, max_size=30))
def test_no_reply_holds_a_hidden_person_or_anothers_private_data(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("private")
    with Kith(folder) as kith:
        kith.run("import", *write_meetup(folder))
        users = {name: kith.user(name) for name in ("ada", "sam", "noor")}
        ada, forbidden, buttons = users["ada"], {"zyzzyva", "quokka", "xylography", "sam@", "noor@"}, []
        for name, step in [("ada", "why Noor Haddad"), ("ada", "who should I meet"), *steps]:
            if isinstance(step, int):
                ada.send(Pressed(buttons[step % len(buttons)]))
            else:
                users[name].say(step)
            if step in ("hide me", "block Ada Quill"):
                forbidden |= {"noor", "haddad"}
            for heard in [ada.last] * (name == "ada") + ada.letters():
                buttons += [button.action for button in heard.reply.buttons]
                assert not [word for word in forbidden if word in heard.everything.lower()], (
                    step,
                    heard.text,
                )


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(
            [*ASKED[:-1], "delete my data", "unlink", "don't delete my data", "ok delete it all", "no"]
        )
        | st.text(max_size=30),
        max_size=12,
    )
)
def test_nothing_irreversible_happens_in_one_message(tmp_path_factory, messages):
    folder = tmp_path_factory.mktemp("confirm")
    with Kith(folder) as kith:
        kith.run("import", *write_meetup(folder))
        ada = kith.user("ada")
        for message in messages:
            asked = ada.last is not None and {"Yes, erase everything", "Unlink"} & set(ada.last.labels)
            agreed = ada.say(message).reply.understood["intent"] == "yes"
            if asked and agreed:
                return
            assert [account["person"] for account in kith.json("accounts")] == ["ada"]


def test_a_banned_person_is_not_left_on_show(meetup):
    meetup.on_slack("U1", "Noor", "noor@example.org").say("hello")
    meetup.run("ban", "noor")
    assert "noor" not in meetup.user("ada").say("who should I meet").ids


def test_mute_blocks_and_export_cover_all_of_a_persons_accounts(meetup):
    slack, telegram = meetup.on_slack("U1", "Ada", "ada@example.org"), meetup.on_telegram(1, "Ada")
    telegram.say(meetup.json("invite", "ada")[0]["code"], "I know Rust")
    slack.say("mute", "block Noor Haddad")
    meetup.user("tomas").say("introduce me to Ada Quill")
    assert telegram.letters() == []
    assert "Rust" in slack.say("export my data").file.decode()
    telegram.say("unblock Noor Haddad")
    assert "noor" in slack.say("who should I meet").ids


def test_taking_a_card_back_does_not_shake_off_a_block(meetup):
    guest, tomas = meetup.user(guest="Ike Pest"), meetup.user("tomas")
    guest.say("show me")
    tomas.say("block Ike Pest")
    guest.say("undo")
    assert not meetup.user("ada").say("who is Ike Pest").ids
    guest.say("show me", "introduce me to Tomas Berg")
    assert tomas.letters() == []
