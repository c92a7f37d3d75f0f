"""Dialogues about whom to meet."""

import json
from datetime import UTC, datetime

import pytest

from charts.specs import Mutuals, Path, StackedBars, Words


@pytest.fixture
def ada(meetup):
    return meetup.user("ada")


def line_about(heard, name):
    return next(line for line in heard.text.splitlines() if f". {name}" in line)


def test_each_suggestion_has_its_own_true_reason(ada):
    heard = ada.say("who should I meet")
    assert "Ivo Marek" in line_about(heard, "Noor Haddad")
    assert "cold start" in line_about(heard, "Tomas Berg") or "ranking" in line_about(heard, "Tomas Berg")
    assert "recommender systems" in line_about(heard, "Lena Vogt")
    assert not {"ada", "ivo", "pia"} & set(heard.ids)


def test_the_picture_draws_the_numbers_that_made_the_scores(ada):
    heard = ada.say("who should I meet")
    (chart,) = heard.charts
    assert isinstance(chart, StackedBars)
    assert [bar.label for bar in chart.bars] == heard.names
    for bar, item in zip(chart.bars, heard.reply.items, strict=True):
        assert dict(zip(chart.series, bar.values, strict=True)) == item.parts
        assert sum(bar.values) == pytest.approx(item.score)


def test_more_goes_on_where_the_list_stopped(ada):
    everyone = ada.say("show me 20 people to meet").ids
    first = ada.say("show me 2 people to meet").ids
    second = ada.say("more")
    assert first + second.ids == everyone[:4]
    assert second.text.splitlines()[1].startswith("3. ")
    assert ada.say("why #3").ids == [everyone[2]]
    assert "everyone" in ada.say("more", "more", "more").text


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("who works on graph databases", {"sam"}),
        ("who works on graph databses", {"sam"}),
        ("who works on robotics", {"wei-1", "wei-2"}),
        ("who works on speech or podcasts", {"noor", "omar", "tomas"}),
        ("anyone from KTH", {"noor", "omar"}),
        ("who works on fairness at Lumen Labs", {"lena"}),
        ("who works on volcanoes", set()),
    ],
)
def test_filters(ada, message, expected):
    assert set(ada.say(message).ids) == expected


def test_a_filter_lasts_through_a_change_of_weights(ada):
    assert set(ada.say("anyone from KTH", "weight academic higher").ids) == {"noor", "omar"}


def test_an_empty_result_offers_a_way_on(ada):
    ada.say("who works on volcanoes")
    assert ada.press("Any topic").ids


def test_people_already_known_at_a_place_are_named(ada):
    assert "Ivo Marek" in ada.say("who do I know at Northfield University").text


def test_knowing_someone_makes_them_a_stepping_stone(meetup):
    tomas = meetup.user("tomas")
    assert "omar" not in tomas.say("who should I meet").ids
    heard = tomas.say("I know Noor Haddad")
    assert "noor" not in heard.ids
    assert "Noor Haddad, whom you know" in line_about(heard, "Omar Zayed")


def test_following_counts_for_interest(meetup):
    tomas = meetup.user("tomas")
    heard = tomas.say("follow Sam Okafor")
    assert {item.id: item.parts["interest"] for item in heard.reply.items}["ivo"] > 0
    assert "Sam Okafor" in tomas.say("show my saved people").text


def test_not_interested_removes_someone_until_undone(ada):
    before = ada.say("who should I meet").ids
    assert before[0] not in ada.say("not interested in #1").ids
    assert ada.say("undo").ids == before


def test_bookmarks_match_people_but_are_never_named(meetup):
    sam, wei = meetup.user("sam"), meetup.user("wei-2")
    assert "never tell" in wei.say("bookmark podcasts nobody has heard yet").text
    assert "wei-2" not in sam.say("who should I meet").ids
    sam.say("bookmark podcasts nobody has heard yet")
    assert "wei-2" in sam.say("show me 20 people to meet").ids
    assert "podcast" not in line_about(sam.last, "Wei Chen").lower()
    assert "podcast" not in sam.say(f"why #{sam.last.ids.index('wei-2') + 1}").everything.lower()
    assert "wei-2" not in sam.say("who works on podcasts").ids


