"""`kith import`, `kith merge` and `kith split` on a real database."""

import itertools
import json
from dataclasses import replace

import pytest

from tests.support.files import linkedin, papers, schedule, zipped

HEADER = "Name,Email,Company,Status\n"
ADA, BO, CY = "Ada Quill,ada@x.org,KTH,paid\n", "Bo Lind,bo@x.org,Acme,paid\n", "Cy Marr,cy@x.org,MIT,paid\n"
DEE = "Dee Hall,dee@x.org,MIT,paid\n"
SHEET = HEADER + ADA + BO + CY + DEE
PAPERS = papers(Graphs=["aq:Ada Quill", "ez:Eli Zorn"], Trees=["ez:Eli Zorn"])
PROGRAMME = schedule(Keynote=["Ada Quill"], Panel=["Fay Oru", "Bo Lind"])


def test_the_order_of_files_does_not_matter(desk):
    outcomes = []
    for number, order in enumerate(itertools.permutations([SHEET, PAPERS, PROGRAMME])):
        for step in [order] if number % 2 else [[each] for each in order]:
            desk.load(*step, options=["--community", f"c{number}"])
        state = desk.state(f"c{number}").values()
        outcomes.append(
            sorted((person.name, replace(person, id="", key=0), titles) for person, titles in state)
        )
    assert all(outcome == outcomes[0] for outcome in outcomes)
    ada, titles = desk.state("c0")["aq"]
    assert (ada.email, ada.attending, titles, len(outcomes[0])) == ("ada@x.org", True, ["Graphs"], 6)


def test_a_repeat_or_a_dry_run_changes_nothing(desk):
    files = [
        SHEET,
        PAPERS,
        PROGRAMME,
        "person,talk\naq,1",
        "a,b\naq,bo@x.org",
        "@misc{k, title={T}, author={Cy Marr}}",
    ]
    first = desk.load(*files)
    before = desk.dump()
    again = desk.load(*reversed(files))
    assert desk.load(HEADER + "New Person,n@x.org,,", options=["--dry-run"])[0]["added"] == 1
    assert desk.dump() == before
    assert [report["people"] for report in first] == [report["people"] for report in reversed(again)]
    assert (first[3]["bookmarks"], first[4]["connections"]) == (1, 1)


@pytest.mark.parametrize(
    "bad", ['{"title": "cut', "a,b\nnobody,nobody else", linkedin([])], ids=["cut", "strangers", "private"]
)
def test_one_bad_file_stores_none(desk, bad):
    desk.load(PAPERS)
    before = desk.dump()
    assert "Error" in desk.refusal(SHEET, bad)
    assert desk.dump() == before


def test_without_a_roster_everyone_attends_and_a_later_file_wipes_nothing(desk):
    resume = {"id": "aq", "basics": {"name": "Ada Quill"}, "skills": [{"name": "SQL"}]}
    desk.load(json.dumps(resume), PAPERS)
    assert desk.attending() == ["Ada Quill", "Eli Zorn"]
    desk.load("id,name,interests\naq,Ada Quill,graphs")
    desk.load(PAPERS)
    assert desk.attending() == ["Ada Quill"]
    assert {entity.text for entity in desk.state()["aq"][0].entities} == {"SQL", "graphs"}


def test_a_unique_name_is_joined_and_reported_and_namesakes_are_not(desk):
    desk.load(papers(A=["w1:Wei Wang"], B=["w2:Wei Wang"], C=["aq:Ada Quill"], D=["bl:B. Lind"]))
    (report,) = desk.load(HEADER + ADA + BO + "Wei Wang,wei@x.org,KTH,paid")
    assert report["joined"] == ["Ada Quill"]
    assert {doubt["second_id"] for doubt in report["doubtful"]} == {"w1", "w2", "bl"}
    assert report["no_signal"] == ["Bo Lind", "Wei Wang"]


def test_a_join_by_name_can_be_split_for_good(desk):
    desk.load(SHEET, PAPERS)
    key = desk.state()["aq"][0].key
    desk.kith.run("split", "Ada Quill")
    desk.load(SHEET, PAPERS)
    (ticket, none), (author, written) = desk.state()["ada-quill.1"], desk.state()["aq"]
    assert (ticket.key, ticket.attending, none) == (key, True, [])
    assert (author.email, author.attending, written) == ("", False, ["Graphs"])


def test_a_merge_outlives_imports_and_a_split_takes_it_back(desk):
    files = [SHEET, papers(A=["bl:B. Lind", "ez:Eli Zorn"]), "a,b\nbl,ez", "person,talk\nbl,A"]
    desk.load(*files)

    def ties():
        with desk.kith.database.read() as store:
            marks = "SELECT id FROM bookmarks JOIN people ON key = person"
            pairs = "SELECT id FROM connections JOIN people ON key IN (first, second)"
            return [sorted(store.exec_driver_sql(query).scalars()) for query in (marks, pairs)]

    def cards():
        return {name: (replace(person, key=0), titles) for name, (person, titles) in desk.state().items()}

    before = cards(), ties()
    (merged,) = desk.kith.json("merge", "Bo Lind", "bl")
    assert not any(report["changed"] for report in desk.load(*files))
    person, titles = desk.state()[merged["id"]]
    assert (person.name, person.attending, titles, len(desk.state())) == ("Bo Lind", True, ["A"], 5)
    desk.kith.run("split", merged["id"])
    assert (cards(), ties()) == before


