"""Whatever a reply holds, both platforms accept it and nothing is lost or changed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.layout import plain, split
from adapters.slack import render as slack
from adapters.telegram import render as telegram
from bot.messages import Button, Card, Reply, Text
from tests.standins.blocks import read_blocks, read_mrkdwn
from tests.standins.server import Shown
from tests.standins.telegram import read_html

AWKWARD = ["<!here>", "@here", "<b>", "&amp;", "&", "*", "_x_", "`", ":tada:", " ", "\n", "Ж", "😀", "word"]
snippets = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
texts = st.builds(lambda text, times: text * times, snippets, st.sampled_from([1, 1, 1, 40, 900]))
parts = st.one_of(
    st.builds(Text, texts, st.sampled_from(["plain", "heading", "note"])),
    st.builds(Card, texts, st.integers(1, 99), snippets, st.sampled_from(["", "▲3"]), texts),
)
buttons = st.builds(Button, texts.map(lambda text: f"Do {text}"), st.just("action"), st.integers(0, 30))
replies = st.builds(
    lambda some, times, choices, more: Reply((Text("Hello"), *some * times), tuple(choices * more)),
    st.lists(parts, max_size=3),
    st.sampled_from([1, 1, 40]),
    st.lists(buttons, max_size=6),
    st.sampled_from([1, 30]),
)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def letters_of(texts):
    return "".join("".join(texts).split())


@quick
@given(replies)
def test_slack_shows_any_reply_as_it_was_written(reply):
    seen, pings = [], []
    for message in slack.messages(reply):
        read_blocks(message.blocks([slack.image("F1", "")] * 9), shown := Shown(""), str, pings)
        read_mrkdwn(message.text, pings, verbatim=True)
        assert len(message.text) <= 4000
        seen.append(shown.text)
    read_blocks(slack.home(reply)["blocks"], Shown(""), str, pings, most=100)
    assert letters_of(seen) == letters_of(map(plain, reply.parts))
    assert not pings and bool(shown.buttons) == bool(reply.buttons)


@quick
@given(replies)
def test_telegram_shows_any_reply_as_it_was_written(reply):
    seen = []
    for message in telegram.messages(reply):
        seen.append(read_html(message.html))
        assert len(seen[-1]) <= (1024 if message.fits_caption else 4096)
    assert letters_of(seen) == letters_of(map(plain, reply.parts))
    rows = message.keyboard.inline_keyboard if reply.buttons else ()
    assert sum(map(len, rows)) == min(len(reply.buttons), 100) and all(len(row) <= 8 for row in rows)


def test_text_is_split_at_the_best_break():
    assert split("One two. Three\n\nfour five. Six seven eight", 24) == [
        "One two. Three",
        "four five. Six seven",
        "eight",
    ]
    assert split("One two three. Four five six", 24) == ["One two three.", "Four five six"]
    assert split("x" * 25, 10) == ["x" * 10, "x" * 10, "x" * 5]
