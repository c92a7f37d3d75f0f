"""The short notation of examples.txt."""

from pathlib import Path

LISTS = {"add", "remove", "groups", "targets"}


def change(text):
    target, way, *extra = text.split(":")
    detail = {"value": int(extra[0])} if way == "set" else {"amount": extra[0]} if extra else {}
    return {"target": target, "change": way, **detail}


def slot(name, text):
    if name == "changes":
        return tuple(map(change, text.split(" + ")))
    if text == "true":
        return True
    if name in {"rank", "count", "stars"}:
        return int(text)
    return tuple(text.split(" + ")) if name in LISTS else text


def record(meaning):
    """ "what_if add=Rust >> jobs" is a request and a second one."""
    first, _, second = meaning.partition(" >> ")
    intent, _, slots = first.partition(" ")
    pairs = (pair.split("=", 1) for pair in slots.split("; ") if pair)
    found = {"intent": intent, "slots": {name: slot(name, text) for name, text in pairs}}
    return found | {"then": record(second)} if second else found


def examples():
    lines = Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines()
    return [tuple(line.split(" => ")) for line in lines if line and not line.startswith("# ")]
