"""Invitation and community codes, such as KITH-7F3Q-M2XD-9RTB: unguessable, and easy to type."""

import re
import secrets

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # without the look-alikes 0 O 1 I L U
_CODE = re.compile(r"\bKITH[- ]?(\w{4})[- ]?(\w{4})[- ]?(\w{4})\b", re.IGNORECASE | re.ASCII)


def new_code() -> str:
    return "-".join(["KITH", *("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))])


def find_code(text: str) -> str | None:
    """The code in a message, spelled as it is stored."""
    found = _CODE.search(text)
    if found is None or not set("".join(found.groups()).upper()) <= set(_ALPHABET):
        return None
    return "-".join(["KITH", *found.groups()]).upper()
