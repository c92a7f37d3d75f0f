"""Messages in, commands out."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bot.commands import COMMAND_TYPES, About, Change, Meet, Plain, Weigh, WhatIf, slots
from bot.language.parse import parse, warm_up
from tests.bot.language.notation import examples, record

PAGE = Path(__file__).parents[3] / "docs" / "what-to-say.md"


def documented():
    for first, said, intent in re.findall(r"(?m)^\|(.*)\| (\".*\") \| `(\w+)` \|$", PAGE.read_text("utf-8")):
        after = first.strip()[1:-1] if first.strip().startswith('"') else None
        yield from ((after, text, intent) for text in re.findall(r'"([^"]+)"', said))


@pytest.mark.parametrize(("text", "meaning"), examples())
def test_example(text, meaning):
    assert parse(text).as_record() == record(meaning)


@pytest.mark.parametrize(("after", "text", "intent"), list(documented()))
def test_documented_example(after, text, intent):
    assert parse(text, after and parse(after).command).command.intent == intent


def test_every_intent_that_can_be_typed_is_documented():
    unlisted = {"yes", "no", "greet", "thanks", "met", "not_met"}
    assert {intent for _, _, intent in documented()} == set(COMMAND_TYPES) - unlisted


@pytest.mark.parametrize(
    ("before", "text", "meaning"),
    [
        ("what if I learned Go", "and Rust?", "what_if add=Rust"),
        ("what if I learned Go", "what about an MBA", "what_if add=MBA"),
        ("what if I learned Go", "and without Java?", "what_if remove=Java"),
        ("what if I learned Go", "and Noor?", "none"),
        ("I know Python", "and C# too", "profile_edit add=C#"),
        ("remove PHP from my profile", "and Perl", "profile_edit remove=Perl"),
        ("weight social higher", "even higher", "weigh changes=social:up"),
        ("weight social higher", "a bit more", "weigh changes=social:up:small"),
        ("weight social higher", "a bit less", "weigh changes=social:down:small"),
        ("weight social higher", "too much", "weigh changes=social:down:small"),
        ("weight social higher", "make it 80", "weigh changes=social:set:80"),
        ("weight social higher", "same for papers", "weigh changes=academic:up"),
        ("my PhD matters less", "even more", "weigh changes=PhD:down"),
        ("weight social higher", "only academic", "weigh changes=academic:only"),
        ("weight social higher", "more", "more"),
        ("weight social higher", "no", "no"),
        ("weight social higher", "2", "none"),
        ("weight social higher", "why 2", "why rank=2"),
        ("who works on fairness", "only from Google", "meet topic=fairness; affiliation=Google"),
        ("who works on fairness", "what about privacy?", "meet topic=privacy"),
        ("who works on fairness", "only people I don't know", "meet topic=fairness; unknown=true"),
        ("who works on fairness", "just 3", "meet topic=fairness; count=3"),
        ("who works on fairness", "what about Noor?", "about target=Noor"),
        ("who works on fairness", "why her", "why"),
        ("who works on fairness", "about Noor", "about target=Noor"),
        ("who works on fairness", "at the bar", "none"),
        ("who works on fairness", "in a minute", "none"),
        ("who works on fairness", "what about lunch?", "none"),
        ("who is here from Stripe", "and Initech?", "meet affiliation=Initech"),
        ("top 3 roles", "and companies?", "jobs kind=companies; count=3"),
        ("talks on fairness", "and on privacy?", "talks topic=privacy"),
        ("how do I become a nurse", "or a pharmacist?", "path_to goal=pharmacist"),
        ("how am I connected to Noor", "and Tomas?", "why target=Tomas; view=path"),
        ("who is #1", "and the second one", "about rank=2"),
        ("delete my data", "and Rust?", "none"),
    ],
)
def test_follow_up(before, text, meaning):
    assert parse(text, parse(before).command).as_record() == record(meaning)


def test_a_follow_up_needs_something_to_follow():
    assert parse("even higher").command == Plain("none")
    assert parse("even higher", Weigh((Change("social", "up"),))).command != Plain("none")


@pytest.mark.parametrize(
    ("text", "offered"),
    [("Noor Haddad", About("Noor Haddad")), ("Rust", WhatIf(("Rust",))), ("fairness?", Meet("fairness"))],
)
def test_an_unclear_message_gets_its_nearest_readings(text, offered):
    understood = parse(text)
    assert understood.command == Plain("none")
    assert offered in [reading.command for reading in understood.readings]


def test_no_reading_removes_anything():
    readings = [reading for text, _ in examples() for reading in parse(text).readings]
    assert len(readings) > 10
    for reading in readings:
        assert reading.command.intent not in {"delete_me", "reset", "unlink", "block", "hide_me"}
        assert "remove" not in slots(reading.command)
        assert 0 < len(reading.label) <= 40


def test_a_document_is_not_a_request():
    understood = parse("I know Python. " * 50)
    assert (understood.command, understood.readings) == (Plain("none"), ())


def test_threads_agree_with_one_another():
    warm_up()
    texts = [text for text, _ in examples()[:300]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse, texts)) == [parse(text) for text in texts]
