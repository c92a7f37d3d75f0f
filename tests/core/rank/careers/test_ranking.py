from dataclasses import replace
from math import log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.query import Query, Steering, Subject
from core.rank.careers import Sources, recommend
from core.rank.careers.evidence import starting_points
from core.rank.careers.gaps import gaps
from core.rank.careers.network import Network, target_key
from core.rank.careers.outlook import Outlook
from core.rank.careers.sources import Contacts
from core.records import Contact, Edits, Kind, Person
from tests.support.careers import career, people, small_onet

MODELS = ["default", "O", "T", "OS", "TS"]
ONET = small_onet()
ENTITIES = career(
    "role:Chef, role:Sr. Chef, role:Senior Chef, role:Data Analyst, role:Data Engineer, role:Nurse, "
    "company:Acme, company:Acme Inc., company:Bolt, company:Self-employed, school:Bolt, "
    "skill:Python, skill:SQL, skill:C, skill:C++, degree:PhD, degree:Ph.D., area:Data Science"
)
profiles = st.lists(st.sampled_from(ENTITIES), max_size=6).map(tuple)
cards = profiles.map(lambda entities: Person("", "", entities=entities))
crowds = st.dictionaries(st.integers(1, 12), cards, max_size=12)
weights = st.sampled_from([0, 25, 100])
discounts = st.builds(Steering, variety=weights, small_companies=weights)
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def scores(crowd, profile, model="default", kind="roles", **query):
    sources = crowd if isinstance(crowd, Sources) else Sources(Network.build(crowd))
    asked = Query(profile=career(profile) if isinstance(profile, str) else profile, count=20, **query)
    return {suggestion.name: suggestion.score for suggestion in recommend(sources, asked, kind, model)}


def same(first, second):
    return list(first) == list(second) and first == pytest.approx(second, rel=1e-4)


THREE = people("skill:Python, skill:SQL, role:Analyst", "skill:Python, role:Analyst", "skill:SQL, role:Chef")


def test_model_o_by_hand():
    # Shared words / (the asker's 2 words × theirs): 2/(2×3) + 1/(2×2) for Analyst, 1/(2×2) for Chef.
    assert scores(THREE, "skill:Python, skill:SQL", "O") == pytest.approx({"Analyst": 7 / 12, "Chef": 1 / 4})


def test_model_t_by_hand():
    common, rare = log(3 / 2), log(3)
    analyst = 2 * common / (2 * common * 3 * common) + common / (2 * common * 2 * common)
    chef = common / (2 * common * (common + rare))
    assert scores(THREE, "skill:Python, skill:SQL", "T") == pytest.approx({"Analyst": analyst, "Chef": chef})


def test_only_the_semantic_models_see_that_two_spellings_are_one_degree():
    crowd = people("degree:Doctor of Philosophy, role:Professor", "degree:BA, role:Editor")
    assert scores(crowd, "degree:PhD", "O") == scores(crowd, "degree:PhD", "T") == {}
    assert scores(crowd, "degree:PhD", "OS") == pytest.approx({"Professor": 1 / 2})
    assert scores(crowd, "degree:PhD", "TS") == pytest.approx({"Professor": 1 / (2 * log(2))})


@seeded
@given(
    crowds,
    profiles,
    st.sampled_from(MODELS),
    st.sampled_from(["roles", "companies"]),
    st.booleans(),
    discounts,
)
def test_lists_are_ordered_explained_and_free_of_what_the_asker_holds(
    crowd, profile, model, kind, onet, steering
):
    contacts = Contacts.build([Contact("A", "Bolt", "Data Analyst", 1)], ONET) if onet else None
    sources = Sources(Network.build(crowd), contacts, ONET if onet else None)
    prospects = Outlook(sources, Query(profile=profile, steering=steering), model).prospects()
    wanted = Kind.ROLE if kind == "roles" else Kind.COMPANY
    found = prospects.suggestions(wanted, 20)
    voted = [sum(score for _, score in prospects.ranking(wanted).votes(s.subject.key)) for s in found]
    assert [s.score for s in found] == pytest.approx(voted)
    assert voted == pytest.approx(sorted(voted, reverse=True), rel=1e-4)
    assert not {s.subject.key for s in found} & {target_key(e.kind, e.text) for e in profile}
    assert "Self-employed" not in [s.name for s in found]


@seeded
@given(
    crowds, st.lists(st.dictionaries(st.integers(1, 15), st.none() | cards, max_size=3), max_size=3), profiles
)
def test_a_patched_network_ranks_as_a_rebuilt_one(crowd, changes, profile):
    patched = Network.build(crowd)
    for change in changes:
        scores(Sources(patched), profile, kind="companies")  # whatever is built on demand must be patched too
        patched, crowd = patched.with_people(change), crowd | change
    rebuilt = {key: person for key, person in sorted(crowd.items()) if person}
    for model, kind in [("default", "roles"), ("default", "companies"), ("T", "roles"), ("OS", "companies")]:
        assert same(scores(Sources(patched), profile, model, kind), scores(rebuilt, profile, model, kind))


