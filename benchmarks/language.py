"""How well and how fast Kith understands messages: `python -m benchmarks.language [--fresh]`.

Every label is model-written, except those of the small talk and the off-topic requests (CLINC150, HWU64).
"""

import argparse
import json
import statistics
import time
from collections import Counter
from pathlib import Path

from benchmarks import support
from bot.language.parse import LONGEST_MESSAGE, parse, warm_up

DATA = support.DATA / "language"
OWN = Path(__file__).parent / "data"


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def comparable(value):
    """Slots compare exactly, except for case and the order of a list."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return sorted(map(comparable, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value.casefold() if isinstance(value, str) else value


def judge(row):
    """Whether the intent is right, and whether every slot (and a labelled second request) is too."""
    got = parse(row["text"]).as_record()
    keys = [key for key in ("intent", "slots", "then") if key in row]
    return got["intent"] == row["intent"], all(comparable(got.get(k)) == comparable(row[k]) for k in keys)


def share(name, flags):
    flags = list(flags)
    print(f"  {name}: {sum(flags)}/{len(flags)} = {sum(flags) / len(flags):.2%}")


def report(title, rows):
    print(title)
    verdicts = [judge(row) for row in rows]
    share("intent right", (intent for intent, _ in verdicts))
    share("intent and every slot right", (whole for _, whole in verdicts))
    judged = list(zip(rows, verdicts, strict=True))
    share("acts on a near miss", (not intent for row, (intent, _) in judged if row["intent"] == "none"))
    print("  wrong intent:", dict(Counter(row["intent"] for row, (intent, _) in judged if not intent)))
    print(
        "  wrong slots:", dict(Counter(row["intent"] for row, verdict in judged if verdict == (True, False)))
    )


def milliseconds(text):
    start = time.process_time()
    parse(text)
    return (time.process_time() - start) * 1000


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--fresh", action="store_true", help="score only the held-out sets, each on its own")
    if options.parse_args().fresh:
        for path in sorted(OWN.glob("*_messages.jsonl")):
            report(f"Held-out messages, {path.name}", read(path))
        return
    warm_up()
    messages = read(DATA / "messages.jsonl")
    times = [milliseconds(row["text"]) for row in messages]
    report("Messages", messages)
    report("Messages, even-numbered lines", messages[1::2])
    small_talk = read(DATA / "smalltalk.jsonl")
    off_topic = (DATA / "offtopic.txt").read_text("utf-8").splitlines()
    for title, lines in (("Crowd workers' lines", slice(None)), ("Even-numbered lines", slice(1, None, 2))):
        print(title)
        share("small talk right", (judge(row)[0] for row in small_talk[lines]))
        intents = [parse(text).command.intent for text in off_topic[lines]]
        share("acts on an off-topic request", (intent != "none" for intent in intents))
        print("  as:", dict(Counter(intent for intent in intents if intent != "none")))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"Parse time (CPU): median {median:.2f} ms, 95th percentile {slow:.2f} ms")
    hostile = (
        "!",
        "a",
        "and ",
        "no, ",
        "not ",
        "social up ",
        "i know R, ",
        "who from ",
        "xqzw ",
        "1 ",
        "at 9 ",
    )
    worst = max(milliseconds((unit * LONGEST_MESSAGE)[:LONGEST_MESSAGE]) for unit in hostile)
    print(f"Slowest repetitive message of {LONGEST_MESSAGE} characters: {worst:.0f} ms")
    with support.deployment() as env:
        run = support.timed(support.KITH, "parse", env=env, stdin="who works on fairness\n")
    print(f"First-ever `kith parse`: {run.seconds:.2f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
