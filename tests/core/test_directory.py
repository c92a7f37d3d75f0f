"""Names that are written with or without a space."""

import pytest


@pytest.fixture
def guest(kith, tmp_path):
    names = ["李 明", "王芳", "李 明华", "山田 太郎", "민준 김", "Ann A", "陈 静", "陈静"]
    rows = "".join(f"p{number},{name},Lab {number}\n" for number, name in enumerate(names))
    (tmp_path / "people.csv").write_text(f"id,name,affiliation\n{rows}", "utf-8")
    kith.run("import", tmp_path / "people.csv")
    return kith.user()


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("李明", "p0"),
        ("李 明", "p0"),
        ("李\u3000明", "p0"),
        ("王 芳", "p1"),
        ("王芳", "p1"),
        ("李明华", "p2"),
        ("山田太郎", "p3"),
        ("김민준", "p4"),
    ],
)
def test_spaces_do_not_matter_in_an_east_asian_name(guest, typed, found):
    assert guest.say(f"who is {typed}").ids == [found]


@pytest.mark.parametrize("typed", ["陈静", "陈 静"])
def test_namesakes_who_differ_by_a_space_are_both_offered(guest, typed):
    assert "2 people called" in guest.say(f"who is {typed}").text


def test_spaces_do_matter_in_other_names(guest):
    assert not guest.say("who is Anna").ids


def test_someone_hidden_is_not_found_by_the_other_spelling(kith, guest):
    kith.user("p0").say("hide me")
    assert "Lab 0" not in guest.say("who is 李明").everything
