"""Files sent to the bot, by organizers, attendees and job seekers."""

import zlib

from sqlalchemy import text

from bot.messages import Uploaded
from bot.pruning import prune
from tests.support.files import papers, pdf

SHEET = b"Name,Email,Diet\nAda Quill,ada@x.org,halal\nBo Lind,bo@x.org,vegan"
BIB = b"""@article{a, title={Sparse Graphs}, author={Quill, A. and Lind, Bo}}
@article{b, title={Not Hers}, author={Lind, Bo}}"""
CV = [
    "Maria Lopez",
    "maria@example.org",
    "Experience",
    "Data Analyst, Acme, 2020 - 2024",
    "Skills",
    "SQL, Excel",
]


def waiting(desk):
    with desk.kith.database.read() as store:
        return [zlib.decompress(each) for each in store.scalars(text("SELECT batch FROM previews"))]


def test_an_organizer_confirms_a_preview(desk):
    organizer = desk.kith.user(organizer=True)
    preview = organizer.upload("guests.csv", SHEET)
    assert "2 people" in preview.text and "Diet" in preview.text
    assert desk.attending() == []
    (kept,) = waiting(desk)
    assert b"Ada Quill" in kept and b"vegan" not in kept
    organizer.press("Import")
    assert desk.attending() == ["Ada Quill", "Bo Lind"]
    assert "Import" not in organizer.upload("guests.csv", SHEET).labels


def test_a_cancelled_or_expired_preview_imports_nothing_and_is_discarded(desk):
    organizer = desk.kith.user(organizer=True)
    organizer.upload("guests.csv", SHEET)
    assert waiting(desk)
    organizer.press("Cancel")
    assert not waiting(desk)
    organizer.upload("guests.csv", SHEET)
    desk.kith.wait(hours=2)
    organizer.press("Import")
    assert desk.attending() == []
    prune(desk.kith.database, desk.kith.now)
    assert not waiting(desk)


def test_a_caption_settles_a_column(desk):
    organizer = desk.kith.user(organizer=True)
    assert "caption" in organizer.upload("list.csv", b"Wer\nAda Quill").text
    organizer.send(Uploaded("list.csv", b"Wer\nAda Quill", "name=Wer"))
    organizer.say("yes")
    assert desk.attending() == ["Ada Quill"]


def test_only_an_organizer_imports_a_list(desk):
    assert "organizer" in desk.kith.user().upload("guests.csv", SHEET).text
    assert "Quill" not in desk.dump()


def test_an_organizer_merges_from_the_report_and_splits_again(desk):
    desk.load(papers(A=["bl:B. Lind"]))
    organizer = desk.kith.user(organizer=True)
    organizer.upload("guests.csv", SHEET)
    organizer.press("Import")
    organizer.press("Merge bl")
    assert len(desk.state()) == 2
    organizer.press("Split again")
    assert len(desk.state()) == 3
    organizer.say("merge bo-lind.1 and bl")
    assert len(desk.state()) == 2


def test_an_attendee_adds_their_papers_and_a_coauthor_disowns_one(desk):
    desk.load(SHEET)
    ada, bo = desk.kith.user("Ada Quill"), desk.kith.user("Bo Lind")
    ada.upload("mine.bib", BIB)
    assert sorted((p.name, titles) for p, titles in desk.state().values()) == [
        ("Ada Quill", ["Sparse Graphs"]),
        ("Bo Lind", []),
    ]
    bo.upload("mine.bib", BIB.splitlines()[0])
    assert [titles for _, titles in desk.state().values()] == [["Sparse Graphs"]] * 2
    assert desk.dump().count("'Sparse Graphs'") == 1
    bo.say("the paper Sparse Graphs is not mine")
    ada.upload("mine.bib", BIB)
    desk.load(BIB)
    assert desk.state()["bo-lind.1"][1] == ["Not Hers"]
    bo.upload("mine.bib", BIB)
    assert desk.state()["bo-lind.1"][1] == ["Not Hers", "Sparse Graphs"]


def test_an_attendees_bibliography_writes_on_nobody_elses_card(desk):
    desk.load(SHEET, "@article{b, title={Real Work}, author={Lind, Bo}}")
    desk.kith.user("Ada Quill").upload(
        "mine.bib",
        b"""@article{a, title={Made Up}, author={Ada Quill and Lind Bo and Cy Late}}
        @article{b, title={Real Work}, abstract={Slander}, author={Ada Quill and Bo Lind}}""",
    )
    desk.load(SHEET + b"\nCy Late,cy@x.org,")
    cards = {person.name: titles for person, titles in desk.state().values() if person.attending}
    assert cards == {"Ada Quill": ["Made Up"], "Bo Lind": ["Real Work"], "Cy Late": []}
    assert "Slander" not in desk.dump()


def test_an_attendee_gets_a_stored_paper_only_if_it_was_stored_with_their_name(desk):
    desk.load(
        "id,name\nada,Ada Quill\nbo,Bo Lind\nal,A. Quill",
        papers(Famous=["bo:Bo Lind"], Hers=["bo:Bo Lind", "aq:A. Quill"], Namesakes=["al:A. Quill"]),
    )
    desk.kith.user("bo").upload("mine.bib", b"@misc{k, title={Sent}, author={Bo Lind and Cy Marr}}")
    entries = (
        f"@misc{{{title}, title={{{title}}}, author={{Ada Quill and Bo Lind and Di Fake}}}}\n"
        for title in ("Famous", "Hers", "Namesakes", "Sent")
    )
    assert "left out 3 papers" in desk.kith.user("ada").upload("mine.bib", "".join(entries).encode()).text
    assert desk.state()["ada"][1] == ["Hers"]
    assert "Fake" not in desk.dump()


def test_claiming_a_name_does_not_let_one_change_its_papers(desk):
    desk.load(SHEET)
    guest = desk.kith.user(guest="Ada Quill")
    guest.say("I am Ada Quill")
    assert "linked" in guest.upload("mine.bib", BIB).text
    assert "Sparse" not in desk.dump()


def test_a_cv_becomes_a_private_profile_that_undo_removes(desk):
    seeker = desk.kith.user()
    assert all(word in seeker.upload("cv.pdf", pdf(CV)).text for word in ("Data Analyst", "Acme", "SQL"))
    assert "Acme" in seeker.say("show my profile").text
    assert desk.state() == {} and "maria@" not in desk.dump()
    assert "Acme" not in seeker.say("undo", "show my profile").text


def test_a_pasted_cv_is_read_and_a_scan_is_refused_in_words(desk):
    seeker = desk.kith.user()
    assert "scan" in seeker.upload("cv.pdf", pdf()).text
    assert "Employers: Acme" in seeker.say("\n".join(CV)).text
