"""Who is who: only proof links an account to a person."""

import csv
import json

import pytest

from tests.support.kith import Kith


def card_of(user):
    places = json.loads(user.say("export my data").file)["communities"]
    return [place["card"]["id"] for place in places if place["card"]]


def code_for(kith, person, *options):
    return kith.json("invite", person, *options)[0]["code"]


def test_slack_links_by_the_email_it_vouches_for_and_never_by_name(meetup):
    assert card_of(meetup.on_slack("U1", "Whoever", "ADA@example.org")) == ["ada"]
    assert card_of(meetup.on_slack("U2", "Noor Haddad", "other@example.org")) == []


def test_an_address_that_two_tickets_share_proves_nothing(kith, tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,name,email\na,Ann One,buyer@example.org\nb,Ben Two,buyer@example.org\n"
    )
    kith.run("import", tmp_path / "a.csv")
    assert card_of(kith.on_slack("U1", "Ann One", "buyer@example.org")) == []


def test_enrolling_makes_accounts_only_for_those_it_can_link(meetup):
    members = [
        meetup.on_slack("U1", "Ada", "ada@example.org"),
        meetup.on_slack("U2", "Outsider", "o@example.org"),
    ]
    assert meetup.engine.enrol([member.identity for member in members]) == 1
    assert meetup.engine.enrol([member.identity for member in members]) == 0
    assert [(a["account"], a["person"]) for a in meetup.json("accounts")] == [("slack:U1", "ada")]


def test_a_telegram_stranger_sees_nobody_until_let_in(meetup):
    stranger = meetup.on_telegram(7, "Stranger")
    for message in ("who should I meet", "who is Noor Haddad", "I am Noor Haddad", "what's on"):
        assert "KTH" not in stranger.say(message).everything
    stranger.say(f"/start {meetup.json('community')[0]['join_code']}")
    assert stranger.say("who is Noor Haddad").ids == ["noor"]
    assert card_of(stranger) == []

    meetup.run("community", "--open")
    assert meetup.on_telegram(8, "Another").say("who is Noor Haddad").ids == ["noor"]


def test_an_invitation_works_once(meetup):
    code = code_for(meetup, "ada")
    assert code_for(meetup, "ada") == code
    first, second = meetup.on_telegram(1, "A"), meetup.on_telegram(2, "B")
    assert "noor" in first.say(f"my code is {code.lower()}").ids
    assert "not valid" in second.say(f"/start {code}").text
    assert (card_of(first), card_of(second)) == (["ada"], [])


def test_the_mail_merge_keeps_names_as_text(kith, tmp_path):
    (tmp_path / "a.csv").write_text("id,name,email\na,=SUM(A1) Ann,ann@example.org\n")
    kith.run("import", tmp_path / "a.csv")
    kith.run("invite", "--csv", tmp_path / "out.csv", "--telegram-bot", "@kith_bot")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["name"] == "'=SUM(A1) Ann"
    assert row["link"] == f"https://t.me/kith_bot?start={row['code']}"


def test_a_claim_ranks_at_once_and_opens_nothing(meetup):
    real = meetup.user("ada")
    real.say("bookmark warehouse robots that listen", "only academic")
    claimant = meetup.on_slack("U9", "Mallory")
    assert "noor" in claimant.say("I am Ada Quill").ids
    held = claimant.say("export my data").file.decode()
    assert "ada@example.org" not in held
    assert "Warehouse" not in held
    claimant.say("introduce me to Noor Haddad")
    assert "Mallory (a guest" in meetup.user("noor").say("hello").text

    claimant.say("hide me", "delete my data", "yes")
    assert meetup.user("tomas").say("who is Ada Quill").ids == ["ada"]
    assert card_of(real) == ["ada"]


@pytest.mark.parametrize(("verdict", "cards"), [("Approve", ["ada"]), ("Reject", [])])
def test_an_organizer_settles_a_claim(meetup, verdict, cards):
    organizer, claimant = meetup.user(guest="Olga", organizer=True), meetup.on_slack("U9", "A. Q.")
    claimant.say("I am Ada Quill")
    (notice,) = organizer.letters()
    assert "Only an organizer" in claimant.press(verdict, of=notice).text
    organizer.press(verdict, of=notice)
    assert len(claimant.letters()) == 1
    assert card_of(claimant) == cards
    assert "no longer" in organizer.press("Approve", of=notice).text
    entry = meetup.json("audit")[0]
    assert (entry["actor"], entry["account"], entry["person"]) == ("Olga", "A. Q.", "Ada Quill")


