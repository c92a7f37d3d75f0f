"""Broadcasts, as organizers and recipients meet them in chat."""

from collections import Counter
from datetime import timedelta
from time import sleep

import pytest

from bot.broadcast import audience, rounds
from bot.times import moment
from core.catalog import Catalog
from core.store import broadcasts, outbox
from core.store.outbox import Route, State
from tests.support.fair import IDS, MENTORS, NAMES, Fair, pairs


@pytest.fixture
def fair(kith):
    return Fair(kith)


def test_from_the_request_to_the_report(fair, kith):
    start = moment("tomorrow at 9", kith.now, "Europe/Berlin")
    preview = fair.preview("send everyone 3 suggestions tomorrow at 9")
    for fact in ("12 people in 18 mutual pairs", "09:00 (Europe/Berlin)", "under a minute", "Sample"):
        assert fact in preview.text
    assert preview.charts[0].planned == (0, 0, 0, 12)
    assert "To open with" in fair.organizer.press("Send me a test").text
    assert "scheduled" in fair.organizer.press("Confirm broadcast").text

    kith.now = start - timedelta(seconds=1)
    assert not fair.deliver() and not kith.engine.work()
    kith.now = start
    messages = fair.deliver()
    assert {len(message.ids) for message in messages.values()} == {3} and len(pairs(messages)) == 18
    assert {"ada", "dev"} not in pairs(messages)
    assert kith.engine.work()
    (report,) = fair.organizer.letters()
    assert "has gone out" in report.text and "12 delivered" in report.text
    assert "confirmed a broadcast" in kith.run("audit").stdout


def test_a_recipient_who_never_wrote_learns_why_and_can_act(fair):
    message, gia = fair.send()["gia"], fair.users["gia"]
    assert "shares your interest in glaciers" in message.text and "hide me" in message.text
    assert all(f"Hi {name}!" in message.text for name in message.names)
    assert all(len(button.action.encode()) <= 64 for button in message.reply.buttons)
    assert message.names[1] in gia.say("why #2").text
    assert f"You know {message.names[0]}" in gia.press("Already know 1", message).text
    gia.press("Introduce 3", message)
    assert "Gia" in fair.users[message.ids[2]].letters()[0].text
    gia.press("Mute", message)
    assert "paused messages (1): Gia Russo" in fair.preview().text


def test_a_message_says_where_the_other_is_speaking(meetup):
    lena, _ = meetup.user("lena", organizer=True), meetup.user("noor")
    lena.say("send everyone 1 suggestion")
    meetup.engine.work()
    lena.press("Confirm broadcast", lena.letters()[0])
    assert "Keynote: fairness in practice” (Tue 15 Jun 09:00, Hall A)" in lena.letters()[0].text


@pytest.mark.parametrize("words", ["yes", "ok", "sure, go ahead", "confirm", "send me a test"])
def test_a_stray_yes_confirms_nothing(fair, words):
    fair.preview()
    fair.organizer.say(words, "yes")
    assert not fair.deliver()
    fair.organizer.say("confirm broadcast")
    assert len(fair.deliver()) == 12


def test_only_a_fresh_plan_that_was_seen_is_confirmed_and_only_once(fair, kith):
    assert "no broadcast" in fair.organizer.say("confirm broadcast").text
    assert (
        "still being planned" in fair.organizer.say("send everyone 2 suggestions", "confirm broadcast").text
    )
    replaced, late = fair.preview(), fair.preview("send everyone 3 suggestions in 1 hour")
    assert "replaced" in fair.organizer.press("Confirm broadcast", replaced).text
    assert "Only an organizer" in fair.users["ada"].press("Confirm broadcast", late).text
    assert "look at it first" in fair.seat("otto", organizer=True).say("confirm broadcast").text
    kith.wait(hours=2)
    assert "has passed" in fair.organizer.press("Confirm broadcast", late).text
    stale = fair.preview()
    kith.wait(hours=25)
    assert "over a day old" in fair.organizer.press("Confirm broadcast", stale).text
    assert not fair.deliver()
    fresh = fair.preview()
    fair.organizer.press("Confirm broadcast")
    assert len(fair.deliver()) == 12
    assert "only once" in fair.organizer.press("Confirm broadcast", fresh).text and not fair.deliver()


