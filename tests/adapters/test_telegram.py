import pytest

from bot.messages import Button, Said
from tests.standins.parrot import saying
from tests.standins.server import Denied, NoAnswer, eventually
from tests.standins.telegram import BOT, GROUP

NAME = BOT["username"]


@pytest.fixture
def ann(telegram, parrot, serve, monkeypatch):
    monkeypatch.setattr("adapters.telegram.sender.DRAWING_WAIT", 20)  # so that a busy machine changes nothing
    serve(parrot, telegram)
    return telegram.join("Ann", "ann_lee")


def test_short_words_are_the_pictures_caption(ann, telegram):
    shown = ann.ask("list")
    assert shown.pictures and "More" in shown.buttons and not telegram.called("sendMessage")


def test_words_do_not_wait_for_a_slow_drawing(ann, monkeypatch):
    monkeypatch.setattr("adapters.telegram.sender.DRAWING_WAIT", 0)
    assert not ann.ask("list").pictures
    assert ann.reply().pictures


def test_words_are_repeated_but_never_a_photo_that_may_have_arrived(ann, telegram):
    telegram.fail("sendPhoto", NoAnswer())
    ann.ask("list")
    assert "Noor" in ann.reply().text
    assert ann.ask("next").text == "heard next" and len(ann.pictures()) == 1


def test_commands_and_deep_links_reach_the_engine_without_the_bots_name(ann, parrot):
    for text in ("/start AB12-cd", f"/meet@{NAME.upper()} fairness", f"write to me@{NAME}"):
        ann.ask(text)
    expected = ["/start AB12-cd", "/meet fairness", f"write to me@{NAME}"]
    assert [incoming.body for incoming in parrot.heard] == [Said(text) for text in expected]
    assert (parrot.heard[0].sender.handle, parrot.heard[0].sender.email) == ("@ann_lee", "")


def test_flowing_buttons_wrap_to_a_phones_width(ann, parrot):
    labels = ["Why 1", "More", "Undo", "Noor Haddad, KTH Stockholm", "Tomas Berg, Spotify"]
    parrot.answers["pick"] = saying("Which?", buttons=tuple(Button(label, label) for label in labels))
    assert ann.ask("pick").rows == [labels[:3], labels[3:4], labels[4:]]


def test_a_press_stops_its_spinner_and_a_late_one_still_works(ann, telegram):
    ann.ask("list")
    ann.press("More")
    eventually(lambda: not telegram.spinning)
    telegram.fail("answerCallbackQuery", Denied("query is too old and response timeout expired"))
    assert "why:1" in ann.press("Why 1").text


def test_a_redelivered_update_acts_once(ann, telegram):
    message = ann.message(text="once")
    telegram.push(update_id=telegram.push(message=message), message=message)
    ann.say("next")
    assert [ann.reply().text for _ in range(2)] == ["heard once", "heard next"]


def test_a_group_is_answered_in_private_and_its_own_talk_is_left_alone(ann, telegram):
    ann.ask("/start")
    for chatter in ("lunch anyone?", "/meet@another_bot", "/roll", f"@{NAME}2 hi"):
        ann.say(chatter, chat=GROUP)
    ann.say(f"/meet@{NAME}", chat=GROUP)
    ann.say(f"@{NAME}, who is here", chat=GROUP)
    ann.say("more", chat=GROUP, reply_to_message=ann.message(text="…", chat=GROUP) | {"from": BOT})
    assert [ann.reply().text for _ in range(3)] == ["heard /meet", "heard who is here", "heard more"]
    assert not telegram.chats[GROUP["id"]]


def test_a_stranger_in_a_group_is_shown_the_way_and_nothing_else(ann, telegram, parrot):
    ann.say(f"/profile@{NAME}", chat=GROUP)
    assert f"t.me/{NAME}" in eventually(lambda: telegram.chats[GROUP["id"]])[0].text
    assert not parrot.heard


def test_stickers_albums_service_messages_and_bots(ann, telegram, parrot):
    image = {"file_id": "a", "file_unique_id": "a", "width": 9, "height": 9}
    sticker = image | {"is_animated": False, "is_video": False, "type": "regular"}
    telegram.push(message=ann.message(sticker=sticker))
    for _ in range(3):
        telegram.push(message=ann.message(photo=[image], media_group_id="album"))
    telegram.push(message=ann.message(pinned_message=ann.message(text="old")))
    telegram.push(message=ann.message(text="beep") | {"from": {**ann.profile, "is_bot": True}})
    ann.say("hello")
    assert "text and documents" in ann.reply().text
    assert "can't read photos" in ann.reply().text
    assert ann.reply().text == "heard hello" and len(parrot.heard) == 1


def test_a_file_that_telegram_withholds_is_explained(ann, telegram):
    telegram.fail("getFile", Denied("file is too big"))
    ann.upload("cv.pdf", b"cv")
    assert "up to 20 MB" in ann.reply().text


def test_a_blocked_bot_tries_once_and_goes_on(ann, telegram):
    telegram.blocked.add(ann.id)
    ann.say("hello")
    eventually(lambda: telegram.called("sendMessage"))
    telegram.blocked.clear()
    assert ann.ask("back").text == "heard back"
    assert len(telegram.called("sendMessage")) == 2


def test_polling_outlives_a_webhook_and_a_rival(telegram, parrot, serve, caplog):
    telegram.webhook = "https://example.org/hook"
    telegram.fail("getUpdates", Denied("terminated by other getUpdates request", 409))
    ann = telegram.join("Ann")
    ann.say("sent while Kith was down")
    serve(parrot, telegram)
    assert ann.reply().text == "heard sent while Kith was down"
    assert "another program is reading" in caplog.text


def test_a_token_revoked_meanwhile_is_logged_and_spares_slack(slack, telegram, parrot, serve, caplog):
    telegram.fail("getUpdates", Denied("Unauthorized", 401))
    serve(parrot, slack, telegram)
    eventually(lambda: "Invalid token" in caplog.text)
    assert slack.join("Ann").ask("hello").text == "heard hello"
    serve.stop()
