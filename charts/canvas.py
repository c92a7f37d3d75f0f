"""A page that is filled from the top, in pixels, and then painted by matplotlib's Agg renderer.

A Figure with Axes and Text artists spends most of its time on layout that these pictures do themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from typing import Literal

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from charts import theme
from charts.text import Block, Line, block_height
from charts.theme import Colour

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

_SHADES = 10  # between white and each colour, for smooth edges
_ROUNDING = 0.448  # a quarter circle's Bézier handles lie this many radii from the corner
_BOX_CODES = [Path.MOVETO, *[Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO] * 4, Path.CLOSEPOLY]


@dataclass(frozen=True, slots=True)
class Pen:
    colour: Colour
    width: float = 2
    dashes: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Label:
    line: Line
    left: int
    top: int
    colour: Colour


class Canvas:
    """`y` is where the next part goes; the picture ends a margin below it. Labels lie on top of shapes."""

    def __init__(self) -> None:
        self.y: float = theme.MARGIN - 6
        self.labels: list[Label] = []
        self.shapes: list[tuple[Path, Colour | None, Pen | None]] = []

    @property
    def height(self) -> int:
        return round(self.y) + theme.MARGIN

    def write(
        self, text: Line | Block, x: float, middle: float, colour: Colour = theme.INK, align: Align = "left"
    ) -> None:
        block = (text,) if isinstance(text, Line) else text
        top = int(middle - block_height(block) / 2)
        for line in block:
            left = x - line.width * {"left": 0, "centre": 0.5, "right": 1}[align]
            self.labels.append(Label(line, int(left), top, colour))
            top += line.style.leading

    def box(
        self,
        corner: Point,
        width: float,
        height: float,
        fill: Colour | None,
        radius: float = 0,
        pen: Pen | None = None,
    ) -> None:
        left, top = corner
        right, bottom = left + width, top + height
        far = min(radius, width / 2, height / 2)
        near = far * _ROUNDING
        points = [
            *((left, top + far), (left, top + near), (left + near, top), (left + far, top)),
            *((right - far, top), (right - near, top), (right, top + near), (right, top + far)),
            *((right, bottom - far), (right, bottom - near), (right - near, bottom), (right - far, bottom)),
            *((left + far, bottom), (left + near, bottom), (left, bottom - near), (left, bottom - far)),
            *[(left, top + far)] * 2,
        ]
        self.shapes.append((Path(points, _BOX_CODES), fill, pen))

    def disc(self, centre: Point, radius: float, fill: Colour | None, pen: Pen | None = None) -> None:
        self.shapes.append((Path.circle(centre, radius), fill, pen))

    def left_half_disc(self, centre: Point, radius: float, fill: Colour) -> None:
        half = Path.unit_circle_righthalf()
        self.shapes.append((Path(np.multiply(half.vertices, -radius) + centre, half.codes), fill, None))

    def stroke(self, points: Sequence[Point], pen: Pen) -> None:
        self.shapes.append((Path(points), None, pen))

    def curve(self, points: Sequence[Point], pen: Pen, downwards: bool = False) -> None:
        """S-bends that pass each point level, or upright if `downwards`."""
        bends = [points[0]]
        for (x0, y0), (x1, y1) in pairwise(points):
            x, y = (x0 + x1) / 2, (y0 + y1) / 2
            bends += [(x0, y), (x1, y), (x1, y1)] if downwards else [(x, y0), (x, y1), (x1, y1)]
        self.shapes.append((Path(bends, [Path.MOVETO, *[Path.CURVE4] * (len(bends) - 1)]), None, pen))

    def png(self) -> bytes:
        """With a palette, the file is a third of the size and quicker to compress."""
        colours = {label.colour for label in self.labels}
        for _, fill, pen in self.shapes:
            colours.update(filter(None, (fill, pen.colour if pen else None)))
        file = BytesIO()
        image = self._paint().quantize(palette=_palette(colours), dither=Image.Dither.NONE)
        image.save(file, "png", compress_level=2)
        return file.getvalue()

    def _paint(self) -> Image.Image:
        renderer = RendererAgg(theme.WIDTH, self.height, 72)
        from_the_top = Affine2D().scale(1, -1).translate(0, self.height)
        np.asarray(renderer.buffer_rgba()).fill(255)
        for path, fill, pen in self.shapes:
            context = renderer.new_gc()
            context.set_snap(False)
            context.set_linewidth(pen.width if pen else 0)
            if pen:
                context.set_foreground(_rgba(pen.colour), isRGBA=True)
                if pen.dashes:
                    context.set_dashes(0, pen.dashes)
            renderer.draw_path(context, path, from_the_top, fill and _rgba(fill))
        image = Image.frombytes("RGB", (theme.WIDTH, self.height), renderer.buffer_rgba(), "raw", "RGBX")
        for label in self.labels:
            image.paste(label.colour, (label.left, label.top), label.line.mask)
        return image


def _rgba(colour: Colour) -> tuple[float, float, float, float]:
    return colour.red / 255, colour.green / 255, colour.blue / 255, 1


def _palette(colours: set[Colour]) -> Image.Image:
    """The colours themselves, then their shades, without any that could be taken for one of the colours."""
    exact = np.array(sorted({theme.PAPER, *colours}))
    steps = np.linspace(0, 1, min(_SHADES, 256 // len(exact)), endpoint=False)[1:, None, None]
    shades = (255 - (255 - exact) * steps).reshape(-1, 3).round()
    distinct = np.abs(shades[:, None] - exact).max(axis=2).min(axis=1) > 10
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.vstack([exact, shades[distinct]]).astype(np.uint8).tobytes())
    return palette
