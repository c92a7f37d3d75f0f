"""Imports and purges go in small steps: turns come between them, and nobody sees half."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from core.readers.detect import read
from core.store import communities, drafts, importing, people
from core.store.tables import community as tables
from tests.standins.server import eventually
from tests.support.files import linkedin, papers
from tests.support.outages import locked

HERE = "id,name,affiliation\nada,Ada Quill,KTH\nbo,Bo Lind,KTH"
MORE = "id,name,affiliation\nada,Ada Quill,MIT\nbo,Bo Lind,KTH\ncy,Cy Marr,UCL"
WORKS = papers(Joint=["ada:Ada Quill", "cy:Cy Marr"], Alone=["cy:Cy Marr"])
KILLED = """
import os, sys
from adapters.cli import main
from core.store import drafts
steps = drafts._in_steps
def dying(database, rows, *rest, left=[int(sys.argv.pop(1))]):
    steps(database, rows, *rest)
    left[0] -= 1
    left[0] or os._exit(9)
drafts._in_steps = dying
main()
"""


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen on another thread, once, just after a step."""

    def arrange(owner, step, happening):
        real, due = getattr(owner, step), [happening]

        def held(*arguments):
            result = real(*arguments)
            if due:
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(due.pop()).result()
            return result

        monkeypatch.setattr(owner, step, held)
        return due

    return arrange


def kill(desk, after_steps, *arguments):
    command = [sys.executable, "-c", KILLED, str(after_steps), *map(str, arguments)]
    assert subprocess.run(command, env=desk.kith.env, capture_output=True).returncode == 9


@pytest.mark.parametrize("in_chat", [False, True])
@pytest.mark.parametrize("held", [(importing, "plan"), (drafts.Draft, "stage")])
def test_a_turn_completes_midway_and_sees_nothing_of_the_import(desk, meanwhile, held, in_chat):
    desk.load(HERE)
    bo, organizer, before = desk.kith.user("bo"), desk.kith.user(organizer=True), desk.state()
    organizer.upload("more.csv", MORE.encode())

    def talk():
        assert "hidden" in bo.say("hide me").text
        assert desk.state() == before

    due = meanwhile(*held, talk)
    organizer.press("Import") if in_chat else desk.load(MORE, WORKS)
    assert not due
    assert desk.attending() == ["Ada Quill", "Bo Lind", "Cy Marr"]
    assert desk.state()["ada"][0].affiliation == "MIT"
    assert "hidden already" in bo.say("hide me").text


def test_someone_erased_midway_is_gone_at_once_and_stays_out(desk, meanwhile):
    desk.load(HERE)
    ada = desk.kith.user("ada")

    def leave():
        ada.say("delete my data", "yes")
        assert "Quill" not in desk.dump()

    meanwhile(drafts.Draft, "stage", leave)
    desk.load(MORE, WORKS)
    assert {key: titles for key, (_, titles) in desk.state().items()} == {"bo": [], "cy": ["Alone", "Joint"]}
    assert "Quill" not in desk.dump()


def test_a_merge_midway_is_respected(desk, meanwhile):
    desk.load(HERE, papers(Old=["aq:A. Quill"]))
    organizer = desk.kith.user(organizer=True)
    meanwhile(drafts.Draft, "stage", lambda: organizer.say("merge ada and aq"))
    desk.load(papers(New=["aq:A. Quill"]))
    assert desk.state()["ada"][1] == ["New", "Old"]


def test_a_bookmark_made_midway_does_not_clash_with_the_files(desk, meanwhile):
    desk.load(HERE, "person,talk\nbo,Keynote")
    ada = desk.kith.user("ada")
    meanwhile(drafts.Draft, "stage", lambda: ada.say("bookmark Keynote"))
    assert desk.load("person,talk\nada,Keynote")[0]["bookmarks"] == 1


def test_two_imports_at_once_store_everyone_once(desk):
    def run(content):
        job = importing.Import([read(content.encode() if isinstance(content, str) else content)])
        job.run(desk.kith.database, lambda store: communities.choose(store, "fair", create=True))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, [MORE, WORKS]))
    assert {key: len(titles) for key, (_, titles) in desk.state().items()} == {"ada": 1, "bo": 0, "cy": 2}


@pytest.mark.parametrize("community", ["default", "another"])
def test_a_killed_import_shows_nothing_and_can_be_repeated(desk, monkeypatch, community):
    desk.load(HERE)
    before, options = desk.state(), ["--community", community]
    kill(desk, 4, "import", desk.saved(MORE), desk.saved(WORKS), *options)
    assert "Marr" in desk.dump()
    assert desk.state() == before  # which also fails if there are two communities
    assert "Marr" not in desk.kith.run("export", "ada").output + desk.kith.run("people").output

    monkeypatch.setattr(drafts, "DEAD_AFTER", timedelta(0))
    desk.kith.engine.services.catalog.tidy()
    assert "Marr" not in desk.dump()
    monkeypatch.undo()
    desk.load(MORE, WORKS, options=options)
    assert desk.state(community)["cy"][1] == ["Alone", "Joint"]


def test_a_killed_purge_has_closed_the_community_and_is_finished_later(desk):
    desk.load(HERE, options=["--community", "stays"])
    desk.load(MORE, WORKS, options=["--community", "goes"])
    kill(desk, 1, "purge", "--yes", "--community", "goes")
    assert "Marr" in desk.dump()
    assert sorted(desk.state()) == ["ada", "bo"]
    desk.kith.engine.services.catalog.tidy()
    assert "Marr" not in desk.dump()


def test_a_large_community_has_its_files_handled_by_other_processes(desk, monkeypatch):
    desk.load(HERE)
    organizer = desk.kith.user(organizer=True)
    monkeypatch.setattr(people, "LARGE", 0)
    monkeypatch.setattr(importing, "plan", None)  # in this process only
    assert "1 new" in organizer.upload("more.csv", MORE.encode() + b"\n" * 30_000).text
    assert "Imported" in organizer.press("Import").text
    assert "UCL" in organizer.say("tell me about Cy Marr").text
    assert "Nobody has" in organizer.say("merge ada and zed").text


def test_shared_and_private_files_are_stored_together_or_not_at_all(desk):
    archive = linkedin([("Zed", "Private", "Stripe", "Engineer")])
    desk.load(HERE)
    before = desk.state()
    assert "Nobody" in desk.refusal(MORE, archive, options=["--for", "Di Absent"])
    empty = '{"basics": {"name": "Cy Marr"}}'
    assert "names no jobs" in desk.refusal(MORE, archive, empty, options=["--for", "cy"])
    desk.load(MORE, archive, options=["--for", "cy", "--dry-run"])
    assert desk.state() == before
    assert "Zed" not in desk.dump() and "Marr" not in desk.dump()
    desk.load(MORE, archive, options=["--for", "cy"])
    assert "Zed" in desk.kith.user("cy").say("who do I know at Stripe").text


def test_an_import_still_shows_that_it_is_alive_after_an_outage(meetup, monkeypatch):
    def seen_at():
        with meetup.database.read() as store:
            return store.scalar(select(tables.drafts.c.seen_at))

    explain, refusals = meetup.database.backend.explain, []
    monkeypatch.setattr(meetup.database.backend, "explain", lambda e: refusals.append(e) or explain(e))
    with drafts.opened(meetup.database, lambda store: communities.choose(store, None)):
        with monkeypatch.context() as hurried, locked(meetup):
            hurried.setattr(drafts, "PATIENCE", 0.05)
            eventually(lambda: refusals)
        before = seen_at()
        eventually(lambda: seen_at() > before)
