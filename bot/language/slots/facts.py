"""Skills, degrees, roles, employers and interests that are added or removed, for real or as a what-if."""

from bot.commands import Command, ProfileEdit, WhatIf
from bot.language.phrase import Phrase
from bot.language.slots.pointing import is_name

_LONGEST_FACT = 8


def _items(piece: Phrase) -> list[str]:
    """ "worked as a nurse at Acme" holds two."""
    body = piece.strip("<fact_lead>", "<fact_tail>|<afterthought>")
    parts = [part.strip("<fact_lead>", "<fact_tail>|<afterthought>") for part in body.split("<fact_joint>")]
    return [
        part.typed
        for part in parts
        if 0 < len(part) <= _LONGEST_FACT and (not part.has("^<glue>|i|you") or part.words[0].is_term)
    ]


def changes(phrase: Phrase) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What is added and what is removed. An item with no verb of its own shares the one before it."""
    added: list[str] = []
    removed: list[str] = []
    if old := phrase.find(
        "(?:swap|swapped|replace|replaced|trade|traded|change|changed) (?P<x>.+?) (?:for|with|to|by)"
    ):
        new = phrase[len(phrase.upto(old)) + len(old) + 1 :]
        if _items(old):
            return tuple(_items(new)), tuple(_items(old))
    removing = listing = False
    for piece in phrase.split(",|and|but|plus|or|nor|as well as|\\+"):
        if piece.has("^<consequence>") and not piece.has("if"):
            continue
        piece = piece.after("if") or piece
        has_verb = piece.has("<fact_verb>|<fact_gone>")
        if not (has_verb or any(map(is_name, piece.words)) or (listing and len(piece) < 4)):
            continue
        listing = True
        if has_verb:
            removing = piece.before("<contrast>").has("<fact_gone>") or piece.has("^not")
        kept, *others = piece.split("(?<= )<contrast>") or [piece]
        (removed if removing else added).extend(_items(kept.before("(?<= )<consequence>")))
        removed.extend(item for other in others for item in _items(other))
    return tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed))


def what_if(phrase: Phrase) -> Command | None:
    add, remove = changes(phrase)
    if phrase.has("if (?:it|you|he|she|they|there|we|nobody|someone|the)") and not phrase.has("if i"):
        return None
    return WhatIf(add, remove) if add or remove else None


def profile_edit(phrase: Phrase) -> Command | None:
    if phrase.has("<supposing>"):
        return what_if(phrase)
    add, remove = changes(phrase)
    return ProfileEdit(add, remove) if add or remove else None
