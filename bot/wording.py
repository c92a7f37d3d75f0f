"""Small turns of phrase that many replies share."""

from collections.abc import Sequence

from core.query import Subject
from core.records import Kind
from core.text import counted as counted

HEADINGS = {
    Kind.ROLE: "Roles",
    Kind.COMPANY: "Employers",
    Kind.DEGREE: "Degrees",
    Kind.AREA: "Subjects",
    Kind.SCHOOL: "Schools",
    Kind.SKILL: "Skills",
    Kind.INTEREST: "Interests",
}


def listed(words: Sequence[str], most: int = 0, last: str = "and") -> str:
    """A list in words: "A, B and C", or "A, B and 3 more" once two or more are past `most`."""
    if most and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def clipped(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip(" ,;:") + "…"


def quoted(text: str, length: int = 80) -> str:
    return f"“{clipped(text, length)}”"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def move(subject: Subject, rank: int, before: Sequence[Subject]) -> str:
    """How a list's entry moved from an earlier, longer ranking: "▲3", "▼1", "new" or nothing."""
    if subject not in before:
        return "new"
    rise = before.index(subject) + 1 - rank
    return f"▲{rise}" if rise > 0 else f"▼{-rise}" if rise else ""
