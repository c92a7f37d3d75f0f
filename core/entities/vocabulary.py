"""The packaged word lists: a line holds spellings of one thing, separated by "|"."""

from importlib.resources import files


def lines(name: str) -> list[list[str]]:
    text = (files("core.entities") / "data" / f"{name}.txt").read_text(encoding="utf-8")
    return [line.split(" | ") for line in text.splitlines() if line and not line.startswith("#")]


def entries(name: str) -> list[str]:
    return [entry for line in lines(name) for entry in line]
