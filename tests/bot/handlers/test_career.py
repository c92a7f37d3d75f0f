import json
import re

import pytest

from charts.specs import BeforeAfter, Gap, StackedBars, ThreeColumns
from core.records import Contact, Kind
from core.store import accounts, contacts
from tests.support.careers import career, onet_tables, zipped

CAREERS = {
    "ada": "role:Data Analyst, company:Acme, degree:Ph.D., skill:Python, skill:SQL",
    "ben": "role:Data Engineer, company:Bolt, skill:Python, skill:SQL, skill:Spark",
    "cy": "role:Data Engineer, company:Bolt, skill:SQL, skill:Spark",
    "dee": "role:Professor, company:Crest University, degree:PhD, skill:Python",
    "eli": "role:Robotics Engineer, company:Drone Works, skill:C++, skill:Python, skill:Linux",
    "fay": "role:Robotics Engineer, company:Drone Works, skill:C++, skill:Linux",
    "gus": "role:Falconer, company:Self-employed, skill:SQL, skill:Patience",
    "hal": "role:Chef, company:Eatery, skill:Baking",
}


def resume(name, text):
    def of(kind, field):
        return [{field: entity.text} for entity in career(text) if entity.kind is kind]

    work = [
        role | company
        for role, company in zip(of(Kind.ROLE, "position"), of(Kind.COMPANY, "name"), strict=True)
    ]
    basics = {"name": f"{name.title()} Example"}
    sections = {"work": work, "education": of(Kind.DEGREE, "studyType"), "skills": of(Kind.SKILL, "name")}
    return {"id": name, "basics": basics, **sections}


@pytest.fixture
def ada(kith, tmp_path):
    path = tmp_path / "careers.jsonl"
    path.write_text("\n".join(json.dumps(resume(*pair)) for pair in CAREERS.items()))
    kith.run("import", path)
    return kith.user("ada")


@pytest.fixture
def stranger(kith, tmp_path):
    path = tmp_path / "onet.zip"
    path.write_bytes(zipped(onet_tables()))
    kith.run("import", path)
    return kith.on_telegram(1, "Sam")


def connect(user, *connections):
    with user.kith.database.write() as store:
        account, _ = accounts.find(store, user.identity.address)
        contacts.replace(store, account.key, [Contact(*connection) for connection in connections])


def test_roles_come_with_a_counted_reason_and_bars_that_are_the_scores(ada):
    heard = ada.say("which roles suit me")
    assert heard.names[0] == "Data Engineer"
    assert not {"Data Analyst", "Chef"} & set(heard.names)
    assert "both people who held it know SQL" in heard.text
    (chart,) = heard.charts
    assert isinstance(chart, StackedBars)
    assert [sum(bar.values) for bar in chart.bars] == pytest.approx(
        [item.score for item in heard.reply.items]
    )


def test_companies_leave_out_the_askers_own_and_self_employment(ada):
    assert set(ada.say("which companies suit me").names) == {"Bolt", "Crest University", "Drone Works"}


def test_more_goes_on_where_the_list_stopped(ada):
    whole = ada.say("which roles suit me").names
    assert ada.say("show me 2 roles").names + ada.say("more").names == whole
    assert ada.say("more").names == []


def test_what_ifs_add_up_and_drop_restores_the_list(ada):
    before = ada.say("which roles suit me")
    first = ada.say("what if I learned C++ and Linux")
    assert first.names[0] == "Robotics Engineer"
    assert isinstance(first.charts[0], BeforeAfter)
    second = ada.say("what if I didn't have my PhD")
    assert "with C++ and Linux, without PhD" in second.text
    assert ada.press("Drop").reply.items == before.reply.items


def test_keep_makes_the_what_if_real_and_private_and_undo_takes_it_back(ada, kith):
    others = kith.user("fay").say("which roles suit me").reply.items
    imagined = ada.say("what if I learned C++").reply.items
    ada.press("Keep")
    assert ada.say("which roles suit me").reply.items == imagined
    assert "Keep" not in ada.last.labels
    assert kith.user("fay").say("which roles suit me").reply.items == others
    assert "Keep" in ada.say("undo").labels


def test_a_change_that_moves_nothing_says_why(ada):
    assert "no career that I know of has" in ada.say("what if I learned juggling").text
    assert "already has Python" in ada.say("what if I learned python").text
    assert "not in your profile" in ada.say("what if I didn't have my MBA").text


def test_weights_on_an_item_and_on_a_person_move_the_list(ada):
    ada.say("which roles suit me")
    assert ada.say("only my PhD matters").names == ["Professor"]
    before = ada.say("undo", "people with careers like mine").ids.index("gus")
    ada.say("why Gus Example")
    assert ada.press("More like them").ids.index("gus") < before


