"""The real engine behind both platforms, and the faults that other bots have had there.

Three more of those faults are tested beside what they concern: two in test_courier, one in test_slack.
"""

import json
import math
import re

import pytest

from adapters.telegram.app import MENU
from bot.messages import Identity
from core.store import accounts, communities, members, people
from tests.standins.server import eventually, too_many
from tests.standins.slack import Slack
from tests.support.kith import Kith
from tests.support.meetup import write_meetup

DIALOGUES = {
    "ada": [
        "who should I meet",
        "weight social higher",
        "only academic",
        "undo",
        "I know Noor Haddad",
        "meet",
    ],
    "lena": ["who works on fairness", "I'm interested in robotics", "who should I meet", "anyone from KTH"],
}
CV = b"Ada Quill\n\nExperience\nData Scientist, Lumen Labs, 2020 - 2024\n\nSkills\nPython, SQL, Kubernetes\n"


def listed(text):
    """The numbered entries, as rank and name."""
    return re.findall(r"^(\d+)\. ([^,\n▲▼—]+?)(?= new$| *[,▲▼—]| *$)", text, re.MULTILINE)


def arrive(kith, platform, person):
    """Someone whom Slack's email links, or whom the host has seated."""
    if isinstance(platform, Slack):
        return platform.join(person, f"{person}@example.org")
    user = platform.join(person)
    with kith.database.read() as store:
        community = communities.choose(store, None)
        key = people.find(store, community, person).key
    kith.engine.seat(Identity(user.address, person), community.key, key)
    return user


def social_weight(user):
    return int(re.search(r"social\D+(\d+)", user.ask("show my weights").text, re.IGNORECASE)[1])


@pytest.fixture
def ada(meetup, platform, serve):
    user = arrive(meetup, platform, "ada")
    serve(meetup.engine, platform)
    return user


on_slack = pytest.mark.parametrize("platform", ["slack"], indirect=True)
on_telegram = pytest.mark.parametrize("platform", ["telegram"], indirect=True)


@pytest.mark.parametrize("person", DIALOGUES)
def test_the_same_lists_as_in_the_terminal(meetup, platform, serve, tmp_path, person):
    with Kith(tmp_path / "twin") as twin:
        twin.run("import", *write_meetup(tmp_path))
        turns = twin.json("chat", "--as", person, input="\n".join(DIALOGUES[person]))
    expected = [[item["name"] for item in turn["items"]] for turn in turns]
    user = arrive(meetup, platform, person)
    serve(meetup.engine, platform)
    assert [[name for _, name in listed(user.ask(line).text)] for line in DIALOGUES[person]] == expected
    assert all(expected[:1] + expected[-1:]) and len(set(map(tuple, expected))) > 2


def test_a_slider_moves_by_button_as_by_words(ada):
    before = social_weight(ada)
    ada.press("Social +")
    by_button = social_weight(ada)
    ada.ask("undo")
    ada.ask("weight social higher")
    assert before < by_button == social_weight(ada)


def test_stale_buttons_and_overlong_or_empty_messages_are_answered(meetup, platform, serve):
    meetup.settings = meetup.settings.model_copy(update={"max_message_length": 500})
    ada = arrive(meetup, platform, "ada")
    serve(meetup.engine, platform)
    button = next(iter(ada.ask("who should I meet").buttons.values()))
    ada.tap(button | {field: "from-long-ago" for field in ("value", "callback_data") if field in button})
    assert "expired" in ada.words().text
    assert "500 characters" in ada.ask("word " * 101).text
    assert ada.ask(" ").text


@on_slack
def test_the_home_tab_shows_weights_and_people_and_steers_them(ada):
    home = ada.open_home()
    assert listed(home.text) == listed(ada.ask("who should I meet").text) != []
    before = social_weight(ada)
    ada.press_on_home("Social +")
    assert social_weight(ada) > before
    assert ada.press_on_home("Why 1").buttons
    assert listed(ada.open_home().text)[0][1] in ada.words().text


