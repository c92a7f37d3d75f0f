"""Holds a scripted dialogue through the terminal, Slack or Telegram, and times each whole reply."""

import gc
import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from random import Random
from subprocess import PIPE
from threading import Thread

from adapters.terminal import Terminal
from benchmarks.dialogue import Speaker, Step
from bot import actions
from bot.commands import Decide
from bot.engine import Engine
from bot.messages import Button, Identity, Picture
from charts.specs import Chart, StackedBars
from core.store import communities, introductions, people
from core.store.db import Database
from tests.standins.hosting import environment, kith_process, settings_for
from tests.standins.server import eventually
from tests.standins.slack import Slack
from tests.standins.telegram import Telegram

PATIENCE = 180  # seconds
COMPARED = 1 / 3  # the share of pictures that pyplot draws too, besides the first of each kind


@dataclass(frozen=True)
class Timing:
    step: Step
    intent: str  # as it was understood
    text: str
    ms: float
    charts: tuple[Chart, ...] = ()
    pyplot_ms: float | None = None  # for this reply's picture alone, drawn straight after it
    usual_ms: float | None = None  # the same with `barh` and a legend, if the picture is a ranked list


def in_terminal(folder: Path, steps: list[Step]) -> list[Timing]:
    """What `kith chat` runs, for many users in one process. Call it in a new one, so that nothing is warm."""
    gc.set_threshold(100_000)  # as the command does
    settings = settings_for(folder)
    engine = Engine(database := Database(settings.database_url), settings)
    with database.read() as store:
        place = communities.every(store)[0]
        cast = {
            speaker: people.get(store, place, speaker.person) if speaker.person else speaker.name
            for speaker in _speakers(steps)
        }
    terminals = {s: Terminal(engine, place, who, organizer=s.organizer) for s, who in cast.items()}
    terminals[steps[0].speaker].warm_up()
    from benchmarks.pictures import pyplot_ms, usual_bars_ms

    gc.freeze()
    timings, kinds, chance = [], set(), Random(0)
    for step in steps:
        terminal, (word, _, rest) = terminals[step.speaker], step.line.partition(" ")
        if word == "/await":
            continue  # the terminal plans before it answers
        line = _met_button(engine, terminal.identity, step) if word == "/met" else step.line
        if word == "/upload":
            (folder / rest).write_bytes(step.file)
            line = f"/upload {folder / rest}"
        exchange = terminal.send(line)
        charts = tuple(part.chart for part in exchange.reply.parts if isinstance(part, Picture))
        compared = charts and (chance.random() < COMPARED or type(charts[0]) not in kinds)
        kinds.update(map(type, charts[:1]))
        record = exchange.as_record()
        baseline = pyplot_ms(charts[0]) if compared else None
        usual = usual_bars_ms(charts[0]) if compared and isinstance(charts[0], StackedBars) else None
        timings.append(Timing(step, record["intent"], record["text"], exchange.ms, charts, baseline, usual))
    return timings


class TimedSlack(Slack):
    def _fill(self, shown, text, blocks):
        """A picture arrives as an edit of its message."""
        super()._fill(shown, text, blocks)
        shown.at = time.monotonic()


PLATFORMS = {"Slack": TimedSlack, "Telegram": Telegram}


def on_platform(name: str, folder: Path, steps: list[Step], pictures: list[int]) -> Iterator[Timing]:
    """The real `kith serve`. `pictures` says how many each reply has, as the terminal found."""
    with PLATFORMS[name]() as server, closing(Database(settings_for(folder).database_url)) as database:
        engine = Engine(database, settings_for(folder))
        with database.read() as store:
            place = communities.every(store)[0]
        users = {speaker: server.join(speaker.name) for speaker in _speakers(steps)}
        for speaker, user in users.items():
            identity = Identity(user.address, speaker.name)
            engine.seat(identity, place.key, speaker.person, organizer=speaker.organizer)
            getattr(server, "started", set()).add(user.id)
        variables = environment(folder, server) | {"KITH_MAX_MESSAGES_A_MINUTE": "10000"}
        with kith_process(variables, "serve", log=PIPE) as process:
            log, due = _Log(process.stderr), iter(pictures)
            log.until("Kith is ready")
            eventually(server.is_listening)
            for step in steps:
                user, (word, _, rest) = users[step.speaker], step.line.partition(" ")
                if word == "/await":
                    eventually(lambda u=user, label=rest: _button(u, label), PATIENCE)
                    time.sleep(2)  # for its picture
                    continue
                line = _met_button(engine, Identity(user.address, ""), step) if word == "/met" else step.line
                yield _exchange(user, step, line, next(due), log)
            process.terminate()
            process.wait(PATIENCE)
        if server.breaches:
            sys.exit(f"{name} refused calls: {server.breaches}")


def _exchange(user, step: Step, line: str, pictures: int, log: "_Log") -> Timing:
    word, _, rest = line.partition(" ")
    earlier, started = len(user.inbox), time.monotonic()
    if word == "/press":
        user.tap(_button(user, rest))
    elif word == "/upload":
        user.upload(rest, step.file)
    else:
        user.say(line)
    intent = log.until(r"(?:slack|telegram): (\w+) in \d+ ms")[1]
    log.until(rf"user {user.id} \d+ ms")  # the words and files have left, and pictures may follow
    pieces = user.inbox[earlier:]
    eventually(lambda: sum(len(shown.pictures) for shown in user.inbox[earlier:]) >= pictures)
    pieces += [shown for shown in user.inbox[earlier:] if shown.pictures]
    text = "\n".join(shown.text for shown in pieces)
    return Timing(step, intent, text, 1000 * (max(shown.at for shown in pieces) - started))


class _Log:
    """The server's log, which alone says how a message was understood."""

    def __init__(self, stream) -> None:
        self._lines = SimpleQueue[str]()
        Thread(target=lambda: [*map(self._lines.put, stream), self._lines.put("")], daemon=True).start()

    def until(self, pattern: str) -> re.Match[str]:
        passed = []
        while line := self._lines.get(timeout=PATIENCE):
            if found := re.search(pattern, line):
                return found
            passed.append(line)
            if " ERROR " in line:
                print(line, end="", file=sys.stderr)
        sys.exit(f"kith serve stopped:\n{''.join(passed)}")


def _speakers(steps: list[Step]) -> list[Speaker]:
    return list(dict.fromkeys(step.speaker for step in steps))


def _button(user, label: str):
    return next((shown.buttons[label] for shown in reversed(user.inbox) if label in shown.buttons), None)


def _met_button(engine: Engine, identity: Identity, step: Step) -> str:
    """Kith asks a day later whether two people met. This offers that button now, and gives its label."""
    with engine.services.database.read() as store:
        key = introductions.received(store, step.speaker.person)[-1].key
    label = step.line.removeprefix("/met ")
    engine.offer(identity, [Button(label, actions.encode(Decide(step.intent, key=key)))])
    return label
