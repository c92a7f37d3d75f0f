"""Three `kith serve --http` processes on one PostgreSQL, of which one is killed with SIGKILL midway.

Users raise their weights, always with two messages at once to two processes, and a third of the events
are also delivered to another process. Meanwhile people hide and a broadcast goes out. It ends with an error
if a promise is broken. Then it measures the throughput of one process and of two, with the stand-in
servers and PostgreSQL on the same machine. Linux only.
"""

import os
import random
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from adapters.demo import store_demo
from adapters.slack import webhook as slack_webhook
from adapters.telegram import webhook as telegram_webhook
from benchmarks.crowd import read_until, seat, suggestions
from benchmarks.support import SKIPPED, percentile
from core.query import SIGNALS
from core.store.db import Database
from tests.standins.hosting import environment, http_process, settings_for, url_when_ready
from tests.standins.proxy import Proxy
from tests.standins.server import eventually
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram
from tests.support.postgres import Postgres, programs

STEP = 10  # what "a bit more" adds to a weight, and where each weight starts
VICTIM = 2
ACK_PATIENCE = {"/slack/events": slack_webhook.ACK_PATIENCE, "/telegram": telegram_webhook.ACK_PATIENCE}
QUESTIONS = ["who should I meet?", "why #1", "who works on fairness", "more", "which talks should I go to"]


class Cluster:
    """The processes, and their users, whose `say` gives a post that has yet to be delivered."""

    def __init__(self, processes, logs, proxy, crowd):
        self.processes, self.logs, self.proxy = processes, logs, proxy
        self.users, self.organizer = crowd

    def alive(self):
        return [place for place, process in enumerate(self.processes) if process.poll() is None]

    def cpu_seconds(self, places):
        stats = (Path(f"/proc/{self.processes[place].pid}/stat").read_text().split() for place in places)
        return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def ask(self, user, text, to):
        seen = len(user.inbox)
        self.proxy.deliver(user.say(text), to)
        return eventually(lambda: answers(user, seen), 60)[0].text


def answers(user, since=0):
    return [shown for shown in user.inbox[since:] if shown.text and shown not in suggestions(user)]


@contextmanager
def cluster_on(database_url, folder, size):
    with ExitStack() as stack:
        slack, telegram = stack.enter_context(Slack()), stack.enter_context(Telegram())
        slack.outlet = telegram.outlet = lambda post: post
        with closing(Database(database_url)) as database, database.write() as store:
            store_demo(store, size)
        crowd = seat(settings_for(folder, database_url=database_url), slack, telegram)
        shared = {"KITH_DATABASE_URL": database_url, "KITH_SLACK_LETTERS_A_MINUTE": "1200"}
        logs = [folder / f"{place}.log" for place in range(3)]
        processes = [  # each with a cache folder of its own, as on three machines
            stack.enter_context(http_process(environment(folder / log.stem, slack, telegram) | shared, log))
            for log in logs
        ]
        proxy = stack.enter_context(Proxy(*map(url_when_ready, processes, logs)))
        yield Cluster(processes, logs, proxy, crowd)


class Steerer:
    """A user whose weights count the events that acted: each adds STEP to one of them."""

    def __init__(self, cluster, user, seed):
        self.cluster, self.user, self.chance = cluster, user, random.Random(seed)
        self.sent, self.posts = Counter(), []
        cluster.ask(user, ", ".join(f"{signal} to {STEP}" for signal in SIGNALS), seed)
        assert set(self.weights().values()) == {STEP}
        self.since = len(user.inbox)

    def weights(self):
        text = self.cluster.ask(self.user, "show my weights", self.chance.choice(self.cluster.alive()))
        return {signal: int(re.search(rf"{signal.title()} (\d+):", text)[1]) for signal in SIGNALS}

    def steer(self, pairs):
        with ThreadPoolExecutor(4) as pool:
            for signal in self.chance.sample(list(SIGNALS) * 4, pairs):  # 4 pairs stay under 100
                first, deliveries = self.chance.randrange(3), []
                for to in (first, first + 1):
                    self.posts.append(post := self.user.say(f"a bit more {signal}"))
                    self.sent[signal] += 1
                    copies = 1 + (self.chance.random() < 1 / 3)
                    deliveries += [
                        pool.submit(self.cluster.proxy.deliver, post, to + n) for n in range(copies)
                    ]
                for delivery in deliveries:
                    delivery.result()

    def account(self):
        """What became of the events, by the replies and by the weights that are stored now."""
        replies = [shown.text for shown in answers(self.user, self.since)]
        tally = Counter(sent=self.sent.total())
        for signal, weight in self.weights().items():
            told = [int(m[1]) for text in replies if (m := re.match(rf"{signal.title()} \d+ → (\d+)", text))]
            acted, sent = weight // STEP - 1, self.sent[signal]
            tally["confirmed"] += len(told)
            # Two confirmations of one value mean that the second overwrote the first.
            tally["lost"] += len(told) - len({value for value in told if value <= weight})
            tally["twice"] += max(max(acted, len(told)) - sent, 0)
            tally["acted in silence"] += max(acted - len(told), 0)
            tally["dropped"] += max(sent - acted, 0)
        return tally