def test_talks(ada):
    assert ada.say("what's on about robots").names == ["Warehouse robots that listen"]
    assert "11:00" in ada.last.text
    assert "Omar Zayed" in ada.last.text
    ada.press("Bookmark 1")
    assert "Warehouse robots" in ada.say("show my bookmarks").text
    assert "Warehouse robots" not in ada.say("undo", "show my bookmarks").text


def test_talks_by_day(ada):
    ada.kith.now = datetime(2027, 6, 15, 8, 30, tzinfo=UTC)  # 10:30 at the venue
    assert ada.say("what's on now").names == ["Warehouse robots that listen"]
    assert len(ada.say("what's on today").names) == 3
    assert ada.say("what's on tomorrow").names == []


def test_the_path_says_who_could_introduce_and_what_to_say(ada):
    heard = ada.say("who could introduce me to Noor Haddad, and what do I say?")
    (chart,) = heard.charts
    assert isinstance(chart, Path)
    assert [(stop.name, stop.tie) for stop in chart.routes[0]] == [
        ("Ivo Marek", "1 paper"),
        ("Noor Haddad", "2 papers"),
    ]
    assert "Ask Ivo Marek" in heard.text
    assert "Hi Noor" in heard.text


def test_a_path_is_a_shortest_one(ada):
    (chart,) = ada.say("how am I connected to Omar Zayed").charts
    assert [stop.name for stop in chart.routes[0]] == ["Ivo Marek", "Noor Haddad", "Omar Zayed"]
    assert not ada.say("how am I connected to Tomas Berg").charts


def test_the_other_views(ada):
    ada.say("why Sam Okafor")
    (mutuals,) = ada.press("Mutuals").charts
    assert isinstance(mutuals, Mutuals)
    assert {mutual.name for mutual in mutuals.mutuals} == {"Ivo Marek", "Pia Lindqvist"}
    ada.kith.run("community", "--series", "MEET")
    papers = ada.press("Papers").text
    assert "★ Graph databases at scale" in papers
    assert "\nIndexing graph databases" in papers

    (words,) = ada.say("why Tomas Berg").charts
    assert isinstance(words, Words)
    assert 0 < words.similarity < 1
    assert "music" in " ".join(phrase for phrase, _ in words.yours)
    assert "podcasts" in " ".join(phrase for phrase, _ in words.theirs)


def test_why_says_why_not(ada):
    assert "1 paper together" in ada.say("why Ivo Marek").text
    assert "not attending" in ada.kith.user("tomas").say("why Pia Lindqvist").text


@pytest.mark.parametrize("answer", ["2", "the second one", "the one from Tidewater"])
def test_namesakes_are_asked_about(ada, answer):
    assert not ada.say("who is Wei Chen").ids
    assert ada.say(answer).ids == ["wei-2"]


def test_a_misspelt_name_is_offered_and_never_assumed(ada):
    assert "Did you mean" in ada.say("block Tomas Burg").text
    assert "tomas" in ada.say("who should I meet").ids
    assert ada.say("who is nor hadad", "yes").ids == ["noor"]


def test_an_unknown_name_or_rank_changes_nothing(ada):
    before = ada.say("who should I meet").ids
    assert "can't find" in ada.say("follow Zebulon Quux").text
    assert "ends at" in ada.say("follow #19").text
    assert "nothing to undo" in ada.say("undo").text
    assert ada.say("why #2").ids == before[1:2]


def test_an_old_button_still_means_the_same_person(ada):
    old = ada.say("who should I meet")
    assert ada.say("only interest").ids[0] != old.ids[0]
    assert ada.press("Why 1", of=old).text.startswith((old.names[0], "I don't suggest"))


