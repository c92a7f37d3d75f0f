"""Makes the pictures in these pages by talking to the demo: `python docs/make_pictures.py`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FOLDER = Path(__file__).with_name("pictures")
# What is said, in order, and the name of the picture that the reply brings, if it is kept.
DIALOGUE = [
    ("who should I meet", None),
    ("weight social higher", "bars"),
    ("how am I connected to #4", "path"),
    ("who do I have in common with #3", "mutuals"),
    ("what topics do I share with #1", "words"),
    ("which roles suit me", None),
    ("why #1", "columns"),
    ("what if I learned C++", "before-after"),
    ("drop", None),
    ("what would I need to become a data engineer", "gap"),
    ("send everyone 3 suggestions", "exposure"),
]


def make(folder: Path) -> None:
    with TemporaryDirectory() as cache:
        demo = subprocess.run(
            [Path(sys.executable).with_name("kith"), "demo", "--organizer", "--json"],
            input="\n".join(said for said, _ in DIALOGUE),
            env=os.environ | {"KITH_CACHE_FOLDER": cache},
            capture_output=True,
            text=True,
            check=True,
        )
        folder.mkdir(exist_ok=True)
        for (said, name), line in zip(DIALOGUE, demo.stdout.splitlines(), strict=True):
            images = json.loads(line)["images"]
            if name and not images:
                sys.exit(f'"{said}" gave no picture.')
            if name:
                shutil.copy(images[0], folder / f"{name}.png")


if __name__ == "__main__":
    make(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
