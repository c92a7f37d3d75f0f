"""Slack's Home tab: the sliders and the top people, with their controls."""

from bot.commands import Meet, Plain, Why
from bot.handlers import basics, meet, privacy, steer
from bot.messages import Card, Reply, Text
from bot.replies import note, say
from bot.turn import NO_COMMUNITY, PAGE, Turn


def home(turn: Turn) -> Reply:
    if turn.community is None:
        return say(NO_COMMUNITY, buttons=basics.starters(turn))
    ranking = meet.ranking_for(turn, Meet(), PAGE)
    listing = meet.first_page(turn, Meet(), ranking)
    cards = [part for part in listing.parts if isinstance(part, Card)]
    whys = [turn.button(f"Why {n}", Why(subject=s.subject)) for n, s in enumerate(ranking.suggestions, 1)]
    return say(
        Text("Your weights", "heading"),
        steer.slider_lines(turn),
        Text(f"People to meet in {turn.community.title}", "heading"),
        *(cards or listing.parts),
        note(privacy.first_contact(turn)),
        buttons=[
            *steer.slider_buttons(turn),
            *whys,
            turn.button("Who should I meet?", Meet()),
            turn.button("Help", Plain("help")),
        ],
        items=listing.items,
    )
