"""Mixed traffic against a real `kith serve` for 20 minutes, watching what it holds. Linux only.

Every quarter of the run has a rush, an import and a broadcast. The first is the warm-up. The database
starts with rows old enough to be pruned, and some that are just too young. It ends with an error if memory,
threads or open files keep rising, if the wrong rows remain, or if the log has an error.
"""

import csv
import os
import re
import signal
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from sqlalchemy import func, insert, select

from adapters.demo import store_demo
from benchmarks.crowd import read_until, seat
from benchmarks.support import DATA, KITH, timed
from benchmarks.traffic import TOPICS, Traffic
from bot.conversation import Conversation, Recent, Step, dump, load_conversation
from core.records import Address
from core.store import accounts, pruning
from core.store.db import Database
from core.store.tables.columns import metadata
from tests.standins.hosting import environment, http_process, kith_process, settings_for, url_when_ready
from tests.standins.proxy import Proxy
from tests.standins.server import eventually
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram

ONET = DATA / "career" / "onet"
SAMPLE_EVERY = 5  # seconds
CROWD = 30
WARM_UP_HASTE = 3  # times the rate, so that bounded caches and pools are full when judging begins
FLAT = {"megabytes": 0.5, "threads": 0.2, "files": 0.2}  # the steepest slopes, a minute
WATCHED = ("accounts", "events", "actions", "letters", "introductions", "people")
OLD, YOUNG = 600, 40  # seeded rows of each kind: more than one batch, and a few that must stay
TABLES = metadata.tables


class Sample(NamedTuple):
    minute: float
    megabytes: float
    threads: int
    files: int
    rows: dict[str, int]


def seed_aged_rows(store):
    now, steps = datetime.now(UTC), (Step("the change of weights", {}),) * 5
    for number in range(OLD + YOUNG):
        margin = timedelta(hours=12 if number < OLD else -12)
        account = accounts.create(store, Address("terminal", "seeded", str(number)), "Seeded")
        state = dump(replace(Conversation(), undo=steps), Recent())
        accounts.change(store, account.key, active_at=now - pruning.UNDO_KEPT - margin, **state._asdict())
        event = {"digest": f"seeded {number}", "at": now - pruning.EVENTS_KEPT - margin}
        letter = {"kind": "seeded", "account": account.key, "about": 0, "state": "sent"}
        store.execute(insert(TABLES["events"]), event)
        store.execute(insert(TABLES["letters"]), letter | {"due_at": now - pruning.LETTERS_KEPT - margin})


def seeded_rows(store):
    """The numbers of the seeded rows that are still there, of each kind."""
    events, letters, owners = TABLES["events"].c, TABLES["letters"].c, TABLES["accounts"].c
    number = dict(store.execute(select(owners.key, owners.user).where(owners.space == "seeded")).all())
    kept = {
        "events": [
            d.split()[1] for d in store.scalars(select(events.digest).where(events.digest.like("seeded %")))
        ],
        "sent letters": [
            number[key] for key in store.scalars(select(letters.account).where(letters.kind == "seeded"))
        ],
        "undo histories": [
            number[key] for key in number if load_conversation(accounts.find(store, key)[1]).undo
        ],
    }
    return {kind: sorted(map(int, numbers)) for kind, numbers in kept.items()}


def sample(pid, database, minute):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    with database.read() as store:
        rows = {name: store.scalar(select(func.count()).select_from(TABLES[name])) for name in WATCHED}
    files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    return Sample(minute, int(status["VmRSS"].split()[0]) / 1024, int(status["Threads"]), files, rows)


