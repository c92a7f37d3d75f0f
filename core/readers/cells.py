"""The short answers that a cell can give."""

from core.readers.headers import VOCABULARY, spoken

CELLS = VOCABULARY["cells"]


def is_yes(cell: str) -> bool:
    return spoken(cell) in CELLS["yes"]


def is_no(cell: str) -> bool:
    return spoken(cell) in CELLS["no"]


def is_empty(cell: str) -> bool:
    return not spoken(cell) or spoken(cell) in CELLS["empty"]
