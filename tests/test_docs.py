"""The manual is run: its commands, its exchange with the demo, its links and its pictures."""

import csv
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from openpyxl import Workbook

from adapters.cli import main
from adapters.demo import give_accounts
from core.store import communities
from tests.standins.hosting import environment
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram
from tests.support.meetup import PEOPLE, write_meetup

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# These install Kith, which .ci/run does, or need root, Docker or many minutes.
NOT_RUN_HERE = ("python3 -m venv", "docker ", "useradd ", "sudo ", "python -m benchmarks")
# `kith serve` never ends by itself, so it is stopped as soon as it is ready.
PRELUDE = """
set -eu
kith() {
    [ "$1" = serve ] || { command kith "$@"; return; }
    [ "${2:-}" = --http ] && set -- "$@" --port 0
    : > serve.log
    "$(type -P kith)" "$@" 2> serve.log &
    until grep -q "Kith is ready" serve.log; do kill -0 $! || { cat serve.log; return 1; }; sleep 0.1; done
    kill $! && wait $!
}
"""
BIBLIOGRAPHY = "@article{one, title={Sparse graphs}, author={Quill, Ada and Berg, Tomas}, year={2025}}"


def script_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return "".join(block for block in blocks if not block.startswith(NOT_RUN_HERE))


def write_what_the_docs_name(folder):
    write_meetup(folder)
    sheet = PEOPLE + "bo-lind,Bo Lind,KTH,,,,\nb-lind.1,B. Lind,Spotify,,,,\n"
    (folder / "attendees.csv").write_text(sheet)
    (folder / "papers.bib").write_text(BIBLIOGRAPHY)
    (folder / "future.csv").write_text("a,b\nada,noor\n")
    (folder / "excluded.csv").write_text("a,b\nada,sam\n")
    (folder / "hidden.csv").write_text("person,kind,value\nada,role,Product Manager\n")
    book = Workbook()
    for row in csv.reader(io.StringIO(sheet)):
        book.active.append(row)
    book.save(folder / "tickets.xlsx")


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, kith, tmp_path):
    write_what_the_docs_name(tmp_path)
    kith.run("import", tmp_path / "attendees.csv", tmp_path / "papers.jsonl")
    with kith.database.write() as store:
        give_accounts(store, communities.choose(store, None))
    kith.database.close()  # a restore is refused while the database is open
    with Slack() as slack, Telegram() as telegram:
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        ran = subprocess.run(
            ["bash", "-c", PRELUDE + script_of(page)],
            cwd=tmp_path,
            env=os.environ | environment(kith.folder, slack, telegram) | path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_that_a_page_mentions_exists(page):
    for mention in re.findall(r"`kith ([^`]+)`", page.read_text("utf-8")):
        command, words = main, mention.split()
        while isinstance(command, click.Group) and words and words[0].islower() and words[0][0] != "-":
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, mention
        options = {
            name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word for word in words if word.startswith("--")} <= options | {"--help"}, mention


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text) + re.findall(r'src="([^"]+)"', text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                link
            )


def test_the_readmes_exchange_is_what_the_demo_says(kith):
    (exchange,) = re.findall(r"^```text\n(.*?)^```", PAGES[0].read_text("utf-8"), re.MULTILINE | re.DOTALL)
    said = ["who should I meet", *re.findall(r"^you> (.+)", exchange, re.MULTILINE)]
    transcript = iter(kith.run("demo", input="\n".join(said)).stdout.splitlines())
    for line in exchange.splitlines():
        assert any(real.startswith(line.removesuffix("…").rstrip()) for real in transcript), line


def test_the_script_makes_every_picture_in_the_docs(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs" / "make_pictures.py", tmp_path], check=True)
    shown = {
        name for page in PAGES for name in re.findall(r"pictures/([\w-]+\.png)", page.read_text("utf-8"))
    }
    assert {path.name for path in tmp_path.glob("*.png")} == shown
