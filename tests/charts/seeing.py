"""Reading a picture back: its pixels, and where its words are."""

from io import BytesIO

import numpy as np
from PIL import Image

from charts.render import lay_out, render


def pixels(chart):
    return np.asarray(Image.open(BytesIO(render(chart))).convert("RGB"))


def area(chart, colour):
    return int((pixels(chart) == colour).all(axis=2).sum())


def texts(chart):
    return [label.line.text for label in lay_out(chart).labels]


def places(chart, text):
    """The centre of each label that reads so."""
    return [
        (label.left + label.line.width / 2, label.top + label.line.style.leading / 2)
        for label in lay_out(chart).labels
        if label.line.text == text
    ]