@seeded
@given(crowds, st.frozensets(st.integers(1, 12)), profiles, st.sampled_from(MODELS), discounts)
def test_the_unseen_and_the_asker_count_as_little_as_the_absent(crowd, unseen, profile, model, steering):
    rest = {key: person for key, person in crowd.items() if key not in unseen | {1}}
    for kind in ("roles", "companies"):
        assert same(
            scores(crowd, profile, model, kind, unseen=unseen, person=1, steering=steering),
            scores(rest, profile, model, kind, steering=steering),
        )


TWO_WAYS = people("skill:Python, role:Analyst", "skill:Baking, role:Chef")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("steering", "expected"),
    [
        (Steering(item_weights={"skill:python": 80}), ["Analyst", "Chef"]),
        (Steering(item_weights={"skill:python": 20}), ["Chef", "Analyst"]),
        (Steering(item_weights={"skill:python": 0}), ["Chef"]),
        (Steering(person_weights={1: 80}), ["Analyst", "Chef"]),
        (Steering(person_weights={2: 80}), ["Chef", "Analyst"]),
        (Steering(person_weights={2: 0}), ["Analyst"]),
        (Steering(what_if=Edits(removed=career("skill:Baking"))), ["Analyst"]),
    ],
)
def test_steering_moves_the_list(model, steering, expected):
    assert list(scores(TWO_WAYS, "skill:Python, skill:Baking", model, steering=steering)) == expected


def test_variety_puts_another_role_before_a_twin_of_the_first():
    crowd = people(
        *["skill:C, role:Chef"] * 5, *["skill:C, role:Senior Chef"] * 4, *["skill:C, role:Baker"] * 3
    )
    assert list(scores(crowd, "skill:C")) == ["Chef", "Senior Chef", "Baker"]
    assert list(scores(crowd, "skill:C", steering=Steering(variety=25))) == ["Chef", "Baker", "Senior Chef"]


def test_variety_reaches_past_the_entries_that_are_compared():
    crowd = people(*(f"skill:C, role:Chef {'x' * (n % 9 + 1)}{n}z" for n in range(150)))
    query = Query(profile=career("skill:C"), steering=Steering(variety=50), count=150)
    found = [s.score for s in recommend(Sources(Network.build(crowd)), query, "roles")]
    assert len(found) == 150
    assert found == pytest.approx(sorted(found, reverse=True), rel=1e-4)


def test_variety_discounts_twins_among_onets_occupations():
    plain, varied = (scores(Sources(onet=ONET), "role:nurse", steering=Steering(variety=v)) for v in (0, 50))
    assert varied["Nurse Practitioners"] < plain["Nurse Practitioners"]


BIG_AND_SMALL = people(
    *["skill:C, role:Chef, company:Acme"] * 9,
    *["skill:C, role:Baker, company:Bolt"] * 3,
    *["skill:Law"] * 200,
)


@pytest.mark.parametrize(
    ("steering", "company", "role"),
    [
        (Steering(), "Acme", "Chef"),
        (Steering(small_companies=80), "Bolt", "Chef"),
        (Steering(variety=100, small_companies=40), "Bolt", "Baker"),
    ],
)
def test_the_common_lose_to_the_rare(steering, company, role):
    firsts = [
        next(iter(scores(BIG_AND_SMALL, "skill:C", kind=k, steering=steering)))
        for k in ("companies", "roles")
    ]
    assert firsts == [company, role]


def test_a_company_is_not_small_because_few_of_the_askers_contacts_are_there():
    contacts = Contacts.build([Contact("A", "Acme", "Cook", 1), Contact("B", "Bolt", "Cook", 2)], None)
    sources = Sources(Network.build(BIG_AND_SMALL), contacts)
    found = scores(sources, "role:Cook", kind="companies", steering=Steering(small_companies=25))
    assert found["Bolt"] > found["Acme"]


TWO_REGIONS = people(
    "school:North, company:Mill",
    "school:Lake, company:Mill",
    "school:Lake, company:Quarry, skill:C",
    "school:South, company:Port",
    "school:Bay, company:Port",
    "school:Bay, company:Wharf, skill:C",
)


@pytest.mark.parametrize(
    ("school", "near", "far"), [("North", "Quarry", "Wharf"), ("South", "Wharf", "Quarry")]
)
def test_a_company_gains_if_careers_lead_there_by_way_of_other_places(school, near, far):
    query = Query(profile=career(f"skill:C, school:{school}"))
    prospects = Outlook(Sources(Network.build(TWO_REGIONS)), query).prospects()
    found = {s.name: s for s in prospects.suggestions(Kind.COMPANY, 5)}
    assert found[near].score > found[far].score
    assert set(found[near].contributions) == {"C", school}
    assert set(found[far].contributions) == {"C"}
    starts = [starting_points(prospects, Kind.COMPANY, found[name].subject.key) for name in (near, far)]
    assert [[item.label for item in items] for items in starts] == [[school], []]


