import gzip
import json
import random
import shutil
import subprocess
import sys

import pytest

from core.evaluate.people import LARGEST_TEAM


def store(kith, folder, attendees, papers, **card):
    header, cells = ",".join(["id", "name", *card]), "".join(f",{value}" for value in card.values())
    (folder / "people.csv").write_text(header + "".join(f"\n{p},Person {p}{cells}" for p in attendees) + "\n")
    lines = (
        {
            "id": f"{year}-{number}",
            "title": title,
            "year": year,
            "authors": [{"id": author, "name": f"Person {author}"} for author in authors],
        }
        for number, (title, year, authors) in enumerate(papers)
    )
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, lines)))
    kith.run("import", folder / "people.csv", folder / "papers.jsonl")


def community(seed):
    draw = random.Random(seed)
    people = [f"p{number}" for number in range(60)]
    words = [f"topic{number}" for number in range(40)]
    papers = [
        (" ".join(draw.sample(words, 3)), year, draw.sample(people, 2))
        for year in range(2016, 2023)
        for _ in range(25)
    ]
    return people, papers


def test_a_cut_worked_by_hand(kith, tmp_path, evaluate):
    before = [("apples", 2020, "ab"), ("pears", 2020, "bc"), ("figs", 2020, "d")]
    # Only a-c and a-d are new: a and b had met, e had no paper, and 2024 is past the horizon.
    after = [("x", 2021, "ab"), ("y", 2021, "ac"), ("z", 2023, "ade"), ("w", 2024, "bd")]
    store(kith, tmp_path, "abcde", before + after)
    found = evaluate("--cut", 2020)["people"]
    assert "2021 to 2023. 3 of 4 askers gained a co-author, and 2 a far one" in found["note"]
    # a is shown c alone, c is shown a, and d nobody.
    expected = {"recall@10": 1.5 / 3, "hit@10": 2 / 3, "far_recall@10": 0, "coverage": 2 / 4, "gini": 0.5}
    assert {name: found["default"][name] for name in expected} == pytest.approx(expected)
    assert found["popularity"]["recall@10"] == found["popularity"]["far_recall@10"] == 1


def test_nothing_after_the_cut_reaches_a_ranker(kith, tmp_path, evaluate):
    people, papers = community(1)
    store(kith, tmp_path, people, papers)
    plain = evaluate("--cut", 2019)
    assert 0 < plain["people"]["default"]["recall@10"] < 0.5

    # Later titles, bios and connections now spell out who will write with whom.
    told = [(f"secret{n} " * 9 if y > 2019 else title, y, who) for n, (title, y, who) in enumerate(papers)]
    told += [(title, 2030, who) for title, year, who in told if year > 2019]
    store(kith, tmp_path, people, told, bio="topic1 and topic2", interests="topic3")
    (tmp_path / "links.csv").write_text(
        "a,b\n" + "".join(f"{a},{b}\n" for _, y, (a, b) in papers if y > 2019)
    )
    kith.run("import", tmp_path / "links.csv")
    assert evaluate("--cut", 2019) == plain


def test_the_default_cut_leaves_three_years_or_else_enough_to_learn_from(kith, tmp_path, evaluate):
    people, papers = community(2)
    store(kith, tmp_path, people, [paper for paper in papers if paper[1] > 2019])
    assert "up to 2020 predict" in evaluate("people")["people"]["note"]
    store(kith, tmp_path, people, [*papers, ("a mistyped year", 2202, ["p1"])])
    assert "up to 2019 predict" in evaluate("people")["people"]["note"]


def test_huge_teams_undated_papers_and_hidden_people_make_no_pair(kith, tmp_path, refused):
    team = [f"p{number}" for number in range(LARGEST_TEAM + 1)]
    papers = [("alone", 2020, [person]) for person in team] + [("all", 2021, team), ("when", None, team[:2])]
    store(kith, tmp_path, team, [*papers, ("again", 2021, team[:2]), ("hidden", 2021, team[2:4])])
    kith.run("evaluate", "people", "--out", tmp_path / "out")
    kith.user("p2").say("hide me")
    assert "No two attendees with a paper by 2020 first wrote together in 2021" in refused("people")


def test_a_sample_is_seeded_and_stated(kith, tmp_path, evaluate):
    store(kith, tmp_path, *community(3))
    first, again, other = (evaluate("people", "--sample", 20, "--seed", seed) for seed in (1, 1, 2))
    assert first == again
    assert first["people"]["default"] != other["people"]["default"]
    assert "A sample of 20 of 56 people, seed 1." in first["people"]["note"]


def test_it_agrees_with_the_public_scorer(kith, shared_data, tmp_path, evaluate):
    whole, case = shared_data / "conference" / "small", tmp_path
    for path in whole.glob("*.csv"):
        shutil.copy(path, case)
    lines = gzip.decompress((whole / "papers.jsonl.gz").read_bytes()).splitlines(keepends=True)
    quick = b"".join(line for line in lines if json.loads(line)["abstract"])
    (case / "papers.jsonl.gz").write_bytes(gzip.compress(quick))
    kith.run("import", case / "attendees.csv", case / "papers.jsonl.gz")
    found = evaluate("--future", case / "future.csv", "--excluded", case / "excluded.csv", "--variety", 0)
    for model, options in {"default": (), "unknown": ("--unknown",), "paper": ("--model", "paper")}.items():
        lists = kith.run("recommend", "people", "--all", "--top", 50, "--json", *options).stdout
        command = [sys.executable, whole.parent / "score.py", case]
        scored = json.loads(subprocess.check_output(command, input=lists, text=True))
        shared = scored.keys() & found["people"][model].keys()
        assert len(shared) == 7
        assert {name: round(found["people"][model][name], 4) for name in shared} == {
            name: scored[name] for name in shared
        }
    assert f"{scored['people']} of {scored['lists']} askers" in found["people"]["note"]
    assert f"and {scored['far_people']} a far one" in found["people"]["note"]
