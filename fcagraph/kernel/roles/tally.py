"""A changing set of roles, and what would be lost without each."""

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Int64s


class Tally:
    """Each role is a list of crosses, and has a numbered slot.

    A role's loss is the weight of the crosses that no other role covers. The weight of a cross may
    be changed only while it is uncovered.

    >>> tally = Tally(np.ones(3))
    >>> tally.add(np.array([0, 1])), tally.add(np.array([1])), tally.losses[:2].tolist()
    (0, 1, [1.0, 0.0])
    """

    def __init__(self, weights: NDArray[np.float64]) -> None:
        self.weights = weights
        self.roles: dict[int, Int64s] = {}
        self.losses = np.full(8, np.inf)  # by slot; an empty slot's is infinite
        # For each cross: how many roles cover it, and the sum of their slots.
        self.counts, self.sums = np.zeros((2, len(weights)), np.int64)
        self._free: list[int] = []

    def add(self, role: Int64s) -> int:
        """Return the role's slot."""
        slot = self._free.pop() if self._free else len(self.roles)
        if slot == len(self.losses):
            self.losses = np.append(self.losses, np.full(slot, np.inf))
        counts = self.counts[role]
        once = role[counts == 1]
        np.subtract.at(self.losses, self.sums[once], self.weights[once])
        self.roles[slot], self.losses[slot] = role, self.weights[role[counts == 0]].sum()
        self.counts[role] = counts + 1
        self.sums[role] += slot
        return slot

    def remove(self, slot: int) -> Int64s:
        """Return the crosses that this leaves uncovered."""
        role = self.roles.pop(slot)
        self._free.append(slot)
        counts = self.counts[role] = self.counts[role] - 1
        self.sums[role] -= slot
        once = role[counts == 1]
        np.add.at(self.losses, self.sums[once], self.weights[once])
        self.losses[slot] = np.inf
        return np.compress(counts == 0, role)
