"""Apply a difference to a definition, keeping track of what became of each row and column."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.difference import Difference
from fcagraph.edits.draft import Draft
from fcagraph.kernel import NONE, Int64s, Lists
from fcagraph.lattice.build import rows_of
from fcagraph.lattice.definition import Definition


class Transition(NamedTuple):
    """Two versions of a context, and their union.

    The union has the old rows and then the new version of each row that differs. Its columns are
    the old attributes and then the added ones.
    """

    before: Definition
    after: Definition
    difference: Difference
    union: Lists
    # For each object and attribute afterwards: its row or column in the union.
    rows: Int64s
    columns: Int64s
    # For each object afterwards: its number before, or NONE.
    old_objects: Int64s

    @property
    def old_attributes(self) -> Int64s:
        """For each attribute afterwards: its number before, or NONE."""
        return np.where(self.columns < len(self.before.context.attributes), self.columns, NONE)

    @property
    def column_count(self) -> int:
        return len(self.before.context.attributes) + len(self.difference.added_attributes)


def apply(before: Definition, difference: Difference) -> Transition:
    old, diff = before.context, difference
    objects, kept_objects = _names(
        old.objects, old.number_objects(diff.removed_objects), diff.renamed_objects
    )
    attributes, kept_attributes = _names(
        old.attributes, old.number_attributes(diff.removed_attributes), diff.renamed_attributes
    )
    attributes += tuple(diff.added_attributes)
    added_columns = len(old.attributes) + np.arange(len(diff.added_attributes))
    columns = np.concatenate((kept_attributes, added_columns))
    column_numbers = dict(zip(attributes, columns.tolist(), strict=True))

    # Lost crosses go by the old names, and gained ones by the new.
    old_names, arrivals = (
        {new: was for was, new in diff.renamed_objects.items()},
        set(diff.added_objects),
    )
    gained = {
        old_names.get(name, name): row
        for name, row in diff.added_crosses.items()
        if name not in arrivals
    }
    changed = sorted(
        old.number_objects(
            (diff.removed_crosses.keys() | gained.keys()).difference(diff.removed_objects)
        )
    )
    versions = []
    for number in changed:
        name = old.objects[number]
        row = set(old.crosses[old.offsets[number] : old.offsets[number + 1]].tolist())
        row.difference_update(old.attribute_numbers[a] for a in diff.removed_crosses.get(name, ()))
        row.update(column_numbers[a] for a in gained.get(name, ()))
        versions.append(sorted(row))
    for name in diff.added_objects:
        versions.append(sorted(column_numbers[a] for a in diff.added_crosses.get(name, ())))
    union = rows_of(old).followed_by(Lists.of(versions))

    rows = np.arange(len(old.objects))
    rows[changed] = len(old.objects) + np.arange(len(changed))
    added_rows = len(old.objects) + np.arange(len(changed), len(versions))
    rows = np.concatenate((rows[kept_objects], added_rows))
    offsets, crosses = union.take(rows)
    if diff.removed_attributes:
        numbers = np.searchsorted(columns, np.arange(columns.max(initial=0) + 1))
        crosses = numbers.astype(np.int32)[crosses]

    objects += tuple(diff.added_objects)
    context = CrossTable(objects, attributes, offsets, crosses)
    after = before.with_stored(context, diff.new_settings)
    old_objects = np.concatenate((kept_objects, np.full(len(added_rows), NONE)))
    return Transition(before, after, diff, union, rows, columns, old_objects)


def settle(draft: Draft) -> Definition:
    """The draft as a revision of its own. This takes a pass over the whole context."""
    difference = draft.difference()
    return apply(draft.base, difference).after if difference else draft.base


def replay(start: Definition, differences: Iterable[Difference]) -> Definition:
    """The revision that these differences lead to, with one pass over the context in all."""
    return settle(Draft(start).apply_all(differences))


def _names(
    names: tuple[str, ...], removed: list[int], renamed: Mapping[str, str]
) -> tuple[tuple[str, ...], Int64s]:
    """The names that stay, under their new spelling, and their old numbers."""
    kept = np.arange(len(names))
    if removed:
        kept = np.delete(kept, removed)
        names = tuple([names[number] for number in kept.tolist()])
    if renamed:
        names = tuple(renamed.get(name, name) for name in names)
    return names, kept
