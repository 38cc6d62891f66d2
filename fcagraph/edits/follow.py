"""Fit a file's rows to a lattice whose attributes were renamed or removed since it was read.

Otherwise such an attribute would come back on the new rows alone, and so say of all the older
objects that they lack it. The reading remembers what became of each, so copies and backups know.
"""

from fcagraph.blueprint import Blueprint
from fcagraph.context import Context
from fcagraph.edits.difference import Difference
from fcagraph.reporting import counted, log

# The reading's map from the source's name of an attribute to today's, or None if it was removed.
FATES = "fates"


def note_fates(blueprint: Blueprint, difference: Difference) -> Difference:
    """The same difference, which also notes in the reading what it renames and removes."""
    reading = blueprint.settings["reading"]
    steps = dict.fromkeys(difference.removed_attributes) | difference.renamed_attributes
    if not reading or not steps:
        return difference
    earlier = {given: steps.get(name, name) for given, name in reading.get(FATES, {}).items()}
    return difference.with_settings(blueprint, reading=reading | {FATES: steps | earlier})


def follow_edits(rows: Context, lattice: Context) -> Context:
    """The rows under today's attribute names, without the attributes that were removed."""
    known, fates = lattice.attribute_numbers, lattice.reading.get(FATES, {})
    gone = [name for name in rows.attributes if name not in known and name in fates]
    names = {given: fates[given] for given in gone if fates[given] in known}
    left_out = set(gone).difference(names)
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
