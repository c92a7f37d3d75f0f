"""The programme."""

from bot.commands import Mark, Meet, Plain, Talks
from bot.handlers.about import speakers_of
from bot.messages import Card, Reply
from bot.reasons import when_and_where
from bot.replies import item, say
from bot.turn import PAGE, Turn
from bot.wording import clipped
from core.query import Filters, Subject
from core.rank.talks import rank_talks


def talks(turn: Turn, command: Talks, earlier: tuple[Subject, ...] = ()) -> Reply:
    people = turn.button("People instead", Meet(topic=command.topic))
    if not turn.index.talks:
        return say("No programme has been imported here yet.", buttons=[people])
    ranked = rank_talks(turn.index, turn.query(len(earlier) + PAGE + 1, Filters(command.topic or "")))
    unseen = [suggestion for suggestion in ranked if suggestion.subject not in earlier]
    found, on = unseen[:PAGE], f" on {clipped(command.topic, 60)}" if command.topic else ""
    if not found:
        text = f"That is every talk{on}." if earlier else f"I found no talk{on}."
        return say(text, buttons=[turn.button("All talks", Talks()), people])
    turn.show("talks", (*earlier, *(suggestion.subject for suggestion in found)), command)
    cards, buttons = [], []
    for place, suggestion in enumerate(found, len(earlier) + 1):
        key = suggestion.subject.key
        saved = key in turn.own.bookmarks
        where = when_and_where(turn.index.talks[key], turn.here.timezone)
        cards.append(Card(clipped(suggestion.name, 110), place, speakers_of(turn, key), "★" * saved, where))
        if not saved:
            buttons.append(
                turn.button(f"Bookmark {place}", Mark(subject=suggestion.subject, intent="bookmark"))
            )
    return say(
        f"Talks{on or ' closest to your work and interests' * bool(found[0].score)}:",
        *cards,
        buttons=buttons + [turn.button("More", Plain("more"))] * (len(unseen) > PAGE),
        items=[item(suggestion, turn.index.talks[suggestion.subject.key].id) for suggestion in found],
    )
