"""Skills, degrees, roles, employers and interests that are added or removed, for real or as a what-if."""

from bot.commands import Command, ProfileEdit, WhatIf
from bot.language.doubt import is_elsewhere
from bot.language.lexicon import lists
from bot.language.phrase import Phrase

_LONGEST_FACT = 8


def _fact(part: Phrase) -> Phrase:
    """The words round the first name or term, back to the verb that leads up to it."""
    part = part.after("^my (?:degree|major) (?:is|was) in") or part
    anchor = next((i for i, word in enumerate(part.words) if word.is_term), None)
    if anchor is None:
        anchor = next((i for i, word in enumerate(part.words) if word.is_name), 0)
    leads = part[:anchor].spans("<fact_verb>|<fact_gone>|<article>|my|about|if|that")
    fact = part[leads[-1][1] if leads else 0 :].trim("<fact_lead>")
    return fact[: 1 + len(fact[1:].before("<fact_end>"))].trim(tail="<fact_tail>|<afterthought>|<glue>")


def _skills(fact: Phrase) -> list[Phrase]:
    """ "Python SQL" is two skills typed without a comma; "React Native" is one."""
    known = {skill.lower() for skill in lists("terms")["skill"]}
    is_list = all(word in known for word in fact.line.split())
    return [fact[i : i + 1] for i in range(len(fact))] if is_list and len(fact) > 1 else [fact]


def _items(piece: Phrase) -> list[str]:
    """ "worked as a nurse at Acme" holds two."""
    parts = piece.trim(tail="<fact_tail>|<afterthought>").split("<fact_joint>")
    facts = [skill for part in parts for skill in _skills(_fact(part))]
    if piece.has_term and facts and not facts[0].has_name and not parts[0].has("an?"):
        del facts[0]  # "pretty handy with Blender": only a manner of speaking stands before the term
    return [
        fact.typed
        for fact in facts
        if 0 < len(fact) <= _LONGEST_FACT
        and not all(is_elsewhere(word) or word.norm[0].isdecimal() for word in fact.words)
        and not (fact.words[0].concept == "person" and piece.has("with|know|met"))
        and (fact.words[0].is_term or not fact.has("i|you|^<no_fact>$"))
    ]


def _swapped(phrase: Phrase) -> tuple[list[str], list[str]]:
    old = phrase.find("<swap> (?P<x>.+?) (?:for|with|to|by)")
    removed = _items(old)
    return (_items(phrase.past(old)[1:]) if removed else []), removed


def changes(phrase: Phrase) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What is added and what is removed. An item with no verb of its own shares the one before it."""
    added, removed = _swapped(phrase)
    removing = listing = False
    for piece in [] if added else phrase.split(r",|and|but|plus|or|nor|as well as|so|because|\+"):
        has_name = piece.has_name
        piece = piece.after("if") or piece
        if piece.has("<taken_back>") and not has_name:
            removed, added = removed + added[-1:], added[:-1]  # "you have Java, but I don't know it"
            continue
        has_verb = piece.has("<fact_verb>|<fact_gone>")
        is_plain_fact = piece.has("<fact_statement>") or (
            listing and len(piece) < 4 and not has_verb and not piece.has("<glue>")
        )
        if not has_name and (not is_plain_fact or piece.has("^<consequence>")):
            continue
        if has_verb:
            removing = piece.before("(?<= )<contrast>").has("<fact_gone>") and not piece.has("<reminder>")
        kept, *others = piece.split("(?<= )<contrast>") or [piece]
        (removed if removing else added).extend(_items(kept))
        (added if removing else removed).extend(item for other in others for item in _items(other))
        listing = bool(added or removed)
    return tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed))


def _is_about_work(phrase: Phrase) -> bool:
    """ "I like turtles" and "what if I miss the bus" have the grammar of a fact, and are none."""
    return any(word.is_term and word.concept != "language" for word in phrase.words) or phrase.has(
        "<fact_statement>"
    )


def what_if(phrase: Phrase) -> Command | None:
    add, remove = changes(phrase)
    if phrase.has("if (?:it|he|she|they|there|nobody|someone|the)|(?:say|spell|translate) .* if"):
        return None
    return WhatIf(add, remove) if (add or remove) and _is_about_work(phrase) else None


def profile_edit(phrase: Phrase) -> Command | None:
    if phrase.has("<supposing>"):
        return what_if(phrase)
    if phrase.has("^(?:is|are|does|which|what|how|why|who|where|when|should)"):
        return None
    add, remove = changes(phrase)
    return ProfileEdit(add, remove) if (add or remove) and _is_about_work(phrase) else None
