"""A crowd writes to the real `kith serve` through the stand-in servers, on the large conference.

Each crowd is 300 attendees of its own, writing at random within 30 seconds. The
stand-ins run in this process, on the same machine. Times run from a message leaving the stand-in to the
reply's words arriving there.
"""

import csv
import json
import random
import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.support import DATA, KITH, percentile, timed
from tests.standins.hosting import environment, kith_process
from tests.standins.server import eventually
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram

CASE = DATA / "conference" / "dev"
OPENINGS = [
    "who should I meet?",
    "who works on machine translation",
    "weight social higher",
    "people I don't know yet",
    "anyone from Google?",
]
FOLLOW_UPS = ["why #1", "more", "less academic", "how am I connected to #2"]


def prepare(folder, variables):
    """Import the conference, with an invented email for each attendee, and give the attendees."""
    with (CASE / "attendees.csv").open(encoding="utf-8") as file:
        attendees = [row | {"email": f"a{n}@example.org"} for n, row in enumerate(csv.DictReader(file))]
    with (folder / "attendees.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, attendees[0])
        writer.writeheader()
        writer.writerows(attendees)
    timed(KITH, "import", folder / "attendees.csv", CASE / "papers.jsonl.gz", env=variables)
    return attendees


def invite(telegram, attendees, codes):
    users = [telegram.join(each["name"]) for each in attendees]
    for user, each in zip(users, attendees, strict=True):
        user.say(f"/start {codes[each['id']]}")
    eventually(lambda: all(map(answers, users)), 120)
    time.sleep(3)  # for any pictures
    return users


def answers(user):
    return [shown for shown in user.inbox if shown.text]


def rush(server, users, messages, seconds, chance):
    """Send the crowd's messages on schedule, never waiting for a reply, and print what came back."""
    for user in users:
        user.inbox.clear()
    moments = sorted((chance.uniform(0, seconds), n) for n in range(len(users)) for _ in range(messages))
    sent, envelopes, started = [[] for _ in users], [], time.monotonic()
    server.throttled.clear()
    for moment, n in moments:
        time.sleep(max(0, started + moment - time.monotonic()))
        text = chance.choice(FOLLOW_UPS if sent[n] else OPENINGS)
        sent[n].append(time.monotonic())
        envelopes.append(users[n].say(text))
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline and any(len(answers(user)) < messages for user in users):
        time.sleep(0.1)
    time.sleep(3)  # for the last pictures, and for any repeat to show itself

    once = sum(len(answers(user)) == messages for user in users)
    failed = sum("something went wrong" in shown.text for user in users for shown in answers(user))
    waits = [
        shown.at - at
        for user, times in zip(users, sent, strict=True)
        for shown, at in zip(answers(user), times, strict=False)
    ]
    print(f"{type(server).__name__}, limits {'on' if server.limits else 'off'}, {len(moments)} messages")
    print(f"  users with exactly one answer to each message: {once} of {len(users)}; apologies: {failed}")
    print(f"  reply: median {percentile(waits, 0.5):.3f} s, p95 {percentile(waits, 0.95):.3f} s, ", end="")
    print(f"slowest {max(waits):.3f} s")
    if isinstance(server, Slack):
        acks = [server.acks[each][0] - server.sent_at[each] for each in envelopes if each in server.acks]
        print(f"  acknowledged: {len(acks)} of {len(envelopes)}, slowest {max(acks):.3f} s")
    pictures = sum(len(user.pictures()) for user in users)
    print(f"  pictures: {pictures}; 429s: {len(server.throttled)}; refused calls: {len(server.breaches)}")


@click.command()
@click.option("--users", default=300)
@click.option("--seconds", default=30.0)
@click.option("--messages", default=1, help="For each user. With the limits on it is twice this.")
@click.option("--limits", type=click.Choice(["off", "on", "both"]), default="both")
def main(users, seconds, messages, limits):
    chance = random.Random(0)
    with TemporaryDirectory() as name, Slack() as slack, Telegram() as telegram:
        folder = Path(name)
        variables = environment(folder, slack, telegram)
        attendees = prepare(folder, variables)
        chance.shuffle(attendees)
        on_slack = [slack.join(each["name"], each["email"]) for each in attendees]
        invitations = timed(KITH, "invite", "--all", "--json", env=variables).output.splitlines()
        codes = {row["id"]: row["code"] for row in map(json.loads, invitations)}

        with (folder / "log").open("w") as log, kith_process(variables, "serve", log=log) as process:
            started = time.monotonic()
            eventually(lambda: slack.is_listening() and telegram.is_listening(), 120)
            print(f"{len(attendees)} attendees; listening after {time.monotonic() - started:.1f} s")
            for round_, limited in enumerate({"off": [False], "on": [True], "both": [False, True]}[limits]):
                first, each_sends = 2 * round_ * users, messages * (1 + limited)
                slack.limits = limited
                rush(slack, on_slack[first : first + users], each_sends, seconds, chance)
                crowd = invite(telegram, attendees[first + users :][:users], codes)
                telegram.limits = limited
                rush(telegram, crowd, each_sends, seconds, chance)
            process.send_signal(signal.SIGTERM)
            if process.wait(40):
                sys.exit((folder / "log").read_text())


if __name__ == "__main__":
    main()