def organize(organizer, traffic, folder, variables):
    """Import some late registrations, and send a broadcast."""
    with (folder / "late.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(id := traffic.word(), f"Late {id.title()}", f"{topic};{traffic.word()}") for topic in TOPICS]
        csv.writer(file).writerows([("id", "name", "interests"), *rows])
    timed(KITH, "import", folder / "late.csv", env=os.environ | variables)
    seen = len(organizer.inbox)
    organizer.say("send everyone 2 suggestions")
    organizer.tap(read_until(organizer, "Preview of broadcast", since=seen).buttons["Confirm broadcast"])
    read_until(organizer, "has gone out:", 600, since=seen)


def timetable(minutes, rate):
    """The second at which each event is sent. Every quarter opens with a crowd that writes at once."""
    quarter = minutes * 60 / 4
    for number in range(4):
        yield from [number * quarter] * CROWD
        events = round(quarter * rate * (1 if number else WARM_UP_HASTE))
        yield from (quarter * (number + each / events) for each in range(events))


def soak(moments, traffic, measure, chore):
    steps, samples, chores, started = traffic.steps(), [], [], time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        for moment in moments:
            time.sleep(max(0, started + moment - time.monotonic()))
            next(steps)
            if (seconds := time.monotonic() - started) >= len(samples) * SAMPLE_EVERY:
                samples.append(latest := measure(seconds / 60))
                if len(samples) % (60 // SAMPLE_EVERY) == 1:
                    rows = ", ".join(f"{name} {size:,}" for name, size in latest.rows.items())
                    print("{:2.0f} min: {:.1f} MB, {} threads, {} files;".format(*latest), rows, flush=True)
            if moment >= (len(chores) + 0.05) * moments[-1] / 4:
                chores.append(pool.submit(chore))
    return samples, [
        f"an import or a broadcast failed: {error!r}" for done in chores if (error := done.exception())
    ]


def judge(samples, kept, log, sent):
    """Prints the figures, and gives what is wrong."""
    warm, faults = [each for each in samples if each.minute >= samples[-1].minute / 4], []
    for name, steepest in FLAT.items():
        values = [getattr(each, name) for each in warm]
        slope = statistics.linear_regression([each.minute for each in warm], values).slope
        print(
            f"{name} after warm-up: {values[0]:.0f} to {values[-1]:.0f}, at most {max(values):.0f}; ", end=""
        )
        print(f"slope {slope:+.2f} a minute (flat is under {steepest})")
        faults += [f"{name} keep rising"] * (slope >= steepest)
    for kind, numbers in kept.items():
        old = sum(number < OLD for number in numbers)
        print(f"{kind}: {old} of {OLD} old ones left, and {len(numbers) - old} of {YOUNG} younger ones")
        faults += [f"{kind} are pruned wrongly"] * (numbers != list(range(OLD, OLD + YOUNG)))
    intents = Counter(re.findall(r"(?:slack|telegram): (\w+) in \d+ ms", log))
    taken = len(re.findall(r" event \S+ user ", log))
    print(f"{sent:,} events sent and {taken:,} answered, with the organizer's")
    print(f"{len(intents)} intents:", ", ".join(f"{name} {count}" for name, count in intents.most_common()))
    faults += ["events went unanswered"] * (taken < sent)
    return faults + [f"the log has errors:\n{log[log.find(' ERROR ') :][:5000]}"] * (" ERROR " in log)


@click.command()
@click.option("--minutes", default=20.0)
@click.option("--rate", default=3.0, help="Messages a second.")
@click.option("--http", is_flag=True, help="Webhooks, in place of Socket Mode and polling.")
def main(minutes, rate, http):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        slack, telegram = stack.enter_context(Slack()), stack.enter_context(Telegram())
        variables, settings = environment(folder, slack, telegram), settings_for(folder)
        database = stack.enter_context(closing(Database(settings.database_url)))
        with database.write() as store:
            store_demo(store)
            seed_aged_rows(store)
        if ONET.is_dir():
            timed(KITH, "import", ONET, env=os.environ | variables)
        users, organizer = seat(settings, slack, telegram)
        traffic, log = Traffic(users, [slack, telegram]), folder / "log"
        if http:
            process = stack.enter_context(http_process(variables, log))
            slack.outlet = telegram.outlet = stack.enter_context(Proxy(url_when_ready(process, log))).deliver
        else:
            file = stack.enter_context(log.open("w"))
            process = stack.enter_context(kith_process(variables, "serve", log=file))
            eventually(lambda: slack.is_listening() and telegram.is_listening(), 180)
        print(f"{len(users)} attendees, {'with' if ONET.is_dir() else 'no'} O*NET, {rate:g} events a second")
        samples, faults = soak(
            moments := list(timetable(minutes, rate)),
            traffic,
            measure=lambda minute: sample(process.pid, database, minute),
            chore=lambda: organize(organizer, traffic, folder, variables),
        )
        time.sleep(2)  # for the last updates to be fetched
        process.send_signal(signal.SIGTERM)
        faults += ["it did not stop cleanly"] * bool(process.wait(40))
        with database.read() as store:
            faults += judge(samples, seeded_rows(store), log.read_text(), len(moments))
        pictures = sum(len(user.pictures()) for user in traffic.everyone)
        print(f"{len(traffic.everyone) - len(users)} newcomers, {pictures:,} pictures")
        if faults := faults + slack.breaches + telegram.breaches:
            sys.exit(f"FAILED: {'; '.join(faults)}")


if __name__ == "__main__":
    main()
