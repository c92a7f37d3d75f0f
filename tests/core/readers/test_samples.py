"""The public sample files give the counts and values that their cards state."""

import json

import pytest

from core.readers.detect import read
from core.records import Kind
from core.store import communities, people
from core.store.importing import store_batches

LISTS = {"skills": Kind.SKILL, "companies": Kind.COMPANY, "titles": Kind.ROLE, "schools": Kind.SCHOOL}


@pytest.mark.parametrize("folder", ["samples", "cases"])
def test_every_file(shared_data, kith, folder):
    path = shared_data / "files" / folder
    for name, expected in json.loads((path / "expected.json").read_text(encoding="utf-8")).items():
        batch = read((path / name).read_bytes())
        assert expected["format"].startswith(batch.format), name
        found = [*batch.people, *batch.contacts]
        if not batch.private:
            with kith.database.write() as store:
                community = communities.choose(store, name, create=True)
                (report,) = store_batches(store, community, [batch])
                (again,) = store_batches(store, community, [batch])
                assert not again.changed, name
                found = people.everyone(store, community)
            assert report.people == again.people == len(found), name
            most = expected.get("papers", 0)
            assert min(most, expected.get("distinct_titles", most)) <= report.papers <= most, name
            assert report.talks == expected.get("talks", 0), name
        most = expected["people"] + len(expected.get("organisations", ()))
        assert expected.get("people_min", most) <= len(found) <= most, name
        names = {person.name for person in found}
        assert names >= {*expected.get("some_names", ()), *expected.get("names", ())}, name
        assert names.isdisjoint(expected.get("must_not_include", ())), name
        for person, place in (expected.get("affiliation_of") or expected.get("company_of", {})).items():
            assert any(each.name == person and repr(place) in repr(each) for each in found), name
        if batch.papers:
            assert {paper.title for paper in batch.papers} >= set(expected.get("titles", ())), name
        elif batch.people:
            held = {(entity.kind, entity.text) for entity in batch.people[0].entities}
            for field, kind in LISTS.items():
                wanted = [*expected.get(field, ()), *expected.get(f"{field}_include", ())]
                assert held >= {(kind, text) for text in wanted}, name
