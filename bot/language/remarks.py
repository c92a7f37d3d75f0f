"""Recognises what people say beside their requests: a worry, or a question about Kith itself."""

from bot.language.lexicon import table
from bot.language.parse import LONGEST_MESSAGE
from bot.language.tokens import read


def remark_in(text: str) -> str | None:
    """A key of remarks.toml."""
    phrase = read(text[:LONGEST_MESSAGE]).trim(",", ",")
    return next((name for name, source in table("remarks").items() if phrase.has(source)), None)


def correction_in(text: str) -> tuple[str, str] | None:
    """The wrong words and the right ones, if any. Only a profile can tell whether they are about it."""
    phrase = read(text[:LONGEST_MESSAGE]).trim("<opener>|<hesitation>", "<closer>")
    for source in table("corrections").values():
        if wrong := phrase.find(source.replace("WRONG", "(?P<x>[^,]+?)").replace("RIGHT", "[^,]+?")):
            right = phrase.find(source.replace("WRONG", "[^,]+?").replace("RIGHT", "(?P<x>[^,]+?)"))
            return wrong.typed, right.typed if "RIGHT" in source else ""
    return None


def field_asked_for(text: str) -> str:
    """The "finance" of "finance jobs" and "roles in finance"."""
    phrase = read(text[:LONGEST_MESSAGE])
    field = phrase.find(
        "(?:jobs|<roles>|<companies>) in (?P<x>[^,]+)$", "(?P<x>[^ ]+) (?:jobs|<roles>|<companies>)"
    )
    return field.typed if any(word.concept in {"field", "skill"} for word in field.words) else ""