def test_a_walk_that_cannot_leave_the_askers_employer_does_not_count_against_large_companies():
    crowd = people(*["skill:C, company:Acme"] * 9, "skill:C, company:Bolt", "skill:Law, company:Mine")
    employed, free = (scores(crowd, p, kind="companies") for p in ("skill:C, company:Mine", "skill:C"))
    assert employed["Bolt"] < free["Bolt"] * 1.3


def test_those_who_studied_at_a_place_speak_for_it_as_an_employer():
    staff = ["company:Elm, skill:C", "company:Oak, skill:C", "skill:Law"]
    for school in ("Elm", "Oak"):
        found = scores(people(*staff, f"school:{school}, skill:C"), "skill:C", kind="companies")
        assert found[school] == max(found.values()) > min(found.values())


def test_a_dismissed_role_stays_off_and_the_usual_spelling_is_used():
    crowd = people("skill:C, role:Sr. Chef", "skill:C, role:Senior Chef", "skill:C, role:Sr. Chef, role:Cook")
    assert list(scores(crowd, "skill:C")) == ["Sr. Chef", "Cook"]
    dismissed = frozenset({Subject("role", target_key(Kind.ROLE, "senior chef"))})
    assert list(scores(crowd, "skill:C", dismissed=dismissed)) == ["Cook"]


def test_a_doctor_is_not_sent_back_to_doctoral_studies():
    crowd = people("skill:C, role:PhD Candidate in Physics", "skill:C, role:Student Advisor")
    assert len(scores(crowd, "skill:C")) == 2
    assert list(scores(crowd, "skill:C, degree:Ph.D.")) == ["Student Advisor"]


def test_a_goal_asks_only_for_what_sets_its_holders_apart():
    bankers = ["role:Banker, skill:equity, skill:Financial Modeling, skill:Excel"] * 4
    crowd = people(*bankers, "role:Banker, skill:Rust", *["role:Clerk, skill:Excel, skill:Filing"] * 8)
    prospects = Outlook(Sources(Network.build(crowd)), Query(profile=career("skill:Filing"))).prospects()
    found = gaps(prospects, Kind.ROLE, target_key(Kind.ROLE, "Banker"))
    assert [addition.entity.text for addition in found.additions] == ["Financial Modeling"]


def test_onet_alone_gives_related_work_but_not_the_askers_own():
    assert list(scores(Sources(onet=ONET), "role:nurse")) == ["Critical Care Nurses", "Nurse Practitioners"]
    assert next(iter(scores(Sources(onet=ONET), "degree:BSc, area:Biology"))) == "Biological Technicians"


def test_an_imagined_role_counts_as_the_latest():
    what_if = Steering(what_if=Edits(career("role:Nurse")), item_weights={"role:nurse": 36})
    assert "Nurse" in next(iter(scores(Sources(onet=ONET), "role:Robotics Engineer", steering=what_if)))


def test_work_at_the_level_of_a_degree_outweighs_its_subject():
    graduate = scores(Sources(onet=ONET), "degree:BSc, area:Biology, role:Software Engineer")
    assert list(graduate)[:2] == ["Data Scientists", "Robotics Engineers"]


def test_real_careers_take_over_from_onet_only_where_some_are_like_the_asker():
    sources = Sources(Network.build(people(*["role:Data Analyst, role:Data Steward"] * 4)), None, ONET)
    assert list(scores(sources, "role:Data Analyst")) == ["Data Steward"]
    assert next(iter(scores(sources, "role:Nurse"))) == "Critical Care Nurses"


def test_a_skill_reaches_contacts_only_through_what_onet_infers():
    contacts = [Contact("A", "Robo", "Robotics Engineer", 1), Contact("B", "Mercy", "Nurse", 2)]
    assert scores(Sources(None, Contacts.build(contacts, None)), "skill:C++", kind="companies") == {}
    assert list(
        scores(Sources(None, Contacts.build(contacts, ONET), ONET), "skill:C++", kind="companies")
    ) == ["Robo"]


@seeded
@given(crowds, profiles, st.sampled_from(["Chef", "Data Engineer", "Data Scientists"]), discounts)
def test_every_promised_rank_is_an_improvement_that_comes_true(crowd, profile, goal, steering):
    sources, query, key = (
        Sources(Network.build(crowd), None, ONET),
        Query(profile=profile, steering=steering),
        target_key(Kind.ROLE, goal),
    )
    found = gaps(Outlook(sources, query).prospects(), Kind.ROLE, key)
    for addition in found.additions:
        tried = replace(query, count=99, steering=replace(steering, what_if=Edits((addition.entity,))))
        assert recommend(sources, tried, "roles")[addition.rank - 1].subject.key == key
        assert addition.rank < (found.rank_now or 99)
