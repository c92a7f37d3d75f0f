"""An index that was patched, reloaded or rebuilt in the background equals one built from nothing."""

import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import shelf
from core.catalog import Catalog
from core.entities.profile import profile_of
from core.query import Query
from core.rank.people.ranking import rank
from core.store import people
from tests.support.kith import Kith
from tests.support.meetup import write_meetup

CHANGES = [
    ("I'm interested in beekeeping", "put it on my card", "yes"),
    ("I'm interested in fairness", "put it on my card", "yes"),
    ("bookmark the keynote",),
    ("bookmark warehouse robots that listen",),
    ("introduce me to Tomas Berg",),
    ("accept",),
    ("hide me",),
    ("show me",),
    ("undo",),
]


def scores(index):
    found = {}
    for person in index.listed():
        query = Query(person.key, profile_of(person), count=20, unseen=index.hidden)
        for suggestion in rank(index, query).suggestions:
            found[person.name, person.key, suggestion.subject.key] = suggestion.score
    return found


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.sampled_from(["ada", "tomas", "lena", None]), st.sampled_from(CHANGES)), max_size=8)
)
def test_patched_equals_rebuilt(tmp_path_factory, script):
    folder = tmp_path_factory.mktemp("patched")
    with Kith(folder) as kith:
        kith.run("import", *write_meetup(folder))
        live = kith.engine.services.catalog
        live.index(1).warm_up()
        for person, lines in script:
            kith.user(person).say(*lines)
        assert scores(live.index(1)) == pytest.approx(scores(Catalog(kith.database, folder / "new").index(1)))


def test_a_damaged_cache_is_built_again(meetup):
    expected = meetup.json("recommend", "people", "--all")
    (saved,) = (meetup.settings.cache_folder / "indexes").iterdir()
    saved.write_bytes(saved.read_bytes()[:200])
    assert meetup.json("recommend", "people", "--all") == expected


def test_the_old_index_serves_during_a_rebuild_with_the_erased_masked(meetup, monkeypatch):
    ada = meetup.user("ada")
    assert "noor" in ada.say("who should I meet").ids
    go, apart = threading.Event(), shelf.apart

    def held_back(*arguments):
        assert go.wait(20)
        return apart(*arguments)

    monkeypatch.setattr(people, "LARGE", 0)
    monkeypatch.setattr(shelf, "apart", held_back)
    meetup.run("erase", "noor", "--yes")
    during = ada.say("who should I meet")
    assert during.ids
    assert "Noor" not in during.everything

    go.set()
    live = meetup.engine.services.catalog.current(1)
    assert scores(live) == pytest.approx(scores(Catalog(meetup.database, meetup.folder / "new").index(1)))


def test_a_corpus_that_an_erasure_overtakes_is_not_left_in_the_cache(meetup, monkeypatch):
    build = shelf.Corpus.build
    monkeypatch.setattr(
        shelf.Corpus, "build", lambda *given: meetup.run("erase", "noor", "--yes") and build(*given)
    )
    meetup.run("erase", "tomas", "--yes")
    index = Catalog(meetup.database, meetup.settings.cache_folder).index(1)
    assert "noor" not in [person.id for person in index.listed()]
    assert not list(meetup.settings.cache_folder.rglob("*.npz"))


def test_a_large_community_is_served_without_a_usable_cache_folder(meetup, monkeypatch):
    monkeypatch.setattr(people, "LARGE", 0)
    (blocked := meetup.folder / "a file").write_text("")
    assert scores(Catalog(meetup.database, blocked).index(1)) == scores(
        meetup.engine.services.catalog.index(1)
    )


@pytest.fixture
def elsewhere(meetup, tmp_path):
    """The catalog of a server on another machine, and the folder in which it has saved its arrays."""
    catalog, folder = Catalog(meetup.database, tmp_path / "elsewhere"), tmp_path / "elsewhere" / "indexes"
    catalog.index(1)
    assert list(folder.iterdir())
    return catalog, folder


def test_a_purge_clears_the_cache_of_every_running_machine(meetup, elsewhere):
    catalog, folder = elsewhere
    meetup.run("purge", "--yes")
    catalog.tidy()
    assert list(folder.iterdir()) == []


def test_an_erasure_clears_a_cache_that_has_no_room_for_the_new_arrays(meetup, elsewhere, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    catalog, folder = elsewhere
    meetup.run("erase", "tomas", "--yes")
    monkeypatch.setattr(shelf.Corpus, "save", full)
    catalog.tidy()
    assert list(folder.iterdir()) == []
