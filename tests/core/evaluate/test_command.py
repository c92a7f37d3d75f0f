"""`kith evaluate` as a host uses it: what it writes, what it leaves out, and what it refuses."""

import csv

import pytest
from PIL import Image

from tests.core.evaluate import test_careers, test_people


def test_it_writes_tables_and_plots_of_all_that_the_data_allows(kith, tmp_path, evaluate):
    test_people.store(kith, tmp_path, *test_people.community(1))
    test_careers.store(kith, tmp_path, test_careers.drawn(15))
    found, out = evaluate("--variety", 80), tmp_path / "out"
    assert list(found["companies"])[-3:] == ["default", "variety 80", "smaller 80"]
    assert found["people"]["variety 80"]["linked_pairs"] < found["people"]["default"]["linked_pairs"]
    for name in ("people", "roles", "companies"):
        with (out / f"{name}.csv").open(newline="") as file:
            written = {row["model"]: float(row["hit@10"]) for row in csv.DictReader(file)}
        assert written == {model: row["hit@10"] for model, row in found[name].items() if model != "note"}
        assert (out / f"{name}-tests.csv").exists()
    assert [Image.open(path).width for path in out.glob("*.png")] == [720] * 6

    said = kith.run("evaluate", "--out", out).stdout
    assert f"{found['roles']['TS']['hit@1']:.3f}" in said
    assert "Left out ratings. Too few ratings." in said
    assert said.endswith(f"Wrote 12 files to {out}.\n")


def test_with_nothing_stored_it_says_what_each_evaluation_needs(refused, tmp_path):
    said = refused()
    assert all(f"Left out {name}." in said for name in ("people", "roles", "companies", "ratings"))
    assert not (tmp_path / "out").exists()


def test_ratings_appear_only_as_means_over_five_users(kith, tmp_path, evaluate, refused):
    test_people.store(kith, tmp_path, *test_people.community(1))
    for number in range(4):
        kith.user(f"p{number}").say("who should I meet", "5 stars for #1", "3 stars for #4")
    assert "needs 5 users" in refused("ratings")
    kith.user("p4").say("who should I meet", "2 stars for #1")
    found = evaluate("ratings")["ratings"]
    expected = {"users": 5, "stars": 18 / 5, "r_score": 4 * 3.25 / 5, "best_possible": (4 * 3.75 + 3) / 5}
    assert {name: found["people"][name] for name in expected} == pytest.approx(expected)
    assert "Too few users rated roles or companies" in found["note"]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--future", b"x,y\nada,noor\n", "must be a CSV file with the header a,b"),
        ("--future", b"", "must be a CSV file with the header a,b"),
        ("--future", b"a,b\n", "no pair of attendees"),
        ("--future", b"a,b\nada,noor\nada,nobody\n", "line 3, has the id “nobody”"),
        ("--future", b"a,b\nada,\n", "line 2, has no b"),
        ("--future", b"a,b\nada,ada\n", "with themselves"),
        ("--future", b'a,b\n"ada,noor\n', "quotation mark"),
        ("--hidden", b"person,kind,value\nada,skill,Rust\n", "must be role or company"),
        ("--hidden", b"person,kind,value\n", "only a header"),
    ],
)
def test_a_faulty_file_of_answers_is_named(meetup, tmp_path, refused, option, content, message):
    (tmp_path / "answers.csv").write_bytes(content)
    assert message in refused(option, tmp_path / "answers.csv")


def test_answers_saved_by_a_spreadsheet_give_the_same_figures(meetup, tmp_path, evaluate):
    (tmp_path / "clean.csv").write_text("a,b\nada,noor\n")
    (tmp_path / "saved.csv").write_text("A;B\r\n\r\n noor ;ada\r\nada;noor\r\n", encoding="utf-16")
    found = evaluate("--future", tmp_path / "clean.csv")
    assert found["people"]["default"]["recall@10"] == 1
    assert evaluate("--future", tmp_path / "saved.csv") == found


def test_options_that_do_not_go_together_are_refused(meetup, tmp_path, refused):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("a,b\nada,noor\n")
    assert "either --cut or --future" in refused("--cut", 2020, "--future", pairs)
    assert "goes with --future" in refused("--excluded", pairs)
    assert "are for people" in refused("roles", "--cut", 2020)
    assert "no cut at 1990" in refused("--cut", 1990)
    assert (
        "Cannot write" in meetup.run("evaluate", "--future", pairs, "--out", pairs / "x", fails=True).stderr
    )
