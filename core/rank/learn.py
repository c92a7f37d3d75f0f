"""What a user's stars say about their weights. It only ever proposes: the weights stay the user's."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np

from core.arrays import Rows, Vector, strongest
from core.query import NEUTRAL_WEIGHT, SIGNALS, Rating, Signal, Steering

FEWEST_RATINGS = 3
GOOD_MATCHES = 25  # of a signal's best, among whom tuning picks
NOTCH = 5  # proposed sliders are multiples of it
WORTH_OFFERING = 10  # points that some slider must move
SURE_ENOUGH = 0.7  # the chance that the proposal is nearer the user's taste than their sliders are

# stars = 3 + leniency + slope * (score - a typical suggestion's score) + noise, with these priors.
MIDDLE_STARS, LENIENCY = 3.0, 0.7
SLOPES = np.array([0.0, 2.0, 3.0, 4.5, 7.0, 10.0, 15.0])  # 0 is a user whose stars are about something else
SLOPE_ODDS = np.array([3.0, 1, 1, 1, 1, 1, 1])
NOISES = np.array([0.45, 0.7, 1.1])
LOYALTY = 0.5  # how far the user's taste is expected to lie from their sliders, in shares of the mix

LIKED_ITEM, DISLIKED_ITEM = 80, 20  # the weights that are proposed for a profile item
ITEM_SLOPE = 6.0  # the prior's spread, in stars between none and all of a score
CLEAR_SLOPE = 1.7  # standard errors


def better_sliders(
    steering: Steering, ratings: Sequence[Rating], typical: Mapping[Signal, float]
) -> dict[Signal, int] | None:
    """The sliders that the ratings point to, if clearly others. `typical` is the mean of the user's list.

    Only signals with data are learned, and they keep their total, so the others keep their share.
    """
    used = [signal for signal in SIGNALS if signal in typical]
    rated = [rating for rating in ratings if rating.subject.kind == "person" and rating.signals]
    sliders = np.array([steering.sliders[signal] for signal in used], float)
    if len(rated) < FEWEST_RATINGS or len(used) < 2 or not sliders.any():
        return None
    signs = np.array([-1 if signal in steering.inverted else 1 for signal in used])
    leads = signs * np.array([[each.signals.get(s, typical[s]) - typical[s] for s in used] for each in rated])
    now, mixes = sliders / sliders.sum(), _mixes(len(used))
    belief = _belief(mixes @ leads.T, np.array([each.stars for each in rated]), _distance(mixes, now))
    informed = belief[:, 1:].sum(axis=1)
    mix = informed @ mixes / informed.sum()
    proposed = _in_notches(mix, min(max(sliders.sum(), 50), 100 / mix.max()))
    nearer = _distance(mixes, proposed / proposed.sum()) < _distance(mixes, now)
    moved = np.abs(proposed / proposed.sum() - now).max() * 100
    if informed[nearer].sum() < SURE_ENOUGH or moved < WORTH_OFFERING:
        return None
    return {**steering.sliders, **dict(zip(used, map(int, proposed), strict=True))}


def most_telling(signals: Mapping[Signal, Vector], rated: Rows) -> tuple[Signal, int] | None:
    """Whom to ask about next: for each signal in turn, a good match who owes little to the other signals.

    The people at the top of one list score too much alike for their stars to tell the signals apart.
    """
    order = list(signals)
    for step in range(len(rated), len(rated) + len(order)):
        signal = order[step % len(order)]
        scores = signals[signal].copy()
        scores[rated] = 0
        if len(rows := strongest(scores, GOOD_MATCHES)):
            others = np.mean([signals[other][rows] for other in order if other != signal], axis=0)
            return signal, int(rows[np.argmax(scores[rows] - others)])
    return None


def better_item_weight(
    steering: Steering, ratings: Sequence[Rating], items: Iterable[str]
) -> tuple[str, int] | None:
    """The profile item whose share in roles' and companies' scores best predicts their stars, if any does."""
    rated = [each for each in ratings if each.subject.kind in ("role", "company") and each.signals]
    if len(rated) < FEWEST_RATINGS:
        return None
    stars, found = np.array([each.stars for each in rated], float), []
    noise = max(float(stars.std()), 1)
    for item in items:
        shares = np.array([each.signals.get(item, 0) for each in rated])
        shares = shares - shares.mean()
        clarity = float(shares @ stars / noise / np.sqrt(shares @ shares + (noise / ITEM_SLOPE) ** 2))
        weight = LIKED_ITEM if clarity > 0 else DISLIKED_ITEM
        still_to_go = (weight - steering.item_weights.get(item, NEUTRAL_WEIGHT)) * clarity > 0
        if abs(clarity) >= CLEAR_SLOPE and still_to_go:
            found.append((round(abs(clarity), 2), weight, item))
    return (max(found)[2], max(found)[1]) if found else None


def _belief(scores: Vector, stars: Vector, distances: Vector) -> Vector:
    """The posterior over mixes and slopes. Leniency is integrated exactly, and noise over a few levels."""
    errors = stars - MIDDLE_STARS - SLOPES[:, None] * scores[:, None, :]
    squares, sums, count = (errors**2).sum(axis=2)[..., None], errors.sum(axis=2)[..., None], len(stars)
    spread = NOISES**2 + count * LENIENCY**2
    misfit = (squares - sums**2 * LENIENCY**2 / spread) / NOISES**2
    chances = -0.5 * (misfit + (count - 1) * np.log(NOISES**2) + np.log(spread))
    chances -= 0.5 * (distances[:, None, None] / LOYALTY) ** 2
    # The floor keeps some belief in a slope, however well noise explains hundreds of ratings.
    belief = np.exp(np.maximum(chances - chances.max(), -600)).sum(axis=2) * SLOPE_ODDS
    return np.asarray(belief / belief.sum())


@cache
def _mixes(size: int) -> Vector:
    steps = 100 // NOTCH
    notches = np.array([mix for mix in product(range(steps + 1), repeat=size) if sum(mix) == steps])
    return np.asarray(notches / steps)


def _distance(mixes: Vector, mix: Vector) -> Vector:
    return np.asarray(np.linalg.norm(mixes - mix, axis=1))


def _in_notches(mix: Vector, total: float) -> Vector:
    """Rounds the running sum, so that the sliders still add up to the total."""
    return np.asarray(
        np.diff(np.round(np.cumsum(mix) * total / NOTCH), prepend=0).clip(0, 100 / NOTCH) * NOTCH
    )
