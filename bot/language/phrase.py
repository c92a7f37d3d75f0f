"""A run of words that rules match in standard spelling, and that slots read back as it was typed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from bot.language.lexicon import pattern


@dataclass(frozen=True, slots=True)
class Word:
    norm: str
    start: int
    end: int
    capital: bool  # and not merely because a sentence starts here
    common: bool
    concept: str | None = None

    @property
    def is_term(self) -> bool:
        """A skill, field, degree, role, organisation or language that Kith has heard of."""
        return self.concept in {"skill", "field", "degree", "role", "organisation", "language"}

    @property
    def is_novel(self) -> bool:
        return not self.common and self.norm[0].isalpha()

    @property
    def is_proper(self) -> bool:
        return self.concept == "person" or (self.capital and not self.concept)

    @property
    def is_name(self) -> bool:
        """It names something, and is not just English."""
        return self.is_novel or self.capital or self.is_term

    def fits(self, source: str) -> bool:
        return pattern(source).fullmatch(self.norm) is not None


@dataclass(frozen=True)
class Phrase:
    source: str
    words: tuple[Word, ...]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, span: slice) -> "Phrase":
        return Phrase(self.source, self.words[span])

    @cached_property
    def line(self) -> str:
        return " ".join(word.norm for word in self.words)

    @property
    def typed(self) -> str:
        if not self.words:
            return ""
        text = " ".join(self.source[self.words[0].start : self.words[-1].end].replace('"', "").split())
        if not self.words[-1].is_term or self.words[-1].norm[-1] != "s":  # Noor's, but a master's
            text = re.sub("['’][sS]$", "", text)
        return text + ")" * (text.count("(") > text.count(")"))

    @property
    def has_name(self) -> bool:
        return any(word.is_name for word in self.words)

    @property
    def has_term(self) -> bool:
        return any(word.is_term for word in self.words)

    def has(self, source: str) -> bool:
        return pattern(source).search(self.line) is not None

    def _span(self, found: re.Match[str], group: int | str = 0) -> tuple[int, int]:
        start = self.line.count(" ", 0, found.start(group))
        return start, start + len(found[group].split())

    def spans(self, source: str) -> list[tuple[int, int]]:
        return [self._span(found) for found in pattern(source).finditer(self.line)]

    def find(self, *sources: str) -> "Phrase":
        """What the first pattern that fits matched, or its group `x`; else an empty phrase."""
        for source in sources:
            if found := pattern(source).search(self.line):
                return self[slice(*self._span(found, "x" if "x" in found.re.groupindex else 0))]
        return self[:0]

    def before(self, source: str) -> "Phrase":
        found = pattern(source).search(self.line)
        return self[: self._span(found)[0]] if found else self

    def after(self, source: str) -> "Phrase":
        found = pattern(source).search(self.line)
        return self[self._span(found)[1] :] if found else self[:0]

    def split(self, source: str) -> list["Phrase"]:
        """The pieces between matches, never cutting a known term ("research and development")."""
        cuts = [span for span in self.spans(source) if not self.words[span[0]].is_term]
        edges = [0, *(edge for span in cuts for edge in span), len(self)]
        return [self[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start]

    def without(self, source: str) -> "Phrase":
        return Phrase(self.source, tuple(word for piece in self.split(source) for word in piece.words))

    def trim(self, head: str | None = None, tail: str | None = None) -> "Phrase":
        """Without any number of matches at its start and its end; a known term is never cut into."""
        rest = self
        while head and (found := pattern(head).match(rest.line)) and not rest.words[0].is_term:
            rest = rest[rest._span(found)[1] :]
        while tail and (found := pattern(f"(?:{tail})$").search(rest.line)) and not rest.words[-1].is_term:
            rest = rest[: rest._span(found)[0]]
        return rest

    def runs(self, belongs: Callable[[Word], bool]) -> Iterator["Phrase"]:
        return (Phrase(self.source, tuple(run)) for kept, run in groupby(self.words, belongs) if kept)

    def upto(self, part: "Phrase") -> "Phrase":
        return self[: self.words.index(part.words[0])]

    def past(self, part: "Phrase") -> "Phrase":
        return self[self.words.index(part.words[-1]) + 1 :]

    def minus(self, part: "Phrase") -> "Phrase":
        return Phrase(self.source, tuple(word for word in self.words if word not in part.words))
