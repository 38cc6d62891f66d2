"""An upper bound: a cover, made smaller by a local search with weights.

The search holds one role fewer than its best cover. Each step drops the role that is missed least,
and adds a concept for some uncovered cross. Crosses that stay uncovered gain weight, so that the
hard ones are served first. This is the row weighting of Gao, Yao, Weise and Li (*An efficient local
search heuristic with row weighting for the unicost set covering problem*, 2015), except that the
concepts are too many to list, and so are grown on demand.

The first cover grows a role from each witness. If the witnesses are as many as the fewest roles,
a cross that fits with only one of them must lie in that one's role, so it starts with most weight.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Flags, Int64s, jit
from fcagraph.kernel.roles.reduction import grouped
from fcagraph.kernel.roles.table import CrossLists, list_partners
from fcagraph.kernel.roles.tally import Tally
from fcagraph.kernel.structures.lists import place_of

Floats = NDArray[np.float64]

# The first weight of a cross that fits with one witness. Each step adds 1 to those uncovered.
_FIRST_WEIGHT = 40
# A cross that is covered already is worth up to this much, which only breaks ties.
_SPARE = 0.01
_NOISE = 0.2


class CoverSearch:
    """`best` is the smallest cover so far, with the open crosses of each role."""

    def __init__(self, table: CrossLists, is_open: Flags, random: np.random.Generator) -> None:
        self._table, self._is_open, self._random = table, is_open, random
        self._room = (*table.room(), np.zeros((3, table.rows.size + table.columns.size)))
        self.tally = Tally(is_open.astype(np.float64))
        self.best = by_lines(table, is_open)

    def offer(self, roles: list[Int64s]) -> None:
        """Take a cover, if it is the smallest so far."""
        if len(roles) < len(self.best):
            self.best = roles

    def grow(self, seed: int, values: Floats) -> tuple[Int64s, float]:
        """Return the open crosses of a valuable concept that holds the seed, and the cost."""
        role, work = _grow(self._table, seed, values, *self._room)
        return role[self._is_open[role]], 60 + work / 60

    def begin(self, witnesses: Int64s, rivals: Int64s) -> Iterator[float]:
        """Make a new cover. Yield each step's cost."""
        weights = self._is_open * (1.0 + _FIRST_WEIGHT // np.maximum(rivals, 1) ** 2)
        tally = self.tally = Tally(weights)
        self._spare = self._is_open * self._random.uniform(0, _SPARE, len(weights))
        values = weights + self._spare
        for seed in chain(witnesses.tolist(), np.argsort(-weights, kind="stable").tolist()):
            if weights[seed] and not tally.counts[seed]:
                role, cost = self.grow(seed, values)
                tally.add(role)
                values[role] = self._spare[role]
                yield cost
        self.offer(list(tally.roles.values()))

    def improve(self) -> Iterator[float]:
        """Go on from the cover that `begin` made, for ever. Yield each step's cost."""
        tally, random, values = self.tally, self._random, self._spare.copy()
        uncovered, newest = np.empty(0, np.int64), len(tally.roles) - 1
        while True:
            while not len(uncovered):
                self.offer(list(tally.roles.values()))
                uncovered = tally.remove(int(tally.losses.argmin()))
            if tally.roles:
                # The noise breaks ties between whole numbers. The newest role may not go at once.
                losses = tally.losses + random.random(len(tally.losses))
                losses[newest] += 1e15
                uncovered = np.concatenate((uncovered, tally.remove(int(losses.argmin()))))
            values[uncovered] = tally.weights[uncovered] * (
                1 + _NOISE * random.random(len(uncovered))
            )
            role, cost = self.grow(int(uncovered[random.integers(len(uncovered))]), values)
            newest, values[role] = tally.add(role), self._spare[role]
            uncovered = uncovered[tally.counts[uncovered] == 0]
            tally.weights[uncovered] += 1
            yield cost + len(tally.losses) / 100

    def conclude(self) -> list[Int64s]:
        """Return the best cover. If `begin` was cut short, finishing it crudely may give that."""
        rest = by_lines(self._table, self._is_open & (self.tally.counts == 0))
        self.offer([*self.tally.roles.values(), *rest])
        return self.best


def by_lines(table: CrossLists, is_open: Flags) -> list[Int64s]:
    """Cover the open crosses with a role for each row, or for each column if those are fewer."""
    sides = table.owners, table.rows.items
    fewer = min(sides, key=lambda lines: np.count_nonzero(np.bincount(lines[is_open])))
    return grouped(np.where(is_open, fewer, -1))


@jit
def _grow(
    table: CrossLists, seed: int, values: Floats, marks: Flags, found: Int64s, sums: Floats
) -> tuple[Int64s, int]:
    """Narrow the seed's partners down to a concept, and return its crosses and the work done.

    The partners make a block with holes. Each round commits to one line, a row or a column, that
    has a hole, and drops what that line lacks. It takes the line that secures most value for the
    value that it drops. Rows and then columns are numbered as lines in `sums`, which is all zeros
    before and after.
    """
    offsets, items = table.rows
    size, height, work = list_partners(table, seed, marks, found), len(offsets) - 1, 0
    lengths, secured, spared = sums[0], sums[1], sums[2]
    while True:
        rows, columns, total = 0, 0, 0.0
        for cross in found[:size]:
            row, column = table.owners[cross], height + items[cross]
            rows, columns = rows + (lengths[row] == 0), columns + (lengths[column] == 0)
            lengths[row] += 1
            lengths[column] += 1
            secured[row] += values[cross]
            secured[column] += values[cross]
            total += values[cross]
        for cross in found[:size]:
            row, column = table.owners[cross], height + items[cross]
            spared[row] += secured[column]
            spared[column] += secured[row]
        best, best_ratio = -1, -1.0
        for cross in found[:size]:
            for line in (np.int64(table.owners[cross]), np.int64(height + items[cross])):
                if lengths[line]:
                    ratio = secured[line] / (abs(total - spared[line]) + _SPARE)
                    if lengths[line] < (columns if line < height else rows) and ratio > best_ratio:
                        best, best_ratio = int(line), ratio
                    lengths[line] = secured[line] = spared[line] = 0
        work += size
        if best < 0:
            return found[:size].copy(), work
        kept = 0
        for cross in found[:size]:
            row = best if best < height else table.owners[cross]
            column = items[cross] if best < height else best - height
            found[kept] = cross
            kept += place_of(offsets, items, row, column) >= 0
        size = kept
