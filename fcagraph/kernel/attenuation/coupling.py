"""Coupling says how much of the concept tree hangs on each attribute. See docs/attenuation.md."""

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import NONE, Int64s, jit
from fcagraph.kernel.structures.diagram import CONCEPTS, Diagram, read_label


@jit
def couplings(
    diagram: Diagram, order: Int64s, attributes: int, leaf_decay: float, branch_decay: float
) -> NDArray[np.float64]:
    """Return each attribute's coupling, by formula 8 of the attenuation paper.

    A leaf adds ψ · λ₁^L to each attribute of its label, and a branch adds ψ · λ₂^L for each leaf
    below it. L is the node's depth, and ψ is its support divided by that of the first node on its
    path from the root. `order` must be top down.
    """
    concepts, totals = diagram.concepts, np.zeros(attributes)
    label = np.empty(attributes, np.int32)
    leaves = np.zeros(diagram.used[CONCEPTS], np.int32)
    for number in order[:0:-1]:
        leaves[concepts[number]["parent"]] += max(leaves[number], 1)
    # For each node and both decays, this holds λ^L divided by the support of the path's first node.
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
        for at in range(read_label(diagram, number, label, 0)):
            totals[label[at]] += share
    return totals
