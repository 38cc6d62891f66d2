"""Coupling says how much of the concept tree hangs on each attribute. See docs/attenuation.md."""

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import NONE, Int64s, jit
from fcagraph.kernel.structures.diagram import CONCEPTS, Diagram, read_label


@jit
def couplings(
    diagram: Diagram, order: Int64s, attributes: int, leaf_decay: float, branch_decay: float
) -> NDArray[np.float64]:
    """Each attribute's coupling: formula 8 of the attenuation paper. `order` is `top_down`.

    A leaf adds ψ · λ₁^L to the attributes of its label, and a branch ψ · λ₂^L for each leaf below.
    """
    concepts, totals = diagram.concepts, np.zeros(attributes)
    label = np.empty(attributes, np.int32)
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
        for at in range(read_label(diagram, number, label, 0)):
            totals[label[at]] += share
    return totals