def test_why_draws_the_people_who_stand_behind_a_role(ada):
    heard = ada.say("which roles suit me", "why 1")
    (chart,) = heard.charts
    assert isinstance(chart, ThreeColumns)
    assert (chart.people, chart.targets[0]) == (("Ben Example", "Cy Example"), "Data Engineer")
    assert "Spark (2)" in ada.press("About it").text
    assert "Data Engineer" not in ada.press("Not interested", of=heard).names


def test_someone_hidden_supplies_no_role_even_to_an_old_button(ada, kith):
    about = ada.say("tell me about Falconer")
    assert "1 person" in about.text
    kith.user("gus").say("hide me")
    replies = [ada.press("Why for me?", of=about), ada.say("which roles suit me"), ada.say("people like me")]
    assert not any(re.search("Falconer|Gus", heard.everything) for heard in replies)


def test_each_addition_gives_the_promised_rank_pressed_or_typed(ada):
    gap = ada.say("what would I need to become a robotics engineer")
    (chart,) = gap.charts
    assert isinstance(chart, Gap)
    assert {name for name, _ in chart.additions} == {"C++", "Linux"}
    for name, rank in chart.additions:
        assert rank < chart.rank_now
        assert ada.press(f"Try {name}", of=gap).names.index("Robotics Engineer") + 1 == rank
        assert ada.say("drop", f"what if I learned {name}").names.index("Robotics Engineer") + 1 == rank
        ada.say("drop")


@pytest.mark.usefixtures("stranger", "ada")
def test_a_goal_that_nobody_holds_is_ranked_among_occupations(kith):
    chef = kith.user("hal")
    gap = chef.say("I'm a nurse", "what would I need to become a software developer")
    name, rank = gap.charts[0].additions[0]
    assert "among O*NET's occupations" in gap.text
    assert re.search(rf"Software Developers [\w ]+ {rank} among O\*NET's", chef.press(f"Try {name}").text)


def test_a_goal_read_as_another_title_says_so(stranger):
    heard = stranger.say("I'm a nurse", "what would I need to become a machine learning engineer")
    assert "“machine learning engineer” is Data Scientists" in heard.text


def test_a_role_that_was_only_asked_about_does_not_lead_later_changes(ada):
    ada.say("which roles suit me", "why 1")
    assert "Data Engineer goes" not in ada.say("what if I learned C++ and Linux").text


@pytest.mark.usefixtures("ada")
def test_a_likeness_in_one_word_names_the_word_and_counts_who_has_it(kith):
    heard = kith.user("hal").say("I know Linux kernel tuning", "which roles suit me")
    assert "both people who held it mention “linux”" in heard.text


def test_a_what_if_that_empties_the_profile_can_be_dropped(stranger):
    before = stranger.say("I'm a nurse").names
    assert "Nothing is left" in stranger.say("what if I wasn't a nurse").text
    assert stranger.press("Drop").names == before


def test_with_nothing_to_draw_on_the_host_is_told_the_command(kith):
    assert "kith import onet" in kith.on_telegram(1, "Sam").say("which roles suit me").text


def test_a_stranger_is_asked_one_question_and_then_gets_roles_from_onet(stranger):
    assert "What do you do" in stranger.say("which roles suit me").text
    heard = stranger.say("nurse")
    assert heard.names == ["Critical Care Nurses", "Nurse Practitioners"]
    assert "graduate degree" in heard.text
    assert "O*NET" in heard.text
    assert "LinkedIn" in stranger.say("which companies suit me").text


def test_connections_answer_for_their_owner_alone(stranger, kith):
    stranger.say("I'm a data analyst")
    connect(
        stranger, ("Ann Ash", "Stripe, Inc.", "Robotics Engineer"), ("Bo Birch", "Acme", "Data Scientist")
    )
    assert stranger.say("who do I know at Stripe").names == ["Ann Ash"]
    assert stranger.say("which companies suit me").names == ["Acme"]
    heard = stranger.say("what if I learned C++")
    assert "Stripe, Inc." in heard.names
    assert "C++ (inferred)" in heard.text
    other = kith.on_telegram(2, "Kim")
    assert "Ann" not in other.say("I'm a data analyst", "who do I know at Stripe").everything


def test_a_new_export_replaces_the_last_and_old_buttons_still_work(stranger):
    stranger.say("I'm a data analyst")
    connect(stranger, ("Ann Ash", "Acme", "Data Analyst"), ("Bo Birch", "Acme", "Data Scientist"))
    old = stranger.say("people like me")
    connect(stranger, ("Ann Ash", "Acme", "Data Analyst"))
    assert stranger.say("people like me").names == ["Ann Ash"]
    assert "Ann Ash" in stranger.press("Why 1", of=old).text
    assert "Bo" not in stranger.press("Why 2", of=old).text


