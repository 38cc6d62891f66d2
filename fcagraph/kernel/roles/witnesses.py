"""A lower bound: crosses of which no two fit together, so that each needs a role of its own.

Such a set is also known as a fooling set. The search keeps one, and swaps a witness for a cross
that fits with no other witness. A swap may leave some cross with no witness at all, and that cross
then joins. Swaps to crosses with fewer partners are preferred, as those leave more room.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Flags, Int64s, jit, tight
from fcagraph.kernel.roles.table import CrossLists, list_partners

# A swap may go to a cross with more partners. On average, this share more is allowed.
_SLACK = 0.1
_OFFERS_PER_STEP = 200


class _State(NamedTuple):
    """Each array but `marks` has an entry for each cross."""

    chosen: Flags
    counts: Int64s  # how many witnesses it fits with; too many, if it is not open
    sums: Int64s  # the sum of those witnesses, which is the witness if there is only one
    degrees: Int64s  # its number of partners, or 0 until that is needed
    marks: Flags  # this and `found` are room for `list_partners`
    found: Int64s


class WitnessSearch:
    """`best` has the present witnesses. They never become fewer."""

    def __init__(self, table: CrossLists, is_open: Flags, random: np.random.Generator) -> None:
        self._table, self._random, self._open = table, random, np.flatnonzero(is_open)
        sums, degrees = np.zeros((2, table.size), np.int64)
        chosen, counts = np.zeros_like(is_open), np.where(is_open, 0, 2)
        self._state = _State(chosen, counts, sums, degrees, *table.room())
        self.best = self._open[:1]

    @property
    def rivals(self) -> Int64s:
        """For each open cross, the number of present witnesses that it fits with."""
        return self._state.counts

    def begin(self) -> Iterator[float]:
        """Take witnesses greedily, from the shortest rows and columns. Yield each step's cost."""
        table = self._table
        reach = table.rows.lengths()[table.owners] * table.columns.lengths()[table.rows.items]
        order = self._open[np.argsort(reach[self._open], kind="stable")]
        for crosses in np.array_split(order, len(order) // 2000 + 1):
            yield self._offer(crosses, np.zeros(len(crosses)))

    def improve(self) -> Iterator[float]:
        """Swap witnesses for ever. Yield each step's cost."""
        while True:
            near = self._open[self._state.counts[self._open] <= 1]
            offers = near[self._random.integers(len(near), size=_OFFERS_PER_STEP)]
            yield self._offer(offers, 1 + self._random.exponential(_SLACK, len(offers)))

    def _offer(self, crosses: Int64s, ratios: NDArray[np.float64]) -> float:
        partners = _offer(self._table, self._state, crosses, ratios)
        self.best = np.flatnonzero(self._state.chosen)
        return 50 + partners / 50 + len(self._open) / 200


@jit
def _offer(table: CrossLists, state: _State, crosses: Int64s, ratios: NDArray[np.float64]) -> int:
    """Let each cross join if it is free. If one witness is in its way, swap the two, unless the
    cross has over its ratio times as many partners. Returns the number of partners listed."""
    work = 0
    for at in range(len(crosses)):
        cross = crosses[at]
        if state.counts[cross] == 0:
            work += _toggle(table, state, cross)
        elif state.counts[cross] == 1 and ratios[at] > 0 and not state.chosen[cross]:
            rival = state.sums[cross]
            if not state.degrees[cross]:
                state.degrees[cross] = list_partners(table, cross, state.marks, state.found)
                work += state.degrees[cross]
            if state.degrees[cross] <= ratios[at] * state.degrees[rival]:
                work += _toggle(table, state, cross) + _toggle(table, state, rival)
                for freed in state.found[: state.degrees[rival]].copy():
                    if state.counts[freed] == 0:
                        work += _toggle(table, state, freed)
    return work


@tight
def _toggle(table: CrossLists, state: _State, cross: int) -> int:
    """Make a cross a witness, or no longer one. Leaves its partners in `found`, and counts them."""
    step = -1 if state.chosen[cross] else 1
    state.chosen[cross] = step > 0
    size = state.degrees[cross] = list_partners(table, cross, state.marks, state.found)
    for at in range(size):
        state.counts[state.found[at]] += step
        state.sums[state.found[at]] += step * cross
    return size
