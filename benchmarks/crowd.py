"""Gives a stored community's attendees accounts on the stand-in platforms."""

from contextlib import closing
from typing import NamedTuple

from bot.engine import Engine
from bot.messages import Identity
from core.store import communities, people
from core.store.db import Database
from tests.standins.server import User, eventually


class Crowd(NamedTuple):
    users: dict[str, User]  # by name; of namesakes, only the first has an account
    organizer: User  # on Slack, with no card


def seat(settings, slack, telegram):
    """Every other attendee is on Slack, and the rest have started the bot on Telegram."""
    with closing(Database(settings.database_url)) as database:
        with database.write() as store:
            community = communities.choose(store, None)
            attendees = [person for person in people.everyone(store, community) if person.attending]
        engine, crowd = Engine(database, settings), Crowd({}, slack.join("Olga Organizer"))
        engine.seat(Identity(crowd.organizer.address, "Olga Organizer"), community.key, organizer=True)
        for number, person in enumerate(attendees):
            if person.name not in crowd.users:
                user = crowd.users[person.name] = (telegram if number % 2 else slack).join(person.name)
                telegram.started.add(user.id)
                engine.seat(Identity(user.address, person.name), community.key, person.key)
    return crowd


def suggestions(user):
    """The broadcast messages that the user has."""
    return [shown for shown in user.inbox if "on their list too" in shown.text]


def read_until(user, words, seconds=120, since=0):
    return eventually(lambda: next((s for s in user.inbox[since:] if words in s.text), None), seconds)