def hide_someone(cluster, watcher, at):
    """The watcher's top suggestion hides. Gives their name, and how many next turns still showed them."""

    def sightings():
        for place in cluster.alive():
            yield name in cluster.ask(watcher, "who should I meet?", place)
            yield cluster.ask(watcher, f"who is {name}", place).startswith(f"{name}\n")

    listed = re.findall(r"(?m)^\d\. ([^,\n]+),", cluster.ask(watcher, "who should I meet?", at))
    name = next(name for name in listed if name in cluster.users)
    assert all(sightings()), "every process shows them beforehand"
    seen = len(cluster.users[name].inbox)
    cluster.proxy.deliver(cluster.users[name].say("hide me"), at)
    read_until(cluster.users[name], "You are hidden", since=seen)
    return name, sum(sightings())


def trial(cluster, steering, pairs, *, kill_in_broadcast=True):
    """Gives the figures, and the promises that were broken."""
    proxy, organizer = cluster.proxy, cluster.organizer
    watcher, *others = cluster.users.values()
    steerers = [Steerer(cluster, user, seed) for seed, user in enumerate(others[:steering])]
    proxy.deliver(organizer.say("send everyone 3 suggestions"))
    confirmation = organizer.tap(read_until(organizer, "Preview of broadcast").buttons["Confirm broadcast"])
    hidings = [hide_someone(cluster, watcher, at) for at in cluster.alive()]
    figures = Counter()

    def reached():
        return sum(bool(suggestions(user)) for user in cluster.users.values())

    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(steerer.steer, pairs) for steerer in steerers]
        eventually(lambda: sum(each.sent.total() for each in steerers) >= steering * pairs * 0.8, 300)
        if kill_in_broadcast:
            proxy.deliver(confirmation, 0)
            eventually(lambda: reached() >= 5, 120)
        eventually(lambda: proxy.under_way[proxy.urls[VICTIM]], 60)
        cluster.processes[VICTIM].kill()
        killed_at, figures["reached at the kill"] = time.monotonic(), reached()
        cluster.processes[VICTIM].wait()
        hidings.append(hide_someone(cluster, watcher, 0))
        for run in runs:
            run.result()
    if not kill_in_broadcast:
        proxy.deliver(confirmation, 0)
    read_until(organizer, "has gone out:", 300)

    hidden = {name for name, _ in hidings}
    for steerer in steerers:
        figures.update(steerer.account())
    posts = [post for steerer in steerers for post in steerer.posts]
    attempts = [attempt for post in posts for attempt in post.attempts]
    at_victim = [(post, a) for post in posts for a in post.attempts if a.url == proxy.urls[VICTIM]]
    copies = [len(suggestions(user)) for name, user in cluster.users.items() if name not in hidden]
    figures.update(
        {
            "deliveries": sum(attempt.status == 200 for attempt in attempts),
            "cut off": sum(a.status is None and a.started < killed_at for _, a in at_victim),
            "unacknowledged": sum(not post.acknowledged for post in posts),
            "acknowledged early": sum(
                a.status == 200 and a.seconds >= ACK_PATIENCE[p.path] for p, a in at_victim
            ),
            "hidings": len(hidings),
            "seen while hidden": sum(seen for _, seen in hidings),
            "due": len(copies),
            "missed": copies.count(0),
            "repeats": sum(max(number - 1, 0) for number in copies),
            "errors logged": sum(log.read_text().count(" ERROR ") for log in cluster.logs),
        }
    )
    faults = {
        "a confirmed weight change was lost": figures["lost"],
        "an event acted twice": figures["twice"],
        "an event was never acknowledged": figures["unacknowledged"],
        "an event was acknowledged in time and never acted": figures["dropped"]
        > figures["acknowledged early"],
        "more replies were lost than the kill explains": figures["acted in silence"]
        > figures["cut off"] + figures["acknowledged early"],
        "someone was shown after hiding": figures["seen while hidden"],
        "the broadcast is incomplete": figures["missed"],
        "more than the killed process's one letter was repeated": figures["repeats"] > 1,
        "a process logged an error": figures["errors logged"],
    }
    return figures, [fault for fault, happened in faults.items() if happened]


