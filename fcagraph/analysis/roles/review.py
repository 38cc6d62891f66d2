"""Hold a context's grants against some roles."""

from collections.abc import Iterator, Sequence
from numbers import Real
from typing import get_args

import numpy as np

from fcagraph.analysis.roles.numbering import Numbering
from fcagraph.analysis.roles.results import Finding, FindingKind, Review, Role
from fcagraph.context.cross_table import CrossTable
from fcagraph.errors import InputError
from fcagraph.kernel import Flags, Int32s, Lists, assign


def review(context: CrossTable, roles: Sequence[Role], near: float) -> Review:
    """An object nearly fits a role if it has at least the share `near` of its attributes.

    >>> clerk = Role("clerk", ("read", "write"), ("ann",))
    >>> found = review(CrossTable.of({"ann": ["read"], "bob": ["read", "write"]}), [clerk], 0.75)
    >>> for it in found.exceptions:
    ...     print(it.object, it.finding, it.role, it.attributes)
    ann unexplained None ('read',)
    ann lacks clerk ('write',)
    bob unassigned clerk ()
    """
    if not isinstance(near, Real) or not 0 < near <= 1:
        raise InputError(f"The share for a near fit must be above 0 and at most 1, not {near!r}.")
    numbering = Numbering(context)
    table, rows = numbering.table, {name: row for row, name in enumerate(numbering.objects)}
    columns = [numbering.role(role.attributes) for role in roles]
    held = [np.array([rows[it] for it in role.objects if it in rows], np.int64) for role in roles]
    left = numbering.counts(columns) == 0
    suspects = _Suspects(numbering, left)

    fits, exceptions = [], list(suspects.unexplained())
    for role, members in zip(roles, assign(table, columns, held), strict=True):
        fitting, before = set(numbering.object_names(members)), set(role.objects)
        fits += [Finding(name, "fits", role.name, ()) for name in fitting]
        exceptions += [Finding(name, "unassigned", role.name, ()) for name in fitting - before]
        for name in (before - fitting) | suspects.nearly(role, near):
            if name not in rows:
                exceptions.append(Finding(name, "gone", role.name, ()))
            else:
                lacking = set(role.attributes).difference(context.row(context.object_numbers[name]))
                kind: FindingKind = "lacks" if name in before else "nearly"
                exceptions.append(Finding(name, kind, role.name, tuple(sorted(lacking))))
    kinds = get_args(FindingKind)
    fits.sort(key=lambda it: it.object)
    exceptions.sort(key=lambda it: (it.object, kinds.index(it.finding)))
    return Review(tuple(fits), tuple(exceptions), table.size - int(left.sum()), table.size)


class _Suspects:
    """The objects that have a grant which no role explains."""

    def __init__(self, numbering: Numbering, left: Flags) -> None:
        self._numbering, table = numbering, numbering.table
        self._by_row = _lists(table.owners[left], table.rows.items[left], table.rows.size)
        self._by_column = _lists(table.rows.items[left], table.owners[left], table.columns.size)

    def unexplained(self) -> Iterator[Finding]:
        lists = self._by_row.named(self._numbering.attributes)
        for name, attributes in zip(self._numbering.objects, lists, strict=True):
            if attributes:
                yield Finding(name, "unexplained", None, tuple(attributes))

    def nearly(self, role: Role, near: float) -> set[str]:
        """Those that have most of the role, and a grant in it that it would explain."""
        columns = self._numbering.columns(role.attributes)
        rows = np.unique(self._by_column.take(columns.astype(np.int64)).items)
        crosses = self._numbering.table.crosses(rows, columns).reshape(len(rows), len(columns))
        shares = np.count_nonzero(crosses >= 0, axis=1) / len(role.attributes)
        return set(self._numbering.object_names(rows[shares >= near]))


def _lists(numbers: Int32s, items: Int32s, count: int) -> Lists:
    """Put each item in the list that has its number."""
    order = np.argsort(numbers, kind="stable")
    return Lists(np.searchsorted(numbers[order], np.arange(count + 1)), items[order])
