"""LinkedVis's three columns: profile items, similar people, and the roles or companies they lead to."""

from collections.abc import Callable
from dataclasses import dataclass

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.fonts import drawable
from charts.specs import Flow, ThreeColumns
from charts.text import Block, block_height, block_width, fit, line
from charts.theme import Colour

_PADDING = 9
_LEAST_GAP = 62
_THICKEST = 13
_PLAIN = parts.Key("", theme.WASH)
_BEST = parts.Key("", theme.YOURS.tint(0.13), Pen(theme.YOURS))
_IMAGINED = parts.Key("what-if", theme.NEW.tint(0.13), Pen(theme.NEW, 3))
_INFERRED = parts.Key("inferred", theme.PAPER, Pen(theme.MUTED, 2, (5, 4)))


@dataclass(frozen=True, slots=True)
class _Card:
    text: Block
    left: float
    width: float
    middle: float

    @property
    def height(self) -> int:
        return _card_height(self.text)


def draw(canvas: Canvas, chart: ThreeColumns) -> None:
    labels = (chart.items, chart.people, chart.targets)
    if not any(labels):
        parts.note(canvas, "Nothing to compare yet.")
        return
    marks = ((_IMAGINED, chart.imagined), (_INFERRED, chart.inferred))
    parts.legend(canvas, [key for key, marked in marks if marked])
    items, people, targets = _lay_out(canvas, chart.headings, labels)

    def item_colour(flow: Flow) -> Colour:
        return theme.NEW if flow.source in chart.imagined else theme.MUTED

    _flows(canvas, chart.item_flows, items, people, item_colour)
    _flows(
        canvas, chart.target_flows, people, targets, lambda flow: theme.MUTED if flow.target else theme.YOURS
    )
    looks = [
        *(next((key for key, marked in marks if place in marked), _PLAIN) for place in range(len(items))),
        *[_PLAIN] * len(people),
        *(_PLAIN if place else _BEST for place in range(len(targets))),
    ]
    for card, look in zip(items + people + targets, looks, strict=True):
        canvas.box(
            (card.left, card.middle - card.height / 2), card.width, card.height, look.fill, 10, look.pen
        )
        canvas.write(card.text, card.left + card.width / 2, card.middle, align="centre")
    if chart.item_flows or chart.target_flows:
        canvas.y += 12
        parts.note(canvas, "A thicker line counts for more.")


def _card_height(text: Block) -> int:
    return block_height(text) + 16


def _widths(labels: tuple[tuple[str, ...], ...]) -> list[float]:
    """Each column asks for its longest word, and for room to set its longest label in two lines."""
    wanted = []
    for column in labels:
        texts = [drawable(label)[:40] for label in column]
        word = max((line(word, theme.SMALL).width for text in texts for word in text.split()), default=0)
        half = max((line(text, theme.SMALL).width * 0.6 for text in texts), default=0)
        wanted.append(min(max(word + 4, half, 110), 200) + 2 * _PADDING)
    squeeze = min(1, (theme.SPAN - 2 * _LEAST_GAP) / sum(wanted))
    return [round(width * squeeze) for width in wanted]


def _lay_out(
    canvas: Canvas, headings: tuple[str, str, str], labels: tuple[tuple[str, ...], ...]
) -> list[list[_Card]]:
    widths = _widths(labels)
    gap = (theme.SPAN - sum(widths)) / 2
    lefts = [theme.LEFT, theme.LEFT + widths[0] + gap, theme.RIGHT - widths[2]]
    heads = [
        fit(text, theme.SMALL_STRONG, width + 44, 2) for text, width in zip(headings, widths, strict=True)
    ]
    head_height = max(map(block_height, heads))
    texts = [
        [fit(label, theme.SMALL, width - 2 * _PADDING, 3, f"Number {n}") for n, label in enumerate(column, 1)]
        for column, width in zip(labels, widths, strict=True)
    ]
    height = max(sum(_card_height(text) + 14 for text in column) for column in texts)
    columns = []
    for head, column, left, width in zip(heads, texts, lefts, widths, strict=True):
        half = block_width(head) / 2
        x = min(max(left + width / 2, theme.LEFT + half), theme.RIGHT - half)
        canvas.write(head, x, canvas.y + head_height - block_height(head) / 2, theme.MUTED, "centre")
        spare = (height - sum(map(_card_height, column))) / max(len(column), 1)
        y = canvas.y + head_height + 6 + spare / 2
        cards = []
        for text in column:
            cards.append(_Card(text, left, width, y + _card_height(text) / 2))
            y += _card_height(text) + spare
        columns.append(cards)
    canvas.y += head_height + 6 + height
    return columns


def _flows(
    canvas: Canvas,
    flows: tuple[Flow, ...],
    sources: list[_Card],
    targets: list[_Card],
    colour: Callable[[Flow], Colour],
) -> None:
    """Weak lines are pale and lie underneath, so that a dense web still shows its main threads."""
    heaviest = max((flow.weight for flow in flows), default=0)
    for flow in sorted(flows, key=lambda flow: (colour(flow) != theme.MUTED, flow.weight)):
        if flow.weight > 0:
            share = flow.weight / heaviest
            source, target = sources[flow.source], targets[flow.target]
            lean = max(-12, min(12, (target.middle - source.middle) / 20))  # fans the lines out along a card
            ends = [(source.left + source.width, source.middle + lean), (target.left, target.middle - lean)]
            strength = (0.25 if colour(flow) == theme.MUTED else 0.5) + round(share * 3) / 7
            canvas.curve(ends, Pen(colour(flow).tint(strength), max(1.5, _THICKEST * share)))
