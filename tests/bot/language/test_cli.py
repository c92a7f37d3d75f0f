"""`kith parse`."""

import json

from click.testing import CliRunner

from adapters.cli import main


def run(*arguments, given):
    result = CliRunner().invoke(main, ["parse", *arguments], input=given)
    assert result.exit_code == 0, result.output
    return result.output.splitlines()


def test_each_line_gives_one_record_and_no_database_is_opened(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_DATABASE_URL", f"sqlite:///{tmp_path / 'kith.db'}")
    lines = run("--json", given="\ufeffwhy José\r\n\r\nwhat if I knew C#, which companies then?".encode())
    assert list(map(json.loads, lines)) == [
        {"text": "why José", "intent": "why", "slots": {"target": "José"}},
        {"text": "", "intent": "none", "slots": {}},
        {
            "text": "what if I knew C#, which companies then?",
            "intent": "what_if",
            "slots": {"add": ["C#"]},
            "then": {"intent": "jobs", "slots": {"kind": "companies"}},
        },
    ]
    assert not list(tmp_path.iterdir())


def test_people_get_a_line_without_control_characters():
    assert run(given="why #2\nundo\x1b\n") == ['why #2  →  why {"rank": 2}', "undo   →  undo"]
