"""The words that Kith knows, read from the files under data/."""

import re
import tomllib
from functools import cache
from importlib.resources import files

DATA = files("bot.language") / "data"
_MACRO = re.compile(r"(?<!\?P)<(\w+)>")
_PLACEHOLDER = re.compile(r"\{\w+\}|<\w+>")
_SKIP = re.compile(r"\.\*(?=[(a-zA-Z])")
_WORD = re.compile(r"[a-z]+")
_ENDINGS = ("s", "es", "ed", "ing", "ly", "er", "est", "al")
_ENGLISH_ENDING = re.compile(
    r"[a-z]{3,}(?:tions?|sions?|ness|ments?|hood|ship|ity|ous|ful|less|able|ally|ism)"
)


@cache
def table(name: str) -> dict[str, str]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


@cache
def lists(name: str) -> dict[str, tuple[str, ...]]:
    """A table whose values are comma-separated lists."""
    return {
        key: tuple(filter(None, map(str.strip, re.split("[,\n]", text)))) for key, text in table(name).items()
    }


@cache
def phrasings() -> dict[str, list[str]]:
    """The templates of each label; a line "= label" opens its section."""
    found: dict[str, list[str]] = {}
    for file in sorted((DATA / "phrasings").iterdir(), key=lambda file: file.name):
        for section in re.split(r"(?m)^= ", file.read_text("utf-8"))[1:]:
            label, *lines = section.splitlines()
            found.setdefault(label, []).extend(t for line in lines for t in line.split(" ; ") if t)
    return found


@cache
def frame(label: str) -> frozenset[str]:
    """The words that a label's phrasings are made of. Any other word may belong to a slot."""
    text = " ".join(phrasings()[label])
    if "{signal}" in text:
        text += " " + table("fillers")["signal"]
    concepts = (entry for name in set(_MACRO.findall(text)) for entry in lists("concepts")[name])
    return frozenset(_WORD.findall(" ".join([_PLACEHOLDER.sub(" ", text), *concepts]).lower()))


@cache
def command_words() -> frozenset[str]:
    """The words of Kith's own requests: a typo is corrected towards these only."""
    return frozenset().union(*(frame(label) for label in phrasings() if label != "none"))


@cache
def given_names(kind: str = "person") -> frozenset[str]:
    return frozenset(table("names")[kind].split())


@cache
def everyday() -> list[str]:
    return (DATA / "everyday.txt").read_text("utf-8").split()


@cache
def _common_words() -> frozenset[str]:
    listed = " ".join([*table("concepts").values(), *everyday()])
    lower_case = re.findall(r"\b[a-z]+", " ".join(phrasings()["none"]))
    return command_words().union(_WORD.findall(listed), lower_case)


def _stems(word: str) -> list[str]:
    """What the word might be an inflection of."""
    stems = [word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)]
    if word.endswith(("ed", "er")):
        stems += [word[:-1], word[:-3]] if word[-3:-2] == word[-4:-3] else [word[:-1]]
    if word.endswith("ing"):
        stems += [word[:-3] + "e", word[:-4]]
    if word.endswith(("ies", "ied")):
        stems.append(word[:-3] + "y")
    if len(word) > 5:
        stems.append(f"{word}s")
    return [stem for stem in stems if len(stem) > (2 if word.endswith("s") else 3)]


def is_common(word: str) -> bool:
    """Whether this is ordinary English, and so neither a typo nor, in lower case, a name."""
    return word not in given_names() and not _common_words().isdisjoint([word, *_stems(word)])


def form_in(words: frozenset[str], word: str) -> str | None:
    """The word itself or its stem, whichever is among these: "applying" counts as "apply"."""
    return word if word in words else next((stem for stem in _stems(word) if stem in words), None)


def looks_english(word: str) -> bool:
    """For a word that is on no list and is no typo: its ending shows that it is not a name."""
    return _ENGLISH_ENDING.fullmatch(word) is not None


def _expand(macro: re.Match[str]) -> str:
    if entries := lists("concepts").get(macro[1]):
        return f"(?:{'|'.join(sorted(entries, key=len, reverse=True))})"
    return f"(?:{_MACRO.sub(_expand, table('patterns')[macro[1]])})"


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A regular expression over whole words; <name> stands for a concept or a named pattern."""
    expanded = _MACRO.sub(_expand, source).replace("\n", "")
    expanded = _SKIP.sub(r".*(?<!\\S)", expanded)  # or ".*out" would find "about"
    return re.compile(rf"(?<!\S)(?:{expanded})(?!\S)")