def test_a_newcomer_gets_three_questions_and_then_names(meetup):
    guest = meetup.user(guest="Gil")
    assert not guest.say("who should I meet").ids
    heard = guest.say("robotics", "engineer", "Ivo Marek")
    assert {"wei-1", "noor"} <= set(heard.ids)
    assert "robotics and engineer" in guest.press("Put on my card").text.lower()


def test_a_newcomer_who_skips_everything_still_gets_names(meetup):
    assert meetup.user(guest="Gil").say("who should I meet", "skip", "skip", "skip").ids[0] == "ivo"


def test_a_clear_command_interrupts_the_questions(meetup):
    guest = meetup.user(guest="Gil")
    assert guest.say("who should I meet", "who works on graph databases").ids
    assert "changed nothing" in guest.say("bananas").text


def test_it_is_useful_where_nobody_has_papers(kith, tmp_path):
    (tmp_path / "people.csv").write_text(
        "id,name,affiliation,title,bio,interests\n"
        "a,Ann One,Acme,Designer,I design payment apps.,accessibility\n"
        "b,Ben Two,Bolt,Engineer,Backend for payment apps.,\n"
        "c,Cy Three,Core,Writer,,accessibility;chess\n"
        "d,Di Four,Dent,Chef,,sourdough\n"
    )
    kith.run("import", tmp_path / "people.csv")
    heard = kith.user("a").say("who should I meet")
    assert set(heard.ids) == {"b", "c"}
    assert "payment apps" in line_about(heard, "Ben Two")
    assert "accessibility" in line_about(heard, "Cy Three")
    assert "Social needs" in heard.text


def test_nobody_is_told_to_supply_data_that_they_have(meetup):
    assert "Academic needs" not in meetup.user("noor").say("who should I meet").text
    meetup.run("community", "--opt-in")
    assert "nobody else has yet" in meetup.user("ada").say("who should I meet").text


@pytest.mark.parametrize("message", ["I know Noor and Sam Okafor", "I know 1 and 2", "I know Noor, #2"])
def test_several_people_are_marked_in_one_step(ada, message):
    before = ada.say("only social").ids
    assert set(before[:2]) == {"noor", "sam"}
    message = message.replace("#2", f"#{before.index('sam') + 1}")
    assert not {"noor", "sam"} & set(ada.say(message).ids)
    assert ada.say("undo").ids == before


def test_a_bare_number_and_several_numbers(ada):
    listed = ada.say("who should I meet").ids
    assert ada.say("2").ids == listed[1:2]
    assert "only the first" in ada.say("why 1 and 2").text
    assert len(ada.say("what's on", "bookmark 1 and 3", "show my bookmarks").text.splitlines()) == 3


def test_the_filler_of_titles_is_never_given_as_a_topic(kith, tmp_path):
    titles = [f"The case for {word}" for word in ["kelp", "moss", "ferns", "reeds", "lichen"] * 8]
    papers = [
        {"id": str(n), "title": title, "year": 2026, "authors": [{"id": f"p{n}", "name": f"Person {n}"}]}
        for n, title in enumerate(titles)
    ]
    (tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)))
    kith.run("import", tmp_path / "papers.jsonl")
    user = kith.user("p0")
    heard = user.say("show me 20 people to meet").text + user.say("what do I say to #20").text
    assert "works on kelp" in heard
    assert "on case" not in heard
    assert "and case" not in heard


@pytest.mark.parametrize("topic", ["machine learning", "ML"])
def test_a_topic_finds_its_short_and_long_forms_on_cards(kith, tmp_path, topic):
    rows = "a,Al Ames,ML Engineer,\nb,Bo Bern,,machine learning\nc,Cy Cole,Lawyer,sailing\n"
    (sheet := tmp_path / "people.csv").write_text("id,name,title,interests\n" + rows)
    kith.run("import", sheet)
    assert sorted(kith.user("c").say(f"who knows about {topic}").ids) == ["a", "b"]


def test_more_after_an_empty_search_is_still_about_that_search(meetup):
    heard = meetup.user("ada").say("who works on volcanoes", "more")
    assert not heard.ids and "volcanoes" in heard.text
