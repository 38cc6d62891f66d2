"""Read a diagram along its concept tree: ids, labels, intents, links and couplings."""

import numpy as np
from numpy.typing import NDArray

from fcagraph.core.ids import ID_MASK
from fcagraph.kernel.compiled import Int64s, jit
from fcagraph.kernel.diagram import CONCEPTS, NONE, Diagram
from fcagraph.kernel.lists import Lists


@jit
def top_down(diagram: Diagram) -> Int64s:
    """The concepts by falling support, so that each follows all that lie above it."""
    concepts, most = diagram.concepts[: diagram.used[CONCEPTS]], 0
    for concept in concepts:
        most = max(most, concept["support"])
    starts = np.zeros(most + 2, np.int64)
    for concept in concepts:
        if concept["support"] > 0:
            starts[most - concept["support"] + 1] += 1
    for place in range(most + 1):
        starts[place + 1] += starts[place]
    order = np.empty(starts[-1], np.int64)
    for number, concept in enumerate(concepts):
        if concept["support"] > 0:
            order[starts[most - concept["support"]]] = number
            starts[most - concept["support"]] += 1
    return order


@jit
def intent_sums(diagram: Diagram, order: Int64s, values: Int64s) -> Int64s:
    """For each concept, the sum of its attributes' values modulo 2^62: with hashes, its id.

    `order` is `top_down`. Removed concepts get NONE.
    """
    totals = np.empty(diagram.used[CONCEPTS], np.int64)
    totals.fill(NONE)
    for number in order:
        parent, cell = diagram.concepts[number]["parent"], diagram.concepts[number]["label"]
        total = 0 if parent == NONE else totals[parent]
        while cell != NONE:
            total = (total + values[diagram.cells[cell]["attribute"]]) & ID_MASK
            cell = diagram.cells[cell]["next"]
        totals[number] = total
    return totals


@jit
def attribute_lists(diagram: Diagram, numbers: Int64s, whole_intents: bool) -> Lists:
    """The labels of these concepts, or their intents, each in no particular order."""
    offsets, items = np.zeros(len(numbers) + 1, np.int64), np.empty(0, np.int32)
    for filling in range(2):
        end = 0
        for at, number in enumerate(numbers):
            while number != NONE:
                cell = diagram.concepts[number]["label"]
                while cell != NONE:
                    if filling:
                        items[end] = diagram.cells[cell]["attribute"]
                    end += 1
                    cell = diagram.cells[cell]["next"]
                number = diagram.concepts[number]["parent"] if whole_intents else NONE
            offsets[at + 1] = end
        if not filling:
            items = np.empty(end, np.int32)
    return Lists(offsets, items)


@jit
def lower_links(diagram: Diagram, numbers: Int64s) -> tuple[Int64s, Int64s]:
    """The lower and the upper end of each link under these concepts."""
    count = 0
    for number in numbers:
        count += diagram.concepts[number]["count"]
    lower, upper, end = np.empty(count, np.int64), np.empty(count, np.int64), 0
    for number in numbers:
        concept = diagram.concepts[number]
        for at in range(concept["start"], concept["start"] + concept["count"]):
            lower[end], upper[end] = diagram.links[at]["lower"], number
            end += 1
    return lower, upper


def count_links(diagram: Diagram) -> tuple[int, int]:
    """The number of links, and of concepts with no lower neighbour."""
    return survivors(diagram, np.arange(diagram.used[CONCEPTS]))[1:]


@jit
def survivors(diagram: Diagram, order: Int64s) -> tuple[Int64s, int, int]:
    """Drop removed concepts from `order`, in place. Also counts the links, and the concepts that
    have no lower neighbour."""
    kept = links = minimal = 0
    for number in order:
        concept = diagram.concepts[number]
        order[kept] = number
        kept += concept["support"] > 0
        links += concept["count"]
        minimal += (concept["count"] == 0) & (concept["support"] > 0)
    return order[:kept], links, minimal


@jit
def couplings(
    diagram: Diagram, order: Int64s, attributes: int, leaf_decay: float, branch_decay: float
) -> NDArray[np.float64]:
    """Each attribute's coupling: formula 8 of the attenuation paper. `order` is `top_down`.

    A leaf adds ψ · λ₁^L to the attributes of its label, and a branch ψ · λ₂^L for each leaf below.
    """
    concepts, totals = diagram.concepts, np.zeros(attributes)
    leaves = np.zeros(diagram.used[CONCEPTS], np.int32)
    for number in order[:0:-1]:
        leaves[concepts[number]["parent"]] += max(leaves[number], 1)
    # λ^L over the support of the path's first node, for both decays. Only branches need them.
    factors = np.empty((diagram.used[CONCEPTS], 2))
    for number in order:
        concept = concepts[number]
        parent, support = concept["parent"], concept["support"]
        if parent == NONE:
            as_leaf = as_branch = 1 / support
        elif parent == order[0]:
            as_leaf, as_branch = leaf_decay / support, branch_decay / support
        else:
            as_leaf, as_branch = factors[parent, 0] * leaf_decay, factors[parent, 1] * branch_decay
        factors[number, 0], factors[number, 1] = as_leaf, as_branch
        share = support * (leaves[number] * as_branch + (leaves[number] == 0) * as_leaf)
        cell = concept["label"]
        while cell != NONE:
            totals[diagram.cells[cell]["attribute"]] += share
            cell = diagram.cells[cell]["next"]
    return totals
