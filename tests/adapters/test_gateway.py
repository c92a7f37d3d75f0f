"""What holds on both platforms, through their real client libraries."""

import asyncio
import math
import threading
import time
from dataclasses import replace

import pytest

from adapters.delivery import RETRIES_AT_ONCE
from adapters.gateway import Gateway
from bot.messages import Button, Card, File, Picture, Pressed, Reply, Said, Text, Uploaded
from core.records import Address
from tests.standins.hosting import settings_for
from tests.standins.parrot import LIST, PICTURE, saying
from tests.standins.server import Denied, NoAnswer, eventually, too_many
from tests.standins.slack import Slack


def words_method(platform):
    return "chat.postMessage" if isinstance(platform, Slack) else "sendMessage"


def picture_method(platform):
    return "files.getUploadURLExternal" if isinstance(platform, Slack) else "sendPhoto"


@pytest.fixture
def ann(platform, parrot, serve):
    user = platform.join("Ann Lee")
    serve(parrot, platform)
    return user


def test_a_list_arrives_with_its_picture_and_working_buttons(ann, parrot):
    shown = ann.ask("list")
    assert "1. Noor Haddad, KTH ▲3\nYou both write with Ivo" in shown.text
    assert eventually(ann.pictures)[0].startswith(b"\x89PNG")
    ann.press("Why 1")
    assert [incoming.body for incoming in parrot.heard] == [Said("list"), Pressed("why:1")]
    assert parrot.heard[0].sender == parrot.heard[1].sender
    assert (parrot.heard[0].sender.name, parrot.heard[0].sender.address.user) == ("Ann Lee", str(ann.id))


def test_a_sliders_buttons_stay_side_by_side(ann, parrot):
    sliders = [
        Button(f"{name} {sign}", name + sign, row) for row, name in enumerate("ABC", 1) for sign in "−+"
    ]
    parrot.answers["weights"] = saying("Weights", buttons=(*sliders, Button("Undo", "undo")))
    assert ann.ask("weights").rows == [["A −", "A +"], ["B −", "B +"], ["C −", "C +"], ["Undo"]]


def test_quick_messages_are_answered_in_order(ann, parrot):
    parrot.answers["0"] = lambda: time.sleep(0.1) or saying("heard 0")
    for number in range(15):
        ann.say(str(number))
    assert [ann.reply().text for _ in range(15)] == [f"heard {number}" for number in range(15)]


def test_one_users_slow_turn_holds_up_nobody_else(ann, parrot, platform):
    release = threading.Event()
    parrot.answers["slow"] = lambda: saying("at last") if release.wait(20) else None
    ann.say("slow")
    assert platform.join("Bo").ask("hello").text == "heard hello"
    assert not ann.inbox
    release.set()
    assert ann.reply().text == "at last"


def test_a_long_reply_is_split_between_entries_with_the_buttons_last(ann, parrot):
    cards = [Card(f"Person {n}", n, "R&D", detail="x" * 70) for n in range(1, 121)]
    parrot.answers["all"] = Reply((*cards, PICTURE), LIST.buttons)
    ann.say("all")
    eventually(ann.pictures)
    pages = [shown for shown in ann.inbox if shown.text]
    assert [bool(page.buttons) for page in pages] == [False, False, True]
    expected = "\n".join(f"{n}. Person {n}, R&D\n{'x' * 70}" for n in range(1, 121))
    assert "\n".join(page.text for page in pages) == expected


@pytest.mark.parametrize("name", ["<!channel> @here", "<b>Ann <3", "*Ann* _O'Brien_ :tada: &amp; <@U1>"])
def test_names_show_as_typed(ann, parrot, name):
    parts = (Text(name, "heading"), Card(name, 1, name, detail=name), Text(name), Text(name, "note"))
    parrot.answers["names"] = Reply(parts, (Button(name, "a"),))
    shown = ann.ask("names")
    assert shown.text.count(name) == 6
    assert list(shown.buttons) == [name]
    assert ann.ask(name).text == f"heard {name}"


@pytest.mark.parametrize("fault", [Denied("storage_limit_reached"), too_many(60)])
def test_words_arrive_though_the_picture_does_not(ann, platform, fault, monkeypatch):
    monkeypatch.setattr("adapters.serve.DRAIN_PICTURES", 0)
    monkeypatch.setattr("adapters.slack.sender.PICTURE_PATIENCE", 0)
    monkeypatch.setattr("adapters.telegram.sender.PICTURE_PATIENCE", 0)
    platform.fail(picture_method(platform), fault, times=math.inf)
    shown = ann.ask("list")
    assert "Noor Haddad" in shown.text and "More" in shown.buttons
    assert ann.ask("next").text == "heard next"
    eventually(lambda: platform.called(picture_method(platform)))
    assert not ann.pictures()


def test_a_rate_limited_picture_follows_its_words(ann, platform):
    platform.fail(picture_method(platform), too_many(1))
    assert "Noor Haddad" in ann.ask("list").text
    assert len(eventually(ann.pictures)) == 1


