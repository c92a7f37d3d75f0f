"""LinkedVis's three columns: profile items, similar people, and the roles or companies they lead to."""

from collections.abc import Callable
from dataclasses import dataclass

from charts import parts, theme
from charts.canvas import Canvas, Pen
from charts.fonts import drawable
from charts.specs import Flow, ThreeColumns
from charts.text import Block, block_height, block_width, fit, rough_width
from charts.theme import Colour

_PADDING = 9
_LEAST_GAP = 62
_THICKEST = 13
_IMAGINED = parts.Key("what-if", None, Pen(theme.INK, 4))
_INFERRED = parts.Key("inferred", None, Pen(theme.INK, 2, (5, 4)))


@dataclass(frozen=True, slots=True)
class _Card:
    text: Block
    left: float
    width: float
    middle: float

    @property
    def height(self) -> int:
        return _card_height(self.text)

    def draw(self, canvas: Canvas, fill: Colour, pen: Pen | None = None) -> None:
        canvas.box((self.left, self.middle - self.height / 2), self.width, self.height, fill, 10, pen)
        colour = theme.PAPER if fill == theme.INK else theme.INK
        canvas.write(self.text, self.left + self.width / 2, self.middle, colour, "centre")


def draw(canvas: Canvas, chart: ThreeColumns) -> None:
    labels = (chart.items, chart.people, chart.targets)
    if not any(labels):
        parts.note(canvas, "Nothing to compare yet.")
        return
    marks = ((_IMAGINED, chart.imagined), (_INFERRED, chart.inferred))
    parts.legend(canvas, [key for key, marked in marks if marked])
    target_order = list(range(len(chart.targets)))
    people_order = _untangled(len(chart.people), chart.target_flows, target_order)
    item_order = _untangled(len(chart.items), chart.item_flows, people_order)
    items, people, targets = _lay_out(
        canvas, chart.headings, labels, (item_order, people_order, target_order)
    )

    def item_colour(item: int) -> Colour:
        return theme.ITEMS[item % len(theme.ITEMS)]

    def target_colour(target: int) -> Colour:
        return theme.INK if target == chart.focus else theme.FAINT

    _flows(canvas, chart.item_flows, items, people, lambda flow: item_colour(flow.source))
    _flows(canvas, chart.target_flows, people, targets, lambda flow: target_colour(flow.target))
    for place, card in items.items():
        outline = next((key.pen for key, marked in marks if place in marked), None)
        card.draw(canvas, item_colour(place).tint(0.2), outline or Pen(item_colour(place)))
    for card in people.values():
        card.draw(canvas, theme.WASH)
    for place, card in targets.items():
        card.draw(canvas, theme.INK if place == chart.focus else theme.WASH)
    if chart.item_flows or chart.target_flows:
        canvas.y += 12
        parts.note(canvas, "A thicker line counts for more.")


def _untangled(count: int, flows: tuple[Flow, ...], target_order: list[int]) -> list[int]:
    """Sources in the order of where their heavy lines end, so that few of those cross."""

    def pull(source: int) -> float:
        own = [(flow.weight**2, target_order.index(flow.target)) for flow in flows if flow.source == source]
        total = sum(weight for weight, _ in own)
        return sum(weight * place for weight, place in own) / total if total else len(target_order)

    return sorted(range(count), key=pull)


def _card_height(text: Block) -> int:
    return block_height(text) + 16


def _widths(labels: tuple[tuple[str, ...], ...]) -> list[float]:
    """Each column asks for its longest word, and for room to set its longest label in three lines."""
    wanted = []
    for column in labels:
        texts = [drawable(label)[:40] for label in column]
        word = max((rough_width(word, theme.SMALL) for text in texts for word in text.split()), default=0)
        third = max((rough_width(text, theme.SMALL) * 0.45 for text in texts), default=0)
        wanted.append(min(max(word + 4, third, 110), 200) + 2 * _PADDING)
    squeeze = min(1, (theme.SPAN - 2 * _LEAST_GAP) / sum(wanted))
    return [round(width * squeeze) for width in wanted]


def _lay_out(
    canvas: Canvas,
    headings: tuple[str, str, str],
    labels: tuple[tuple[str, ...], ...],
    orders: tuple[list[int], ...],
) -> list[dict[int, _Card]]:
    widths = _widths(labels)
    gap = (theme.SPAN - sum(widths)) / 2
    lefts = [theme.LEFT, theme.LEFT + widths[0] + gap, theme.RIGHT - widths[2]]
    rooms = (widths[0] + gap / 2, widths[1] + gap, widths[2] + gap / 2)
    heads = [fit(text, theme.SMALL_STRONG, room - 12, 2) for text, room in zip(headings, rooms, strict=True)]
    head_height = max(map(block_height, heads))
    texts = [
        [fit(label, theme.SMALL, width - 2 * _PADDING, 3, f"No. {n}") for n, label in enumerate(column, 1)]
        for column, width in zip(labels, widths, strict=True)
    ]
    height = max(sum(_card_height(text) + 14 for text in column) for column in texts)
    columns = []
    for head, column, order, left, width in zip(heads, texts, orders, lefts, widths, strict=True):
        half = block_width(head) / 2
        x = min(max(left + width / 2, theme.LEFT + half), theme.RIGHT - half)
        canvas.write(head, x, canvas.y + head_height - block_height(head) / 2, theme.MUTED, "centre")
        spare = (height - sum(map(_card_height, column))) / max(len(column), 1)
        y = canvas.y + head_height + 6 + spare / 2
        cards = {}
        for place in order:
            cards[place] = _Card(column[place], left, width, y + _card_height(column[place]) / 2)
            y += cards[place].height + spare
        columns.append(cards)
    canvas.y += head_height + 6 + height
    return columns


def _flows(
    canvas: Canvas,
    flows: tuple[Flow, ...],
    sources: dict[int, _Card],
    targets: dict[int, _Card],
    colour: Callable[[Flow], Colour],
) -> None:
    """Weak lines are pale and lie underneath, so that a dense web still shows its main threads."""
    heaviest = max((flow.weight for flow in flows), default=0)
    for flow in sorted(flows, key=lambda flow: (colour(flow) == theme.INK, flow.weight)):
        if flow.weight > 0:
            share = flow.weight / heaviest
            source, target = sources[flow.source], targets[flow.target]
            lean = max(-12, min(12, (target.middle - source.middle) / 20))  # fans the lines out along a card
            ends = [(source.left + source.width, source.middle + lean), (target.left, target.middle - lean)]
            strength = 1 if colour(flow) == theme.FAINT else 0.4 + round(share * 2) / 4
            canvas.curve(ends, Pen(colour(flow).tint(strength), max(1.5, _THICKEST * share)))
