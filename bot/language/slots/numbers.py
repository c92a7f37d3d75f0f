"""Numbers, counts and places in a list. Spelling has already turned number words into digits."""

from bot.language.phrase import Phrase


def first_number(phrase: Phrase) -> float | None:
    found = phrase.find("<number>", "one(?= stars?| /| out of)|^one$").line.replace("one", "1").split()
    return sum(map(float, found)) if found else None  # "forty five" arrives as "40 5"


def count(phrase: Phrase) -> int | None:
    rest = phrase.without("<not_a_count>|^one$")
    if number := first_number(rest):
        return int(number)
    if rest.has("one (?:<people>|<suggestions>|match|name|role|job|company|intro|introduction|each)"):
        return 1
    return 2 if rest.has("a couple|a pair") else None


def rank(phrase: Phrase) -> int | None:
    if number := first_number(phrase.find("(?:#|number|no|nr|rank|option) (?:, )?(?P<x><number>|one)")):
        return int(number)
    if ordinal := phrase.without("<not_a_place>").find("<ordinal>"):
        return int(ordinal.line[:-2])
    if phrase.has("<top_place>"):
        return 1
    if phrase.has("<last_place>"):
        return -1
    return (
        int(
            first_number(phrase.without("<not_a_count>|(?:at|by|until|(?<!interested )in) <number>|^one$"))
            or 0
        )
        or None
    )
