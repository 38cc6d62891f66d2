"""Both bounds at once, from an exact set cover of a sample of the crosses.

Any cover of all crosses covers the sample, so the fewest roles for the sample are a lower bound.
If those roles happen to cover everything, they are the answer. Otherwise the sample takes in the
hardest crosses that they miss. A sample has far fewer ways to be covered than the whole table has
concepts: they are the maximal cliques of its crosses that fit together. HiGHS picks among those.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fcagraph.kernel.compiled import Flags, Int64s
from fcagraph.kernel.roles.local_search import CoverSearch
from fcagraph.kernel.roles.reduction import TimeLeft
from fcagraph.kernel.roles.table import CrossLists
from fcagraph.kernel.structures.lists import Lists

# A round adds this many crosses to the sample.
_GROWTH = 120
# These bound the memory, and the time for which HiGHS cannot be interrupted.
_LARGEST_SAMPLE, _MOST_CLIQUES = 5000, 30_000
_FIRST_NODES = 20


class ExactSearch:
    """No cover has fewer roles than `bound`. Covers that are found are offered to `covers`."""

    def __init__(
        self, table: CrossLists, is_open: Flags, covers: CoverSearch, time_left: TimeLeft
    ) -> None:
        self._table, self._is_open, self._covers, self._time_left = (
            table,
            is_open,
            covers,
            time_left,
        )
        self.bound = 0

    def improve(self, witnesses: Int64s) -> Iterator[float]:
        """Solve ever larger samples, until they are too large. Yield each step's cost."""
        sample, missed, nodes = witnesses, self._is_open.copy(), _FIRST_NODES
        while len(sample) < _LARGEST_SAMPLE:
            missed[sample] = False
            hardest = np.argsort(-self._covers.tally.weights[missed], kind="stable")[:_GROWTH]
            sample = np.union1d(sample, np.flatnonzero(missed)[hardest])
            cliques: list[list[int]] = []
            for clique in _maximal_cliques(self._graph(sample)):
                if clique:
                    cliques.append(clique)
                if len(cliques) > _MOST_CLIQUES:
                    return
                # The cost of solving is paid in advance, so a large problem waits for its turn.
                yield 4 + 10 * len(clique)
            chosen, bound, cost = _set_cover(len(sample), Lists.of(cliques), nodes, self._time_left)
            self.bound = max(self.bound, bound)
            nodes *= 1 if len(chosen) == bound else 4
            missed, roles = self._is_open.copy(), []
            for number in chosen:
                role, growing = self._extend(sample[cliques[number]], missed)
                missed[role] = False
                roles.append(role)
                cost += growing
            if not missed.any():
                self._covers.offer(roles)
            yield cost

    def _graph(self, sample: Int64s) -> list[int]:
        """For each cross of the sample, the others that it fits with, as the bits of a number."""
        rows, columns = self._table.owners[sample], self._table.rows.items[sample]
        has = np.array([self._table.crosses(row, columns) >= 0 for row in rows[:, None]])
        fits = has & has.T & ~np.eye(len(sample), dtype=np.bool_)
        return [int.from_bytes(it, "little") for it in np.packbits(fits, 1, bitorder="little")]

    def _extend(self, clique: Int64s, missed: Flags) -> tuple[Int64s, float]:
        """Grow a role that holds the clique and many missed crosses."""
        values = missed.astype(np.float64)
        values[clique] = len(values) ** 2
        return self._covers.grow(int(clique[0]), values)


def _maximal_cliques(neighbours: list[int]) -> Iterator[list[int]]:
    """Bron and Kerbosch's search, with a pivot. A step that finds no clique yields an empty list.

    >>> sorted(filter(None, _maximal_cliques([0b010, 0b101, 0b010])))
    [[1, 0], [1, 2]]
    """
    waiting: list[tuple[list[int], int, int]] = [([], (1 << len(neighbours)) - 1, 0)]
    while waiting:
        clique, allowed, excluded = waiting.pop()
        yield [] if allowed or excluded else clique
        if allowed:
            shares = [(allowed & neighbours[it]) for it in _members(allowed | excluded)]
            for member in _members(allowed & ~max(shares, key=int.bit_count)):
                near = neighbours[member]
                waiting.append(([*clique, member], allowed & near, excluded & near))
                allowed, excluded = allowed ^ 1 << member, excluded | 1 << member


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (member := bits.bit_length() - 1)
        bits ^= 1 << member


def _set_cover(
    size: int, sets: Lists, nodes: int, time_left: TimeLeft
) -> tuple[list[int], int, float]:
    """Cover the numbers below `size`, searching at most this many nodes.

    Returns the sets of the best cover that was found, a lower bound on any cover, and the cost.
    """
    import highspy  # Most searches end before they need the solver.

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    options = {"output_flag": False, "mip_rel_gap": 0.0, "mip_abs_gap": 0.99}
    limits = {"mip_max_nodes": min(nodes, 2**30), "time_limit": float(time_left())}
    for name, value in (options | limits).items():
        solver.setOptionValue(name, value)
    count, entries, ones = sets.size, len(sets.items), np.ones(sets.size)
    none = np.empty(0, np.int32)
    solver.addRows(size, np.ones(size), np.full(size, np.inf), 0, none, none, np.empty(0))
    starts = sets.offsets[:-1].astype(np.int32)
    solver.addCols(count, ones, 0 * ones, ones, entries, starts, sets.items, np.ones(entries))
    solver.changeColsIntegrality(count, np.arange(count, dtype=np.int32), ones.astype(np.uint8))
    solver.cbMipInterrupt += lambda event: event.interrupt(not time_left())
    solver.run()
    info, solution = solver.getInfo(), solver.getSolution()
    chosen = np.flatnonzero(np.array(solution.col_value) > 0.5) if solution.value_valid else none
    # The margin allows for the solver's rounding.
    bound = math.ceil(info.mip_dual_bound - 1e-4) if math.isfinite(info.mip_dual_bound) else 0
    return (
        chosen.tolist(),
        bound,
        5000 + max(info.simplex_iteration_count, 0) * (20 + entries / 300),
    )
