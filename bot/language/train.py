"""Builds the classifier's weights from the phrasings: `python -m bot.language.train`.

The weights ship as plain arrays, because a first reply cannot wait for scikit-learn to load and fit.
"""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import as_file

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from bot.language.classifier import WEIGHTS, features, strength
from bot.language.clauses import core
from bot.language.lexicon import command_words, everyday, lists, phrasings
from bot.language.tokens import read

_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_FILLER = re.compile(r"\{(\w+)\}|<(\w+)>")
_SOCIAL = {"yes", "no", "greet", "thanks"}
_MOST_A_TEMPLATE = 200  # sentences drawn from one template


def expand(template: str, rng: random.Random) -> str:
    """One sentence of a template: (a|b) is a choice, [a] optional, <a> a concept and {a} a slot's filler."""

    def choose(found: re.Match[str]) -> str:
        return "" if found[2] and rng.random() < 0.5 else rng.choice((found[1] or found[2]).split("|"))

    def fill(found: re.Match[str]) -> str:
        source = lists("concepts") if found[2] else lists("terms") | lists("fillers")
        return rng.choice(source[found[1] or found[2]])

    while _CHOICE.search(template) or _FILLER.search(template):
        template = _FILLER.sub(fill, _CHOICE.sub(choose, template))
    return " ".join(template.split())


def _roughened(text: str, rng: random.Random) -> str:
    """With a small word left out or put in, as in hurried or non-native writing."""
    words = text.split()
    small = [i for i, word in enumerate(words) if word in lists("fillers")["skippable"]]
    if small and len(words) > 3 and rng.random() < 0.5:
        del words[rng.choice(small)]
    elif len(words) > 1:
        stray = len(words) > 3 and rng.random() < 0.5
        words.insert(
            rng.randint(1, len(words)), rng.choice(everyday()) if stray else expand("{padding}", rng)
        )
    return " ".join(words)


def _hollowed(text: str, rng: random.Random) -> str | None:
    """The same grammar about something else, which teaches that grammar alone asks for nothing."""
    words = read(text).words
    kept = [word.fits("<glue>|<everyday_verb>|,") for word in words]
    if not any(kept) or kept.count(False) < 2:
        return None
    others = [word for word in rng.sample(everyday(), 3 * len(words)) if word not in command_words()]
    return " ".join(w.norm if keep else rng.choice(others) for w, keep in zip(words, kept, strict=True))


def examples(most: int) -> Iterator[tuple[str, str]]:
    for label, templates in phrasings().items():
        for template in templates:
            rng = random.Random(template)  # so that a new phrasing leaves the others' sentences alone
            for _ in range(min(8 + 9 * len(re.findall(r"[|\[{<]", template)), most)):
                text = expand(template, rng)
                if rng.random() < 0.35:
                    text = _roughened(text, rng)
                if label not in _SOCIAL and rng.random() < 0.15:
                    text = expand(rng.choice([f"{{aside}}, {text}", f"{text}, {{aside}}"]), rng)
                yield text.lower() if rng.random() < 0.4 else text, label
                if label != "none" and rng.random() < 0.06 and (hollow := _hollowed(text, rng)):
                    yield hollow, "none"


def training_set(most: int = _MOST_A_TEMPLATE) -> list[tuple[list[str], str]]:
    # A short phrasing has one sentence only, and needs a few repeats to hold its own.
    repeated = [row for row, times in Counter(examples(most)).items() for _ in range(min(times, 4))]
    return [(sorted(features(core(read(text)))), label) for text, label in repeated]


def fingerprint() -> str:
    """Changes with what the weights depend on: phrasings, word lists, and the features of a sample."""
    sources = phrasings(), everyday(), [lists(name) for name in ("concepts", "terms", "fillers", "spellings")]
    return hashlib.sha256(repr((sources, training_set(most=1))).encode()).hexdigest()


def train() -> None:
    rows = training_set()
    seen = Counter(name for names, _ in rows for name in names)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: strength(names) for name in names if seen[name] > 3 or len(names) < 30} for names, _ in rows
    )
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LinearSVC(C=0.35, tol=0.01, random_state=0).fit(matrix, [label for _, label in rows])
    step = np.abs(model.coef_).max() / 127
    weights = np.where(np.abs(model.coef_) < 0.04, 0, np.round(model.coef_ / step)).astype(np.int8)
    used = weights.any(axis=0)
    with as_file(WEIGHTS) as path:
        partial = path.with_name("partial.npz")
        np.savez_compressed(
            partial,
            labels=model.classes_,
            features=np.frombuffer("\n".join(vectorizer.get_feature_names_out()[used]).encode(), np.uint8),
            weights=weights[:, used],
            step=step,
            bias=model.intercept_,
            fingerprint=fingerprint(),
        )
        partial.replace(path)
    print(f"{len(rows)} sentences, {used.sum()} features")


if __name__ == "__main__":
    train()
