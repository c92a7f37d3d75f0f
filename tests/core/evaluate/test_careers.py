import csv
import gzip
import json
import random
import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest

from core.catalog import Catalog
from core.evaluate import careers
from core.evaluate.results import Sample
from core.query import Query, Steering
from core.rank.careers import Sources, recommend
from core.rank.careers.network import Network
from core.records import Entity, Kind


def store(kith, folder, profiles):
    lines = (
        {
            "id": person,
            "basics": {"name": f"Person {person}"},
            "work": [{"position": role, "name": company} for role, company in jobs],
            "skills": skills,
        }
        for person, (jobs, skills) in profiles.items()
    )
    (folder / "careers.jsonl").write_text("\n".join(map(json.dumps, lines)))
    kith.run("import", folder / "careers.jsonl")


def drawn(count):
    draw = random.Random(1)
    roles = [f"{a} {b}" for a in ("Data", "Sales", "Web", "Tax") for b in ("Analyst", "Manager", "Clerk")]
    companies, skills = [f"Firm{n}" for n in range(30)], [f"skill{n}" for n in range(12)]
    return {
        f"p{n}": (
            list(zip(draw.sample(roles, 3), draw.sample(companies, 3), strict=True)),
            draw.sample(skills, 3),
        )
        for n in range(count)
    }


def test_leave_one_out_worked_by_hand(kith, tmp_path, evaluate):
    roles = {"a": ["Chef", "Baker"], "b": ["Sr. Chef", "Baker", "Pilot", "Diver"], "c": ["Senior Chef"]}
    store(kith, tmp_path, {p: ([(role, "") for role in own], ["Cooking"]) for p, own in roles.items()})
    found = evaluate()
    # a finds Baker, b finds Baker and the Senior Chef, and c finds its one role. Each person counts once.
    assert "3 people, 7 cases" in found["roles"]["note"]
    assert "holds 67% of the hidden roles" in found["roles"]["note"]
    for model in ("popularity", "O", "OS", "default"):
        assert found["roles"][model]["hit@20"] == pytest.approx((1 / 2 + 2 / 4 + 1) / 3)
        assert found["roles"][model]["median@20"] == 1 / 2
    # Of 7 jobs, a's two lists cover 4 and 6, b's four cover 3, 3, 1 and 1, and c's covers all.
    assert found["roles"]["O"]["popularity"] == pytest.approx((5 + 2 + 7) / 3 / 7)
    assert found["roles-tests"]["O", "OS", "hit@20"]["p"] is None
    assert "two people whose profiles have a company" in found["companies"]


@pytest.mark.parametrize(
    ("kind", "hidden", "gone", "kept"),
    [
        (
            Kind.ROLE,
            "Sr. Accountant",
            [(Kind.ROLE, "SENIOR ACCOUNTANT"), (Kind.SKILL, "Certified senior accountant (CPA)")],
            [(Kind.ROLE, "Accountant"), (Kind.ROLE, "Senior Accountant Lead"), (Kind.SKILL, "Accounting")],
        ),
        (
            Kind.COMPANY,
            "MIT",
            [(Kind.SCHOOL, "Massachusetts Institute of Technology"), (Kind.SCHOOL, "MIT Sloan")],
            [(Kind.SCHOOL, "Smith College"), (Kind.SKILL, "Summit planning")],
        ),
    ],
)
def test_whatever_spells_the_hidden_item_goes_with_it(kind, hidden, gone, kept):
    profile = tuple(Entity(*each) for each in [(kind, hidden), *gone, *kept])
    assert careers.without(profile, kind, hidden) == tuple(Entity(*each) for each in kept)


@pytest.mark.parametrize("kind", careers.PLURALS)
def test_the_askers_stored_row_gives_nothing_away(kith, tmp_path, kind):
    """Every list is the one that a network which never knew the asker gives."""
    store(kith, tmp_path, drawn(40))
    index = Catalog(kith.database, tmp_path).index(1)
    trial = careers.leave_one_out(index, Sources(index.careers), kind, Sample(5))
    for model, variety in [*((model, 0) for model in careers.MODELS[1:]), ("default", 70)]:
        steering = Steering(variety=variety, small_companies=variety)
        lists = careers.ranked_lists(trial, model, steering)
        for (asker, cases), found in zip(trial.cases.items(), lists, strict=True):
            others = Sources(Network.build({p.key: p for p in index.listed() if p.key != asker}))
            queries = (replace(Query(count=20, steering=steering), profile=case.profile) for case in cases)
            expected = [
                [s.subject.key for s in recommend(others, q, careers.PLURALS[kind], model)] for q in queries
            ]
            assert found == expected
            assert all(found)


def test_a_hidden_person_is_neither_tested_nor_counted(kith, tmp_path, evaluate):
    profiles = drawn(12)
    store(kith, tmp_path, dict(islice(profiles.items(), 11)))
    absent = evaluate("roles")
    store(kith, tmp_path, profiles)
    assert evaluate("roles") != absent
    kith.user("p11").say("hide me")
    assert evaluate("roles") == absent


def test_answers_that_the_profiles_still_hold_are_refused(kith, tmp_path, refused):
    store(kith, tmp_path, {"a": ([("Chef", "Inn")], []), "b": ([("Chef", "Pub")], [])})
    (tmp_path / "hidden.csv").write_text("person,kind,value\na,role,CHEF\n")
    assert "a still has the role “CHEF”" in refused("--hidden", tmp_path / "hidden.csv")


@pytest.mark.parametrize(("task", "listing"), [("resumes", "roles"), ("employers", "companies")])
def test_it_agrees_with_the_public_scorer(kith, shared_data, tmp_path, evaluate, task, listing):
    folder = shared_data / "career"
    with gzip.open(folder / task / "train.jsonl.gz", "rt", encoding="utf-8") as file:
        lines = list(islice(file, 150))
    (tmp_path / "train.jsonl").write_text("".join(lines), encoding="utf-8")
    ids = {"person", *(json.loads(line)["id"] for line in lines)}
    with (
        (folder / task / "hidden.csv").open(encoding="utf-8", newline="") as file,
        (tmp_path / "hidden.csv").open("w", encoding="utf-8", newline="") as answers,
    ):
        csv.writer(answers).writerows(row for row in csv.reader(file) if row[0] in ids)
    kith.run("import", tmp_path / "train.jsonl")
    found = evaluate("--hidden", tmp_path / "hidden.csv", "--variety", 0)[listing]
    for model in ("default", "T"):
        lists = kith.run("recommend", listing, "--all", "--top", 20, "--json", "--model", model).stdout
        command = [sys.executable, folder / "score.py", tmp_path / "hidden.csv"]
        scored = subprocess.check_output(command, input=lists, text=True).splitlines()[1:]
        assert scored == [f"hit@{n} {found[model][f'hit@{n}']:.3f}" for n in (1, 5, 10, 20)]
        assert found[model]["hit@20"] > 0.1


def test_a_sign_up_sheet_is_said_to_test_no_career_move(kith, tmp_path):
    rows = "".join(f"p{n},Person {chr(65 + n)}x,Acme,{('Nurse', 'Lawyer')[n % 2]}\n" for n in range(6))
    (sheet := tmp_path / "people.csv").write_text("id,name,affiliation,title\n" + rows)
    kith.run("import", sheet)
    assert "tests no career move" in kith.json("evaluate", "roles", "--out", tmp_path)[0]["note"]
