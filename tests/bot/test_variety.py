"""No lab fills a list, and variety is a weight like the others."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.kith import Kith

LAB = [f"lab{n}" for n in range(8)]
SPELLINGS = ("Google", "Google Research", "Google, Inc.")


def community(kith, folder, affiliations, together=()):
    """Everyone writes on the asker's topic, each a little less than the one before."""
    rows = [("me", "Own University"), *affiliations.items()]
    sheet = "id,name,affiliation\n" + "".join(f'{key},Person {key.title()},"{at}"\n' for key, at in rows)
    works = [
        ("spoken dialect parsing " + " ".join(f"own{key}x{n}" for n in range(place)), [key])
        for place, (key, _) in enumerate(rows)
    ]
    works += [("unrelated geology", list(together))] * bool(together)
    works += [(f"filler{n} volcano", [f"far{n}"]) for n in range(30)]
    papers = [
        {
            "id": f"p{n}",
            "title": title,
            "year": 2026,
            "authors": [{"id": a, "name": f"Person {a.title()}"} for a in by],
        }
        for n, (title, by) in enumerate(works)
    ]
    sheet += "".join(f"far{n},Person Far{n},\n" for n in range(30))
    (folder / "people.csv").write_text(sheet)
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)))
    kith.run("import", folder / "people.csv", folder / "papers.jsonl")
    return kith.user("me")


@pytest.fixture
def me(kith, tmp_path):
    places = {key: SPELLINGS[n % 3] for n, key in enumerate(LAB)}
    return community(kith, tmp_path, places | {f"out{n}": f"Firm{n} Ltd" for n in range(6)})


def test_a_default_list_holds_three_from_one_lab_at_most(me, kith):
    first = me.say("who should I meet").ids
    assert first == ["lab0", "lab1", "lab2", "out0", "out1"]
    assert me.say("more").ids == ["lab3", "lab4", "lab5", "out2", "out3"]
    (everyone,) = (line for line in kith.json("recommend", "people", "--all") if line["person"] == "me")
    assert [item["id"] for item in everyone["items"]][:5] == first


def test_the_papers_model_is_left_as_published(me, kith):
    (line,) = kith.json("recommend", "people", "--for", "me", "--model", "paper", "--top", 5)
    assert all(item["id"] in LAB for item in line["items"])


def test_asking_for_one_employer_lifts_the_limit(me):
    assert me.say("who is here from Google").ids == LAB[:5]


def test_without_affiliations_coauthors_are_a_lab(kith, tmp_path):
    user = community(kith, tmp_path, dict.fromkeys([*LAB, "out0", "out1"], ""), together=LAB)
    assert sum(key in LAB for key in user.say("who should I meet").ids) == 3


def test_a_company_s_own_event_still_gets_full_lists(kith, tmp_path):
    user = community(kith, tmp_path, dict.fromkeys(LAB, "Google"))
    assert user.say("who should I meet").ids == LAB[:5]


def test_variety_is_set_shown_explained_and_undone(me):
    before = me.say("who should I meet").ids
    varied = me.say("variety to 100")
    assert "Variety 0 → 100" in varied.text and varied.charts
    assert varied.ids == ["lab0", "out0", "out1", "out2", "out3"]
    assert "Variety 100" in me.say("my weights").text
    assert "cut by 80%: Person Lab1 shares" in me.say("why Person Lab1").text
    assert "with Person Lab0, higher" in me.last.text
    assert json.loads(me.say("export my data").file)["variety"] == 100
    assert me.say("undo").ids == before
    assert "already at 0" in me.say("less variety").text
    assert me.say("a lot more variety", "reset").ids == before


def test_a_topic_and_variety_in_one_message(me):
    heard = me.say("who works on dialect parsing, and more variety")
    assert "Variety 0 → 20" in heard.text and "dialect parsing" in heard.text


@settings(max_examples=12)
@given(st.lists(st.sampled_from("AAAABC"), min_size=6, max_size=14), st.sampled_from([0, 10, 50, 100]))
def test_pages_are_one_sorted_list_of_everyone_and_why_agrees(tmp_path_factory, labs, variety):
    folder = tmp_path_factory.mktemp("variety")
    with Kith(folder / "kith") as kith:
        user = community(kith, folder, {f"p{n}": f"Firm{lab} Ltd" for n, lab in enumerate(labs)})
        whole = user.say(f"variety to {variety}", "show me 20 people").reply.items
        assert sorted(item.id for item in whole) == sorted(f"p{n}" for n in range(len(labs)))
        scores = [round(item.score, 6) for item in whole]
        assert scores == sorted(scores, reverse=True)
        if len(set(labs)) > 1:
            assert len({labs[int(item.id[1:])] for item in whole[:5]}) > 1
        paged = user.say("who should I meet").reply.items + user.say("more").reply.items
        assert paged == whole[:10]
        explained = user.say("why #6")
        assert "number 6" in explained.text and explained.reply.items == (whole[5],)


def test_variety_spreads_job_titles_where_nobody_has_papers(kith, tmp_path):
    titles = ["Data Scientist"] * 6 + ["Data Engineer", "Data Analyst"]
    rows = "".join(f"p{n},Person {chr(65 + n)}x,Firm{n} Ltd,{title}\n" for n, title in enumerate(titles))
    (sheet := tmp_path / "people.csv").write_text("id,name,affiliation,title\n" + rows)
    kith.run("import", sheet)
    user = kith.user("p0")
    assert {"p6", "p7"}.isdisjoint(user.say("who should I meet").ids)
    assert {"p6", "p7"} <= set(user.say("variety to 100").ids)
