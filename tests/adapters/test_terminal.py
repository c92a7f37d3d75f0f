"""`kith chat` and `kith demo`, as scripts and people use them."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from adapters.cli import main

KITH = Path(sys.executable).with_name("kith")


def test_every_line_gives_one_turn(meetup):
    lines = [
        "who should I meet",
        "",
        "/press why 1",
        "/press Nope",
        "/upload /no/such/file",
        "export my data",
    ]
    listed, empty, why, nope, missing, export = meetup.json("chat", "--as", "ada", input="\n".join(lines))
    assert listed.keys() >= {"intent", "slots", "text", "items", "images", "buttons", "ms"}
    assert Path(listed["images"][0]).read_bytes().startswith(b"\x89PNG")
    assert empty["intent"] == "none"
    assert "no button" in why["text"]  # the empty line's reply came between
    assert "no button" in nope["text"]
    assert "Cannot read" in missing["text"]
    assert "ada@example.org" in Path(export["files"][0]).read_text()


def test_a_button_is_pressed_or_typed_even_after_a_restart(meetup):
    (listed,) = meetup.json("chat", "--as", "ada", input="who should I meet")
    why, path = meetup.json("chat", "--as", "ada", input="/press Why 2\nwhat do I say?")
    assert why["items"][0] == listed["items"][1]
    assert f"Hi {listed['items'][1]['name']}" in path["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chat", "--as", "Zed Nobody"], "Zed Nobody"),
        (["chat", "--as", "Wei Chen"], "wei-2"),
        (["chat"], "--guest"),
        (["recommend", "people"], "--all"),
        (["recommend", "people", "--all", "--model", "T"], "default, paper"),
        (["--community", "other", "people"], "no community called other"),
        (["community", "--timezone", "Mars/Olympus"], "not a time zone"),
    ],
)
def test_a_mistake_names_its_cause(meetup, arguments, cause):
    result = meetup.run(*arguments, fails=True)
    assert cause in result.stderr
    assert result.stdout == ""


def test_a_name_cannot_steer_the_terminal(meetup):
    meetup.user(guest="Eve \x1b]0;owned\x07").say("I'm interested in beekeeping", "put it on my card", "yes")
    shown = (
        meetup.run("chat", "--as", "ada", input="who works on beekeeping").stdout
        + meetup.run("people").stdout
    )
    assert "Eve" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_the_demo_holds_the_conversation_that_it_suggests(kith):
    opening = kith.run("demo", input="").stdout
    suggested = [line.strip() for line in opening.splitlines() if line.startswith("  ")]
    turns = kith.json("demo", input="\n".join(suggested))
    assert [turn["intent"] for turn in turns] == ["meet", "weigh", "why", "what_if"]
    assert all(turn["items"] and turn["images"] for turn in turns)
    assert [item["id"] for item in turns[0]["items"]] != [item["id"] for item in turns[1]["items"]]
    assert kith.json("community") == []


def test_a_terminal_that_can_draw_gets_the_picture_itself(meetup):
    ours, theirs = pty.openpty()
    env = {**os.environ, **meetup.env, "TERM": "xterm-kitty"}
    env.pop("TMUX", None)
    with subprocess.Popen(
        [KITH, "chat", "--as", "ada"], stdin=subprocess.PIPE, stdout=theirs, env=env
    ) as chat:
        os.close(theirs)
        chat.stdin.write(b"who should I meet\n")
        chat.stdin.close()
        shown = b""
        while b"(Why 1)" not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert b"\x1b_Ga=T,f=100" in shown


def test_help_loads_no_heavy_library():
    code = "import sys, adapters.cli; print({'numpy', 'sqlalchemy', 'spacy', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_look_around_leaves_no_second_community(kith, tmp_path):
    kith.run("people")
    (tmp_path / "a.csv").write_text("id,name\na,Ann One\n")
    kith.run("import", tmp_path / "a.csv", "--community", "conf")
    assert [community["name"] for community in kith.json("community")] == ["conf"]


def test_the_demo_previews_a_broadcast(kith):
    (turn,) = kith.json("demo", "--organizer", input="send everyone 3 suggestions tomorrow at 9")
    assert turn["images"]


def test_output_that_the_terminal_cannot_encode_is_no_crash(meetup):
    runner = CliRunner(charset="cp1252", env=meetup.env)
    assert "Social 50 ? 70" in runner.invoke(main, ["chat", "--as", "ada"], "social up").stdout
