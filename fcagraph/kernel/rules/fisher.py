"""Fisher's exact test, one-sided, for many rules at once."""

import math

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Int64s, jit, tight


@jit
def fisher_p_values(
    hits: Int64s, misses: Int64s, targets: Int64s, objects: int
) -> NDArray[np.float64]:
    """Return the chance of as many hits or more, were each premise's objects drawn at random.

    `targets` holds the number of objects with each rule's conclusion. The hits must exceed what
    chance would give, so that the terms of the hypergeometric tail fall from the first on.

    >>> fisher_p_values(np.array([2]), np.array([0]), np.array([2]), 5).round(9).tolist()
    [0.1]
    """
    chances = np.empty(len(hits), np.float64)
    for rule in range(len(hits)):
        hit, miss, target = hits[rule], misses[rule], targets[rule]
        first = _log_choose(target, hit) + _log_choose(objects - target, miss)
        first -= _log_choose(objects, hit + miss)
        term = total = 1.0
        while term > 1e-17:
            term *= (target - hit) * miss / ((hit + 1) * (objects - target - miss + 1))
            hit, miss, total = hit + 1, miss - 1, total + term
        chances[rule] = math.exp(first + math.log(total))
    return chances


@tight
def _log_choose(count: int, chosen: int) -> float:
    return math.lgamma(count + 1.0) - math.lgamma(chosen + 1.0) - math.lgamma(count - chosen + 1.0)