def test_another_communitys_organizer_cannot_touch_it(fair, kith):
    preview = fair.preview()
    kith.run("community", "--create", "--community", "other")
    stranger = kith.user(organizer=True, community="other")
    for label in preview.labels:
        assert "no broadcast here" in stranger.press(label, preview).text


@pytest.mark.parametrize("leave", ["hide", "mute", "erase", "ban"])
def test_whoever_leaves_after_the_preview_is_in_no_message(fair, kith, leave):
    fair.organizer.press("Confirm broadcast", fair.preview())
    if leave == "ban":
        kith.run("ban", "slack:DEV")
    else:
        fair.users["dev"].say(
            *{"hide": ["hide me"], "mute": ["mute"], "erase": ["delete my data", "yes"]}[leave]
        )
    messages = fair.deliver()
    assert set(messages) == set(IDS) - {"dev"}
    assert Counter(len(message.ids) for message in messages.values()) == {3: 8, 2: 3}
    assert not any("Dev Anand" in message.everything for message in messages.values())


def test_a_block_after_the_preview_holds_both_ways(fair):
    fair.organizer.press("Confirm broadcast", fair.preview("send everyone 10 suggestions"))
    fair.users["gia"].say("block Jon Vesely")
    messages = fair.deliver()
    assert "jon" not in messages["gia"].ids and "gia" not in messages["jon"].ids


def test_private_choices_steer_the_plan_and_show_to_nobody_else(fair):
    gia = fair.users["gia"]
    gia.say("block Jon Vesely", "I know Ada Quill", "I'm interested in beekeeping", "only interest")
    preview = fair.preview("send everyone 2 suggestions")
    assert "whom you know" not in preview.everything and "block" not in preview.everything
    fair.organizer.press("Confirm broadcast")
    messages = fair.deliver()
    assert not {"jon", "ada"} & set(messages["gia"].ids) and len(messages["gia"].ids) == 2
    assert all(item.parts["interest"] == item.score > 0 for item in messages["gia"].reply.items)
    assert not any("Gia Russo, Giaworks — shares your interest in beek" in m.text for m in messages.values())


def test_those_who_cannot_take_part_are_named_with_the_reason_unless_hidden(kith):
    fair = Fair(kith, IDS[:-1])
    fair.users["ben"].say("hide me")
    fair.users["cleo"].say("mute")
    fair.users["edda"].say("pause for 1 hour")
    kith.run("ban", "slack:FINN")
    preview = fair.preview("send everyone 2 suggestions in 3 hours")
    for line in ("linked (1): Luc Perrin", "messages (1): Cleo Marsh", "or a ban: 2"):
        assert line in preview.text
    assert "8 people" in preview.text and "Ben Ostrow" not in preview.everything


def test_later_rounds_bring_new_people_until_there_are_none(fair, kith):
    seen = set()
    for _ in range(2):
        made = pairs(fair.send("send everyone 4 suggestions"))
        assert len(made) == 24 and not made & seen
        seen |= made
    assert "Short list or none" in fair.preview("send everyone 10 suggestions").text
    fair.organizer.press("Confirm broadcast")
    assert len(seen | pairs(fair.deliver())) == 12 * 11 // 2 - 1
    last = fair.preview()
    assert "pair nobody" in last.text and "too few people" in last.text and not last.labels
    with kith.database.read() as store:
        assert len(broadcasts.of_person(store, fair.keys["ada"])) == 10


def test_cancelling_stops_the_rest_and_frees_the_pairs_that_nobody_heard_of(fair, kith):
    fair.organizer.press("Confirm broadcast", fair.preview())
    (first,) = fair.users["gia"].letters()
    answer = fair.organizer.say("cancel the broadcast")
    assert "1 delivered" in answer.text and "11 cancelled" in answer.text and not fair.deliver()
    with kith.database.read() as store:
        spent = broadcasts.spent_pairs(store, 1)
    assert sorted(spent) == sorted((fair.keys["gia"], fair.keys[other]) for other in first.ids)


