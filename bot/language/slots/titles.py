"""Commands about a talk or a paper, by words of its title."""

import re

from bot.commands import Command, Disown, Mark
from bot.language.phrase import Phrase
from bot.language.slots.names import Pointed
from bot.language.slots.numbers import rank

QUOTED = re.compile(r'["“«]\s*([^"“”«»]*\w[^"“”«»]*?)\s*["”»]')


def _titled(phrase: Phrase, title: Phrase) -> Pointed:
    if quoted := QUOTED.search(phrase.source):
        return quoted[1], None
    title = title.trim("<article>|,|my", ",")
    subject = title.find(
        "^(?:<talk>|paper|article|one) (?:on|about|called|titled|by) (?P<x>.+)",
        "^(?P<x>.+) (?:talk|session|paper|presentation)$",
    )
    if subject and not subject.has("^(?:<talk>|<place>|this|that|opening|closing|morning|afternoon)$"):
        title = subject.trim("<article>")
    if not title or title.has("^<place>$|^<number>$"):
        return None, rank(phrase)
    return None if title.has("^<something>$") else title.typed, None


def bookmark(phrase: Phrase) -> Command | None:
    asked = phrase.find("<bookmark_verb> (?P<x>.+?)(?: <bookmark_tail>.*)?$")
    mentioned = phrase.find("the (?P<x>.+?)(?: (?:<bookmark_tail>|looks|sounds|is|bookmarked).*)?$")
    title = mentioned if mentioned and (not asked or asked.has("^<something>")) else asked
    if not title and not phrase.has("(?<!my )bookmark|unbookmark|unstar|unsave"):
        return None
    title = title.trim("(?:the |my |a )?bookmark(?: (?:for|on|from|of))?", "bookmark")
    remove = phrase.minus(title).has("<unbookmark>")  # a title may hold any word: "How to Delete Data"
    return Mark(*_titled(phrase, title), intent="bookmark", remove=remove)


def disown(phrase: Phrase) -> Command | None:
    title = phrase.find(
        "^(?P<x>.+?) (?:is|was) (?:not|someone|by)", "(?:write|wrote|author|disown) (?P<x>.+)"
    )
    return Disown(*_titled(phrase, title.trim("(?:the )?(?:paper|article)(?: on| about| called)?(?= )")))
