"""Each formula on the small community, worked out by hand, through `kith recommend`."""

import json
import math

import pytest


def items(kith, person, *options):
    (line,) = kith.json("recommend", "people", "--for", person, *options)
    return {item["id"]: item for item in line["items"]}


def load(kith, folder, people, papers=(), **files):
    rows = "".join(f"{person},Person {person.upper()},\n" for person in people)
    files["people.csv"] = "id,name,affiliation\n" + rows
    if papers:
        files["papers.jsonl"] = "\n".join(
            json.dumps(
                {
                    "id": str(number),
                    "title": title,
                    "year": year,
                    "authors": [{"id": author, "name": f"Person {author.upper()}"} for author in authors],
                }
            )
            for number, (title, year, authors) in enumerate(papers)
        )
    for name, text in files.items():
        (folder / name).write_text(text)
    kith.run("import", *(folder / name for name in files))


def test_relexplorer_social_is_half_nearness_and_half_common_neighbours(kith, tmp_path):
    load(kith, tmp_path, "abcde", [("", 2026, pair) for pair in ("ab", "bc", "cd", "de")])
    found = items(kith, "a", "--model", "paper")
    # Within two hops: a {a b c}, b {a b c d}, c {a b c d e}, d {b c d e}, e {c d e}. In common with a:
    # b 3, c 3, d 2, e 1. Nearness is 1 / length; both are divided by their best, which is b's.
    social = {"c": (1 / 2 + 3 / 3) / 2, "d": (1 / 3 + 2 / 3) / 2, "e": (1 / 4 + 1 / 3) / 2}
    assert {key: item["parts"]["social"] for key, item in found.items()} == pytest.approx(social)


def test_relexplorer_academic_is_the_cosine_of_tf_idf(kith, tmp_path):
    titles = {"a": "apple pear", "b": "apple", "c": "pear fig", "d": "kiwi", "e": "lime"}
    load(kith, tmp_path, titles, [(title, 2026, author) for author, title in titles.items()])
    twice, once = math.log(6 / 3) + 1, math.log(6 / 2) + 1  # the smoothed IDF of five documents
    # c is (pear, fig, "pear fig") and b is apple alone; a's own length cancels in the division by the best.
    c_over_b = twice / math.sqrt(twice**2 + 2 * once**2)
    found = items(kith, "a", "--model", "paper")
    assert {key: item["score"] for key, item in found.items()} == pytest.approx({"b": 1, "c": c_over_b})


def test_relexplorer_interest_counts_what_is_in_common(kith, tmp_path):
    load(kith, tmp_path, "abcxy", **{"connections.csv": "a,b\na,x\na,y\nb,x\nb,y\nc,x\n"})
    found = items(kith, "a", "--model", "paper")
    assert found.keys() == {"b", "c"}
    assert found["c"]["parts"]["interest"] / found["b"]["parts"]["interest"] == pytest.approx(1 / 2)


def test_default_social_is_a_walk_over_decayed_ties(kith, tmp_path):
    load(kith, tmp_path, "abcd", [("", 2026, "ab"), ("", 2026, "bc"), ("", 2025, "bd")])
    # Every walk to c or d ends with a step from b, along ties of 1 and 0.4, which are also their degrees.
    expected = math.sqrt(0.4 * 0.4**-0.2)
    found = items(kith, "a")
    assert {key: item["score"] for key, item in found.items()} == pytest.approx({"c": 1, "d": expected})


@pytest.mark.parametrize("model", ["default", "paper"])
def test_every_model_keeps_the_contract(meetup, model):
    lines = meetup.json("recommend", "people", "--all", "--model", model)
    assert lines == meetup.json("recommend", "people", "--all", "--model", model)
    assert "pia" not in {line["person"] for line in lines}
    for line in lines:
        scores = [item["score"] for item in line["items"]]
        assert scores == sorted(scores, reverse=True)
        for item in line["items"]:
            assert item["id"] not in (line["person"], "pia")
            assert item["parts"].keys() == {"academic", "social", "interest"}
            assert item["score"] == pytest.approx(sum(item["parts"].values()))
            assert item["score"] > 0
    assert "ivo" not in items(meetup, "ada", "--model", model)

    meetup.user("noor").say("hide me")
    assert "noor" not in json.dumps(meetup.json("recommend", "people", "--all", "--model", model))


@pytest.mark.parametrize("model", ["default", "paper"])
def test_with_no_data_the_list_is_empty_and_not_padded(kith, tmp_path, model):
    load(kith, tmp_path, "ab")
    assert items(kith, "a", "--model", model) == {}


def test_unknown_leaves_out_anyone_with_a_co_author_in_common(meetup):
    assert {"noor", "sam", "omar", "tomas"} <= items(meetup, "ada").keys()
    far = items(meetup, "ada", "--unknown").keys()
    assert {"omar", "tomas"} <= far
    assert not {"noor", "sam"} & far


def test_one_mistyped_year_does_not_age_every_other_paper(kith, tmp_path):
    papers = [("", 2026, "ab"), ("", 2026, "bc"), ("", 2025, "bd"), ("", 2206, "e")]
    load(kith, tmp_path, "abcde", papers)
    found = items(kith, "a")
    assert found["c"]["score"] > found["d"]["score"]
