"""Scores a phrase against every label with the linear model that `train.py` builds from the phrasings."""

from collections.abc import Sized
from functools import cache
from itertools import combinations, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from bot.language.lexicon import DATA, command_words, form_in, pattern, table
from bot.language.phrase import Phrase, Word

WEIGHTS = DATA / "weights.npz"
_CUE = 0.6  # what a cue adds to a margin


def _masked(word: Word) -> str:
    """Names, terms and numbers are hidden, so that unseen ones score like those in the phrasings."""
    if word.is_term:
        return str(word.concept).upper()
    if word.norm[0].isdecimal():
        return "NUMBER"
    if word.is_proper:
        return "NAME"
    return "NOVEL" if word.is_novel else word.norm


def _is_adverb(word: Word) -> bool:
    return word.common and word.norm.endswith("ly") and not word.concept and word.norm not in command_words()


def _idea(word: Word, mask: str) -> str:
    """The broadest class of a word. Only the words of Kith's own requests stand for themselves."""
    if mask in {"NAME", "NOVEL"}:
        return "NAME"
    if word.concept or mask == "NUMBER":
        return (word.concept or mask).upper()
    return (form_in(command_words(), mask) or "WORD") if mask.isalpha() else mask


def features(phrase: Phrase) -> set[str]:
    words = [word for word in phrase.words if word.norm != "," and not _is_adverb(word)]
    masks = [_masked(word) for word in words]
    plain = [mask for mask, _ in groupby(masks)]
    ideas = [idea for idea, _ in groupby(map(_idea, words, masks))]
    found = {
        *plain,
        *(f"<{idea}>" for idea in ideas),
        f"length {min(len(plain), 7)}",
        "=" + " ".join(ideas[:5]),
    }
    found.update(f"{word[:5]}~" for word in plain if len(word) > 4 and word.islower())
    for sequence in (["^", *plain, "$"], ["^", *ideas, "$"]):
        found.update(map(" ".join, pairwise(sequence)))
    found.update(map(" ".join, zip(["^", *ideas], ideas, [*ideas[1:], "$"], strict=False)))
    found.update(f"{a} _ {b}" for gap in (2, 3) for a, b in zip(ideas, ideas[gap:], strict=False))
    found.update(map("&".join, combinations(sorted({idea for idea in ideas if idea.isupper()}), 2)))
    return found


def strength(found: Sized) -> float:
    """The value of each feature. Weaker than unit length, so that a long message keeps its key words."""
    return float(len(found) ** -0.25 / 2)


@cache
def _model() -> tuple[list[str], dict[str, int], NDArray[np.int8], float, NDArray[np.float64]]:
    with WEIGHTS.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        rows = {name: row for row, name in enumerate(saved["features"].tobytes().decode().split("\n"))}
        return saved["labels"].tolist(), rows, saved["weights"].T.copy(), float(saved["step"]), saved["bias"]


def _cued(phrase: Phrase) -> list[str]:
    """The labels that a cue speaks for."""
    masks = ["NAME" if mask == "NOVEL" else mask for mask in map(_masked, phrase.words)]
    shape = " ".join(
        word.norm if mask == "NUMBER" else mask for word, mask in zip(phrase.words, masks, strict=True)
    )
    return [label for label, cue in table("cues").items() if pattern(cue).search(shape)]


def scores(phrase: Phrase) -> dict[str, float]:
    """Each label's margin, best first: above 0 the phrase is on that label's side of its boundary."""
    labels, rows, weights, step, bias = _model()
    found = features(phrase)
    known = [rows[name] for name in found if name in rows]
    margins = dict(
        zip(labels, (weights[known].sum(axis=0) * step * strength(found) + bias).tolist(), strict=True)
    )
    cued = _cued(phrase)
    for label in cued:
        margins[label] += _CUE
    margins["none"] -= _CUE * bool(cued)
    return dict(sorted(margins.items(), key=lambda item: -item[1]))
