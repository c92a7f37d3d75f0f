"""What an evaluation gives: tables, or the reason why the data does not allow it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from core.errors import KithError

Row = Mapping[str, str | float | None]
Each = TypeVar("Each")


@dataclass(frozen=True, slots=True)
class Table:
    name: str  # of its file
    title: str
    rows: Sequence[Row]
    note: str = ""  # who was tested, and how


class TooLittleData(KithError):
    """The message is the reason, as a sentence."""


@dataclass(frozen=True, slots=True)
class Sample:
    """How many people to test at most. Without a size, each evaluation has its own."""

    size: int | None = None
    seed: int = 0

    def of(self, people: Sequence[Each], usual: int) -> list[Each]:
        size = min(self.size or usual, len(people))
        return [people[place] for place in sorted(random.Random(self.seed).sample(range(len(people)), size))]

    def remark(self, tested: int, available: int) -> str:
        return f" A sample of {tested:,} of {available:,} people, seed {self.seed}." * (tested < available)
