"""Fails unless an installed Kith answered each line of `kith demo --json` with a list and a real picture."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from PIL import Image

assert Path(find_spec("bot").origin).is_relative_to(sys.prefix), "Kith is not installed, only linked"
replies = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines()]
assert [reply["intent"] for reply in replies] == ["meet", "what_if"], replies
for reply in replies:
    assert len(reply["items"]) >= 3 and reply["images"], reply
    for path in reply["images"]:
        with Image.open(path, formats=["PNG"]) as picture:
            assert min(picture.size) >= 300, f"{path} is only {picture.size}"
            shades = sorted(count for count, _ in picture.convert("L").getcolors())
            assert len(shades) >= 8 and shades[-1] < 0.98 * sum(shades), f"{path} is blank"
print(f"{len(replies)} lists, each with its picture")