def test_tomorrows_sheet_updates_and_drops_and_keeps_keys(desk):
    desk.load(SHEET, PROGRAMME)
    before = desk.state()
    corrected = "Ada Quill,ada@new.org,KTH,paid\nBo Lindh,bo@x.org,Globex,paid\n"
    (report,) = desk.load(HEADER + corrected + CY.replace("paid", "refunded") + "Gus Tor,gus@x.org,,paid")
    after = desk.state()
    assert desk.attending() == ["Ada Quill", "Bo Lindh", "Fay Oru", "Gus Tor"]
    assert sorted(report["dropped"]) == ["Cy Marr", "Dee Hall"]
    assert all(after[name][0].key == person.key for name, (person, _) in before.items())
    assert (after["ada-quill.1"][0].email, after["bo-lind.1"][0].affiliation) == ("ada@new.org", "Globex")


def test_a_short_list_or_a_survey_drops_nobody_unless_told_to(desk):
    desk.load(SHEET)
    desk.load("Name,Email,Interests\nAda Quill,ada@x.org,graphs\nBo Lind,bo@x.org,law\nCy Marr,cy@x.org,art")
    desk.load(HEADER + "Gus Tor,gus@x.org,,paid")
    assert len(desk.attending()) == 5
    assert desk.state()["ada-quill.1"][0].interests == ("graphs",)
    desk.load(HEADER + ADA + BO, options=["--add"])
    assert len(desk.attending()) == 5


def test_replace_makes_a_short_list_the_new_one(desk):
    desk.load(SHEET)
    desk.load(HEADER + ADA, options=["--replace"])
    assert desk.attending() == ["Ada Quill"]


def test_tomorrows_programme_drops_a_talk_and_another_programme_does_not(desk):
    desk.load(PROGRAMME)
    assert desk.load(schedule(Workshop=["Gus Tor"]))[0]["dropped_talks"] == 0
    assert desk.load(schedule(Keynote=["Ada Quill"], Other=["Bo Lind"]))[0]["dropped"] == ["Fay Oru"]
    assert desk.load(schedule(Keynote=["Ada Quill"]))[0]["dropped_talks"] == 1
    assert desk.attending() == ["Ada Quill", "Gus Tor"]


def test_row_numbers_do_not_pass_for_other_peoples_ids(desk):
    desk.load("id,name\n1,Ada Quill\n2,Bo Lind")
    other = "ID,Name\n1,Cy Marr\n2,Dee Hall"
    assert "belong to other people" in desk.refusal(other)
    desk.load(other, options=["--column", "id="])
    assert len(desk.attending()) == 4


def test_an_owners_choices_outlive_the_next_sheet(desk):
    desk.load(SHEET, PAPERS)
    ada = desk.kith.user("aq")
    ada.say("hide me", "I know Python")
    desk.load(SHEET.replace("KTH", "Globex"))
    assert "Python" in ada.say("show my profile").text
    assert "Ada" not in " ".join(desk.kith.user("Bo Lind").say("who works at Globex").names)


def test_someone_erased_comes_back_through_none_of_their_records(desk):
    files = [SHEET, PROGRAMME, papers(Graphs=["a1:A. Quill", "ez:Eli Zorn"])]
    desk.load(*files)
    desk.kith.run("merge", "Ada Quill", "a1")
    desk.kith.user("Ada Quill").say("delete my data", "yes")
    desk.load(*files, "@misc{k, title={T}, author={Quill, Ada and Zorn, Eli}}")
    assert "quill" not in desk.dump().lower()
    desk.load(SHEET + "Ada Quill,another.ada@y.org,Elsewhere,paid")
    assert [p.email for p, _ in desk.state().values() if p.name == "Ada Quill"] == ["another.ada@y.org"]


def test_easychairs_decisions_apply_to_its_author_list(desk):
    authors = "submission #,first name,last name,email,person #\n1,Ada,Quill,a@x.org,1\n2,Bo,Lind,b@x.org,2"
    desk.load(
        authors, "#,title,authors,decision\n1,Good,Ada Quill and Cy Marr,accept\n2,Secret,Bo Lind,reject"
    )
    assert desk.attending() == ["Ada Quill"]
    assert desk.state()["ada-quill.1"][1] == ["Good"]
    assert "Secret" not in desk.dump() and "Lind" not in desk.dump()


def test_an_archive_goes_to_its_owner_alone(desk):
    desk.load(SHEET)
    archive = linkedin([("Zed", "Private", "Stripe", "Engineer")])
    assert "--for" in desk.refusal(archive)
    assert desk.load(archive, options=["--for", "Ada Quill"])[0]["people"] == 2
    assert "Zed" in desk.kith.user("Ada Quill").say("who do I know at Stripe").text
    assert "Zed" not in desk.kith.user("Bo Lind").say("who do I know at Stripe").text
    assert len(desk.state()) == 4


def test_a_missing_or_foreign_file_is_named(desk):
    assert "nowhere.csv: No such file" in desk.kith.run("import", "nowhere.csv", fails=True).output
    assert "does not recognise" in desk.refusal(zipped({"photo.txt": "x"}))