@pytest.mark.usefixtures("stranger")
def test_the_resolve_command_gives_codes(kith):
    (role, nonsense) = kith.json("resolve", "role", input="Sr. Software Engineer\nqwertyuiop\n")
    assert (role["matches"][0]["code"], nonsense["matches"]) == ("15-1252.00", [])
    degrees = kith.json("resolve", "degree", input="PhD\nPh.D.\nDoctor of Philosophy\n")
    assert [line["matches"][0]["label"] for line in degrees] == ["PhD"] * 3


def test_someone_alone_is_offered_neither_a_card_nor_people_until_another_comes(stranger, kith):
    alone = kith.user(guest="Lee")
    for line in (
        "I'm a nurse",
        "I am interested in robotics",
        "what if I learned Python",
        "keep",
        "my profile",
    ):
        heard = alone.say(line)
        assert not {"Put on my card", "Who should I meet?"} & set(heard.labels)
        assert "Nobody is listed" not in heard.text
    kith.user(guest="Kim").say("hello")
    assert "Put on my card" in alone.say("my profile").labels


def test_smaller_companies_shows_the_companies_that_moved_and_says_what_size_means(ada):
    before = ada.say("which companies suit me").names
    ada.say("which roles suit me")
    heard = ada.say("smaller companies to 100")
    assert (before[0], heard.names[0]) == ("Bolt", "Crest University")
    assert isinstance(heard.charts[0], BeforeAfter)
    assert "not its real headcount" in heard.text
    why = ada.say("why Bolt").text
    assert f"Bolt is number {heard.names.index('Bolt') + 1}" in why
    assert "this one has 2" in why
    assert ada.say("undo").names == before


def test_a_weight_that_moves_nothing_says_so(ada):
    heard = ada.say("which companies suit me", "smaller companies to 1")
    assert "keep their order: no company that is smaller" in heard.text


def test_pages_under_variety_make_up_the_whole_list(ada):
    whole = ada.say("which roles suit me", "variety to 60").names
    assert ada.say("top 2 roles for me").names + ada.say("more").names == whole[:4]


def test_why_names_the_twin_that_an_entry_lost_to(ada):
    connect(ada, ("Ivy", "Bolt", "Senior Data Engineer"))
    heard = ada.say("which roles suit me", "variety to 20", "why Senior Data Engineer")
    assert "It loses for being like Data Engineer, higher up." in heard.text


@pytest.mark.parametrize(
    "said", ["hi", "help", "thanks", "book me a taxi", "my weights", "tune my weights", "delete my data"]
)
def test_someone_alone_hears_nothing_of_meeting_people(stranger, said):
    alone = stranger.kith.user(guest="Dana")
    for user in (stranger, alone):
        assert not re.search(r"(?i)\bmeet\b|social|hide me|organizer", user.say(said).everything)


@pytest.mark.parametrize(
    ("said", "employers"),
    [
        ("its Nationwide not Acme", "Employers: Nationwide"),
        ("change acme to Big Lots", "Employers: Big Lots"),
        ("Acme should be Zorbix", "Employers: Zorbix"),
        ("Acme is not a company", None),
        ("change Bolt to Zorbix", "Employers: Acme"),
    ],
)
def test_a_correction_takes_the_place_of_the_item_that_it_names(ada, said, employers):
    lines = ada.say(said, "my profile").text.splitlines()
    assert next((line for line in lines if line.startswith("Employers")), None) == employers


def test_a_question_about_openings_is_told_that_roles_are_none(stranger):
    stranger.say("I know Python and SQL")
    assert "no vacancies" in stranger.say("are there any openings near me").text
    assert "no vacancies" not in stranger.say("which roles suit me").text


def test_a_field_that_cannot_narrow_the_list_is_not_dropped_in_silence(ada):
    assert "can't narrow the list to “robotics”" in ada.say("which robotics jobs suit me").text
    assert "With Robotics" in ada.press("Try robotics").text
    assert "narrow" not in ada.say("which roles suit me").text


def test_a_goal_in_first_place_still_says_what_is_left_to_learn(stranger):
    top = stranger.say("I know Python", "which roles suit me").names[0]
    text = stranger.say(f"how do I become a {top}").text
    assert "already number 1" in text
    (lacking,) = (line for line in text.splitlines() if "not in your profile" in line)
    assert "Python" not in lacking
