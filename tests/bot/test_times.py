from datetime import UTC, datetime

import pytest

from bot.times import moment
from core.errors import KithError

NOW = datetime(2027, 3, 24, 9, 30, tzinfo=UTC)  # a Wednesday, 10:30 in Berlin; clocks go forward on the 28th


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("now", "2027-03-24 10:30+01"),
        ("tomorrow at 9", "2027-03-25 09:00+01"),
        ("at 9 tomorrow", "2027-03-25 09:00+01"),
        ("tomorrow 2.30pm", "2027-03-25 14:30+01"),
        ("tomorrow morning", "2027-03-25 09:00+01"),
        ("at 3", "2027-03-24 15:00+01"),
        ("9am", "2027-03-25 09:00+01"),
        ("tonight at 8", "2027-03-24 20:00+01"),
        ("this afternoon", "2027-03-24 14:00+01"),
        ("Monday", "2027-03-29 09:00+02"),
        ("until next Monday", "2027-03-29 09:00+02"),
        ("on Friday at 17:45", "2027-03-26 17:45+01"),
        ("3 May 14:00", "2027-05-03 14:00+02"),
        ("2027-04-02", "2027-04-02 09:00+02"),
        ("for two hours", "2027-03-24 12:30+01"),
        ("a day", "2027-03-25 10:30+01"),
        ("in 10 minutes", "2027-03-24 10:40+01"),
        ("next week", "2027-03-31 10:30+02"),
    ],
)
def test_moments_are_read_at_the_venue(text, expected):
    assert moment(text, NOW, "Europe/Berlin") == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("04/05", "day first"),
        ("whenever", "can't read"),
        ("today at 9", "passed"),
        ("at 25:00", "not a time"),
    ],
)
def test_a_doubtful_time_is_refused_with_its_cause(text, cause):
    with pytest.raises(KithError, match=cause):
        moment(text, NOW, "Europe/Berlin")
