"""Stars lead to an offer of other weights, which only the user can accept."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.demo import store_demo
from core.query import SIGNALS, Rating, Steering, Subject
from core.rank.learn import better_sliders
from tests.bot.test_steering import sliders

YES = "Yes, change it"


@pytest.fixture
def you(kith):
    """The demo's user, who has data for every signal, and a career."""
    with kith.database.write() as store:
        _, person = store_demo(store)
    return kith.user(person)


def rate_until_offered(user, listing, part):
    """Loves the entries that owe most to one part of the score, and dislikes those that owe least."""
    items = sorted(user.say(listing).reply.items, key=lambda item: -item.parts.get(part, 0) / item.score)
    places = user.last.names
    for best, worst in zip(items[:5], items[::-1], strict=False):
        for item, stars in ((best, 5), (worst, 2)):
            if YES in user.say(f"{stars} stars for #{places.index(item.name) + 1}").labels:
                return user.last
    pytest.fail("nothing was offered")


@pytest.mark.parametrize(
    ("signal", "words"), [("academic", "close to your topic"), ("social", "near your circle")]
)
def test_an_offer_names_the_taste_and_a_yes_sets_what_it_says(you, signal, words):
    offer = rate_until_offered(you, "show me 20 people", signal)
    assert f"You liked people {words}. Raise {signal} to " in offer.text
    promised = int(offer.text.split(f"Raise {signal} to ")[1].split(",")[0].rstrip("?"))
    assert you.say("yes").charts
    assert sliders(you)[SIGNALS.index(signal)] == promised > Steering().sliders[signal]
    you.say("undo")
    assert sliders(you) == [30, 50, 20]


def test_the_sliders_stay_the_users_and_a_no_is_not_nagged(you):
    offer = rate_until_offered(you, "show me 20 people", "academic")
    you.press("No thanks")
    assert YES not in you.say("4 stars for #10").labels
    assert "expired" in you.press(YES, offer).text
    assert sliders(you) == [30, 50, 20]
    you.press("Follow my ratings")
    assert sliders(you)[0] > 30


def test_liking_the_top_of_the_list_is_no_reason_to_change_it(you):
    you.say("who should I meet")
    assert not any(YES in you.say(f"5 stars for #{place}").labels for place in range(1, 6))


def test_two_ratings_in_one_message_both_count(you):
    first, second = you.say("who should I meet").names[:2]
    heard = you.say("5 stars for #1 and 2 stars for #2")
    assert first in heard.text and second in heard.text


def test_tuning_asks_about_new_people_until_it_has_an_offer(you):
    asked = [you.say("hello", "tune my weights").text]
    for _ in range(12):
        if YES in you.last.labels:
            break
        asked.append(you.say("5" if "also works on" in asked[-1].splitlines()[-1] else "2 stars").text)
    names = [text.splitlines()[-1].split(",")[0] for text in asked]
    assert "Raise academic" in asked[-1] and len(set(names)) == len(names)
    assert "5 ★" in you.press("Keep rating").labels
    assert you.press("Done").ids


def test_there_is_nothing_to_tune_with_one_signal(meetup):
    assert "two of the three" in meetup.user("lena").say("tune my weights").text


def test_stars_on_roles_point_to_a_profile_item(you):
    offer = rate_until_offered(you, "show me 20 roles", "Python")
    assert "roles that come from" in offer.text
    assert "50 → " in you.say("yes").text


@given(
    st.lists(st.tuples(st.integers(1, 5), *[st.floats(0, 1)] * 3), max_size=40),
    st.lists(st.integers(0, 100), min_size=3, max_size=3),
    st.sets(st.sampled_from(SIGNALS)),
)
def test_any_proposal_is_a_real_change_within_the_sliders_range(rows, values, with_data):
    steering = Steering(dict(zip(SIGNALS, values, strict=True)))
    ratings = [
        Rating(Subject("person", key), stars, None, dict(zip(SIGNALS, signals, strict=True)))
        for key, (stars, *signals) in enumerate(rows)
    ]
    proposed = better_sliders(steering, ratings, dict.fromkeys(with_data, 0.5))
    if proposed is not None:
        assert proposed != steering.sliders and all(0 <= value <= 100 for value in proposed.values())
        assert all(proposed[signal] == steering.sliders[signal] for signal in set(SIGNALS) - with_data)