def test_the_host_settles_a_claim(meetup):
    claimant = meetup.on_slack("U9", "A. Q.")
    claimant.say("I am Ada Quill")
    assert meetup.json("claims", "--approve", meetup.json("claims")[0]["claim"]) == []
    assert card_of(claimant) == ["ada"]


def test_unlinking_sticks_and_leaves_nothing_of_the_person(meetup):
    meetup.user("ada").say("bookmark the keynote")
    user = meetup.on_slack("U1", "Not Ada", "ada@example.org")
    assert "Keynote" in user.say("show my bookmarks").text
    user.say("unlink", "yes")
    assert card_of(user) == []
    assert "Keynote" not in user.say("export my data").file.decode()


@pytest.mark.parametrize("message", ["show claims", "audit log", "ban Noor Haddad", "merge wei-1 and wei-2"])
def test_organizers_commands_are_theirs_alone(meetup, message):
    assert "Only an organizer" in meetup.user("ada").say(message).text


def test_organizers_are_named_on_the_command_line_or_in_the_settings(meetup):
    ada = meetup.on_slack("U1", "Ada", "ada@example.org")
    assert "Only an organizer" in ada.say("show claims").text
    meetup.run("organizer", "ada")
    assert "No claim" in ada.say("show claims").text
    meetup.run("organizer", "slack:U1", "--remove")
    assert "Only an organizer" in ada.say("show claims").text
    with Kith(meetup.folder, organizers=["slack:U1"]) as configured:
        assert "No claim" in configured.on_slack("U1", "Ada").say("show claims").text


def test_a_ban_holds_through_a_code_and_a_deletion(meetup):
    pest, organizer = meetup.on_slack("U6", "Pest Person"), meetup.user(guest="Olga", organizer=True)
    assert pest.say("who is Noor Haddad").ids
    organizer.say("ban Pest Person")
    assert "closed" in pest.say("who should I meet").text
    assert "closed" in pest.say(code_for(meetup, "lena")).text
    pest.say("delete my data", "yes")
    assert not pest.say("who is Noor Haddad").ids
    organizer.say("unban Pest Person")
    assert pest.say("who is Noor Haddad").ids


def test_communities_are_sealed_and_can_be_switched(meetup, tmp_path):
    (tmp_path / "b.csv").write_text("id,name,affiliation\nzed,Zed Other,Elsewhere\n")
    meetup.run("import", tmp_path / "b.csv", "--community", "PyCon")
    assert "--community" in meetup.run("people", fails=True).stderr
    user = meetup.on_telegram(1, "Both")
    old = user.say(code_for(meetup, "ada", "--community", "default"))
    user.say(code_for(meetup, "zed", "--community", "pycon"))
    assert not user.say("who is Noor Haddad").ids
    assert "no longer available" in user.press("Why 1", of=old).text
    assert user.say("switch to default", "who is Noor Haddad").ids == ["noor"]
    assert not user.say("who is Zed Other").ids

    assert not meetup.on_slack("U1", "New").say("who is Zed Other").ids
    meetup.run("community", "--community", "PyCon", "--slack-team", "T1")
    assert meetup.on_slack("U1", "New").say("who is Zed Other").ids == ["zed"]
    assert not meetup.on_slack("U2", "Foreign", team="T2").say("who is Zed Other").ids


def test_a_guests_own_card_gives_way_to_their_real_one(meetup):
    guest = meetup.on_slack("U5", "Lena from Slack")
    guest.say("I'm interested in beekeeping", "put it on my card", "yes")
    assert meetup.user("ada").say("who works on beekeeping").names == ["Lena from Slack"]
    guest.say(code_for(meetup, "lena"))
    assert card_of(guest) == ["lena"]
    assert "beekeeping" in guest.say("show my profile").text
    assert "Lena from Slack" not in [person["name"] for person in meetup.json("people")]
