"""Puts a price on each person, at which about as many pairs are worth making as they have room for.

The prices approximate the dual of the assignment's linear programme. A popular person is dear, so taking
pairs by score less both prices no longer spends the best partners on those who have plenty of others.
"""

import numpy as np

from core.arrays import Rows, Vector

TEMPERATURES = np.geomspace(0.06, 0.0004, 16)  # as shares of the highest score
STEPS = 8  # at each temperature
DAMPING = 0.7  # both ends of a pair move at once
OUT_OF_REACH = 10  # temperatures below the price: such a pair adds nothing to a load


def surpluses(first: Rows, second: Rows, scores: Vector, shares: Vector) -> Vector:
    """Each pair's score less its two prices. `shares` is how many pairs each person should be in."""
    scores = (scores / (np.abs(scores).max(initial=0) or 1)).astype(np.float32)
    size = len(shares)
    prices = np.zeros(size, np.float32)
    for temperature in TEMPERATURES.tolist():
        near = np.flatnonzero(scores - prices[first] - prices[second] > -OUT_OF_REACH * temperature)
        one, other, worth = first[near].astype(np.intp), second[near].astype(np.intp), scores[near]
        for _ in range(STEPS):
            # Each pair is taken in part, by a logistic curve; Newton's step then moves a load to its share.
            taken = 0.5 + 0.5 * np.tanh((worth - prices[one] - prices[other]) / (2 * temperature))
            loads, slopes = (
                np.bincount(one, values, size) + np.bincount(other, values, size)
                for values in (taken, taken * (1 - taken))
            )
            prices += DAMPING * temperature * np.clip((loads - shares) / (slopes + 0.05), -2, 2)
    found: Vector = scores - prices[first] - prices[second]
    return found
