"""A meet-up where nobody has papers: a sign-up sheet is all that Kith knows."""

import csv

import pytest

SHEET = """Name,Company,Job title,Interests,Group
Ada Quill,Acme,Data Scientist,,Mentor
Bo Lind,Hooli,Data Scientist,,Mentee
Cy Roe,Initech,Senior Data Analyst,"I am mostly interested in dialogue systems, but also in sailing",Mentee
Di Poe,Globex,Senior Consultant,No crypto please,Mentee
Ed Vale,Vandelay,Lawyer,No crypto please,Mentee
Flo Marsh,Vandelay,Lawyer,sailing,Mentor
"""


@pytest.fixture
def room(kith):
    (sheet := kith.folder / "people.csv").write_text(SHEET)
    kith.run("import", sheet)
    return kith


def test_a_job_title_is_named_as_a_role_and_never_as_a_topic(room):
    ada = room.user("Ada Quill")
    listing = ada.say("who should I meet").text
    assert "same role as you: Data Scientist" in listing
    assert "a role close to yours: Senior Data Analyst" in listing
    why, opener = ada.say("why 1").text, ada.say("what do I say to him").text
    assert "We have the same role" in opener
    assert not any(false in listing + why + opener for false in ("works on", "work on", "your interests"))


def test_a_shared_rank_is_not_called_a_close_role(room):
    listing = room.user("Di Poe").say("who should I meet")
    assert listing.names == ["Cy Roe"] and "“senior” in the title" in listing.text


def test_badges_give_true_reasons_and_introduce_strangers(room):
    room.run("broadcast", "plan", "--everyone", "--count", 4, "--csv", badges := room.folder / "badges.csv")
    with badges.open(encoding="utf-8-sig") as file:
        reasons = {cell for row in csv.DictReader(file) for key, cell in row.items() if "reason" in key}
    assert {"shares your interest in sailing", "someone new: Lawyer, interested in sailing"} <= reasons
    assert not any(word in reason for reason in reasons for word in ("works on", "crypto", "I am", "words"))


@pytest.mark.parametrize(
    ("request_", "terms"),
    [
        ("pair mentors with mentees, max 2 each", (1, 2, ["Mentor", "Mentee"], False)),
        ("pair mentors with mentees, at most 3 per mentor", (1, 3, ["Mentor", "Mentee"], False)),
        ("pair mentors with mentees, 2 each", (2, 10, ["Mentor", "Mentee"], False)),
        ("pair mentors with mentees including colleagues", (1, 10, ["Mentor", "Mentee"], True)),
        ("send everyone 2 suggestions, including colleagues", (2, 10, [], True)),
        ("send everyone 2 suggestions, not including colleagues", (2, 10, [], False)),
        ("send everyone at most 2 suggestions", (2, 10, [], False)),
    ],
)
def test_chat_sets_a_broadcasts_terms(room, request_, terms):
    room.user(organizer=True).say(request_)
    (plan,) = room.json("broadcast", "status")
    assert (plan["count"], plan["cap"], plan["groups"], plan["colleagues"]) == terms


@pytest.mark.parametrize(
    ("answers", "noted"),
    [
        (["im a first year phd student"], "Roles: "),
        (["data analyst"], "Roles: "),
        (["developer tools"], "Interests: developer tools"),
        (["skip", "i like fairness stuff and nlp"], "Interests: fairness"),
    ],
)
def test_a_newcomers_answer_is_filed_by_its_words(room, answers, noted):
    profile = room.user().say("who should I meet", *answers, "my profile").text
    assert noted in profile
    assert sum(heading in profile for heading in ("Roles: ", "Interests: ", "Skills: ")) == 1


@pytest.mark.parametrize("aside", ["im too nervous to just walk up", "i dont know anyone", "anything really"])
def test_a_newcomers_aside_is_no_topic(room, aside):
    assert "Noted" not in room.user().say("who should I meet", aside).text


def test_a_long_list_of_names_does_not_bury_the_preview(kith):
    (sheet := kith.folder / "many.csv").write_text(
        "id,name\n" + "".join(f"p{n},Ada No{n}\n" for n in range(40))
    )
    kith.run("import", sheet)
    shown = kith.run("broadcast", "preview").stdout
    assert "no chat account is linked (40)" in shown and len(shown.splitlines()) < 10


def test_someone_who_registered_twice_is_not_sent_to_themselves(kith):
    rows = ["Ada Quill,a@example.org,Rust", "Ada Quill,b@example.org,Rust", "Bo Lind,,Go", "Cy Roe,,Go"]
    (sheet := kith.folder / "twice.csv").write_text("\n".join(["Name,Email,Interests", *rows]))
    kith.run("import", sheet)
    plan = kith.json("broadcast", "plan", "--everyone", "--count", 1)
    met = [item["name"] for line in plan for item in line["items"] if line["person"].startswith("ada")]
    assert sorted(met) == ["Bo Lind", "Cy Roe"]


def test_a_newcomer_who_gives_a_job_is_asked_for_topics_and_not_for_the_job(room):
    guest = room.user()
    assert "Which topics" in guest.say("who should I meet", "I'm a lawyer").text
    assert "whom do you already know" in guest.say("sailing").text


def test_a_reason_repeats_an_interest_as_it_was_typed(kith):
    bios = "Ada Quill,A dialogue system.\nBo Lind,My dialogue system.\nCy Roe,I repair systems.\n"
    (sheet := kith.folder / "bios.csv").write_text(f"Name,Bio\n{bios}")
    kith.run("import", sheet)
    listing = kith.user().say("I'm interested in spoken dialogue systems", "who should I meet").text
    assert "works on dialogue systems," in listing and "works on system" not in listing
