"""Plans: requests in a form that can be asked of whichever revision is the latest."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from fcagraph.context.cross_table import CrossTable
from fcagraph.context.difference import Difference
from fcagraph.core.names import check_names
from fcagraph.edits import requests
from fcagraph.edits.history import Entry, Head, History, Marks, Plan, undoable
from fcagraph.edits.renames import follow_renames, note_renames
from fcagraph.errors import InputError
from fcagraph.formats.dataset import Dataset
from fcagraph.lattice.definition import Definition

Incoming = Dataset | Mapping[str, list[str]]
"""New rows, as they were read from a source or as the user typed them."""


def requesting(request: Callable[[Definition], Difference], prefix: str = "") -> Plan:
    """The plan of an edit by hand. `prefix` starts its line in the log."""

    def plan(head: Head, history: History) -> Entry:
        difference = complete(head.definition, request(head.definition))
        marks = Marks(undoable=head.revision + 1, baseline=head.marks.baseline)
        return Entry(f"{prefix}{difference}", difference, marks)

    return plan


def complete(definition: Definition, difference: Difference) -> Difference:
    """The difference, with what it means for the pinned order and for later rows of the source."""
    return note_renames(definition, requests.keep_order(definition, difference))


def adding(rows: Incoming) -> Plan:
    def request(definition: Definition) -> Difference:
        dataset = as_spelt(rows, definition.context)
        if dataset.provenance:
            dataset = replace(dataset, context=follow_renames(dataset.context, definition))
        return requests.add_objects(definition, dataset)

    return requesting(request)


def undo(head: Head, history: History) -> Entry:
    for number, entry, marks_before in undoable(head, history):
        summary = f"undo revision {number} ({entry.summary})"
        return Entry(summary, entry.difference.reversed(), marks_before)
    raise InputError("There is nothing to undo: the lattice is as it was first loaded.")


def as_spelt(rows: Incoming, known: CrossTable) -> Dataset:
    """The rows, with each name that the lattice knows spelt as the lattice spells it."""
    objects, attributes = known.object_spelling, known.attribute_spelling
    if isinstance(rows, Dataset):
        new = rows.context
        names = tuple(objects.align(new.objects)), tuple(attributes.align(new.attributes))
        return replace(rows, context=CrossTable(*names, new.offsets, new.crosses))
    spelt = list(map(objects.of, rows))
    check_names("object", spelt)
    return Dataset(CrossTable.of(dict(zip(spelt, map(attributes.all, rows.values()), strict=True))))
