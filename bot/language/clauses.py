"""Where a message's requests begin and end."""

from bot.language.phrase import Phrase

MOST_CLAUSES = 6


def core(phrase: Phrase) -> Phrase:
    """The request without its courtesies ("hey, could you ... please"), unless they are all there is."""
    tidy = phrase.trim(",", ",")
    for rest in (tidy.trim("<opener>|<hesitation>", "<closer>"), tidy.trim("<hesitation>", ",|kith")):
        if rest and not rest.has("^<leftover>$"):
            return rest
    return tidy


def halves(phrase: Phrase) -> list[tuple[Phrase, Phrase]]:
    """Each way to read the phrase as two requests."""
    joints = [(start, end) for start, end in phrase.spans("<joint>") if start and end < len(phrase)]
    # "I know Python what jobs suit me" has no joint but its question word.
    joints += [
        (start, start)
        for start, _ in phrase.spans("<new_question>")
        if start and phrase.words[start - 1].is_name
    ]
    return [(core(phrase[:start]), core(phrase[end:])) for start, end in joints[:MOST_CLAUSES]]


def clauses(phrase: Phrase) -> list[Phrase]:
    return [core(clause) for clause in phrase.split("<clause_break>")[-MOST_CLAUSES:]]
