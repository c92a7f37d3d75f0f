"""Text to a phrase: spaCy cuts it into words and finds the concepts and terms among them."""

import re
import threading
from dataclasses import replace
from functools import cache

from spacy.matcher import PhraseMatcher
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]  # compiled, with no stub
from spacy.tokens import Doc
from spacy.vocab import Vocab

from bot.language.ambiguity import settled
from bot.language.lexicon import given_names, is_common, lists, looks_english
from bot.language.phrase import Phrase, Word
from bot.language.spelling import standard
from core.text import plain

# One character for one, so that offsets still point into what was typed.
_STRAIGHT = str.maketrans("’‘ʼ`´“”„«»", "'''''\"\"\"\"\"") | dict.fromkeys(range(0xD800, 0xE000), " ")
_SHORTCODE = re.compile(r":([a-z+-][a-z0-9_+-]*):")  # Slack sends an emoji as :wave:
_EMOJI = {
    "wave": "👋",
    "+1": "👍",
    "thumbsup": "👍",
    "-1": "👎",
    "thumbsdown": "👎",
    "pray": "🙏",
    "star": "⭐",
    "white_check_mark": "✅",
}
_LONGEST_WORD = 60
_lock = threading.Lock()  # a Vocab's memory zone is not safe for two threads


@cache
def _tokenizer() -> Tokenizer:
    """Kith's own rules: spaCy's English ones split C#, Ph.D., "id" and "Wed", and take long to compile."""
    return Tokenizer(
        Vocab(),
        rules={
            f"{letter}.": [{"ORTH": f"{letter}."}] for letter in "ABDEFGHJKLMNOPQSTUVWXYZbdefghjlmpstvw"
        },  # initials, but not C or R
        prefix_search=re.compile(r"^(?!\.(?:[Nn][Ee][Tt]|\d+)\b)(?:\.+|[\W_])").search,
        suffix_search=re.compile(r"(?:\.+|[^\w+#]|_|(?<=\w\w\w)[+#])$").search,
        infix_finditer=re.compile(
            r"\.{2,}|--+|->|(?<!\d):|:(?!\d)|[^\w.'+#:&@-]|(?<=\w\w)#|(?<=[a-z]{3})\.(?=[A-Z][a-z])"
            r"|(?<=\d)(?=stars?\b)|(?<=\b[Nn][Oo])\.(?=\d)"
        ).finditer,
        token_match=re.compile(
            r"(?i)(?:ph\.d\.|(?:[a-z]\.){2,}|[bm]\.sc\.|dr\.|prof\.|w/o?|\w+<\w+>|\+1)$"
        ).match,
    )


@cache
def _matcher() -> tuple[PhraseMatcher, dict[int, tuple[int, str]]]:
    """The matcher, and for each of its keys a precedence and a name."""
    vocab = _tokenizer().vocab
    matcher, names = PhraseMatcher(vocab), {}
    entries = {name: [entry.split() for entry in found] for name, found in lists("concepts").items()}
    for name, terms in lists("terms").items():
        plurals = [f"{term}s" for term in terms if name == "role"]
        entries[name] = [re.split("[ -]", plain(term).replace("/", " / ")) for term in (*terms, *plurals)]
    for order, (name, found) in enumerate(entries.items()):
        matcher.add(name, [[vocab.strings.add(word) for word in entry] for entry in found])  # type: ignore[misc]
        names[vocab.strings[name]] = order, name
    return matcher, names


def _words(doc: Doc, text: str, boldly: bool) -> list[Word]:
    words: list[Word] = []
    typed_words = text.split()
    shouting = text.isupper() and len(text) > 3
    title_case = len(typed_words) > 4 and all(word[0].isupper() for word in typed_words)
    opening = True
    for token in doc:
        typed = token.text
        capital = typed[0].isupper() and not (
            opening or shouting or title_case or re.match(r"(?:I|Kith)\b", typed)
        )
        spelled = "\n" if "\n" in typed else typed[:_LONGEST_WORD]
        if typed == ":" and len(words) > 3:
            spelled = ","  # a pause after a sentence, but not in "social: 20"
        is_surname = bool(words) and plain(text[words[-1].start : words[-1].end]) in given_names()
        for norm in standard(
            spelled, is_name=capital or (is_surname and spelled.isalpha() and len(spelled) > 5), boldly=boldly
        ):
            if norm != "," or (words and words[-1].norm != ","):
                common = is_common(norm) or looks_english(norm)
                words.append(Word(norm, token.idx, token.idx + len(typed), capital, common))
        opening = not words or (not typed[0].isalnum() and spelled[-1] in ".!?\n")
    return words


def read(text: str, *, boldly: bool = False) -> Phrase:
    """`boldly` takes any unknown word that is one letter from one of Kith's for a typo."""
    starred = re.sub(r"(?<=\d)\*", "⭐", text.translate(_STRAIGHT))
    starred = _SHORTCODE.sub(lambda code: _EMOJI.get(code[1], "").ljust(len(code[0])), starred)
    with _lock:
        tokenizer, (matcher, names) = _tokenizer(), _matcher()
        with tokenizer.vocab.memory_zone():  # or every word ever typed would stay in memory
            words = _words(tokenizer(starred), text, boldly)
            matches = matcher(Doc(tokenizer.vocab, words=[word.norm for word in words]))
    for key, start, end in sorted(matches, key=lambda m: (m[1] - m[2], names[m[0]][0])):
        if not any(word.concept for word in words[start:end]):
            words[start:end] = [replace(word, concept=names[key][1]) for word in words[start:end]]
    return Phrase(text, settled(words))
