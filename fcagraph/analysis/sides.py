"""Helpers that the analyses share.

They number objects and attributes by name or by size, so that a result does not depend on the order
of the context's rows and columns.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fcagraph.context.cross_table import CrossTable


class Side(NamedTuple):
    """The objects or the attributes of a context."""

    names: Sequence[str]
    crosses: NDArray[np.int32]  # the number of the one that each cross belongs to
    sizes: NDArray[np.int64]  # the number of crosses of each

    def by_name(self) -> NDArray[np.int64]:
        """Return the members' numbers, sorted by their names' code points."""
        return np.array(sorted(range(len(self.names)), key=self.names.__getitem__), np.int64)

    def by_size(self) -> NDArray[np.int64]:
        """Return the members' numbers, sorted by falling number of crosses and then by name."""
        order = self.by_name()
        return order[np.argsort(-self.sizes[order], kind="stable")]

    def named(self, numbers: NDArray[np.integer[Any]]) -> list[str]:
        return [self.names[number] for number in numbers.tolist()]

    def ranks(self, order: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each cross, return the place in `order` of the member that it belongs to, or -1."""
        places = np.full(len(self.names), -1, np.int64)
        places[order] = np.arange(len(order))
        return places[self.crosses]


def sides(context: CrossTable) -> tuple[Side, Side]:
    """Return the context's objects and its attributes."""
    return (
        Side(context.objects, context.cross_objects, np.diff(context.offsets)),
        Side(context.attributes, context.crosses, context.supports),
    )


def table(
    rows: Side, row_order: NDArray[np.int64], columns: Side, column_order: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Return `offsets` and `crosses` as in a `CrossTable`, for these rows and columns in order."""
    cells = rows.ranks(row_order) << 32 | columns.ranks(column_order)
    cells = np.sort(cells[cells >= 0])
    return np.searchsorted(cells, np.arange(len(row_order) + 1) << 32), cells.astype(np.int32)


def sorted_names(names: Sequence[str], numbers: Iterable[int]) -> tuple[str, ...]:
    return tuple(sorted(map(names.__getitem__, numbers)))


def count_held(context: CrossTable, attributes: list[int]) -> NDArray[np.int64]:
    """Count how many of these attributes each object has."""
    wanted = np.zeros(len(context.attributes), np.bool_)
    wanted[attributes] = True
    owners = context.cross_objects.compress(wanted.take(context.crosses))
    return np.bincount(owners, minlength=len(context.objects))