@on_telegram
def test_every_command_in_the_menu_is_understood(ada, telegram, meetup):
    assert eventually(lambda: telegram.menu) == list(MENU)
    twin = meetup.user("ivo")
    assert [name for name in MENU if twin.say(f"/{name}").reply.understood["intent"] == "none"] == []
    assert listed(ada.ask("/meet").text)


def test_an_invitation_links_through_a_deep_link(meetup, telegram, serve):
    code = next(row["code"] for row in meetup.json("invite", "ada"))
    serve(meetup.engine, telegram)
    stranger, invited = telegram.join("Eve"), telegram.join("A. Q.")
    assert not listed(stranger.ask("/meet").text)
    assert "Ada Quill" in invited.ask(f"/start {code}").text
    assert listed(invited.ask("/meet").text)


def test_a_claim_reaches_an_organizer_on_the_other_platform(meetup, slack, telegram, serve):
    organizer = telegram.join("Olga")
    with meetup.database.read() as store:
        community = communities.choose(store, None)
    meetup.engine.seat(Identity(organizer.address, "Olga"), community.key, organizer=True)
    serve(meetup.engine, slack, telegram)
    organizer.ask("/start")
    slack.join("N. H.", "private@example.net").ask("I am Noor Haddad")
    notice = organizer.words()
    assert "Noor Haddad" in notice.text
    organizer.press(next(label for label in notice.buttons if label.startswith("Approve")))
    claimant = next(inbox for channel, inbox in slack.chats.items() if inbox)
    eventually(lambda: len([shown for shown in claimant if shown.text]) == 2)


@on_slack
def test_a_retried_event_acts_once_even_after_a_restart(ada, slack, meetup, serve):
    """bolt-python#868: Slack's retries made a bot handle one message several times."""
    before = social_weight(ada)
    event = ada.message("weight social higher")
    slack.event(event, "Ev-once")
    slack.event(event, "Ev-once", retry_attempt=1)
    ada.words()
    serve.stop()
    serve(meetup.engine, slack)
    slack.event(event, "Ev-once", retry_attempt=2)
    assert social_weight(ada) > before
    slack.event(ada.message("undo"), "Ev-first-copy-lost", retry_attempt=1)
    ada.words()
    assert social_weight(ada) == before
    assert len([shown for shown in ada.inbox if shown.text]) == 5


@on_slack
@pytest.mark.parametrize("seconds", [2, math.inf])
def test_a_picture_that_slack_is_slow_to_process_arrives_once(ada, slack, serve, monkeypatch, seconds):
    """python-slack-sdk#1521: an image block was refused just after its upload."""
    ada.ask("who should I meet")
    eventually(ada.pictures)
    slack.processing_seconds = seconds
    if seconds == math.inf:
        monkeypatch.setattr("adapters.slack.sender.READY_WAITS", (0, 0.01))
    explanation = ada.ask("why #1")
    assert listed(ada.inbox[0].text)[0][1] in explanation.text
    eventually(lambda: len(ada.pictures()) > 1)
    serve.stop()
    assert len(ada.pictures()) == 2
    assert bool(explanation.pictures) == (seconds == 2)  # inside the message, or else shared under it


def test_an_export_arrives(ada):
    """python-slack-sdk#1818: an upload with alt_txt returned ok and never appeared."""
    ada.ask("export my data")
    (data,) = eventually(ada.files).values()
    assert "Ada Quill" in json.dumps(json.loads(data))


