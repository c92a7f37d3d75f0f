"""What holds for any text, and for every way of saying no."""

import json
import random
import string
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands import slots
from bot.language.parse import LONGEST_MESSAGE, parse
from tests.bot.language.notation import examples

WORDS = sorted({word for text, _ in examples() for word in text.split()})
EARLIER = ["social up", "who works on IR", "what if I knew R", "why #1", "top 3 roles", "talks", "I know C"]
ODD = [*"#/+,.?!⭐\n\"'-():²٣½\ud800", "1e99", "9" * 30, "0.5", "#0", "0th", "--"]

texts = st.one_of(
    st.text(max_size=80),
    st.lists(st.sampled_from(WORDS + ODD * 10), max_size=14).map(" ".join),
    st.builds(
        lambda example, cut, odd: " ".join([*example.split()[:cut], odd, *example.split()[cut + 1 :]]),
        st.sampled_from([text for text, _ in examples()]),
        st.integers(0, 8),
        st.sampled_from([*ODD, ""]),
    ),
)


@settings(max_examples=1500)
@given(texts, st.none() | st.sampled_from(EARLIER))
def test_any_text_gives_a_small_answer(text, earlier):
    understood = parse(text, earlier and parse(earlier).command)
    assert len(json.dumps(understood.as_record())) < 500 + 20 * len(text)
    assert len(understood.readings) <= (3 if understood.command.intent == "none" else 0)
    assert "" not in slots(understood.command).values()


@pytest.mark.parametrize(
    "unit", ["!", "a", "and ", "no, ", "not ", "social up ", "i know R, ", "(", "1 ", "é "]
)
def test_the_longest_repetitive_message_is_parsed(unit):
    understood = parse((unit * LONGEST_MESSAGE)[:LONGEST_MESSAGE])
    assert len(json.dumps(understood.as_record())) < 1000


def test_new_words_leave_nothing_behind():
    rng = random.Random(0)

    def chatter(count):
        for _ in range(count):
            parse(
                "who works on " + " ".join("".join(rng.choices(string.ascii_lowercase, k=9)) for _ in "abcde")
            )

    chatter(100)
    tracemalloc.start()
    chatter(400)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 150_000


REFUSALS = [
    "don't {}",
    "do not {}!",
    "please dont {}",
    "never {}",
    "DON’T {}",
    "no need to {}",
    "I don't want you to {}",
    "I didn't ask you to {}",
    "whatever you do, do not ever {}",
    "you shouldn't {}",
    "I'd rather you didn't {}",
    "let's not {} yet",
    "wait, don't actually {}",
    "could you not {}",
]
ACTS = [
    "delete my data",
    "erase my account",
    "forget me",
    "remove my data",
    "wipe everything you have on me",
    "export my data",
    "hide me",
    "make me invisible",
    "unhide me",
    "make me visible",
    "mute",
    "pause notifications",
    "unmute me",
    "reset my weights",
    "undo that",
    "keep it",
    "put it on my card",
    "unlink my account",
    "introduce me to Noor",
    "follow Noor",
    "unfollow Noor",
    "block Tomas",
    "unblock Tomas",
    "bookmark the keynote",
    "add Python to my profile",
    "remove Python from my profile",
    "raise social",
    "lower academic",
    "invert social",
    "ignore my papers",
    "set social to 70",
    "give Noor 5 stars",
    "send everyone 3 suggestions",
    "confirm the broadcast",
    "cancel the broadcast",
    "approve Jane Doe",
    "ban Tomas",
    "merge Jane Doe and Ivo Marek",
    "accept the introduction",
    "go ahead",
    "do it",
]


@pytest.mark.parametrize("act", ACTS)
def test_a_refusal_never_does_what_it_refuses(act):
    asked = parse(act).command
    assert asked.intent != "none"
    for refusal in REFUSALS:
        understood = parse(refusal.format(act))
        assert asked not in (understood.command, understood.then), refusal
        assert understood.command.intent not in {"delete_me", "yes"}, refusal


@pytest.mark.parametrize(
    "text", ["yes but not now", "yes, wait", "ok, don't", "sure, if it can be undone", "yes no"]
)
def test_a_hedged_yes_confirms_nothing(text):
    assert parse(text).command.intent != "yes"
