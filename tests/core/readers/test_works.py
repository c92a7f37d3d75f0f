"""Programmes and bibliographies, each with the trap that its format is known for."""

import json

from core.readers.detect import read


def credited(text):
    batch = read((text if isinstance(text, str) else json.dumps(text)).encode())
    talks = {talk.title: [each.name for each in talk.speakers] for talk in batch.talks}
    return talks | {paper.title: [each.name for each in paper.authors] for paper in batch.papers}


def test_a_repeated_talk_is_one_and_a_repeated_id_is_two():
    events = "".join(
        f'<event id="7"><date>2026-03-02T{hour}:00:00+01:00</date><title>{title}</title></event>'
        for hour, title in ((10, "Graphs"), (14, "Graphs"), (16, "Closing"))
    )
    talks = read(f'<schedule><day><room name="Lab">{events}</room></day></schedule>'.encode()).talks
    assert {talk.title: [slot.start.hour for slot in talk.slots] for talk in talks} == {
        "Graphs": [10, 14],
        "Closing": [16],
    }
    assert len({talk.id for talk in talks}) == 2


def test_every_sessionize_view_gives_the_same_talks():
    ada = {"id": "a", "name": "Ada Quill"}
    talk = {"id": "1", "title": "Graphs", "startsAt": None, "isServiceSession": False, "speakers": [ada]}
    lunch = {"id": "2", "title": "Lunch", "isServiceSession": True, "speakers": []}
    speaker = {"id": "a", "fullName": "Ada Quill", "sessions": [{"id": 1, "name": "Graphs"}]}
    views = [
        {"sessions": [talk | {"speakers": ["a"]}, lunch], "speakers": [speaker]},
        [{"rooms": [{"sessions": [talk, lunch]}], "timeSlots": [{"rooms": [{"session": talk}]}]}],
        [{"groupName": "All", "sessions": [talk, lunch]}],
        [speaker],
    ]
    assert [credited(view) for view in views] == [{"Graphs": ["Ada Quill"]}] * 4


def test_bibtex_keeps_repeated_keys_accents_and_signs():
    assert credited(
        r"""@article{a, Title={{BERT} for 50% & less}, Author={{\"O}st, Zo{\"e} and Brand,
           Al and {Research and Development} and others}, editor={Ed Itor}}
        @article{a, title="Second", author={van der Berg, Jan}}
        @proceedings{p, title={The Volume}}"""
    ) == {
        "BERT for 50% & less": ["Zoë Öst", "Al Brand", "Research and Development"],
        "Second": ["Jan van der Berg"],
    }


def test_openalex_authors_without_a_real_id_are_not_one_person():
    unknown = "https://openalex.org/A9999999999"
    authors = [
        {"author": {"id": each, "display_name": f"Ada {n}"}}
        for n, each in enumerate([None, None, unknown, unknown])
    ]
    work = {
        "title": "A <i>b</i>",
        "authorships": authors,
        "abstract_inverted_index": {"rank": [2], "We": [1], "Abstract": [0]},
    }
    (paper,) = read(json.dumps(work).encode()).papers
    assert (paper.title, paper.abstract, len({each.id for each in paper.authors})) == ("A b", "We rank", 4)


def test_aminer_citation_dumps_use_commas_and_longer_tags():
    text = "#*Graphs\n#@Ada Quill,Bo Lind\n#year2009\n#confKDD\n#citation4\n#index12\n"
    (paper,) = read(text.encode()).papers
    assert (paper.year, paper.venue) == (2009, "KDD")
    assert credited(text) == {"Graphs": ["Ada Quill", "Bo Lind"]}


def test_authors_typed_by_hand_are_parted():
    fields = ["Al Roy, Bea Li, Cy Fox", "Roy, Al; Li, Bea; Fox, Cy", "Al Roy and Bea Li and Cy Fox et al."]
    bib = "\n".join(f"@misc{{k{n}, title={{T{n}}}, author={{{each}}}}}" for n, each in enumerate(fields))
    assert list(credited(bib).values()) == [["Al Roy", "Bea Li", "Cy Fox"]] * 3