@on_slack
@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("what if I learned <http://ASP.NET|ASP.NET>", "what if I learned ASP.NET"),
        ("anyone from AT&amp;T", "anyone from AT&T"),
        ("people I don’t know", "people I don't know"),
    ],
)
def test_rewritten_text_gives_the_command_that_was_typed(ada, slack, meetup, monkeypatch, sent, typed):
    """errbot#668: Slack turned host names in commands into links."""
    expected = meetup.user("ivo").say(typed).reply.understood
    replies, handle = [], meetup.engine.handle
    monkeypatch.setattr(meetup.engine, "handle", lambda incoming: replies.append(handle(incoming)))
    slack.event(ada.message(sent))
    assert eventually(lambda: replies)[0].understood == expected
    assert expected["intent"] != "none" and expected["slots"]


@on_slack
def test_events_without_a_user_are_ignored_and_a_bare_file_is_read(ada, slack, caplog):
    """opsdroid#1361: a message event with no user stopped the bot."""
    where = {"type": "message", "channel": f"D{ada.id}", "channel_type": "im", "ts": slack.timestamp()}
    envelopes = [
        slack.event(where | {"subtype": "message_changed", "message": ada.message("delete me")}),
        slack.event(where | {"subtype": "message_deleted", "deleted_ts": "1.0"}),
        slack.event(where | {"subtype": "bot_message", "bot_id": "B0OTHER", "text": "help"}),
        slack.event(ada.message("help", bot_id="B0OTHER")),
    ]
    eventually(lambda: slack.acks.keys() >= set(envelopes))
    ada.upload("cv.txt", CV)
    ada.words()
    assert "Kubernetes" in ada.ask("show my profile").text
    assert len([shown for shown in ada.inbox if shown.text]) == 2
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_enrolment_resumes_where_it_was_rate_limited(kith, slack, serve, tmp_path):
    """opsdroid#1958: the bot was rate-limited while listing at start-up."""
    users = [slack.join(f"Member {n}", f"m{n}@example.org") for n in range(1200)]
    rows = "".join(f"m{n},Member {n},m{n}@example.org\n" for n in range(1200))
    (tmp_path / "people.csv").write_text(f"id,name,email\n{rows}")
    kith.run("import", tmp_path / "people.csv")
    slack.fail("users.list", too_many(2), when=lambda _: len(slack.called("users.list")) == 3)
    serve(kith.engine, slack)

    def linked(user):
        with kith.database.read() as store:
            found = accounts.find(store, user.address)
            return found and members.of_account(store, found[0].key)[0].person

    eventually(lambda: linked(users[-1]), 300)
    assert len({linked(user) for user in users} - {None}) == 1200
    cursors = [arguments.get("cursor") for arguments in slack.called("users.list")]
    assert cursors[2] == cursors[3] and len(set(cursors)) == len(cursors) - 1


@on_telegram
def test_an_edit_undoes_nothing_twice(ada, telegram, caplog):
    """python-telegram-bot#1244: an edited message left update.message as None."""
    ada.ask("set social to 70")
    ada.ask("set social to 90")
    ada.ask("undo")
    telegram.push(edited_message=ada.message(text="undo", edit_date=1700000001))
    assert social_weight(ada) == 70
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_markup_and_long_names_show_as_typed_and_their_buttons_work(meetup, platform, serve, tmp_path):
    """python-telegram-bot#2981 and #1267: one "<" lost a message, and 64 characters were over 64 bytes."""
    names = ["<b>Ann <3", "<!channel> @here", "Александра Константиновна Преображенская"]
    rows = "".join(f"{name},{name},Oddity,recommender systems\n" for name in names)
    (tmp_path / "odd.csv").write_text(f"id,name,affiliation,interests\n{rows}", "utf-8")
    meetup.run("import", tmp_path / "odd.csv")
    ada = arrive(meetup, platform, "ada")
    serve(meetup.engine, platform)
    assert {name for _, name in listed(ada.ask("anyone from Oddity").text)} == set(names)
    card = ada.ask(f"who is {names[2]}")
    assert names[2] in ada.press(next(label for label in card.buttons if label.startswith("Why"))).text
    learned = ada.ask("I know vector<int> and R&D").text
    assert "vector<int>" in learned and "R&D" in learned
