"""A deployment on a real database, driven as its users drive it: by command line and by chat."""

import json
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from click.testing import CliRunner

from adapters.cli import main
from adapters.terminal import Terminal, line_of
from bot.engine import APOLOGY, OUTAGE, Engine
from bot.messages import Card, File, Identity, Incoming, Picture, Pressed, Reply, Said, Text, Uploaded
from config.settings import Settings
from core.records import Address
from core.store import accounts, communities, outbox, people
from core.store.db import Database
from tests.support import databases


@dataclass
class Heard:
    """A reply, in the forms that tests assert on."""

    reply: Reply

    @property
    def text(self):
        return "\n".join(line_of(part) for part in self.reply.parts if isinstance(part, Text | Card))

    @property
    def ids(self):
        return [item.id for item in self.reply.items]

    @property
    def names(self):
        return [item.name for item in self.reply.items]

    @property
    def labels(self):
        return [button.label for button in self.reply.buttons]

    @property
    def charts(self):
        return [part.chart for part in self.reply.parts if isinstance(part, Picture)]

    @property
    def file(self):
        (found,) = (part for part in self.reply.parts if isinstance(part, File))
        return found.data

    @property
    def everything(self):
        """All that the user gets to see, pictures and files included."""
        files = [part.data.decode() for part in self.reply.parts if isinstance(part, File)]
        return repr((self.reply.parts, self.reply.items, self.labels, files))

    def action(self, label):
        return {button.label: button.action for button in self.reply.buttons}[label]


class User:
    def __init__(self, kith, identity):
        self.kith, self.identity, self.last = kith, identity, None

    def send(self, body):
        self.last = Heard(self.kith.engine.handle(Incoming(self.identity, secrets.token_hex(8), body)))
        assert self.last.text not in (APOLOGY, OUTAGE)
        return self.last

    def say(self, *lines):
        for line in lines:
            self.send(Said(line))
        return self.last

    def press(self, label, of=None):
        return self.send(Pressed((of or self.last).action(label)))

    def upload(self, name, data):
        return self.send(Uploaded(name, data))

    def letters(self):
        """What the outbox holds for this user now, composed as the courier would."""
        with self.kith.database.write() as store:
            found = accounts.find(store, self.identity.address)
            due = outbox.take_for(store, found[0].key, self.kith.now) if found else []
        return [Heard(reply) for letter in due if (reply := self.kith.engine.compose(letter))]


class Kith:
    def __init__(self, folder, url=None, **settings):
        self.folder, self.now = folder, datetime.now(UTC)
        folder.mkdir(parents=True, exist_ok=True)
        self._owns_database = not databases.is_made(folder)
        self.env = {
            "KITH_DATABASE_URL": url or databases.url_for(folder),
            "KITH_CACHE_FOLDER": str(folder / "cache"),
        }
        self.settings = Settings(
            database_url=self.env["KITH_DATABASE_URL"], cache_folder=folder / "cache", **settings
        )
        self.database = Database(self.settings.database_url)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.database.close()
        if self._owns_database:
            databases.drop(self.folder)

    @cached_property
    def engine(self):
        return Engine(self.database, self.settings, lambda: self.now)

    def restart(self):
        vars(self).pop("engine", None)

    def wait(self, **length):
        self.now += timedelta(**length)

    def run(self, *arguments, input=None, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, self.env, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    def json(self, *arguments, input=None):
        return [json.loads(line) for line in self.run(*arguments, "--json", input=input).stdout.splitlines()]

    def user(self, person=None, *, guest="Guest", organizer=False, community=None):
        """As `kith chat --as` or `--guest` seats them."""
        with self.database.write() as store:
            place = communities.choose(store, community)
            who = people.find(store, place, person) if person else guest
        return User(self, Terminal(self.engine, place, who, organizer=organizer).identity)

    def on_slack(self, user, name, email="", team="T1"):
        return User(self, Identity(Address("slack", team, user), name, email, f"@{user.lower()}"))

    def on_telegram(self, user, name):
        return User(self, Identity(Address("telegram", "1", str(user)), name, handle=f"@tg{user}"))
