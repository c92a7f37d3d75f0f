import csv

import pytest
from PIL import Image

from tests.support.fair import IDS, MENTORS, Fair


@pytest.fixture
def fair(kith):
    return Fair(kith, IDS[:8])


def lists(kith, *options):
    return {line["person"]: line["items"] for line in kith.json("broadcast", "plan", *options)}


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def test_a_plan_holds_each_persons_own_scores_and_stores_nothing(fair, kith):
    assert set(lists(kith)) == set(IDS[:8])
    plan = lists(kith, "--everyone", "--count", 2)
    own = {line["person"]: line["items"] for line in kith.json("recommend", "people", "--all", "--top", 99)}
    assert set(plan) == set(IDS)
    for person, items in plan.items():
        scores = {item["id"]: item["score"] for item in own[person]}
        assert len(items) == 2
        for item in items:
            assert person in [other["id"] for other in plan[item["id"]]]
            assert sum(item["parts"].values()) == pytest.approx(item["score"])
            assert item["score"] == pytest.approx(scores.get(item["id"], 0), abs=1e-5)
    assert kith.json("broadcast", "status") == [] and not fair.deliver()


def test_even_with_everyone_the_hidden_and_muted_stay_out(fair, kith):
    fair.users["ben"].say("hide me")
    fair.users["cleo"].say("mute")
    assert set(lists(kith, "--everyone")) == set(IDS) - {"ben", "cleo"}


def test_a_cap_leaves_some_without_and_names_them(fair, kith):
    options = ("--everyone", "--groups", "students", "MENTORS", "--cap", 2)
    plan = lists(kith, *options)
    assert [len(plan[id]) for id in MENTORS] == [2, 2, 2]
    assert "already has a full list (3)" in kith.run("broadcast", "plan", *options).stdout


def test_the_sheet_gives_public_reasons_and_its_cells_stay_text(fair, kith, tmp_path):
    (tmp_path / "more.csv").write_text('id,name,affiliation\nzoe,Zoë Lind,"=HYPERLINK(""x"")"\n', "utf-8")
    kith.run("import", tmp_path / "more.csv")
    fair.users["gia"].say("I'm interested in beekeeping", "I know Ada Quill")
    kith.run("broadcast", "plan", "--everyone", "--count", 10, "--csv", tmp_path / "plan.csv")
    rows = sheet(tmp_path / "plan.csv")
    cells = [cell for row in rows.values() for cell in row.values()]
    assert rows["zoe"]["name"] == "Zoë Lind" and '\'=HYPERLINK("x")' in cells
    assert not any(cell.startswith("=") for cell in cells)
    assert "shares your interest in glaciers" in rows["gia"].values()
    assert not any("Ada Quill" in cell for cell in rows["gia"].values())
    bees = {cell for cell in rows["gia"].values() if "beekeeping" in cell}
    assert bees == {"someone new: interested in beekeeping"}  # from the other's card, not from her own words


def test_preview_send_status_and_cancel(fair, kith, tmp_path):
    preview = kith.run("broadcast", "preview", "--count", 2, "--picture", tmp_path / "exposure.png").stdout
    assert "8 people in 8 mutual pairs" in preview and "kith broadcast send 1" in preview
    assert Image.open(tmp_path / "exposure.png").width == 720
    kith.wait(minutes=1)
    assert not fair.deliver()
    kith.run("broadcast", "send", 1)
    assert len(fair.deliver()) == 8
    assert "only once" in kith.run("broadcast", "send", 1, fails=True).stderr

    (draft,) = kith.json("broadcast", "preview", "--when", "tomorrow at 9")
    assert "T09:00:00+0" in draft["send_at"] and draft["not_placed"]["no_account"] == IDS[8:]
    kith.run("broadcast", "send", 2)
    kith.run("broadcast", "cancel", 2)
    first, second = kith.json("broadcast", "status")
    assert (first["messages"]["sent"], second["messages"]["cancelled"], second["stage"]) == (
        8,
        8,
        "cancelled",
    )
    assert kith.json("stats")[0].items() >= {"attendees": 12, "linked": 8, "messages": 8}.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("plan", "--count", 0), "from 1 to 10"),
        (("plan", "--count", 10**9), "from 1 to 10"),
        (("plan", "--cap", 2), "name the groups"),
        (("plan", "--groups", "mentor", "mentors"), "two different groups"),
        (("plan", "--csv", "missing/plan.csv"), "no folder"),
        (("preview", "--when", "whenever"), "as a time"),
        (("send", 7), "no broadcast 7"),
    ],
)
def test_a_bad_request_names_its_cause_and_stores_nothing(fair, kith, arguments, cause):
    assert cause in kith.run("broadcast", *arguments, fails=True).stderr
    assert kith.json("broadcast", "status") == []


def test_an_empty_community_and_one_without_accounts_say_what_to_do(kith):
    assert "Import" in kith.run("broadcast", "plan", fails=True).stderr
    Fair(kith, [])
    assert "--everyone" in kith.run("broadcast", "plan").stdout
    assert "kith invite" in kith.run("broadcast", "preview").stdout
    assert "pairs nobody" in kith.run("broadcast", "send", 1, fails=True).stderr
