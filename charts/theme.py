"""Kith's look. Sizes are pixels of a 720 px picture, which a phone shows at half size."""

from typing import NamedTuple

WIDTH = 720
MARGIN = 28
LEFT, MIDDLE, RIGHT = MARGIN, WIDTH // 2, WIDTH - MARGIN
SPAN = RIGHT - LEFT


class Colour(NamedTuple):
    red: int
    green: int
    blue: int

    def tint(self, strength: float) -> "Colour":
        """This colour thinned with white: 0 is white and 1 is the colour itself."""
        return Colour(*(round(255 - (255 - channel) * strength) for channel in self))


def _hex(code: str) -> Colour:
    return Colour(*bytes.fromhex(code))


PAPER = _hex("ffffff")
INK = _hex("1c2430")
MUTED = _hex("5a6472")
FAINT = MUTED.tint(0.4)
WASH = MUTED.tint(0.1)

# Okabe and Ito's colours, which people with any common kind of colour blindness can tell apart.
ACADEMIC = _hex("0072b2")
SOCIAL = _hex("e69f00")
INTEREST = _hex("009e73")
SIGNALS = {"academic": ACADEMIC, "social": SOCIAL, "interest": INTEREST}

# Paul Tol's muted scheme, dark and light in turn, for all that is not a signal.
ITEMS = tuple(map(_hex, ("332288", "88ccee", "882255", "ddcc77", "117733", "cc6677", "44aa99", "aa4499")))
YOURS, THEIRS = ITEMS[0], _hex("b8456b")
RISE, FALL, NEW = ITEMS[0], _hex("b8480a"), ITEMS[4]


CONDENSED = 0.9  # DejaVu Sans is wide; its own condensed cut, which matplotlib lacks, has this proportion


class Style(NamedTuple):
    size: int
    bold: bool = False

    @property
    def leading(self) -> int:
        """The height of a line."""
        return round(self.size * 1.32)

    @property
    def baseline(self) -> int:
        """How far it lies below the top of a line."""
        return round(self.size * 1.02)


TITLE = Style(32, bold=True)
BODY = Style(26)
STRONG = Style(26, bold=True)
SMALL = Style(23)
SMALL_STRONG = Style(23, bold=True)