def throughput(cluster, places, seconds, clients=12):
    """Each client sends its next question as soon as the last is answered."""
    users, numbers = list(cluster.users.values()), count()
    cpu = cluster.cpu_seconds(places)
    pictures, started = sum(len(user.pictures()) for user in users), time.monotonic()

    def client(own):
        waits = []
        for user, question in cycle([(user, question) for user in own for question in QUESTIONS]):
            if (asked := time.monotonic()) > started + seconds:
                break
            cluster.ask(user, question, places[next(numbers) % len(places)])
            waits.append(time.monotonic() - asked)
        return waits

    with ThreadPoolExecutor(clients) as pool:
        waits = [
            wait for own in pool.map(client, (users[n::clients] for n in range(clients))) for wait in own
        ]
    elapsed, pictures = time.monotonic() - started, sum(len(user.pictures()) for user in users) - pictures
    return (
        f"{len(waits) / elapsed:.1f} replies and {pictures / elapsed:.1f} pictures a second; "
        f"median {percentile(waits, 0.5):.2f} s, p95 {percentile(waits, 0.95):.2f} s; {clients} clients; "
        f"{(cluster.cpu_seconds(places) - cpu) / len(waits) * 1000:.0f} ms of Kith's CPU a reply"
    )


def rest(cluster):
    """Until no more pictures arrive."""
    before = None
    while before != (before := sum(len(user.pictures()) for user in cluster.users.values())):
        time.sleep(2)


@click.command()
@click.option(
    "--people", "size", default=300, help="In the fictional conference, with co-authors who stay away."
)
@click.option("--steering", default=30, help="Users who change their weights, 16 times each.")
@click.option("--seconds", default=15.0, help="For each measurement of throughput.")
def main(size, steering, seconds):
    if not programs():
        print("Skipped: PostgreSQL is not installed.")
        sys.exit(SKIPPED)
    with (
        Postgres(durable=True) as server,
        TemporaryDirectory() as folder,
        cluster_on(server.create(), Path(folder), size) as cluster,
    ):
        f, broken = trial(cluster, steering, pairs=8)
        print(f"3 processes, {len(cluster.users)} attendees; the kill cut off {f['cut off']} requests")
        print(f"  weights: {f['sent']} events in {f['deliveries']} deliveries, {f['confirmed']} confirmed")
        print(f"    confirmed and then lost: {f['lost']}; acted twice: {f['twice']}")
        print(f"    acted, but the reply died with the process: {f['acted in silence']}")
        print(f"    acknowledged, but never acted: {f['dropped']} ", end="")
        print(f"(of {f['acknowledged early']} slow ones that it acknowledged before answering)")
        print(f"  hide me: {f['hidings']} times; next turns that still showed them: {f['seen while hidden']}")
        print(f"  broadcast: {f['due']} due, {f['reached at the kill']} reached at the kill; ", end="")
        print(f"missed {f['missed']}, repeats {f['repeats']}")
        if broken:
            errors = [
                line for log in cluster.logs for line in log.read_text().splitlines() if " INFO " not in line
            ]
            sys.exit("\n".join([*errors, f"BROKEN: {'; '.join(broken)}."]))
        for places in ([0], [0, 1]):
            rest(cluster)
            print(f"throughput of {len(places)}: {throughput(cluster, places, seconds)}")


if __name__ == "__main__":
    main()
