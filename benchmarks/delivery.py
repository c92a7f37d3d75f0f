"""A broadcast through the real `kith serve` and the stand-in servers, with faults and `kill -9`.

The stand-ins enforce the platforms' rate limits, and Kith runs with its default pace. The organizer works
in Slack. It ends with an error if a promise is broken.
"""

import csv
import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.crowd import read_until, suggestions
from benchmarks.support import KITH, timed
from bot.engine import Engine
from bot.messages import Identity
from core.demo import generate
from core.store import communities, people
from core.store.db import Database
from tests.standins.hosting import environment, kith_process, settings_for
from tests.standins.server import NoAnswer, eventually, too_many
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram

SEND = {Slack: ("chat.postMessage", "channel"), Telegram: ("sendMessage", "chat_id")}


def seat_everyone(folder, slack, telegram, size, on_slack):
    """Slack members are linked by their email and never write. Telegram users have used their invitations."""
    invented = [person for person in generate(2 * size).people if person.attending][:size]
    # Numbered, so that a name in a message can only be one person's.
    rows = [
        (f"p{n}", f"{p.name} {n:04}", p.affiliation, f"p{n}@example.org", ";".join(p.interests))
        for n, p in enumerate(invented)
    ]
    with (folder / "people.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "name", "affiliation", "email", "interests"), *rows])
    timed(KITH, "import", folder / "people.csv", env=environment(folder, slack, telegram))
    users = {name: slack.join(name, email) for _, name, _, email, _ in rows[:on_slack]}

    settings = settings_for(folder, slack, telegram)
    database = Database(settings.database_url)
    with database.write() as store:
        community = communities.choose(store, None)
        keys = {person.id: person.key for person in people.everyone(store, community)}
    engine, organizer = Engine(database, settings), slack.join("Olga Organizer")
    engine.seat(Identity(organizer.address, "Olga Organizer"), community.key, organizer=True)
    for id, name, *_ in rows[on_slack:]:
        user = users[name] = telegram.join(name)
        telegram.started.add(user.id)
        engine.seat(Identity(user.address, name), community.key, keys[id])
    database.close()
    return users, organizer


def script_faults(users, chance):
    """2% have blocked the bot or left, 1% of sends get no answer, and 1% get a 429."""
    share = max(len(users) // 100, 1)
    unlucky = chance.sample(users, 4 * share)
    for user in unlucky[: 2 * share]:
        if isinstance(user.server, Slack):
            user.server.users[user.id]["deleted"] = True
        else:
            user.server.blocked.add(user.id)
    for place, user in enumerate(unlucky[2 * share :]):
        method, to = SEND[type(user.server)]
        fault = too_many(1) if place % 2 else NoAnswer(seconds=30 if place in (0, 2) else 0)
        user.server.fail(method, fault, when=lambda given, to=to, id=user.id: str(given[to]) == str(id))
    return unlucky[: 2 * share]


@click.command()
@click.option("--people", "size", default=1000)
@click.option("--on-slack", default=300, help="The rest are on Telegram.")
@click.option("--kills", default=5)
def main(size, on_slack, kills):
    chance = random.Random(0)
    with TemporaryDirectory() as name, Slack(limits=True) as slack, Telegram(limits=True) as telegram:
        folder = Path(name)
        variables = environment(folder, slack, telegram)
        users, organizer = seat_everyone(folder, slack, telegram, size, on_slack)
        shy = list(users)[-1]

        def ask(*command):
            return json.loads(timed(KITH, *command, "--json", env=variables).output)

        def arrived():
            return sum(bool(suggestions(user)) for user in users.values())

        with (folder / "log").open("w") as log:
            for life in range(kills + 1):
                with kith_process(variables, "serve", log=log):  # the block ends with SIGKILL
                    if life == 0:
                        eventually(lambda: slack.is_listening() and telegram.is_listening(), 120)
                        eventually(lambda: ask("stats")["linked"] == size, 120)
                        organizer.say("send everyone 3 suggestions")
                        preview = read_until(organizer, "Preview of broadcast")
                        print(*preview.text.splitlines()[:4], sep="\n")
                        users[shy].ask("hide me")
                        gone = script_faults(list(users.values())[:-1], chance)
                        organizer.tap(preview.buttons["Confirm broadcast"])
                        started = time.monotonic()
                    if life == kills:
                        report = read_until(organizer, "has gone out:", 900)
                        continue
                    goal = size * (life + 1) * 0.8 // kills
                    eventually(lambda goal=goal: arrived() >= goal, 600)
                    if life % 2 == 0:  # the worst moment: a message has arrived, and is not yet marked
                        stalled = [NoAnswer(seconds=5)]
                        for server in (slack, telegram):
                            server.fail(SEND[type(server)][0], stalled[0], when=lambda _, s=stalled: bool(s))
                        before = arrived()
                        eventually(lambda before=before: arrived() > before, 120)
                        stalled.clear()
        seconds, counts = report.at - started, ask("broadcast", "status")["messages"]

    copies = Counter({name: len(suggestions(user)) for name, user in users.items()})
    due = [name for name, user in users.items() if user not in gone and name != shy]
    lost, repeats = sum(not copies[name] for name in due), copies.total() - len(+copies)
    named = sum(shy in shown.text for user in users.values() for shown in suggestions(user))
    said = {
        words: int(count.replace(",", "")) for count, words in re.findall(r"(?m)^([\d,]+) (\w+)", report.text)
    }
    too_fast, refused = (len(slack.throttled + telegram.throttled), len(slack.breaches + telegram.breaches))
    print(f"{size:,} people, {on_slack} of them on Slack, {kills} kills: reported after {seconds:.0f} s")
    print(f"  servers: {len(+copies)} got a message, {len(gone)} could not; lost {lost}, repeats {repeats}")
    print(f"  report: {said}; status: { {state: n for state, n in counts.items() if n} }")
    print(f"  over a rate limit: {too_fast}; refused calls: {refused}")
    print(f"  messages that name or reach the person who hid after the preview: {named + copies[shy]}")
    matches = (
        said["delivered"] + said.get("probably", 0) == counts["sent"] + counts["unconfirmed"] == len(+copies)
        and said["undeliverable"] == len(gone)
        and sum(said.values()) == size
    )
    if lost or repeats > kills or too_fast or refused or named or copies[shy] or not matches:
        sys.exit("A promise is broken.")


if __name__ == "__main__":
    main()
