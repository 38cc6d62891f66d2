"""Fit a file's rows to a lattice whose attributes were renamed or removed since it was read."""

from collections.abc import Iterator

from fcagraph.context import Context
from fcagraph.edits.difference import Difference
from fcagraph.edits.history import Head, History
from fcagraph.reporting import counted, log


def follow_edits(rows: Context, head: Head, history: History) -> Context:
    """The rows under today's attribute names, without the attributes that were removed.

    Otherwise such an attribute would come back on the new rows alone, and so say of all the older
    objects that they lack it.
    """
    known = head.blueprint.context.attribute_numbers
    names = {name: name for name in rows.attributes if name not in known}
    if not names:
        return rows
    removed: set[str] = set()
    for difference in reversed(list(_standing_edits(head, history))):
        removed.update(difference.removed_attributes)
        renamed = difference.renamed_attributes
        names = {given: renamed.get(name, name) for given, name in names.items()}
    left_out = {given for given, name in names.items() if name in removed and name not in known}
    names = {given: name for given, name in names.items() if name in known}
    if not left_out and not names:
        return rows
    if left_out:
        count = counted(len(left_out), "attribute")
        log.warning("Left out %s that edits removed, such as %r.", count, min(left_out))

    def fitted(attributes: tuple[str, ...]) -> list[str]:
        return [names.get(name, name) for name in attributes if name not in left_out]

    context = Context({name: fitted(row) for name, row in rows.rows()}, fitted(rows.attributes))
    context.reading = rows.reading
    return context


def _standing_edits(head: Head, history: History) -> Iterator[Difference]:
    """The edits since the last load or sync that were not undone, newest first."""
    number, baseline = head.marks.undoable, head.marks.baseline
    entries = history(baseline, number) if number > baseline else []
    while number > baseline:
        yield entries[number - baseline].difference
        number = entries[number - baseline - 1].marks.undoable
