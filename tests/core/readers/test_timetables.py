"""Programmes as organizers keep them in a spreadsheet."""

from datetime import date, time

import pytest

from core.errors import KithError
from core.readers.detect import read
from tests.support.files import workbook

HEADER = ["Day", "Time", "Room", "Title", "Speaker(s)"]


def talks(text):
    return read(text.encode() if isinstance(text, str) else text).talks


def test_a_workbook_of_talks_joins_the_attendee_list_and_answers_in_chat(kith):
    (people := kith.folder / "people.csv").write_text(
        "Name,Company\nAda Quill,Acme\nBo Lind,Hooli\nCy Roe,\n"
    )
    rows = [
        [date(2031, 5, 5), time(9), "Hall A", "Glaciers from orbit", "Ada Quill & Bo Lind"],
        [None, None, "Hall B", "Baking at scale", "TBC"],
        [None, time(12), "Foyer", "Lunch", None],
    ]
    (programme := kith.folder / "programme.xlsx").write_bytes(workbook(Plan=[["Our day"], HEADER, *rows]))
    assert "1 breaks" in kith.run("import", people, programme).stdout
    assert len(kith.json("people")) == 3
    heard = kith.user("Cy Roe").say("which talks should I go to").text
    assert "Mon 5 May 09:00, Hall A" in heard and "Mon 5 May 09:00, Hall B" in heard and "Lunch" not in heard
    assert "Ada Quill" in heard and "Bo Lind" in heard
    assert "nothing new" in kith.run("import", programme).stdout
    fitted = kith.user("Cy Roe").say("I'm interested in baking", "which talks should I go to").text
    assert "Hall B — mentions baking" in fitted and "From 2 on, nothing ties them to you" in fitted
    missed = kith.user("Cy Roe").say("what's on tomorrow").text
    assert "no talk" in missed and "Mon 5 May" in missed


@pytest.mark.parametrize(
    ("day", "clock"),
    [
        ("2031-05-14", "14:30"),
        ("14 May 2031", "2:30pm"),
        ('"Wednesday, May 14th, 2031"', "2:30 - 3:15"),
        ("14/05/2031", "14.30"),
        ("5/14/31", "2:30 PM"),
        ("14.05.2031", "14:30–15:00"),
        ("Day 2 - 14 May 2031", "14h30"),
        ("", "2031-05-14 14:30:00"),
        ("", "14 May 2031 02:30 PM"),
    ],
)
def test_dates_and_times_as_people_write_them(day, clock):
    (talk,) = talks(f"{','.join(HEADER)}\n{day},{clock},A,Glaciers,Ada Quill\n")
    assert talk.slots[0].start.isoformat() == "2031-05-14T14:30:00"


def test_a_date_that_reads_two_ways_is_refused_and_a_missing_one_is_reported():
    with pytest.raises(KithError, match="day first or month first"):
        talks(f"{','.join(HEADER)}\n04/05/2031,9:00,A,Glaciers,Ada Quill\n")
    batch = read(f"{','.join(HEADER)}\nMonday,9:00,A,Glaciers,Ada Quill\n".encode())
    assert batch.talks[0].slots[0].start is None and "without a time (1)" in batch.problems[0]


def test_days_as_headings_and_as_sheets():
    head, first, second = (
        ["Time", "Talk", "Speaker"],
        ["9:00", "Ice", "Ada Quill"],
        ["9:00", "Rye", "Bo Lind"],
    )
    headed = workbook(Plan=[head, ["5 May 2031"], first, ["6 May 2031"], ["Morning"], second])
    paged = workbook(
        **{"5 May 2031": [head, first], "6 May 2031": [head, second], "Old draft": [head, first]}
    )
    for data in (headed, paged):
        assert [[slot.start.day for slot in talk.slots] for talk in talks(data)] == [[5], [6]]


@pytest.mark.parametrize(
    ("cell", "speakers"),
    [
        ("Ada Quill (Acme, UK), Bo Lind and Cy Roe", ["Ada Quill", "Bo Lind", "Cy Roe"]),
        ("Ada Quill; Bo Lind", ["Ada Quill", "Bo Lind"]),
        ("Quill, Ada", ["Ada Quill"]),
        ("Ada Quill, Head of Data, Acme", ["Ada Quill"]),
        ("Ada Quill - Northgale / Bo Lind, Leeds University", ["Ada Quill", "Bo Lind"]),
        ("Everyone", []),
    ],
)
def test_speakers_in_one_cell(cell, speakers):
    (talk,) = talks(f'Room,Title,Speakers\nA,Glaciers,"{cell}"\n')
    assert [speaker.name for speaker in talk.speakers] == speakers


def test_proposals_that_are_not_on_the_programme_stay_confidential():
    rows = (
        "Ice,confirmed,Ada Quill,A\nSecret,rejected,Bo Lind,A\nHidden,submitted,Cy Roe,\nUnplaced,,Di Poe,\n"
    )
    batch = read(f"Proposal title,Proposal state,Speaker names,Room\n{rows}".encode())
    assert [talk.title for talk in batch.talks] == ["Ice"]
    assert [person.name for person in batch.people] == ["Ada Quill"]


@pytest.mark.parametrize(
    "table", ["Name,Title,Speaker,Date\nAda Quill,CTO,yes,2031-01-01\n", "Speaker,Title\nAda Quill,CTO\n"]
)
def test_a_list_of_people_is_no_timetable(table):
    batch = read(table.encode())
    assert not batch.talks and (batch.people[0].name, batch.people[0].title) == ("Ada Quill", "CTO")


@pytest.mark.parametrize(
    ("written", "hour"), [("10 - 11", 10), ("7-8pm", 19), ("11:30-12:15pm", 11), ("9", 9)]
)
def test_a_range_of_hours_is_no_date(written, hour):
    _, talk = talks(f"Date,Time,Talk,Speaker\n4 May 2031,8:00,Ice,Ada Quill\n,{written},Rye,Bo Lind\n")
    assert talk.slots[0].start.isoformat().startswith(f"2031-05-04T{hour:02}")


@pytest.mark.parametrize("rows", ["Day 2,9:00,Rye,Bo Lind", "Tuesday,,,\n,9:00,Rye,Bo Lind"])
def test_a_day_without_a_date_does_not_take_the_one_before(rows):
    _, talk = talks(f"Date,Time,Talk,Speaker\n5 May 2031,8:00,Ice,Ada Quill\n{rows}\n")
    assert not talk.slots
