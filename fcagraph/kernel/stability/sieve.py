"""The stability index: the share of the subsets of an extent that have the same intent.

A subset has a larger intent if all its objects share some further attribute. The sieve takes the
attributes in turn, and strikes out the subsets for which this one is the first such attribute.
They are the subsets of the largest concept below that has the attribute, as far as they are not
struck out there already. If that concept also adds an earlier attribute, none of them is left.

This is a Möbius inversion, one attribute at a time. It costs at most a pass over the links for each
attribute, where summing over all the concepts below each one would be quadratic.

Two objects have attribute 0, and one of them also has attribute 1. Of the four subsets of the top's
extent, two have only attribute 0 in common:

>>> uppers, holders = Lists.of([[], [0]]), Lists.of([[0, 1], [1]])
>>> instabilities(np.array([2, 1]), uppers, holders).tolist()
[0.5, 0.0]
"""

import math

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Int64s, jit
from fcagraph.kernel.structures.lists import Lists


@jit
def instabilities(supports: Int64s, uppers: Lists, holders: Lists) -> NDArray[np.float64]:
    """Return the share of each concept's subsets that is struck out, which is 1 less its index.

    The concepts are all those that have objects, numbered by falling support. `uppers` lists each
    one's upper neighbours, and `holders` the concepts that have each attribute, ascending.
    """
    count, attributes = len(supports), len(holders.offsets) - 1
    struck, stack = np.empty(count, np.float64), np.empty(count, np.int32)
    # For each concept: how many attributes so far it has, and after how many it was last reached.
    held, reached = np.zeros(count, np.int32), np.zeros(count, np.int32)
    for concept in range(count):
        struck[concept] = math.ldexp(1.0, -supports[concept])  # the empty subset
    for attribute in range(attributes):
        with_it = holders.items[holders.offsets[attribute] : holders.offsets[attribute + 1]]
        # The largest come first, so each concept is reached from the largest below it.
        for lower in with_it:
            reached[lower], stack[0], height = attribute + 1, lower, 1
            while height:
                height -= 1
                concept = stack[height]
                for at in range(uppers.offsets[concept], uppers.offsets[concept + 1]):
                    upper = uppers.items[at]
                    if reached[upper] <= attribute:
                        reached[upper], stack[height] = attribute + 1, upper
                        height += 1
                        if held[upper] == held[lower]:
                            gap = supports[lower] - supports[upper]
                            struck[upper] += math.ldexp(1.0 - struck[lower], gap)
        for lower in with_it:
            held[lower] += 1
    # The empty subset has every attribute, and so belongs to a concept that has them all.
    if count and held[count - 1] == attributes:
        struck[count - 1] = 0.0
    return struck
