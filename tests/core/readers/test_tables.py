"""Attendee lists as shops export them and as people type and save them."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import KithError
from core.readers.detect import read
from core.readers.options import Options
from tests.support.files import workbook

HEADER = ["First Name", "Last Name", "Email", "Company", "Diet"]
ROWS = [
    ["Zoë", "Östervald", "zoe@example.org", "Northgale, Inc.", "vegan"],
    ["João", "O’Dunmarrow", "joao@example.org", 'Quorvia; "Labs"', ""],
]
CARDS = [(f"{first} {last}", email, company) for first, last, email, company, _ in ROWS]


def cards(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return [(each.name, each.email, each.affiliation) for each in read(data, Options(**options)).people]


def names(data, **options):
    return [name for name, _, _ in cards(data, **options)]


@given(
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str, str.upper, str.lower, " {} ".format]),
    above=st.sampled_from([[], [["sep=;"]], [["Attendees"], []], [["Name of event", "Example 2026"]]]),
    below=st.sampled_from([[], [[], [""] * 5], [["TOTALS", "", "", "2", ""]], [HEADER]]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_resaved_sheet_reads_the_same(delimiter, encoding, ending, case, above, below, pack):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=ending)
    writer.writerows([*above, map(case, HEADER), *ROWS, *below])
    assert cards(pack(text.getvalue().encode(encoding))) == CARDS


def test_a_workbook_gives_its_attendees_and_not_its_buyers():
    buyers = [["Name", "Email"], *([f"Buyer Number{n}", f"b{n}@example.org"] for n in "abcdef")]
    assert cards(workbook(Orders=buyers, Attendees=[["Example 2026"], [], HEADER, *ROWS])) == CARDS


def test_unmapped_columns_are_named_but_not_read():
    batch = read(b"Name,Diet,Emergency contact name,Company size\nAda Quill,vegan,Bo Lind,500")
    assert [column.header for column in batch.columns if column.field] == ["Name"]
    assert not any(word in repr(batch) for word in ("vegan", "Bo Lind", "500"))


@pytest.mark.parametrize(
    "table",
    [
        "Name,Surname\nAda,Quill",
        "Vorname;Name\nAda;Quill",
        "Nom;Prénom\nQuill;Ada",
        "Name\nQuill, Ada",
        'Attendee name,Buyer name\n"Mrs Ada Quill, PhD (she/her)",Bo Lind',
        "Timestamp,What is your name? ,Name of your university\n2026,Ada Quill,KTH",
        "Name,Type,From\nAda Quill,Speaker,Leeds University",
        "```csv\nName,Company\nAda Quill,KTH\nPlease remember to print all the badges by Friday,\n```",
        "username,fullname,displayname\nada.q,,Ada Quill",
        "Name,Status\nAda Quill,Checked In\nBo Lind,Not Attending\nCy Marr,waitlist\nTBD,",
        "Name,Will you attend?,Will you attend the dinner?\nAda Quill,Yes,No\nBo Lind,No,No",
        "Name,Email,Status\nAda Quill,a@x.org,refunded\nAda Quill,A@X.ORG,paid\nAda Quill,,paid",
        "Timestamp,Name,RSVP\n1,Ada Quill,Yes\n2,Bo Lind,Yes\n3,Bo Lind,No",
    ],
)
def test_only_ada_attends(table):
    assert names(table) == ["Ada Quill"]


def test_what_is_left_out_is_counted():
    batch = read(b"Name,Status\nAda Quill,Member\nPoll,Bot\nInfo Requested,\nBo Lind,Cancelled\nTotal,4")
    assert dict(batch.left_out) == {
        "bots": 1,
        "placeholders": 1,
        "cancelled or not coming": 1,
        "totals or notes": 1,
    }


def test_a_buyers_address_stays_only_with_the_buyer():
    shared = "Name,Email\nBo Lind,ada.quill@x.org\nAda Quill,ada.quill@x.org"
    assert cards(shared) == [("Bo Lind", "", ""), ("Ada Quill", "ada.quill@x.org", "")]
    assert cards("Attendee name,Attendee email,Email\nBo Lind,,ada@x.org") == [("Bo Lind", "", "")]


def test_namesakes_in_one_sheet_are_two_people():
    assert len(cards("Name,Company\nWei Wang,KTH\nWei Wang,Spotify\nWei Wang,KTH")) == 2


def test_interests_come_from_lists_and_from_ticked_boxes():
    table = 'Name,Topics,Interests – Graphs,Interests – Law\nAda Quill,"Fairness, mostly;Search",Yes,No'
    assert read(table.encode()).people[0].interests == ("Fairness, mostly", "Search", "Graphs")


def test_an_ambiguous_name_column_is_asked_about_and_can_be_settled():
    table = "Your name in English,Your name in Korean\nAda Quill,아다"
    with pytest.raises(KithError, match="--column"):
        names(table)
    assert names(table, columns={"name": "Your name in English"}) == ["Ada Quill"]
    assert cards("Wer,Wo\nAda Quill,KTH", columns={"name": "Wer", "affiliation": "Wo"}) == [
        ("Ada Quill", "", "KTH")
    ]


AUTHORS = (
    "paper,title,first,last,iscontact\n1,Secret Idea,Ada,Quill,\n1,Secret Idea,Bo,Lind,\n"
    "1,Secret Idea,Cy,Marr,nonauthor"
)


def test_submissions_stay_secret_until_all_are_said_to_be_accepted():
    assert names(AUTHORS) == ["Ada Quill", "Bo Lind"]
    assert "Secret" not in repr(read(AUTHORS.encode()))
    (paper,) = read(AUTHORS.encode(), Options(all_accepted=True)).papers
    assert (paper.title, [author.name for author in paper.authors]) == (
        "Secret Idea",
        ["Ada Quill", "Bo Lind"],
    )


def test_with_decisions_only_accepted_submissions_are_read():
    batch = read(
        b"paper,title,name,decision\n1,Good,Ada Quill,Accepted\n2,Bad,Bo Lind,Rejected\n3,Late,Ada Quill,"
    )
    assert [paper.title for paper in batch.papers] == ["Good"]
    assert [person.name for person in batch.people] == ["Ada Quill"]


@pytest.mark.parametrize("own", ["E-Mail Teilnehmer*in", "E-Mail-Adresse des Teilnehmers", "Email of guest"])
def test_the_attendees_address_beats_the_buyers_however_it_is_headed(own):
    sheet = f"E-Mail;Name;{own};Firma\nkauf@x.de;Jörg Müller;jm@x.de;TUM\nchef@x.de;Uta Neu;;LMU"
    assert cards(sheet) == [("Jörg Müller", "jm@x.de", "TUM"), ("Uta Neu", "", "LMU")]


def test_a_cancellation_typed_beside_a_name_counts():
    sheet = "Name,Org\nAda Quill (cancelled),UCL\nBo Lind (invited),KTH\nCy Fox [can't come],MIT"
    assert cards(sheet) == [("Bo Lind", "", "KTH")]


def test_a_form_may_ask_in_everyday_words():
    sheet = (
        "Name,Which organisation are you with?,What do you do?,What would you like to talk about?\n"
        "Al Roy,MIT,Postdoc,graphs"
    )
    (al,) = read(sheet.encode()).people
    assert (al.affiliation, al.title, [each.text for each in al.entities]) == ("MIT", "Postdoc", ["graphs"])


def test_a_subheading_speaks_for_the_rows_under_it():
    sheet = "Name,Org\nAl Roy,MIT\n\nCancelled,\nBo Li,KTH\nSpeakers\nCy Fox,UCL\nWaiting list\nDi Oz,UP"
    assert [name for name, _, _ in cards(sheet)] == ["Al Roy", "Cy Fox"]


@pytest.mark.parametrize(
    ("header", "answer", "coming"),
    [
        ("Payment status", "Refunded", 1),
        ("Payment", "No", 2),
        ("Registration", "Cancelled", 1),
        ("Will you be attending GraphConf 2027?", "No", 1),
        ("Will you attend the gala dinner 2027?", "No", 2),
    ],
)
def test_only_an_answer_about_the_event_itself_leaves_someone_out(header, answer, coming):
    assert len(cards(f"Name,{header}\nAl Roy,{answer}\nBo Li,Yes")) == coming


@pytest.mark.parametrize(
    ("answer", "topics"),
    [
        ("I'd love to meet people working on climate tech!", ["climate tech"]),
        (
            "I am mostly interested in data engineering, but also in bouldering",
            ["data engineering", "bouldering"],
        ),
        ("Would like to learn more about Rust. Also keen on sailing etc.", ["Rust", "sailing"]),
        ("LLMs / RAG / CI/CD", ["LLMs", "RAG", "CI/CD"]),
        ("Python but not crypto, NFTs or ads", ["Python"]),
        ("No crypto please", []),
        ("anything really", []),
        ("Not sure yet", []),
        (
            "no-code, No SQL, in vitro models, love songs",
            ["no-code", "No SQL", "in vitro models", "love songs"],
        ),
        ("Fairness, accountability and trust; Node.js", ["Fairness, accountability and trust", "Node.js"]),
    ],
)
def test_free_text_interests_give_their_topics(answer, topics):
    assert list(read(f'Name,Interests\nAda Quill,"{answer}"'.encode()).people[0].interests) == topics


def test_a_note_can_cancel_and_is_never_kept():
    notes = ["cancelled 12 Dec", "Refunded", "cancelled the dinner", "can't come on 5 May", "No thanks"]
    rows = "".join(
        f"Ada {name},{note}\n" for name, note in zip(["Aa", "Bb", "Cc", "Dd", "Ee"], notes, strict=True)
    )
    batch = read(f"Name,Notes\n{rows}".encode())
    assert [person.name for person in batch.people] == ["Ada Cc", "Ada Dd", "Ada Ee"]
    assert [problem[:6] for problem in batch.problems] == ["Ada Cc", "Ada Dd"]
    assert "dinner" not in repr(batch)
