"""Words that only their neighbours can settle: Go the language, Ruby the person, Mark the name."""

import re
from dataclasses import replace

from bot.language.lexicon import given_names
from bot.language.phrase import Word
from core.entities.resolve import is_degree

_TECHNICAL = re.compile(r"\w[<&+#]|\.(?:js|net)$")  # no person is called R&D or vector<int>


def _fits(name: str, word: Word | None) -> bool:
    return word is not None and word.fits(f"<{name}>")


def _is_person(word: Word, earlier: list[Word], after: Word | None) -> bool:
    before = earlier[-1] if earlier else None
    if word.concept == "world":
        return False
    if word.norm not in given_names("ambiguous"):
        return word.norm in given_names()
    has_surname = before and after and after.is_novel and not after.is_term
    if has_surname and (word.capital or word.is_term or _fits("before_a_person", before)):
        return (
            word.norm not in {"will", "may"}
            or word.capital
            or (after is not None and after.norm in given_names())
        )
    if word.is_term:
        return _fits("before_a_person", before) or any(_fits("towards_a_person", w) for w in earlier[-2:-1])
    is_expected = _fits("before_a_person", before) or _fits("before_a_thing", before)
    return is_expected and (
        word.capital or after is None or (after.is_novel and word.norm not in {"will", "may"})
    )


def _is_the_language(word: Word, earlier: list[Word], after: Word | None) -> bool:
    """ "I know Go" and "rust and go", but not "and go back"."""
    if word.norm != "go" or not earlier:
        return False
    is_listed = earlier[-1].norm in {"and", ",", "or"} and any(other.is_term for other in earlier)
    is_object = earlier[-1].concept == "acquire" or _fits("before_a_thing", earlier[-1])
    return word.capital or ((is_listed or is_object) and (after is None or _fits("after_a_thing", after)))


def _is_an_institution(word: Word, earlier: list[Word], after: Word | None) -> bool:
    """ "university of Tokyo" and "Tokyo university" are no tourist's question."""
    if word.capital and word.norm in {"works", "labs", "systems"} and earlier and earlier[-1].capital:
        return True
    if word.capital and word.concept in {"venue", "site"} and len(earlier) > 1:
        return _fits("work_verb", earlier[-2]) and earlier[-1].norm in {"at", "for"}  # "I drive for Uber"
    follows = [other.norm for other in earlier[-2:]] == ["university", "of"]
    return follows or (word.concept == "world" and _fits("institution", after))


def settled(words: list[Word]) -> tuple[Word, ...]:
    done: list[Word] = []
    for word, after in zip(words, [*words[1:], None], strict=False):
        before = done[-1] if done else None
        if _is_person(word, done, after):
            word = replace(word, concept="person", common=False)
        elif _is_the_language(word, done, after) or (word.is_novel and _TECHNICAL.search(word.norm)):
            word = replace(word, concept="skill")
        elif word.is_novel and not word.concept and before and before.fits("an?|my") and is_degree(word.norm):
            word = replace(word, concept="degree")
        elif _is_an_institution(word, done, after):
            word = replace(word, concept="organisation")
        elif before and before.concept == "person" and word.capital:
            word = replace(word, concept="person")  # a surname may be any word: Ana Rust, Tom Weather
        done.append(word)
    return tuple(done)