def test_with_two_under_way_a_typed_cancel_asks_which(fair, kith):
    for hours in (1, 2):
        fair.organizer.press(
            "Confirm broadcast", fair.preview(f"send everyone 2 suggestions in {hours} hours")
        )
    assert "Which one?" in fair.organizer.say("cancel the broadcast").text
    fair.organizer.press("Cancel broadcast 1")
    kith.wait(minutes=90)
    assert not fair.deliver()
    kith.wait(hours=1)
    assert len(fair.deliver()) == 12


def test_mentors_share_the_students_evenly(fair):
    messages = fair.send("pair mentors with students")
    assert {id: len(message.ids) for id, message in messages.items()} == {
        id: 1 + 2 * (id in MENTORS) for id in IDS
    }
    assert all(len(pair & set(MENTORS)) == 1 for pair in pairs(messages))
    assert "are Mentor and Student" in fair.organizer.say("pair founders with investors").text


def test_messages_that_are_too_late_are_dropped_and_reported(fair, kith):
    fair.organizer.press("Confirm broadcast", fair.preview())
    kith.wait(hours=7)
    kith.engine.work()
    (report,) = fair.organizer.letters()
    assert "12 dropped as too late" in report.text and all(name in report.file.decode() for name in NAMES)
    assert not fair.deliver()


def test_someone_whose_message_bounced_is_left_out_until_they_write(fair, kith):
    fair.organizer.press("Confirm broadcast", fair.preview())
    with kith.database.write() as store:
        held = outbox.claim(store, Route("slack", "T1"), kith.now, timedelta(0))
        outbox.mark(store, held, State.UNDELIVERABLE)
    assert "left the workspace (1)" in fair.preview().text
    kith.wait(minutes=5)
    fair.users[held.address.user.lower()].say("hello")
    assert "left the workspace" not in fair.preview().text


def test_a_planner_that_dies_is_replaced_and_one_that_always_fails_is_reported(fair, kith, monkeypatch):
    fair.organizer.say("send everyone 3 suggestions")
    with kith.database.write() as store:
        dead = rounds.take(store, broadcasts.get(store, 1), kith.now)
    assert not kith.engine.work()
    kith.now += rounds.LEASE
    assert kith.engine.work()
    rounds.compute(kith.engine.services, dead, kith.now)  # it was only slow, and changes nothing now
    (preview,) = fair.organizer.letters()
    assert "18 mutual pairs" in preview.text

    monkeypatch.setattr(audience, "make_plan", lambda *_: 1 / 0)
    fair.organizer.say("send everyone 3 suggestions")
    while kith.engine.work():
        kith.now += rounds.LEASE
    assert "could not be planned" in fair.organizer.letters()[0].text


def test_someone_erased_while_the_plan_is_computed_is_not_stored(fair, monkeypatch):
    make_plan = audience.make_plan
    monkeypatch.setattr(
        audience,
        "make_plan",
        lambda *given: fair.users["dev"].say("delete my data", "yes") and make_plan(*given),
    )
    assert set(fair.send()) == set(IDS) - {"dev"}


def test_a_plan_just_after_an_import_has_the_newcomers(fair, kith, tmp_path, monkeypatch):
    monkeypatch.setattr("core.store.people.LARGE", 0)
    rebuild = Catalog._rebuild
    monkeypatch.setattr(Catalog, "_rebuild", lambda *given: (sleep(0.5), rebuild(*given)))  # still under way
    (tmp_path / "more.csv").write_text("id,name\nzoe,Zoe Lind\n")
    kith.run("import", tmp_path / "more.csv")
    fair.preview()
    assert kith.json("broadcast", "status")[0]["not_placed"] == {"no_account": ["zoe"]}


def test_stats_give_totals_and_no_names(fair, kith):
    message = fair.send()["gia"]
    fair.users["gia"].press("Introduce 1", message)
    other = fair.users[message.ids[0]]
    other.letters()
    kith.wait(days=1)
    other.say("accept")
    kith.wait(days=6, hours=12)
    text = fair.organizer.say("stats").text
    for line in ("12 linked", "Users: 3, of whom 2 active", "delivered: 12", "1 requested, 1 accepted"):
        assert line in text
    assert not any(name in text for name in NAMES)
    assert "Only an organizer" in other.say("stats").text
