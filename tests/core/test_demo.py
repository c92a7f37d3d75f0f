from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from core.corpus import BIO, PAPER, TALK, Corpus, Work
from core.demo import SMALLEST, generate
from core.errors import KithError
from core.index import Index, Listing
from core.query import Query, Steering
from core.rank.careers.outlook import recommend
from core.rank.careers.sources import Sources
from core.records import Community, Edits, Entity, Kind


@pytest.fixture(scope="module")
def demo():
    return generate()


def texts(person, kind):
    return [entity.text for entity in person.entities if entity.kind is kind]


def indexed(demo):
    """The community as the rankers see it, and the query of its user."""
    keys = {person.id: key for key, person in enumerate(demo.people, 1)}
    talks = {talk.id: replace(talk, key=key) for key, talk in enumerate(demo.talks, 1)}
    people = [replace(person, key=keys[person.id]) for person in demo.people]
    works = [
        *(
            Work(PAPER, n, p.title, p.abstract, p.year, [keys[a.id] for a in p.authors])
            for n, p in enumerate(demo.papers)
        ),
        *(
            Work(TALK, t.key, t.title, t.abstract, None, [keys[a.id] for a in t.speakers])
            for t in talks.values()
        ),
        *(Work(BIO, p.key, p.title, p.bio, None, [p.key]) for p in people if p.bio),
    ]
    corpus = Corpus.build(list(keys.values()), np.array([person.attending for person in people]), works)
    ties = [*demo.connections, *((second, first) for first, second in demo.connections)]
    listings = {
        person.key: Listing(
            person,
            bookmarks=frozenset(talks[talk].key for who, talk in demo.bookmarks if who == person.id),
            connections=frozenset(keys[other] for who, other in ties if who == person.id),
        )
        for person in people
    }
    community = Community(1, "demo", "", "", has_roster=True)
    index = Index.build(community, corpus, {talk.key: talk for talk in talks.values()}, listings)
    you = listings[keys[demo.you]]
    return index, Query(
        you.person.key, you.person.entities, bookmarks=you.bookmarks, connections=you.connections
    )


def test_the_seed_alone_decides(demo):
    assert generate() == demo != generate(seed=99)


@pytest.mark.parametrize(("size", "seed"), [(SMALLEST, 1), (21, 2), (57, 3), (300, 4), (4000, 5)])
def test_every_size_holds_together(size, seed):
    demo = generate(size, seed)
    names = {person.id: person.name for person in demo.people}
    present = {person.id for person in demo.people if person.attending}
    emails = [person.email for person in demo.people if person.attending]
    speakers = [speaker for talk in demo.talks for speaker in talk.speakers]

    assert len(names) == len(demo.people) == size
    assert len(set(names.values())) == size - 1  # one pair of namesakes
    assert len(set(emails)) == len(emails)
    assert all(email.endswith("@example.org") and email.isascii() for email in emails)
    assert all(names[author.id] == author.name for paper in demo.papers for author in paper.authors)
    assert set(names) - present <= {author.id for paper in demo.papers for author in paper.authors}
    assert len(set(speakers)) == len(speakers) and {speaker.id for speaker in speakers} <= present
    assert (
        len({talk.slots for talk in demo.talks}) == len({talk.id for talk in demo.talks}) == len(demo.talks)
    )
    assert {talk for _, talk in demo.bookmarks} <= {talk.id for talk in demo.talks}
    assert {who for who, _ in demo.bookmarks} | {who for pair in demo.connections for who in pair} <= present
    assert len({frozenset(pair) for pair in demo.connections}) == len(demo.connections)


def test_too_small_a_community_is_refused():
    with pytest.raises(KithError, match=f"at least {SMALLEST}"):
        generate(3)


def test_it_looks_like_a_conference(demo):
    attendees = [person for person in demo.people if person.attending]
    authors = {author.id for paper in demo.papers for author in paper.authors}
    assert 0.28 < sum(person.id not in authors for person in attendees) / len(attendees) < 0.4
    assert all(person.bio and person.title and person.interests for person in attendees)
    assert len({talk.slots[0].start.date() for talk in demo.talks}) == 2
    assert len({talk.track for talk in demo.talks}) > 12
    assert len({work.title for work in demo.papers + demo.talks}) == len(demo.papers + demo.talks)
    assert all(paper.abstract.count(". ") in (1, 2) for paper in demo.papers)


def test_bookmarks_follow_interests(demo):
    interests = {person.id: person.interests for person in demo.people}
    tracks = {talk.id: talk.track.lower() for talk in demo.talks}
    assert sum(tracks[talk] in interests[who] for who, talk in demo.bookmarks) > len(demo.bookmarks) / 2


def test_careers_lead_up_to_the_present_job(demo):
    for person in filter(lambda person: person.attending, demo.people):
        years = [entity.year for entity in person.entities if entity.kind is Kind.ROLE]
        assert years == sorted(set(years))
        assert texts(person, Kind.ROLE)[-1] == person.title
        assert texts(person, Kind.COMPANY)[-1] == person.affiliation
    spellings = Counter(
        text for person in demo.people for text in texts(person, Kind.DEGREE) + texts(person, Kind.SKILL)
    )
    assert all(
        spellings[text] > 2 for text in ("PhD", "Ph.D.", "Doctor of Philosophy", "C", "C++", "C#", "Rust")
    )


def cpp_role_ranks(demo):
    """The ranks of the two roles that C++ goes with: now, and if you learned it."""
    index, query = indexed(demo)
    ranks = []
    for steering in (query.steering, Steering(what_if=Edits(added=(Entity(Kind.SKILL, "C++"),)))):
        roles = recommend(Sources(index.careers), replace(query, steering=steering, count=99), "roles")
        names = [role.name for role in roles]
        ranks.append([names.index(name) + 1 for name in ("Robotics Engineer", "Embedded Developer")])
    return np.array(ranks)


def test_learning_cpp_brings_robotics_and_embedded_roles_onto_the_first_screen(demo):
    before, after = cpp_role_ranks(demo)
    assert (after < before).all()
    assert after.min() <= 5


def test_skills_predict_roles_whatever_the_seed():
    before, after = np.mean([cpp_role_ranks(generate(seed=seed)) for seed in range(5)], axis=0)
    assert (after < before).all()
