"""The stability index of all concepts: exact in a whole lattice, and bounded in an iceberg."""

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel import Diagram, Int64s, Lists, instabilities
from fcagraph.lattice.definition import Definition

Floats = NDArray[np.float64]


def instability_bounds(
    definition: Definition, diagram: Diagram, numbers: Int64s
) -> tuple[Floats, Floats]:
    """The least and the most that 1 less the index can be, for each of `numbers`.

    `numbers` must be all the concepts that have objects, by falling support.
    """
    supports, intents = diagram.supports[numbers].astype(np.int64), diagram.intents(numbers)
    places = np.empty(diagram.size, np.int32)
    places[numbers] = np.arange(len(numbers))
    lower, upper = (places[it] for it in diagram.lower_links(numbers))
    attributes = len(definition.context.attributes)
    if definition.threshold <= 1:
        lowers = Lists(np.append(0, np.cumsum(np.bincount(upper, minlength=len(numbers)))), lower)
        exact = instabilities(supports, _turned(lowers, len(numbers)), _turned(intents, attributes))
        return exact, exact

    # A subset has a larger intent if it lies within a lower neighbour. So the largest neighbour's
    # share of the subsets is the least that is lost, and the sum of all their shares is the most.
    shares = np.exp2(supports[lower] - supports[upper])
    least = np.exp2(-supports) * (intents.lengths() < attributes)
    np.maximum.at(least, upper, shares)
    # Each attribute outside the intent may lead to a neighbour just below the threshold.
    largest = definition.threshold - 1
    hidden = np.exp2(np.minimum(definition.context.supports - largest, 0))
    outside = np.count_nonzero(hidden == 1) - intents.lengths() + hidden[hidden < 1].sum()
    most = np.bincount(upper, shares, len(numbers)) + outside * np.exp2(largest - supports)
    return least, np.clip(most, least, 1)


def _turned(lists: Lists, count: int) -> Lists:
    """For each of `count` items, the lists that it is in."""
    return lists.transposed(np.bincount(lists.items, minlength=count), np.arange(count))