def test_words_arrive_though_the_picture_cannot_be_drawn(ann, parrot):
    parrot.answers["odd"] = Reply((Picture(None, "Noor leads"),))
    assert ann.ask("odd").text == "Noor leads"


def test_a_429_in_mid_reply_repeats_nothing(ann, parrot, platform):
    parrot.answers["long"] = Reply((Text("a" * 2900), Text("b" * 2900)))
    platform.fail(words_method(platform), too_many(1), when=lambda arguments: "bbb" in arguments["text"])
    ann.say("long")
    ann.say("next")
    assert [ann.reply().text[0] for _ in range(3)] == ["a", "b", "h"]


def test_a_crowd_that_was_told_to_wait_does_not_come_back_all_at_once(ann, platform):
    users, method = [platform.join(f"User {number}") for number in range(20)], words_method(platform)
    opens_at = time.monotonic() + 1.9
    platform.fail(method, too_many(1), times=math.inf, when=lambda _: time.monotonic() < opens_at)
    for user in users:
        user.say("hello")
    assert [user.reply().text for user in users] == ["heard hello"] * 20
    assert len(platform.called(method)) <= 20 + RETRIES_AT_ONCE + 20


def test_a_dropped_connection_repeats_nothing(ann, platform):
    platform.fail(words_method(platform), NoAnswer())
    assert [ann.ask(text).text for text in ("one", "two")] == ["heard one", "heard two"]


def test_a_failed_turn_or_a_refused_reply_gets_an_apology(ann, parrot, platform):
    parrot.answers["crash"] = lambda: 1 / 0
    assert "Sorry" in ann.ask("crash").text
    platform.fail(words_method(platform), Denied("invalid_blocks"))
    assert "Sorry" in ann.ask("refused").text
    assert ann.ask("again").text == "heard again"


def test_files_go_in_and_out_unchanged(ann, parrot):
    data = bytes(range(256)) * 400
    ann.upload("Lebenslauf ü.pdf", data, "my CV & more")
    ann.reply()
    assert parrot.heard[0].body == Uploaded("Lebenslauf ü.pdf", data, "my CV & more")
    parrot.answers["export"] = Reply((File("mine.json", data),))
    ann.say("export")
    assert eventually(ann.files) == {"mine.json": data}


def test_a_refused_file_is_owned_up_to(ann, parrot, platform):
    method = "files.getUploadURLExternal" if isinstance(platform, Slack) else "sendDocument"
    platform.fail(method, Denied("file_uploads_disabled"))
    parrot.answers["export"] = Reply((Text("Here it is"), File("mine.json", b"{}")))
    ann.ask("export")
    assert "couldn't send mine.json" in ann.reply().text


def test_an_oversized_file_is_refused_unread_whatever_it_claims(platform, parrot, serve):
    serve(parrot, platform, max_upload_bytes=100_000)
    ann = platform.join("Ann")
    ann.upload("cv.pdf", b"x" * 100_001)
    assert "up to 0.1 MB" in ann.reply().text
    assert not platform.downloads
    ann.upload("cv.pdf", b"x" * 100_001, declared_size=10)
    assert "up to 0.1 MB" in ann.reply().text
    assert not parrot.heard
    ann.upload("cv.pdf", b"x" * 100_000)
    assert "Uploaded" in ann.reply().text


def test_a_flood_gets_one_refusal_and_spares_others(platform, parrot, serve):
    serve(parrot, platform, max_messages_a_minute=3)
    ann = platform.join("Ann")
    for number in range(20):
        ann.say(str(number))
    assert platform.join("Bo").ask("hello").text == "heard hello"
    serve.stop()
    assert [shown.text for shown in ann.inbox[:3]] == ["heard 0", "heard 1", "heard 2"]
    assert ["3 messages a minute" in shown.text for shown in ann.inbox[3:]] == [True]


def test_the_allowance_returns_after_a_minute_and_a_stuck_lane_stays_bounded(tmp_path, parrot):
    now, done, said = [0], [], []
    address = Address("slack", "T1", "U1")

    class Listener:
        async def send(self, address, reply, *, live):
            said.append(reply)

    async def converse():
        gateway = Gateway(parrot, settings_for(tmp_path, max_messages_a_minute=2), lambda: now[0])

        async def work():
            done.append(now[0])

        for moment in (0, 1, 59, 59.5, 61):
            now[0] = moment
            gateway.submit(Listener(), address, f"at {moment}", work)
            await asyncio.sleep(0)
        assert (done, len(said)) == ([0, 1, 61], 1)
        for minute in range(3, 50):  # the loop never gets a turn, so nothing is worked off
            now[0] = minute * 60
            gateway.submit(Listener(), address, f"in minute {minute}", work)
        await gateway.drain(5)
        assert (len(done), len(said)) == (3 + 2, 2)

    asyncio.run(converse())


def test_stopping_answers_what_was_taken(platform, parrot, serve):
    serve(parrot, platform)
    parrot.answers["slow"] = lambda: time.sleep(0.2) or replace(LIST, buttons=())
    ann = platform.join("Ann")
    ann.say("slow")
    eventually(lambda: parrot.heard)
    serve.stop()
    assert "Noor Haddad" in ann.inbox[0].text and ann.pictures()
