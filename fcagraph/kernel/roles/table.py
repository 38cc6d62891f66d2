"""A cross table that can be read by rows and by columns, in which a cross is known by its number.

Two crosses *fit together* if one concept can hold both: (g, m) and (h, n) do if the table also has
(g, n) and (h, m). Crosses that all fit together in pairs lie in one concept.

>>> table = CrossLists.of(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 2]))
>>> table.extent(np.array([0])).tolist(), table.crosses(np.array([1]), np.arange(3)).tolist()
([0, 1], [2, -1, 3])
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcagraph.kernel.compiled import Flags, Int32s, Int64s, jit, tight
from fcagraph.kernel.structures.lists import Lists, place_of

Numbers = NDArray[np.integer[Any]]


class CrossLists(NamedTuple):
    """Cross number `i` lies in the row `owners[i]` and in the column `rows.items[i]`."""

    rows: Lists
    columns: Lists
    owners: Int32s

    @staticmethod
    def of(rows: Numbers, columns: Numbers, shape: tuple[int, int] | None = None) -> "CrossLists":
        """Take the row and the column of each cross, sorted by row and then by column."""
        height, width = shape or (rows.max(initial=-1) + 1, columns.max(initial=-1) + 1)
        by_row = Lists(np.searchsorted(rows, np.arange(height + 1)), columns.astype(np.int32))
        by_column = by_row.transposed(np.bincount(columns, minlength=width), np.arange(width))
        return CrossLists(by_row, by_column, rows.astype(np.int32))

    @property
    def size(self) -> int:
        """The number of crosses."""
        return len(self.owners)

    def part(self, rows: Numbers, columns: Numbers) -> tuple["CrossLists", Int64s]:
        """Return the table of these rows and columns, and the number here of each of its crosses.

        Both lists must be sorted, without repeats.
        """
        starts, lengths = self.rows.offsets[rows], self.rows.offsets[rows + 1]
        lengths -= starts
        new_rows = np.repeat(np.arange(len(rows)), lengths)
        crosses = np.arange(len(new_rows)) + (starts - np.cumsum(lengths) + lengths)[new_rows]
        places = np.full(self.columns.size, -1)
        places[columns] = np.arange(len(columns))
        new_columns = places[self.rows.items[crosses]]
        inside = new_columns >= 0
        shape = len(rows), len(columns)
        return CrossLists.of(new_rows[inside], new_columns[inside], shape), crosses[inside]

    def extent(self, columns: Numbers) -> Int32s:
        """Return the rows that have all of these columns, of which there must be at least one."""
        return shared(*self.columns, columns.astype(np.int32))

    def intent(self, rows: Numbers) -> Int32s:
        """Return the columns that all of these rows have. There must be at least one row."""
        return shared(*self.rows, rows.astype(np.int32))

    def crosses(self, rows: Numbers, columns: Numbers) -> Int64s:
        """Return the number of the cross in each row and column, row by row, or -1 for none.

        None of the rows may be empty.
        """
        return _places(*self.rows, rows.astype(np.int32), columns.astype(np.int32))

    def room(self) -> tuple[Flags, Int64s]:
        """Return the `marks` and `found` that `list_partners` needs."""
        return np.zeros(self.columns.size, np.bool_), np.empty(self.size + 1, np.int64)


@jit
def shared(offsets: Int64s, items: Int32s, numbers: Int32s) -> Int32s:
    """Return the items that all the lists with these numbers have."""
    shortest = numbers[0]
    for number in numbers:
        if offsets[number + 1] - offsets[number] < offsets[shortest + 1] - offsets[shortest]:
            shortest = number
    found, count = np.empty(offsets[shortest + 1] - offsets[shortest], np.int32), 0
    for item in items[offsets[shortest] : offsets[shortest + 1]]:
        for number in numbers:
            if place_of(offsets, items, number, item) < 0:
                break
        else:
            found[count] = item
            count += 1
    return found[:count]


@jit
def _places(offsets: Int64s, items: Int32s, rows: Int32s, columns: Int32s) -> Int64s:
    found, count = np.empty(len(rows) * len(columns), np.int64), 0
    for row in rows:
        for column in columns:
            found[count] = place_of(offsets, items, row, column)
            count += 1
    return found


@tight
def list_partners(table: CrossLists, cross: int, marks: Flags, found: Int64s) -> int:
    """Put a cross's partners, which are the crosses that fit with it, in `found`, and count them.

    The cross is among them. `marks` has a flag for each column, and is all false before and after.
    """
    offsets, items = table.rows
    row, column, count = table.owners[cross], items[cross], 0
    for at in range(offsets[row], offsets[row + 1]):
        marks[items[at]] = True
    for place in range(table.columns.offsets[column], table.columns.offsets[column + 1]):
        other = table.columns.items[place]
        for at in range(offsets[other], offsets[other + 1]):
            found[count] = at
            count += marks[np.uint32(items[np.uint64(at)])]
    for at in range(offsets[row], offsets[row + 1]):
        marks[items[at]] = False
    return count
