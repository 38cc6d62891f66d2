"""A context as `CrossLists`, numbered by name, so that the order of rows has no effect."""

from collections.abc import Iterable

import numpy as np

from fcagraph.analysis.sides import sides, table
from fcagraph.context.cross_table import CrossTable
from fcagraph.kernel import CrossLists, Int32s, Int64s, covered_by


class Numbering:
    def __init__(self, context: CrossTable) -> None:
        rows, columns = sides(context)
        row_order, column_order = rows.by_name(), columns.by_name()
        offsets, crosses = table(rows, row_order, columns, column_order)
        self.objects, self.attributes = rows.named(row_order), columns.named(column_order)
        owners = np.repeat(np.arange(len(row_order)), np.diff(offsets))
        self.table = CrossLists.of(owners, crosses, (len(row_order), len(column_order)))
        self._numbers, self._places = context.attribute_numbers, np.argsort(column_order)

    def columns(self, attributes: Iterable[str]) -> Int32s:
        """The numbers of those of the attributes that the context has, in ascending order."""
        known = [self._numbers[name] for name in attributes if name in self._numbers]
        return np.sort(self._places[known]).astype(np.int32)

    def role(self, attributes: tuple[str, ...]) -> Int32s:
        """A role's columns. If the context lacks one, no row fits the role, and it has none."""
        columns = self.columns(attributes)
        return columns if len(columns) == len(attributes) else columns[:0]

    def counts(self, roles: Iterable[Int32s]) -> Int64s:
        """How many of these roles cover each cross."""
        counts = np.zeros(self.table.size, np.int64)
        for role in roles:
            counts[covered_by(self.table, role)] += 1
        return counts

    def object_names(self, rows: Int32s) -> tuple[str, ...]:
        return tuple(map(self.objects.__getitem__, rows.tolist()))

    def attribute_names(self, columns: Int32s) -> tuple[str, ...]:
        return tuple(map(self.attributes.__getitem__, columns.tolist()))

    def cross_names(self, crosses: Int64s) -> list[tuple[str, str]]:
        rows, columns = self.table.owners[crosses], self.table.rows.items[crosses]
        return list(zip(self.object_names(rows), self.attribute_names(columns), strict=True))
