"""Finding the person, role or company that a message points at, without knowing who exists."""

from bot.language.lexicon import frame
from bot.language.phrase import Phrase, Word
from bot.language.slots.numbers import rank

Pointed = tuple[str | None, int | None]  # a target and a rank


def named(phrase: Phrase, label: str) -> Phrase:
    """The likeliest name: the run of words, foreign to the label's phrasings, with most signs of one."""

    def is_foreign(word: Word) -> bool:
        if word.is_term or word.is_proper:
            return True
        return word.norm[0].isalpha() and word.norm not in frame(label) and not word.fits("<glue>")

    def signs(run: Phrase) -> tuple[bool, bool]:
        return run.has_name, any(word.is_proper for word in run.words)

    best = max(phrase.runs(is_foreign), key=signs, default=phrase[:0])
    if any(word.is_proper for word in best.words):
        names = [i for i, word in enumerate(best.words) if word.is_name]
        is_person = any(word.concept == "person" for word in best.words)
        best = best[names[0] if is_person else 0 : names[-1] + 1]
    return best.trim(tail="<afterthought>")


def _is_listed_kind(name: Phrase, phrase: Phrase) -> bool:
    """Whether it can name a person, a role or a company, which are what Kith lists."""
    kinds = {word.concept for word in name.words}
    if (
        kinds & {"role", "organisation"}
        or name.has("<job_title>$")
        or phrase.past(name).has("^(?:<roles>|<job>)")
    ):
        return True
    if phrase.upto(name).has("(?:my|our|your|an?|the)$"):
        return False
    if "person" in kinds or name.words[-1].capital:
        return all(word.is_name or word.fits("<particle>") for word in name.words[-2:])
    return all(word.is_novel or word.fits("<particle>") for word in name.words) and not kinds & {
        "skill",
        "field",
    }


def pointed(phrase: Phrase, label: str, *, may_be_bare: bool = True) -> Pointed | None:
    """None when the words point at an everyday thing, of which Kith knows nothing."""
    name, place = named(phrase, label), rank(phrase)
    is_listed = bool(name) and _is_listed_kind(name, phrase)
    if is_listed and (not place or any(word.is_proper or word.is_term for word in name.words)):
        return name.typed, None
    if place:
        return None, place
    is_object = bool(name) and (name.has_name or phrase.upto(name).has("<before_an_object>$"))
    return (None, None) if phrase.has("<someone>") or (may_be_bare and not is_object) else None
