"""The first minute with the real O*NET and a sample LinkedIn export."""

import pytest

from tests.support.kith import Kith

FIRST_LISTS = {
    "I'm a data analyst": {"Data Scientists", "Business Intelligence Analysts"},
    "I work as a Data Analyst (Contractor)": {"Data Scientists"},
    "I'm a nurse": {"Critical Care Nurses", "Nurse Practitioners"},
    "I'm a teacher": {"Middle School Teachers", "Secondary School Teachers"},
    "I'm an electrician": {"Lighting Technicians"},
    "I have a BSN degree": {"Registered Nurses"},
    "I'm a mechanical engineering student": {"Mechanical Engineers"},
    "I just graduated in biology": {"Biological Technicians"},
}


@pytest.fixture(scope="module")
def with_onet(shared_data, tmp_path_factory):
    with Kith(tmp_path_factory.mktemp("onet")) as deployment:
        deployment.run("import", shared_data / "career" / "onet")
        yield deployment


@pytest.mark.parametrize(("said", "expected"), FIRST_LISTS.items())
def test_one_sentence_gives_neighbouring_work(with_onet, said, expected):
    assert expected <= set(with_onet.on_telegram(said, "Sam").say(said).names)


@pytest.mark.parametrize("skill", ["JavaScript", "Tableau", "Kubernetes"])
def test_a_what_if_moves_the_list_of_a_linkedin_export(with_onet, shared_data, skill):
    user = with_onet.on_telegram(skill, "Ilka")
    user.upload("export.zip", (shared_data / "files" / "samples" / "linkedin_export.zip").read_bytes())
    before = user.say("which roles suit me").names
    assert len(before) == 5
    assert user.say(f"what if I learned {skill}").names != before


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        ("Java, Python and Kubernetes", "Software Developers"),
        ("SolidWorks, AutoCAD and Python", "Mechanical Engineers"),
    ],
)
def test_the_rest_of_a_profile_says_what_kind_of_engineering_is_managed(with_onet, skills, expected):
    user = with_onet.on_telegram(skills, "Sam")
    user.say(f"I'm an engineering manager and I know {skills}")
    assert expected in user.say("show me 10 roles").names
    assert "work as engineering manager" in user.say(f"why {expected}").text


def test_a_profession_asks_for_its_own_degree(with_onet):
    user = with_onet.on_telegram("goals", "Sam")
    assert "Try Doctor of Medicine" in user.say("I'm a nurse", "what would I need to become a doctor").labels


def test_a_title_that_only_begins_like_an_occupation_is_not_taken_for_it(with_onet):
    assert with_onet.on_telegram("lookalike", "Sam").say("I work as an astronaut").names == []


def test_a_goal_that_one_person_holds_is_answered_from_onet(kith, shared_data):
    kith.run(
        "import", shared_data / "career" / "resumes" / "profiles.jsonl.gz", shared_data / "career" / "onet"
    )
    heard = kith.user("r5").say("what would I need to become a data analyst")
    assert "among O*NET's occupations" in heard.text
    assert heard.charts[0].additions[0][1] <= 10
