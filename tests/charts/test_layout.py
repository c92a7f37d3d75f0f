from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from charts.render import lay_out
from charts.specs import Chart
from tests.charts.seeing import pixels
from tests.charts.strategies import CHARTS

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns when it draws a box for a glyph


def ink_box(label):
    left, top, right, bottom = label.line.mask.getbbox()
    return label.left + left, label.top + top, label.left + right, label.top + bottom


@pytest.mark.parametrize("kind", get_args(Chart), ids=lambda kind: kind.__name__)
@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_labels_are_visible_apart_and_inside_the_picture(kind, data):
    chart = data.draw(CHARTS[kind])
    picture = pixels(chart).astype(int)
    labels = [label for label in lay_out(chart).labels if label.line.mask.getbbox()]
    height, width, _ = picture.shape

    assert width == 720
    border = np.ones((height, width), bool)
    border[12:-12, 12:-12] = False
    assert (picture[border] == 255).all()
    for label in labels:
        left, top, right, bottom = ink_box(label)
        assert 12 <= left < right <= width - 12 and 12 <= top < bottom <= height - 12, label
        assert label.line.style.size >= 22  # 11 px on a phone
        mask = np.asarray(label.line.mask)
        drawn = picture[label.top :, label.left :][: mask.shape[0], : mask.shape[1]]
        assert (np.abs(drawn[mask == 255] - label.colour) < 12).all(), label
        assert (np.abs(drawn[mask == 0] - label.colour).sum(axis=1) > 150).all(), label  # nothing crosses it
    for one, other in combinations(labels, 2):
        a, b = ink_box(one), ink_box(other)
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (one, other)
